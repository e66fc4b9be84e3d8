import { getSystemErrorMap } from 'node:util';
import { Refusal } from '../util/limits.ts';

/** A call that the system turned down, as "`attempt`: no space left on device". Any other error is left as it is. */
export function explained(error: unknown, attempt: string): unknown {
  const { errno = 0, syscall, message } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall ? new Refusal(`${attempt}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`) : error;
}
