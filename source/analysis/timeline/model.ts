import type { Entry } from '../../store/entries.ts';
import type { Task } from '../../store/task.ts';

// All times here are whole milliseconds since the run's first task.

export interface Interval {
  start: number;
  end: number;
}

/** One host's work on a task. With entry 0 it is the whole task. */
export interface Bar extends Interval {
  task: Task;
  entry: Entry;
  severity: number;
  /** How long it went on after the task would have ended, had no host been slower than the median. */
  late: number;
}

export type BarsByTask = ReadonlyMap<Task, readonly Bar[]>;

/** Between two looks at the keyboard. */
export const RESULTS_PER_STEP = 2000;

/** A host, or a play. */
export interface Lane {
  name: string;
  /** In the order in which they started. */
  bars: [Bar, ...Bar[]];
  busy: number;
  /** Its share of the time that the run waited for slow hosts. */
  delay: number;
}

export interface TaskWait {
  /** The median time of the hosts that ran it. Null if only one did. */
  usual: number | null;
  /** The bar that ended last, if it was late. */
  last: Bar | null;
}

export interface Timeline {
  /** `hosts` has each host's start and end, `answers` only when each host answered, and `tasks` only each task's time. */
  basis: 'hosts' | 'answers' | 'tasks';
  length: number;
  /** Hosts in their natural order, or plays in theirs. */
  lanes: Lane[];
  waits: ReadonlyMap<Task, TaskWait>;
}

export const lengthOf = ({ start, end }: Interval): number => end - start;

export const milliseconds = (seconds: number): number => Math.round(seconds * 1000);
