import type { Locatable } from '../diagnosis/project/places.ts';

/** Words from a log, which must stay text. Secrets are masked in a `log`, with care in a `name`, and never in `hosts`. */
export type LogWords = { log: string } | { name: string } | { hosts: string };

/** A plain string is our own words. */
export type Words = (string | LogWords)[];

/** A report, before it is given the form of plain text or of Markdown. */
export type Outline = (
  | { kind: 'title'; words: Words }
  | { kind: 'heading'; words: Words }
  | { kind: 'line'; words: Words }
  | { kind: 'item'; words: Words }
  /** A log's lines. Long text is cut after masking, which needs to see a secret whole. */
  | { kind: 'quote'; text: string; mostLines: number }
)[];

/** An outline that may still ask where something is written, which takes a look at the project to answer. */
export type Draft = (Outline[number] | { kind: 'source'; of: Locatable })[];

/** How many of each thing a report shows. */
export type Room<Things extends string> = Record<Things, number>;

/** With `--all` there is room for everything. */
export function roomFor<Things extends string>(usual: Room<Things>, showsAll: boolean): Room<Things> {
  if (!showsAll) return usual;
  return Object.fromEntries(Object.keys(usual).map((thing) => [thing, Infinity])) as Room<Things>;
}
