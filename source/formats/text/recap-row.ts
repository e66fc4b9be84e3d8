import { COUNTERS, type RecapRow } from '../../store/run.ts';
import { matchesOf } from '../../util/matches.ts';
import type { Message } from './messages.ts';

/** One counter of a row. From 2.22 a count that equals a secret is printed as `$REDACTED$`, and stays unknown. */
const COUNTER = new RegExp(`(${COUNTERS.join('|')})=(\\d+)(?![\\d$])`, 'g');

/** The end of a row, after its host. */
export const AFTER_ROW_HOST = String.raw`\s*: (ok=[\d$]\S*\s+changed=[\d$].{0,300})$`;
const ROW = new RegExp(String.raw`^(\S.{0,255}?)${AFTER_ROW_HOST}`);

export function parseCounters(text: string): RecapRow {
  return Object.fromEntries(matchesOf(COUNTER, text).map(([, name = '', count]) => [name, Number(count)] as const));
}

/** Whether a row's `unreachable` and `failed` counters are intact. Only then can it prove that its host passed. */
export const isWholeRow = (counters: string): boolean =>
  /unreachable=\d+\s*failed=\d+(?:\s*(?:skipped=|rescued=|[a-z]*$)|\s+\D+$)/.test(counters);

/** Parses a row whose host may have spaces in its name. The line must be known to have no prefix. */
export function parseAnyRow(text: string): Extract<Message, { kind: 'recap-row' }> | undefined {
  const [, host, counters = ''] = (text.includes(': ok=') && ROW.exec(text)) || [];
  return host === undefined ? undefined : { kind: 'recap-row', host, counters };
}
