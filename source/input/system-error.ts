import { getSystemErrorMap } from 'node:util';
import { UserError } from '../util/limits.ts';

/** Why the system turned a call down, such as "no space left on device". Null for any other error. */
export function systemReason(error: unknown): string | null {
  const { errno = 0, syscall, message } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall ? (getSystemErrorMap().get(errno)?.[1] ?? message) : null;
}

/** A call that the system turned down, as "`attempt`: no space left on device". Any other error is left as it is. */
export function explained(error: unknown, attempt: string): unknown {
  const reason = systemReason(error);
  return reason === null ? error : new UserError(`${attempt}: ${reason}`);
}
