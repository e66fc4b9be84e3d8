/** A sort key that puts web2 before web10. Intl.Collator could do so, but starting it takes longer than a frame. */
const naturalKey = (name: string) => name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'));

export function sortNaturally<T>(items: readonly T[], nameOf: (item: T) => string): T[] {
  const keyed = items.map((item) => ({ item, key: naturalKey(nameOf(item)) }));
  keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  return keyed.map(({ item }) => item);
}

/** The distinct names, in natural order: web2 before web10. */
export const sortedNames = (names: Iterable<string>): string[] => sortNaturally([...new Set(names)], (name) => name);
