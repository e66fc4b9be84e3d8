import { existsSync } from 'node:fs';
import { UserError } from '../../util/limits.ts';

export const NOT_UTF8 = 'has a name that is not valid UTF-8, so playbill cannot open it; rename it, or pipe it in';

/** Whether a name was not valid UTF-8. Node replaces the bad bytes with U+FFFD, so the file then seems not to exist. */
export const isMangled = (path: string): boolean => path.includes('\ufffd') && !existsSync(path);

export function refuseMangledName(path: string): void {
  if (isMangled(path)) throw new UserError(NOT_UTF8);
}
