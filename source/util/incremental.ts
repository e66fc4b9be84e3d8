import { addTo } from './group-by.ts';
import type { Pace } from './pace.ts';

/**
 * A long, synchronous computation that can be paused. It regularly yields the fraction that is done. One function can
 * therefore serve both a report, which runs it `atOnce`, and the explorer, which runs it `inSlices`.
 */
export type Incremental<Result> = Generator<number, Result, void>;

/** Work on fewer items than this never yields, so its result is ready for the first frame after a key press. */
const ITEMS_PER_YIELD = 100;

export function atOnce<Result>(work: Incremental<Result>): Result {
  let progress = work.next();
  while (!progress.done) progress = work.next();
  return progress.value;
}

export async function inSlices<Result>(work: Incremental<Result>, pace: Pace): Promise<Result> {
  let progress = work.next();
  for (; !progress.done; progress = work.next()) await pace(progress.value);
  return progress.value;
}

/** Runs one of several passes, and scales the progress that it yields to the range between `from` and `to`. */
export function* between<Result>(from: number, to: number, work: Incremental<Result>): Incremental<Result> {
  let progress = work.next();
  for (; !progress.done; progress = work.next()) yield from + progress.value * (to - from);
  return progress.value;
}

export function* eachIncrementally<T>(
  items: readonly T[],
  visit: (item: T, index: number) => unknown,
): Incremental<void> {
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % ITEMS_PER_YIELD === 0) yield index / items.length;
    visit(item, index);
  }
}

export function* mapIncrementally<T, Mapped>(
  items: readonly T[],
  map: (item: T, index: number) => Mapped,
): Incremental<Mapped[]> {
  const mapped: Mapped[] = [];
  yield* eachIncrementally(items, (item, index) => mapped.push(map(item, index)));
  return mapped;
}

/** An incremental form of `groupBy`. */
export function* groupIncrementally<T, Key>(
  items: readonly T[],
  keyOf: (item: T, index: number) => Key,
): Incremental<Map<Key, [T, ...T[]]>> {
  const groups = new Map<Key, [T, ...T[]]>();
  yield* eachIncrementally(items, (item, index) => addTo(groups, keyOf(item, index), item));
  return groups;
}
