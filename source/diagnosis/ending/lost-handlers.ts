import { isTemplate } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import { splitRole, type Location, type Task } from '../../store/task.ts';
import { sortedNames } from '../../util/natural-order.ts';
import { fullName, isHandlerStep, stepOf } from '../planned.ts';
import type { PendingHandler } from './ending.ts';

/** A handler that a change notified on a host, and that had not run there when the batch ended. */
export interface Notification {
  /** The handler's full name. */
  written: string;
  host: string;
  by: Location | null;
}

/**
 * The hosts on which a task, from any run, successfully did the work of the handler with this full name. A playbook
 * that makes up for a lost handler usually runs it as an ordinary task, and `mayLackRole` accepts such a task outside
 * the handler's role. An ordinary task with a one-word name never counts, since that may be just a module's name.
 */
export function hostsMadeUpFor(task: Task, handler: string, mayLackRole: boolean): string[] {
  const { run, name } = task;
  const [step, { rest }] = [stepOf(task), splitRole(handler)];
  const isHandler = task.isHandler || isHandlerStep(task);
  const isNamed =
    name === handler || (step && fullName(step) === handler) || (mayLackRole && !isHandler && name === rest);
  const results = isNamed && (isHandler || rest.includes(' ')) ? task.results() : [];
  return results.flatMap((result) =>
    ['ok', 'changed'].includes(run.entries.status(result)) ? run.hostName(result) : [],
  );
}

/**
 * Collects the handlers that each batch lost, except those that a later play ran. A host that a meta task removed from
 * one play goes on to the next, which may run the same handler.
 */
export function collectLost(run: Run, lostIn: (batch: Play) => Notification[]): PendingHandler[] {
  const pending = new Map<string, Map<string, Location | null>>();
  for (const batch of run.plays) {
    for (const [written, hosts] of pending)
      for (const task of batch.tasks) for (const host of hostsMadeUpFor(task, written, false)) hosts.delete(host);
    for (const { written, host, by } of lostIn(batch))
      pending.set(written, (pending.get(written) ?? new Map<string, Location | null>()).set(host, by));
  }
  return [...pending].flatMap(([written, notifiedBy]) => {
    // If the name has a template and the handler ran on another host, use the name as the log shows it.
    const shown =
      isTemplate(written) && run.tasks().find((task) => hostsMadeUpFor(task, written, false).length > 0)?.name;
    return notifiedBy.size > 0
      ? { name: shown || written, written, hosts: sortedNames(notifiedBy.keys()), notifiedBy }
      : [];
  });
}
