import type { Task } from '../store/task.ts';
import { duration } from '../util/words.ts';
import type { Scope } from './scope.ts';

export interface Total {
  name: string;
  seconds: number;
  /** Slowest first. */
  tasks: Task[];
}

export const HOW_TO_TIME =
  'This log has no timings. To get them, run Ansible with ANSIBLE_CALLBACKS_ENABLED=profile_tasks, or set log_path.';

export function slowestFirst(scope: Scope): Task[] {
  return scope
    .tasks()
    .filter((task) => task.duration !== null)
    .sort((a, b) => (b.duration ?? 0) - (a.duration ?? 0));
}

export function totalsBy(tasks: Task[], nameOf: (task: Task) => string): Total[] {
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

/** "60 attempts, 5m43s". */
export function describeTime(task: Task): string {
  return [task.attempts > 1 && `${task.attempts} attempts`, duration(task.duration)].filter(Boolean).join(', ');
}
