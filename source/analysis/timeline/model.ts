import type { Entry } from '../../store/entries.ts';
import type { Task } from '../../store/task.ts';

// All times here are whole milliseconds since the run's first task.

export interface Interval {
  start: number;
  end: number;
}

/** One host's work on a task. If `entry` is 0, the bar stands for the whole task. */
export interface Bar extends Interval {
  task: Task;
  entry: Entry;
  severity: number;
  /** How long the host went on after the task would have ended, if no host had been slower than the median. */
  late: number;
}

export type BarsByTask = ReadonlyMap<Task, readonly Bar[]>;

/** How many results to process before pausing to handle keys. */
export const RESULTS_PER_SLICE = 2000;

/** One row of the timeline, for a host or a play. */
export interface Lane {
  name: string;
  /** The lane's bars, in the order in which they started. */
  bars: [Bar, ...Bar[]];
  busy: number;
  /** The host's share of the time that the run spent waiting for slow hosts. */
  delay: number;
}

export interface TaskWait {
  /** The median time of the hosts that ran the task. Null if only one did. */
  usual: number | null;
  /** The bar that ended last, if it was late. */
  last: Bar | null;
}

export interface Timeline {
  /**
   * What the input has times for: each host's start and end (`hosts`), only when each host answered (`answers`), or
   * only each task's duration (`tasks`).
   */
  basis: 'hosts' | 'answers' | 'tasks';
  length: number;
  /** One lane for each host in natural order, or for each play in the order of the run. */
  lanes: Lane[];
  waits: ReadonlyMap<Task, TaskWait>;
}

export const lengthOf = ({ start, end }: Interval): number => end - start;

export const milliseconds = (seconds: number): number => Math.round(seconds * 1000);
