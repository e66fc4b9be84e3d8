import type { UnreadLine } from '../../store/run.ts';
import { escapeRegExp } from '../../util/words.ts';

// What a line that was not understood looks like. A run cannot be called ok while such a line may hide a failure.

/** Far more than any prefix. */
const MOST_CHARACTERS = 4000;

/** A mark of Ansible's, which may have some foreign text inside it. */
function damaged(mark: string): string {
  const cuts = Array.from({ length: mark.length - 1 }, (_, index) => index + 1);
  const gaps = cuts.map((at) => `${escapeRegExp(mark.slice(0, at))}\\S{0,24}${escapeRegExp(mark.slice(at))}`);
  // Signs that are no letters can stand anywhere in it.
  const sprinkled = mark
    .split('')
    .map(escapeRegExp)
    .join(String.raw`[^\sA-Za-z]{0,12}`);
  return `(?:${[...gaps, sprinkled].join('|')})`;
}

const AD_HOC_FAILURE = String.raw`\|.{0,24}(?:${damaged('FAILED')}.{0,24}(?:rc=|=>)|${damaged('UNREACHABLE!')})`;

const FAILURE = new RegExp(
  [
    String.raw`${damaged('fatal: [')}[^\]]{1,300}\]`,
    String.raw`${damaged('failed: [')}[^\]]{1,300}\].{0,24}(?:\(\w+=|=>)`,
    String.raw`${damaged('FAILED!')}.{0,24}=.{0,24}>|${damaged('UNREACHABLE!')}|${AD_HOC_FAILURE}`,
    String.raw`${damaged('ERROR!')}\S{0,24} |${damaged('[ERROR]: ')}.{0,200}(?:Task failed|role|play|task|host|YAML)`,
    String.raw`${damaged('NO MORE HOSTS LEFT')}|${damaged('to retry, use: ')}`,
  ].join('|'),
);

/** Every one of those has a piece of one of its words whole, and this is far cheaper to look for. */
const MAY_BE_FAILURE = /fa|al:|ed:|FA|ED|UN|LE|ER|OR|NO |etry/;

const COUNTER = /(ok|changed|unreachable|failed|skipped|rescued|ignored)(?:=|: )(\d+)/g;

/** A test runner's totals can have any of the other counters. */
function looksLikeRecapRow(text: string): boolean {
  if (!/(?:ged|ble|ued)(?:=|: )\d/.test(text)) return false;
  return new Set(Array.from(text.matchAll(COUNTER), ([, name]) => name)).size >= 3;
}

/** Zeros and controls that no terminal uses; or UTF-8's stars and spaces, read as if they were UTF-16. */
const NOT_TEXT = /[\0-\x06\x10-\x1a\x1c-\x1f\u2a2a\u2020]/g;

export function isNotText(text: string): boolean {
  NOT_TEXT.lastIndex = 0;
  return NOT_TEXT.test(text) && NOT_TEXT.test(text) && NOT_TEXT.test(text);
}

export function lookOf(line: string): UnreadLine['look'] | undefined {
  const head = line.slice(0, MOST_CHARACTERS);
  if (looksLikeRecapRow(head)) return 'recap row';
  return MAY_BE_FAILURE.test(head) && FAILURE.test(head) ? 'failure' : undefined;
}

const AD_HOC_LINE = new RegExp(AD_HOC_FAILURE);

/** For a line of a command's raw output, which can otherwise be anything. */
export const looksLikeAdHocFailure = (line: string): boolean =>
  line.includes('|') && AD_HOC_LINE.test(line.slice(0, MOST_CHARACTERS));
