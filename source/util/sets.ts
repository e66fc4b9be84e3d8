/** A copy of the set with `member` in it or not. By default, the other way than it was. */
export function toggled<T>(set: ReadonlySet<T>, member: T, isIn = !set.has(member)): Set<T> {
  const copy = new Set(set);
  if (isIn) copy.add(member);
  else copy.delete(member);
  return copy;
}
