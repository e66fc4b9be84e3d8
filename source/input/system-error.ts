import { getSystemErrorMap } from 'node:util';
import { UserError } from '../util/limits.ts';

/** The reason why a system call failed, such as "no space left on device". Null for any other error. */
export function systemReason(error: unknown): string | null {
  const { errno = 0, syscall, message } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall ? (getSystemErrorMap().get(errno)?.[1] ?? message) : null;
}

/** Turns a failed system call into a `UserError` that reads "ATTEMPT: REASON". Any other error is returned as it is. */
export function explained(error: unknown, attempt: string): unknown {
  const reason = systemReason(error);
  return reason === null ? error : new UserError(`${attempt}: ${reason}`);
}
