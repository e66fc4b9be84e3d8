import type { Locatable } from '../project/places.ts';
import { hostLabel } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import type { Json } from '../util/json-value.ts';
import { sortNaturally } from '../util/natural-order.ts';
import { grouped, someOf } from '../util/words.ts';

/**
 * Text from a log, which must not be taken as Markdown. The key says how secrets in it are masked: `log` in full,
 * `name` without touching ordinary words, and `hosts` not at all.
 */
export type LogWords = { log: string } | { name: string } | { hosts: string };

/** A line of a report. Plain strings are playbill's own text, and are not masked. */
export type Words = (string | LogWords)[];

export const hostWords = (hosts: readonly string[], most: number): LogWords => ({
  hosts: someOf(sortNaturally(hosts, String).map(hostLabel), most),
});

/** The parts of a report, before they are rendered as plain text or as Markdown. */
export type ReportContent = (
  | { kind: 'title'; words: Words }
  | { kind: 'heading'; words: Words }
  | { kind: 'line'; words: Words }
  | { kind: 'item'; words: Words }
  /** Lines from a log. They are cut to `mostLines` only after masking, which needs to see each secret whole. */
  | { kind: 'quote'; text: string; mostLines: number }
  /** A field's value, or a diff of `file`. Unlike a quote, each is shown from its start and cut at the end. */
  | { kind: 'value'; value: Json; keys: string[]; mostLines: number }
  | { kind: 'diff'; text: string; mostLines: number; file: string | null }
  | { kind: 'table'; columns: string[]; rows: Words[][] }
)[];

/** Report content with placeholders for sources and conditions, which `withSources` looks up in the project. */
export type Draft = (ReportContent[number] | { kind: 'source'; of: Locatable } | { kind: 'why'; of: Location })[];

export const item = (...words: Words): ReportContent[number] => ({ kind: 'item', words });

/** A report's limits: how many it shows of each kind of thing, such as hosts or lines. */
export type Room<Things extends string> = Record<Things, number>;

/** The limits to use: the usual ones, or none with `--all`. */
export function roomFor<Things extends string>(usual: Room<Things>, showsAll: boolean): Room<Things> {
  if (!showsAll) return usual;
  return Object.fromEntries(Object.keys(usual).map((thing) => [thing, Infinity])) as Room<Things>;
}

/** A line such as "and 3 more" if a list of `count` things was cut to `most`, and otherwise nothing. */
export function moreContent(count: number, most: number): ReportContent {
  return count > most ? [{ kind: 'item', words: [`and ${grouped(count - most)} more; --all shows every one`] }] : [];
}
