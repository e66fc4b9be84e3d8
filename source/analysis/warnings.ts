import type { Warning } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { eachIncrementally, type Incremental } from '../util/incremental.ts';
import { withoutHost } from './normalise.ts';
import type { Scope } from './scope.ts';

export interface WarningGroup {
  first: Warning;
  count: number;
  tasks: Task[];
}

/** Groups the warnings that differ only in their line wrapping or in the host that they name. */
export function* groupWarnings(scope: Scope): Incremental<WarningGroup[]> {
  const { run } = scope;
  const groups = new Map<string, { first: Warning; count: number; tasks: Set<Task> }>();
  yield* eachIncrementally(run.warnings, (warning) => {
    const named = warning.text.split(/[\s'",()]+/, 100).find((word) => word && run.hosts.find(word) !== undefined);
    if (warning.task && !scope.hasTask(warning.task)) return;
    if (named !== undefined && !scope.hasHostNamed(named)) return;
    const key = warning.kind + withoutHost(warning.text, named ?? '').replace(/[\s.]+/g, '');
    const group = groups.get(key) ?? { first: warning, count: 0, tasks: new Set() };
    groups.set(key, group);
    group.count++;
    if (warning.task) group.tasks.add(warning.task);
  });
  return [...groups.values()].map((group) => ({ ...group, tasks: [...group.tasks] }));
}
