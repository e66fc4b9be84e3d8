import { millisecondsOf } from '../util/time.ts';
import type { Run } from './run.ts';

/**
 * Sorts runs by their start times. The runs of one log keep their order, so one with no time stays beside its
 * neighbours. A log with no times at all keeps its place among the others.
 */
export function inTimeOrder(runs: readonly Run[]): Run[] {
  const logOf = (run: Run) => run.source.log ?? run;
  const ownTime = ({ started }: Run) => (started === null ? -Infinity : millisecondsOf(started));
  // Each log's clock starts at its first known time, and never goes back.
  const clocks = new Map(
    runs.toReversed().flatMap((run) => (run.started === null ? [] : [[logOf(run), ownTime(run)] as const])),
  );
  const timed = [];
  for (const run of runs) {
    const clock = clocks.get(logOf(run));
    if (clock === undefined) continue;
    const time = Math.max(clock, ownTime(run));
    clocks.set(logOf(run), time);
    timed.push({ run, time });
  }
  const sorted = timed.sort((a, b) => a.time - b.time).values();
  return runs.map((run) => (clocks.has(logOf(run)) ? (sorted.next().value?.run ?? run) : run));
}
