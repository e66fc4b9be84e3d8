import { addTo } from './group-by.ts';
import type { Pace } from './pace.ts';

/**
 * A long computation that waits for nothing. Between its steps it yields the share that is done, so that one function
 * serves both a report, which runs it `atOnce`, and the explorer, which runs it `inSlices`.
 */
export type Steps<Result> = Generator<number, Result, void>;

/** Work on fewer items than this is never interrupted, and so is always done by the key's own frame. */
const ITEMS_PER_STEP = 100;

export function atOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

export async function inSlices<Result>(steps: Steps<Result>, pace: Pace): Promise<Result> {
  let step = steps.next();
  for (; !step.done; step = steps.next()) await pace(step.value);
  return step.value;
}

/** For one of several passes: its own shares are scaled to lie between these two. */
export function* between<Result>(from: number, to: number, steps: Steps<Result>): Steps<Result> {
  let step = steps.next();
  for (; !step.done; step = steps.next()) yield from + step.value * (to - from);
  return step.value;
}

export function* eachInSteps<T>(items: readonly T[], visit: (item: T, index: number) => unknown): Steps<void> {
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % ITEMS_PER_STEP === 0) yield index / items.length;
    visit(item, index);
  }
}

export function* mapInSteps<T, Mapped>(items: readonly T[], map: (item: T, index: number) => Mapped): Steps<Mapped[]> {
  const mapped: Mapped[] = [];
  yield* eachInSteps(items, (item, index) => mapped.push(map(item, index)));
  return mapped;
}

/** Gives what `groupBy` does. */
export function* groupInSteps<T, Key>(
  items: readonly T[],
  keyOf: (item: T, index: number) => Key,
): Steps<Map<Key, [T, ...T[]]>> {
  const groups = new Map<Key, [T, ...T[]]>();
  yield* eachInSteps(items, (item, index) => addTo(groups, keyOf(item, index), item));
  return groups;
}
