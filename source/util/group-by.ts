/** Map.groupBy, which Node 20 lacks. Groups and their members keep the order in which they came. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T, index: number) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  let index = 0;
  for (const item of items) addTo(groups, keyOf(item, index++), item);
  return groups;
}

/** Adds one item to its group. This lets work that pauses between items do what `groupBy` does. */
export function addTo<T, Key>(groups: Map<Key, [T, ...T[]]>, key: Key, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** A stable sort for long lists with few distinct keys. It compares only those keys, so it does not delay the UI. */
export function sortedByFewKeys<T>(items: Iterable<T>, keyOf: (item: T) => number): T[] {
  const groups = [...groupBy(items, keyOf)].sort(([a], [b]) => a - b);
  const sorted = [];
  for (const [, group] of groups) for (const item of group) sorted.push(item);
  return sorted;
}
