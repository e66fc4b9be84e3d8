import { haveSameTarget } from '../diagnosis/deployment.ts';
import { hostsDoneIn, isRunOf, pendingHandlers, type PendingHandler } from '../diagnosis/handlers.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import { knowsItsPlaybook } from '../diagnosis/recorded.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';

/** A handler that `run` notified, with the hosts on which no later run has made up for it. */
export interface LostHandler extends PendingHandler {
  run: Run;
}

/** What `run` left pending, less what these later runs ran. */
export function stillPending(run: Run, later: readonly Run[]): LostHandler[] {
  const handlers = pendingHandlers(run)?.handlers ?? [];
  if (handlers.length === 0) return [];
  const tasks = later.filter((each) => !each.isCheckMode && haveSameTarget(each, run)).flatMap((each) => each.tasks());
  return handlers.flatMap((handler) => {
    const runs = tasks.filter((task) => isRunOf(task, handler.step));
    const done = new Set(runs.flatMap((task) => hostsDoneIn(task).map((host) => task.run.hosts.at(host))));
    const hosts = handler.hosts.filter((host) => !done.has(host));
    return hosts.length > 0 ? [{ ...handler, hosts, run }] : [];
  });
}

const known = new WeakMap<object, LostHandler[]>();

/** The handlers that this run and the earlier runs of its job have left pending to the job's end. Its own come first. */
export function lostHandlers(store: Store, run: Run): LostHandler[] {
  const job = jobOf(store, run);
  const { runs } = job;
  const all =
    known.get(job) ??
    runs.flatMap((each, at) => (knowsItsPlaybook(each) ? stillPending(each, runs.slice(at + 1)) : []));
  known.set(job, all);
  return all
    .filter((lost) => store.numberOf(lost.run) <= store.numberOf(run))
    .sort((a, b) => store.numberOf(b.run) - store.numberOf(a.run));
}
