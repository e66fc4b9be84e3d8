import type { JoinedTask } from '../store/joined.ts';
import { duration, plural } from '../util/words.ts';
import type { Scope } from './scope.ts';

export interface Total {
  name: string;
  seconds: number;
  /** Slowest first. */
  tasks: JoinedTask[];
}

export const HOW_TO_TIME =
  'This log has no timings. To get them, run Ansible with ANSIBLE_CALLBACKS_ENABLED=profile_tasks, or set log_path.';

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

/** "60 attempts, 5m43s", or "3 batches, 12s". */
export function describeTime({ parts, attempts, duration: seconds }: JoinedTask): string {
  const facts = [parts.length > 1 && plural(parts.length, 'batch'), attempts > 1 && `${attempts} attempts`];
  return [...facts, duration(seconds)].filter(Boolean).join(', ');
}

const SLOWER = { ratio: 1.5, seconds: 5 };

/** Slower by enough to be more than chance. */
export const isSlower = (was: number, is: number): boolean => is >= was * SLOWER.ratio && is - was >= SLOWER.seconds;
