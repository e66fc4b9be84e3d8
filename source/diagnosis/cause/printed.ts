import { exceptionOf } from './traceback.ts';

/** What Ansible printed just above a failure, as far as it may be the reason. */
export interface Printed {
  /** The `[ERROR]` block of 2.19 and later, without its places and their source. */
  error?: string;
  /** The exception that the module or the action raised. */
  exception?: string;
  /** Trellis's callback takes the message out of the result, and prints it under a rule. */
  message?: string;
}

/** Ansible also reports the last exception that a module caught, and marks it as perhaps unrelated. */
export function exceptionIn(traceback: string): string | undefined {
  const isOnlyFrames = /^(?:WARNING: The below traceback|\s*File ")/.test(traceback);
  return isOnlyFrames ? undefined : exceptionOf(traceback);
}
