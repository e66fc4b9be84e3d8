import { existsSync } from 'node:fs';
import { UserError } from '../../util/limits.ts';

export const NOT_UTF8 = 'has a name that is not valid UTF-8, so playbill cannot open it; rename it, or pipe it in';

/** Node puts U+FFFD for such bytes in a name, and the system would then say that there is no such file. */
export const isMangled = (path: string): boolean => path.includes('\ufffd') && !existsSync(path);

export function refuseMangledName(path: string): void {
  if (isMangled(path)) throw new UserError(NOT_UTF8);
}
