/** Whether what something was worked out from is still the same. */
export const isSame = (a: unknown[] | undefined, b: unknown[]): boolean =>
  a?.length === b.length && b.every((each, index) => each === a[index]);
