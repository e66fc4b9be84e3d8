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
