/** A sentence in parts: playbill's words as strings, and names from a log or project, which a report can quote. */
export type Sentence = (string | { name: string } | { hosts: string })[];

export const plain = (sentence: Sentence): string =>
  sentence.map((part) => (typeof part === 'string' ? part : 'name' in part ? part.name : part.hosts)).join('');

/** Joins items with commas only. An "and" would hide where one name ends and the next begins. */
export const listed = (items: readonly Sentence[]): Sentence =>
  items.flatMap((item, index) => (index > 0 ? [', ', ...item] : item));
