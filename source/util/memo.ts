export const isSameList = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((each, index) => each === b[index]);

/** Wraps a pure function, so that a call with the same arguments as the last one gives the last result. */
export function memoLast<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (!last || !isSameList(last.args, args)) last = { args, result: compute(...args) };
    return last.result;
  };
}

const MOST_REMEMBERED = { texts: 50_000, characters: 300 };

/** Caches a pure function of a string, for the short strings that a log repeats. The cache is emptied when full. */
export function memoShort<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (text.length > MOST_REMEMBERED.characters) return compute(text);
    const known = results.get(text);
    if (known !== undefined) return known;
    if (results.size >= MOST_REMEMBERED.texts) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}
