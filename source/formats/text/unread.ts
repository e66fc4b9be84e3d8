import { LOST_LINE } from '../../input/lines.ts';
import { Flag } from '../../store/entries.ts';
import type { UnreadLine } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import { escapeRegExp } from '../../util/words.ts';
import type { TextSource } from './text-source.ts';

// Decides whether a line that was not understood may hide a failure. A run with such a line cannot be called ok.

/** How much of a line is searched. This is far more than any prefix. */
const MOST_CHARACTERS = 4000;

/**
 * A pattern for one of Ansible's marks, such as `fatal: [`, with other text inserted at one place. Inside a word any
 * text may be inserted. Elsewhere it must match `betweenWords`, which by default allows no spaces, since ordinary
 * sentences would otherwise match.
 */
function damaged(mark: string, betweenWords = String.raw`\S{0,24}`): string {
  const withGapAt = (at: number) => {
    const gap = /^[A-Za-z]{2}$/.test(mark.slice(at - 1, at + 1)) ? '.{0,24}' : betweenWords;
    return escapeRegExp(mark.slice(0, at)) + gap + escapeRegExp(mark.slice(at));
  };
  const gaps = Array.from({ length: mark.length - 1 }, (_, index) => withGapAt(index + 1));
  // Characters other than letters and spaces may also be scattered through the whole mark.
  const sprinkled = mark
    .split('')
    .map(escapeRegExp)
    .join(String.raw`[^\sA-Za-z]{0,12}`);
  return `(?:${[...gaps, sprinkled].join('|')})`;
}

/** A `damaged` pattern that allows spaces anywhere. Use it for a long mark, or if more must match after the mark. */
const loosely = (mark: string) => damaged(mark, '.{0,24}');

const AD_HOC_FAILURE = String.raw`\|.{0,24}(?:${damaged('FAILED')}.{0,24}(?:${loosely('rc=')}|=.{0,24}>)|${loosely('UNREACHABLE!')})`;

const FAILURE = new RegExp(
  [
    String.raw`${damaged('fatal: [')}[^\]]{1,300}\](?![\x60'"])`,
    String.raw`${damaged('failed: [')}[^\]]{1,300}\].{0,24}(?:\(\w+=|=>)`,
    String.raw`${damaged('FAILED!')}.{0,24}=.{0,24}>|${loosely('UNREACHABLE!')}|${AD_HOC_FAILURE}`,
    String.raw`${damaged('ERROR!')}\S{0,24} `,
    String.raw`(?:${loosely('ERROR!')}|${loosely('[ERROR]:')}).{0,200}(?:Task failed|role|play|task|host|YAML|was not found)`,
    String.raw`${loosely('NO MORE HOSTS LEFT')}|${loosely('to retry, use: --limit')}`,
  ].join('|'),
);

/** A far cheaper test than `FAILURE`. Even a damaged mark still contains one of these pieces. */
const MAY_BE_FAILURE = /fa|al:|ed:|FA|ED|UN|LE|ER|OR|NO |etry/;

const COUNTER = /(ok|changed|unreachable|failed|skipped|rescued|ignored)(?:=|: )(\d+)/g;

/**
 * Whether a line has three recap counters. One must be changed, unreachable or rescued, since a test runner's totals
 * can have any of the others.
 */
function looksLikeRecapRow(text: string): boolean {
  if (!/(?:ged|ble|ued)(?:=|: )\d/.test(text)) return false;
  return new Set(Array.from(text.matchAll(COUNTER), ([, name]) => name)).size >= 3;
}

/** Zero bytes and control characters that no terminal uses, or UTF-8 stars and spaces that were decoded as UTF-16. */
const NOT_TEXT = /[\0-\x06\x10-\x1a\x1c-\x1f\u2a2a\u2020]/g;

export function isNotText(text: string): boolean {
  NOT_TEXT.lastIndex = 0;
  return NOT_TEXT.test(text) && NOT_TEXT.test(text) && NOT_TEXT.test(text);
}

export function lookOf(line: string): UnreadLine['look'] | undefined {
  if (line.endsWith(LOST_LINE)) return 'lost';
  const head = line.slice(0, MOST_CHARACTERS);
  if (looksLikeRecapRow(head)) return 'recap row';
  return MAY_BE_FAILURE.test(head) && FAILURE.test(head) ? 'failure' : undefined;
}

/**
 * Whether a line only repeats its host's latest failure, as a second callback does:
 *
 *   fatal: [web1]: FAILED! => {"msg": "no"}
 *   [web1]: Ansible FAILED! => playbook: site.yml; TASK: Deploy; message: {"msg": "no"}
 *
 * The line must name the host, and contain either the task's name or the same body. An ignored failure never counts,
 * because its host can fail again in the same words.
 */
export function repeatsFailure(line: string, latestOf: (host: string) => Location | undefined, source: TextSource) {
  const mark = /(?:FAILED|UNREACHABLE)!/.exec(line.slice(0, MOST_CHARACTERS));
  const [before, after] = [line.slice(0, mark?.index), line.slice((mark?.index ?? 0) + 1)];
  if (!mark || /fatal|failed/.test(before) || lookOf(after)) return false;
  return (before.match(/[\w.-]+/g) ?? []).some((word) => {
    const failure = latestOf(word);
    if (!failure || failure.task.run.entries.has(failure.entry, Flag.saidIgnored)) return false;
    const handle = failure.task.run.entries.body(failure.entry);
    const body = handle && source.sizeOf(handle) < MOST_CHARACTERS && /\{.+\}/.exec(source.textOf(handle))?.[0];
    return [failure.task.name, body].some((text) => text && line.includes(text));
  });
}

const AD_HOC_LINE = new RegExp(AD_HOC_FAILURE);

/** Whether a line in an ad-hoc result's output may be another host's damaged failure. That output has no marked end. */
export const looksLikeAdHocFailure = (line: string): boolean =>
  line.includes('|') && !line.startsWith('    "') && AD_HOC_LINE.test(line.slice(0, MOST_CHARACTERS));
