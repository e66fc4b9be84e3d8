/** A copy of the set with `member` added or removed, as `isIn` says. By default its membership is reversed. */
export function toggled<T>(set: ReadonlySet<T>, member: T, isIn = !set.has(member)): Set<T> {
  const copy = new Set(set);
  if (isIn) copy.add(member);
  else copy.delete(member);
  return copy;
}
