import type { Location, Task } from '../store/task.ts';
import { gathersFacts } from '../store/task-kinds.ts';

/** What the rest of the run says about a failure, beyond the failed result itself. */
export interface Circumstances {
  /** The label of the loop item that failed. */
  label: string | null;
  /** The module's short name, where the input has it. */
  module: string | null;
  /** Whether the host's facts were gathered before the failure. Null if the input does not show that. */
  hasFacts(): boolean | null;
}

const known = new WeakMap<Task, { revision: number; hosts: Set<string> }>();

/** The hosts on which a task was ok. The answer is cached, because it may be needed once for every host of a fleet. */
function hostsPassedIn(task: Task): Set<string> {
  const { run, revision } = task;
  const cached = known.get(task);
  if (cached?.revision === revision) return cached.hosts;
  const passed = task.results().filter((result) => run.entries.status(result) === 'ok');
  const hosts = new Set(passed.map((result) => run.hostName(result)));
  known.set(task, { revision, hosts });
  return hosts;
}

export function circumstancesOf({ task, entry }: Location): Circumstances {
  const { run } = task;
  const { entries } = run;
  return {
    label: entries.label(entry),
    module: task.action?.replace(/.*\./, '') ?? null,
    hasFacts() {
      // Facts are gathered in a play's first tasks, and a longer search for each failure would take too long.
      const gatherers = run.plays.slice(-200).flatMap(({ tasks }) => tasks.slice(0, 20).filter(gathersFacts));
      if (gatherers.some((each) => hostsPassedIn(each).has(run.hostName(entry)))) return true;
      // An excerpt may start after the gathering.
      return task.play.name === null ? null : false;
    },
  };
}
