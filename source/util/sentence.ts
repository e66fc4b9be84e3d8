/** Our own words as plain strings, with the names from a log or a project kept apart, so that a report can quote them. */
export type Sentence = (string | { name: string } | { hosts: string })[];

export const plain = (sentence: Sentence): string =>
  sentence.map((part) => (typeof part === 'string' ? part : 'name' in part ? part.name : part.hosts)).join('');

/** "a, b and c" would hide where one name ends, so there are only commas. */
export const listed = (items: readonly Sentence[]): Sentence =>
  items.flatMap((item, index) => (index > 0 ? [', ', ...item] : item));
