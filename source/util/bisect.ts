/**
 * The index of the last element whose key is at most `limit`, or 0 if there is none. The list must be sorted by key.
 */
export function lastAtMost<T>(list: readonly T[], limit: number, keyOf: (element: T) => number): number {
  let low = 0;
  let high = list.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (keyOf(list[middle] as T) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
