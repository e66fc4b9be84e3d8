import type { JoinedTask } from '../store/joined.ts';
import { duration, plural } from '../util/words.ts';
import { whyEmpty } from './outcome-words.ts';
import type { Scope } from './scope.ts';

export interface Total {
  name: string;
  seconds: number;
  /** The tasks in this total, the slowest first. */
  tasks: JoinedTask[];
}

export const HOW_TO_TIME =
  'This log has no timings. To time each host, start Ansible through playbill run, or set log_path. ' +
  'To time each task, set ANSIBLE_CALLBACKS_ENABLED=profile_tasks.';

export function whyNoTimes(scope: Scope): string {
  const { run } = scope;
  if (run.tasks().some((task) => task.duration !== null)) return whyEmpty(scope, 'No task took any time.');
  const isFree = run.duration !== null && run.plays.some((play) => play.isFree);
  return isFree
    ? 'Under the free strategy, hosts run different tasks at once, so the log cannot tell how long a task took.'
    : HOW_TO_TIME;
}

export function slowestFirst(scope: Scope): JoinedTask[] {
  return scope
    .tasks()
    .filter((task) => task.duration !== null)
    .sort((a, b) => (b.duration ?? 0) - (a.duration ?? 0));
}

export function totalsBy(tasks: JoinedTask[], nameOf: (task: JoinedTask) => string): Total[] {
  const totals = new Map<string, Total>();
  for (const task of tasks) {
    const name = nameOf(task);
    const total = totals.get(name) ?? { name, seconds: 0, tasks: [] };
    total.seconds += task.duration ?? 0;
    total.tasks.push(task);
    totals.set(name, total);
  }
  return [...totals.values()].sort((a, b) => b.seconds - a.seconds);
}

/** How often a task ran, such as "3 batches, 60 attempts". */
export function describeRepeats({ parts, attempts }: JoinedTask): string {
  return [parts.length > 1 && plural(parts.length, 'batch'), attempts > 1 && `${attempts} attempts`]
    .filter(Boolean)
    .join(', ');
}

export const describeTime = (task: JoinedTask): string =>
  [describeRepeats(task), duration(task.duration)].filter(Boolean).join(', ');

const SLOWER = { ratio: 1.5, seconds: 5 };

/** Whether a duration has grown by enough to be more than chance. */
export const isSlower = (was: number, is: number): boolean => is >= was * SLOWER.ratio && is - was >= SLOWER.seconds;
