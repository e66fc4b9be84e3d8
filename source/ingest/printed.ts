import { exceptionIn, type Printed } from '../diagnosis/cause/printed.ts';
import { FAILURE_PREFIXES } from '../diagnosis/cause/wording.ts';
import { withoutPadding } from '../util/printable.ts';

export type { Printed };

export const RULE = /^-{20,}$/;

/** Extracts the error, exception or message from `texts`, the parts of the log that were printed above a result. */
export function parsePrinted(texts: readonly string[]): Printed {
  const printed: Printed = {};
  for (const text of texts.map(withoutPadding)) {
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
  // From 2.21 the reasons can follow in "Sub-Event" boxes, each of which starts with its own summary.
  const reasons = Array.from(block.matchAll(/^\+--\[ Sub-Event .*\n\| *\n\| (.+)/gm), ([, reason]) => reason);
  return [summary.replace(FAILURE_PREFIXES, '').trim(), ...new Set(reasons)].join('\n');
}
