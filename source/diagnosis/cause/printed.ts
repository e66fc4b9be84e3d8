import { exceptionOf } from './traceback.ts';

/** Text that Ansible printed just above a failure, and that may give the reason for it. */
export interface Printed {
  /** The `[ERROR]` block of Ansible 2.19 and later, without its file positions and quoted source lines. */
  error?: string;
  /** The exception that the module or the action raised. */
  exception?: string;
  /**
   * The message as Trellis's callback prints it. That callback removes it from the result and prints it below a line of
   * dashes.
   */
  message?: string;
}

/**
 * The exception that ends a traceback. Undefined if the traceback is only that of the last exception that a module
 * caught, which Ansible marks as possibly unrelated to the failure.
 */
export function exceptionIn(traceback: string): string | undefined {
  const isOnlyFrames = /^(?:WARNING: The below traceback|\s*File ")/.test(traceback);
  return isOnlyFrames ? undefined : exceptionOf(traceback);
}
