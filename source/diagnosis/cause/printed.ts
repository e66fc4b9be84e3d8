import { exceptionOf } from './traceback.ts';
import { STAGES } from './wording.ts';

/** What Ansible printed just above a failure, as far as it may be the reason. */
export interface Printed {
  /** The `[ERROR]` block of 2.19 and later, without its places and their source. */
  error?: string;
  /** The exception that the module or the action raised. */
  exception?: string;
  /** Trellis's callback takes the message out of the result, and prints it under a rule. */
  message?: string;
}

export const RULE = /^-{20,}$/;

/** `texts` are the stretches of the log that stand above the result. */
export function parsePrinted(texts: readonly string[]): Printed {
  const printed: Printed = {};
  for (const text of texts) {
    const [first = '', ...rest] = text.split('\n');
    if (RULE.test(first)) printed.message = rest.join('\n').trim();
    else if (first.startsWith('[ERROR]: ')) printed.error = summaryOfBlock(text);
    else if (first.startsWith('An exception occurred')) printed.exception = /The error was: (.*)/.exec(first)?.[1];
    else if (first === 'The full traceback is:') printed.exception = exceptionIn(rest.join('\n'));
  }
  return printed;
}

function summaryOfBlock(block: string): string {
  const [summary = ''] = block.slice('[ERROR]: '.length).split(/\n\n|\nOrigin: /, 1);
  return summary.replace(STAGES, '').trim();
}

/** Ansible also reports the last exception that a module caught, and marks it as perhaps unrelated. */
export function exceptionIn(traceback: string): string | undefined {
  const isOnlyFrames = /^(?:WARNING: The below traceback|\s*File ")/.test(traceback);
  return isOnlyFrames ? undefined : exceptionOf(traceback);
}
