import type { Locatable } from '../project/places.ts';
import { hostLabel } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import type { Json } from '../util/json-value.ts';
import { sortNaturally } from '../util/natural-order.ts';
import { grouped, someOf } from '../util/words.ts';

/** Words from a log, which must stay text. Secrets are masked in a `log`, with care in a `name`, and never in `hosts`. */
export type LogWords = { log: string } | { name: string } | { hosts: string };

/** A plain string is our own words. */
export type Words = (string | LogWords)[];

export const hostWords = (hosts: readonly string[], most: number): LogWords => ({
  hosts: someOf(sortNaturally(hosts, String).map(hostLabel), most),
});

/** A report, before it is given the form of plain text or of Markdown. */
export type ReportContent = (
  | { kind: 'title'; words: Words }
  | { kind: 'heading'; words: Words }
  | { kind: 'line'; words: Words }
  | { kind: 'item'; words: Words }
  /** A log's lines. Long text is cut after masking, which needs to see a secret whole. */
  | { kind: 'quote'; text: string; mostLines: number }
  /** A field's value, or a diff of `file`. Unlike a quote, these keep their lines in order and are cut at the end. */
  | { kind: 'value'; value: Json; keys: string[]; mostLines: number }
  | { kind: 'diff'; text: string; mostLines: number; file: string | null }
  | { kind: 'table'; columns: string[]; rows: Words[][] }
)[];

/** Content that may still ask where something is written, which takes a look at the project to answer. */
export type Draft = (ReportContent[number] | { kind: 'source'; of: Locatable } | { kind: 'why'; of: Location })[];

export const item = (...words: Words): ReportContent[number] => ({ kind: 'item', words });

/** How many of each thing a report shows. */
export type Room<Things extends string> = Record<Things, number>;

/** With `--all` there is room for everything. */
export function roomFor<Things extends string>(usual: Room<Things>, showsAll: boolean): Room<Things> {
  if (!showsAll) return usual;
  return Object.fromEntries(Object.keys(usual).map((thing) => [thing, Infinity])) as Room<Things>;
}

/** Says that a list was cut to `most`, if it was. */
export function moreContent(count: number, most: number): ReportContent {
  return count > most ? [{ kind: 'item', words: [`and ${grouped(count - most)} more; --all shows every one`] }] : [];
}
