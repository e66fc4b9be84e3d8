/** Our own words, or `{ log }` for words that came from a log and must stay text. */
export type Words = (string | { log: string })[];

/** A report, before it is given the form of plain text or of Markdown. */
export type Outline = (
  | { kind: 'title'; words: Words }
  | { kind: 'heading'; words: Words }
  | { kind: 'line'; words: Words }
  | { kind: 'item'; words: Words }
  /** A log's lines. Long text is cut after masking, which needs to see a secret whole. */
  | { kind: 'quote'; text: string; mostLines: number }
)[];
