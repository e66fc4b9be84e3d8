import { lengthOf, type Interval } from './model.ts';

export interface Delay<Work> {
  work: Work;
  /** How long it went on after all work would have been done, had none taken longer than usual. */
  late: number;
  /** Each moment of that is shared among the work that was still going on, so the shares add up to the time lost. */
  share: number;
}

/** The lower of two middle values, so that the slower of two hosts counts as slow. */
export function usualLength(all: readonly Interval[]): number {
  return Float64Array.from(all, lengthOf).sort()[(all.length - 1) >> 1] ?? 0;
}

/** When all would have been done, had none taken longer than usual. Waiting for a fork is thus no host's fault. */
export const dueOf = (all: readonly Interval[], usual: number): number =>
  all.reduce((latest, work) => Math.max(latest, work.start + Math.min(lengthOf(work), usual)), 0);

/**
 * The same where only the answers have times, so that a host may have waited for a fork. Each answer frees one, and the
 * next would come in about the quickest host's time. Only a longer silence before the last answers shows a slow host.
 */
export function dueOfAnswers(all: readonly Interval[], usual: number): number {
  const due = dueOf(all, usual);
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

/** The work that ended after `due`, the last one last. */
export function delaysAfter<Work extends Interval>(due: number, all: readonly Work[]): Delay<Work>[] {
  const late = all.filter(({ end }) => end > due).sort((a, b) => a.end - b.end);
  let share = 0;
  return late.map((work, index) => {
    share += (work.end - (late[index - 1]?.end ?? due)) / (late.length - index);
    return { work, late: work.end - due, share };
  });
}
