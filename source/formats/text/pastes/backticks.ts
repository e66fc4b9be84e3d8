import { dialectOf } from '../dialects/dialects.ts';
import { classify } from '../grammar.ts';

// Removes the backticks of Markdown's inline code, which people put around a result or an error in a bug report.

const OPENING = /^([^`{"]{0,300})``?(?!`)/;

const hasOddBackticks = (text: string) => text.split('`').length % 2 === 0;
const endsWithOddBacktick = (text: string) => /[^`]`\s*$/.test(text) && hasOddBackticks(text);

/** The text after a line's opening backtick, if that text is one of Ansible's messages. */
function quotedMessage(text: string): string | undefined {
  const [opening, before = ''] = OPENING.exec(text) ?? [];
  if (opening === undefined) return undefined;
  const rest = text.slice(opening.length);
  // The code span may continue on the next line, and Ansible's own text can contain pairs of backticks.
  const isClosed = hasOddBackticks(rest) || (opening.endsWith('``') && rest.includes('``'));
  const inner = (isClosed ? rest.slice(0, rest.lastIndexOf('`')).replace(/(?<=[}\]*])`$/, '') : rest).trim();
  const message = classify(inner);
  // A sentence can mention `ok: [host]` or `TASK [x]` in passing, so within one only a failure with its text counts.
  const isFailure = message?.kind === 'error' || (message?.kind === 'result' && Boolean(message.body ?? message.item));
  const isAlone = /^[\s>*-]*$/.test(before) && message?.kind !== 'json';
  return (message ?? dialectOf(inner)) && (isFailure || isAlone) ? inner : undefined;
}

export const opensSpan = (text: string): boolean => text.includes('`') && quotedMessage(text) !== undefined;

export function withoutBackticks(text: string): string {
  if (!text.includes('`')) return text;
  return quotedMessage(text) ?? (endsWithOddBacktick(text) ? text.trimEnd().slice(0, -1) : text);
}

/** Whether repairing a line removed the backtick that closes a code span. What follows is the author's own text. */
export function closedSpan(raw: string, mended: string): boolean {
  const lost = raw.split('`').length - mended.split('`').length;
  return lost > 1 || (lost === 1 && endsWithOddBacktick(raw));
}
