import { setImmediate as nextTurn } from 'node:timers/promises';

/** Long work calls this between its steps, with the share that is done. It rejects once the work is not wanted. */
export type Pace = (fraction: number) => Promise<void> | void;

/** For work that nobody watches. */
export const UNPACED: Pace = () => {};

const SLICE_MILLISECONDS = 15;
const PROGRESS_MILLISECONDS = 200;

/** Lets keys be answered between slices of the work, and tells of its progress a few times a second. */
export function paced(
  signal: AbortSignal,
  onProgress: (fraction: number) => void = () => {},
  slice = SLICE_MILLISECONDS,
): Pace {
  let slicedAt = performance.now();
  let toldAt = slicedAt;
  const pause = async (fraction: number) => {
    if (performance.now() - toldAt >= PROGRESS_MILLISECONDS) {
      toldAt = performance.now();
      onProgress(fraction);
    }
    await nextTurn(undefined, { signal });
    slicedAt = performance.now();
  };
  return (fraction) => (performance.now() - slicedAt < slice ? undefined : pause(fraction));
}

/** For work that is always wanted, and only has to let keys be answered. */
export const sliced = (): Pace => paced(new AbortController().signal);

/** For one of `count` equal parts of some work, counted from 0. */
export function paceOfPart(pace: Pace, index: number, count: number): Pace {
  return (fraction) => pace((index + fraction) / count);
}
