import { haveSameTarget } from '../diagnosis/deployment.ts';
import { endingOf, type PendingHandler } from '../diagnosis/ending/ending.ts';
import { hostsMadeUpFor } from '../diagnosis/ending/lost-handlers.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { splitRole } from '../store/task.ts';

/** A handler that `run` notified, with the hosts on which no later run has made up for it. */
export interface LostHandler extends PendingHandler {
  run: Run;
}

const bareName = ({ written }: PendingHandler) => splitRole(written).rest;

/** What `run` left pending, less what these later runs ran. */
export function stillPending(run: Run, later: readonly Run[]): LostHandler[] {
  const handlers = endingOf(run).lostHandlers()?.handlers ?? [];
  if (handlers.length === 0) return [];
  const tasks = later.filter((each) => !each.isCheckMode && haveSameTarget(each, run)).flatMap((each) => each.tasks());
  return handlers.flatMap((handler) => {
    // A task with no role cannot make up for one handler where two roles lost one of that name.
    const isOnlyOne = handlers.every((other) => other === handler || bareName(other) !== bareName(handler));
    const done = new Set(tasks.flatMap((task) => hostsMadeUpFor(task, handler.written, isOnlyOne)));
    const hosts = handler.hosts.filter((host) => !done.has(host));
    return hosts.length > 0 ? [{ ...handler, hosts, run }] : [];
  });
}

/** Null unless the handlers that this run lost are known exactly. */
export function exactlyPending(run: Run): PendingHandler[] | null {
  const pending = endingOf(run).lostHandlers();
  return pending?.doubt === null ? pending.handlers : null;
}

const known = new WeakMap<object, LostHandler[]>();

/** The handlers that this run and the earlier runs of its job have left pending to the job's end. Its own come first. */
export function lostHandlers(store: Store, run: Run): LostHandler[] {
  const job = jobOf(store, run);
  const { runs } = job;
  const all =
    known.get(job) ??
    runs.flatMap((each, at) => (endingOf(each).lostHandlers() ? stillPending(each, runs.slice(at + 1)) : []));
  known.set(job, all);
  return all
    .filter((lost) => store.numberOf(lost.run) <= store.numberOf(run))
    .sort((a, b) => store.numberOf(b.run) - store.numberOf(a.run));
}
