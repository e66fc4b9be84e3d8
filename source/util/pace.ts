import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * A callback that long work awaits between its steps, passing the fraction that is done. It lets the explorer handle
 * key presses and show progress, and it rejects once the work has been cancelled.
 */
export type Pace = (fraction: number) => Promise<void> | void;

/** A `Pace` that never pauses, for work that nobody is watching. */
export const UNPACED: Pace = () => {};

const SLICE_MILLISECONDS = 15;
const PROGRESS_MILLISECONDS = 200;

/** Makes a `Pace` that yields to the event loop every `slice` ms, and reports progress a few times a second. */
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

/** Makes a `Pace` that only yields to the event loop, for work that is never cancelled and shows no progress. */
export const sliced = (): Pace => paced(new AbortController().signal);

/** Makes the `Pace` for one of `count` equal parts of some work. `index` counts from 0. */
export function paceOfPart(pace: Pace, index: number, count: number): Pace {
  return (fraction) => pace((index + fraction) / count);
}
