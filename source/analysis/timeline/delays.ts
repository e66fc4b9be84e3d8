import { lengthOf, type Interval } from './model.ts';

// Works out how long a task waited for its slow hosts. For example, if three hosts start together and take 2, 2 and 10
// seconds, the usual time is 2 seconds, and the third host delayed the task by 8.

export interface Delay<Work> {
  work: Work;
  /** How long this work went on after everything would have ended, if nothing had taken longer than usual. */
  late: number;
  /**
   * This work's share of the delay. Each moment is divided among the work still running, so the shares add up to it.
   */
  share: number;
}

/** The median length. Of two middle values it takes the lower, so that the slower of two hosts counts as slow. */
export function usualLength(all: readonly Interval[]): number {
  return Float64Array.from(all, lengthOf).sort()[(all.length - 1) >> 1] ?? 0;
}

/**
 * When everything would have ended, if nothing had taken longer than usual. Time spent waiting for a fork is no delay.
 */
export const expectedEnd = (all: readonly Interval[], usual: number): number =>
  all.reduce((latest, work) => Math.max(latest, work.start + Math.min(lengthOf(work), usual)), 0);

/**
 * Like `expectedEnd`, for logs that time only the answers, so that a host's time may include waiting for a fork. Each
 * answer frees a fork, and the next answer should follow in about the quickest host's time. Only a longer silence
 * before the last answers shows a slow host. Returns Infinity if there is no such silence.
 *
 * A silence counts only if it is more than 1.5 times the quickest host's time, so smaller delays are missed.
 */
export function expectedEndOfAnswers(all: readonly Interval[], usual: number): number {
  const due = expectedEnd(all, usual);
  if (all.length === 1) return due;
  const quickest = all.reduce((least, work) => Math.min(least, lengthOf(work)), Infinity);
  const ends = Float64Array.from(all, ({ end }) => end).sort();
  const last = ends.at(-1) ?? 0;
  const before = ends.find((end, index) => {
    const silence = (ends[index + 1] ?? end) - end;
    // Hosts that answer long after the silence were still in the queue during it.
    return end + silence > due && silence > quickest * 1.5 && silence >= (last - end) / 2;
  });
  return before === undefined ? Infinity : Math.max(due, before + quickest);
}

/** The work that ended after `due`, in the order in which it ended. */
export function delaysAfter<Work extends Interval>(due: number, all: readonly Work[]): Delay<Work>[] {
  const late = all.filter(({ end }) => end > due).sort((a, b) => a.end - b.end);
  let share = 0;
  return late.map((work, index) => {
    share += (work.end - (late[index - 1]?.end ?? due)) / (late.length - index);
    return { work, late: work.end - due, share };
  });
}
