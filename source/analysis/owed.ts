import { endOf, paymentsBy, startOf, unpaid } from '../diagnosis/debts.ts';
import { deploymentOf, haveSameTarget } from '../diagnosis/deployment.ts';
import { endingOf, type PendingHandler } from '../diagnosis/ending/ending.ts';
import { hostsMadeUpFor } from '../diagnosis/ending/lost-handlers.ts';
import { handlersNotifiedBy } from '../diagnosis/ending/playbook-handlers.ts';
import { followUpsOf } from '../diagnosis/follow-ups.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import { fullName, handlerStepOf, sourceOf } from '../diagnosis/planned.ts';
import { debtKey, type Debt } from '../store/debt.ts';
import { hostLabel, perRevision, type Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { splitRole, type Task } from '../store/task.ts';
import { addTo, groupBy } from '../util/group-by.ts';
import { sortedNames } from '../util/natural-order.ts';
import type { Sentence } from '../util/sentence.ts';
import { minuteOf } from '../util/time.ts';
import { plural, someOf } from '../util/words.ts';
import { whyUnpaid } from './why-unpaid.ts';

// Tells the views and reports which handlers and tasks are still owed after a run. For the user's own recordings the
// answer comes from the ledger, and otherwise from the runs of the same job.

/** A handler or a task that some hosts still need, and that running the playbook again will not give them. */
export interface Owed extends Pick<Debt, 'kind' | 'name' | 'hosts' | 'source' | 'notifies'> {
  /** The task whose change notified the handler. */
  notifiedBy: string | null;
  /** The earlier run that left this owed, as "run 2" or as a time. Null if the current run did. */
  since: string | null;
  /** Why the current run did not make up for it. */
  why: Sentence | null;
  /** The key in the ledger. Null if the ledger does not have it, so that neither `--resume` nor `X` can settle it. */
  key: string | null;
}

/** What is still owed after this run, whether this run or an earlier one left it. This run's entries come first. */
export function owedAt(store: Store, run: Run): readonly Owed[] {
  return run.record?.debts ? fromLedger(run) : fromJob(store, run);
}

const fromLedger = perRevision((run): Owed[] => {
  const own = deploymentOf(run);
  const untilNow = run.record?.debts?.filter(({ deployment, time }) => deployment === own && time <= endOf(run)) ?? [];
  // While a run is still going, the ledger does not yet have its payments.
  const debts = unpaid(untilNow, paymentsBy(run, untilNow));
  // A handler that several runs lost is owed only once, and dates from the first of those runs.
  const byHost = groupBy(
    debts.flatMap((debt) => debt.hosts.map((host) => ({ debt, host }))),
    ({ debt, host }) => debtKey(debt) + host,
  );
  const rows = [...byHost.values()].map(([{ debt, host }]) => {
    const couldPay = debt.time <= startOf(run) && endingOf(run).isOver() && !debt.isForgotten;
    return { debt, host, why: couldPay ? whyUnpaid(run, debt, host) : null };
  });
  const alike = groupBy(rows, ({ debt, why }) => JSON.stringify([debtKey(debt), debt.since, why]));
  const all = [...alike.values()].map((same): Owed => {
    const { debt, why } = same[0];
    return {
      kind: debt.kind,
      name: debt.name,
      hosts: sortedNames(same.map(({ host }) => host)),
      source: debt.source,
      notifiedBy: debt.trigger?.name ?? null,
      notifies: debt.notifies,
      since: debt.since === run.started ? null : minuteOf(debt.since),
      why,
      key: debt.isForgotten ? null : debtKey(debt),
    };
  });
  return all.sort((a, b) => Number(a.since !== null) - Number(b.since !== null));
});

const known = new WeakMap<object, { run: Run; owed: Owed[] }[]>();

/**
 * What is owed if there is no ledger: what the job's runs up to this one left undone, unless a later run made up for
 * it.
 */
function fromJob(store: Store, run: Run): Owed[] {
  const job = jobOf(store, run);
  const all = known.get(job) ?? job.runs.map((each, at) => ({ run: each, owed: leftBy(each, job.runs, at) }));
  known.set(job, all);
  return all
    .filter((each) => each.owed.length > 0 && store.numberOf(each.run) <= store.numberOf(run))
    .reverse()
    .flatMap(({ run: origin, owed }) =>
      origin === run ? owed : owed.map((each) => ({ ...each, since: `run ${store.numberOf(origin)}` })),
    );
}

function leftBy(run: Run, runs: readonly Run[], index: number): Owed[] {
  if (!endingOf(run).lostHandlers()) return [];
  const later = runs.slice(index + 1);
  const blank = { notifiedBy: null, notifies: [], since: null, why: null, key: null };
  const handlers = stillPending(run, later).map(({ name, written, hosts, notifiedBy }): Owed => {
    const by = notifiedBy.get(hosts[0] ?? '')?.task;
    const step = by && handlerStepOf(by.play, written);
    const [source, notifies] = step ? [sourceOf(run, step), handlersNotifiedBy(step, by.play)] : [null, []];
    return { ...blank, kind: 'handler', name, hosts, source, notifies, notifiedBy: by?.name ?? null };
  });
  const tasks = followUpsOf(run).flatMap(({ step, hosts: all }): Owed[] => {
    const done = new Set(laterTasks(run, later).flatMap((task) => hostsMadeUpFor(task, fullName(step), false)));
    const hosts = all.filter((host) => !done.has(host));
    return hosts.length > 0
      ? [{ ...blank, kind: 'task', name: fullName(step), hosts, source: sourceOf(run, step) }]
      : [];
  });
  return [...handlers, ...tasks];
}

const laterTasks = (run: Run, later: readonly Run[]): Task[] =>
  later.filter((each) => !each.isCheckMode && haveSameTarget(each, run)).flatMap((each) => each.tasks());

const bareName = ({ written }: PendingHandler) => splitRole(written).rest;

/** The handlers that `run` notified and did not run, each with the hosts on which none of these later runs ran it. */
export function stillPending(run: Run, later: readonly Run[]): (PendingHandler & { run: Run })[] {
  const handlers = endingOf(run).lostHandlers()?.handlers ?? [];
  if (handlers.length === 0) return [];
  const tasks = laterTasks(run, later);
  return handlers.flatMap((handler) => {
    // If two roles each lost a handler of this name, a task with no role cannot be matched to either.
    const isOnlyOne = handlers.every((other) => other === handler || bareName(other) !== bareName(handler));
    const done = new Set(tasks.flatMap((task) => hostsMadeUpFor(task, handler.written, isOnlyOne)));
    const hosts = handler.hosts.filter((host) => !done.has(host));
    return hosts.length > 0 ? [{ ...handler, hosts, run }] : [];
  });
}

/** The handlers that this run lost. Null unless they are known exactly. */
export function exactlyPending(run: Run): PendingHandler[] | null {
  const pending = endingOf(run).lostHandlers();
  return pending?.doubt === null ? pending.handlers : null;
}

export const RUN_BY_HAND =
  'A second run will not notify a handler again, because the change is already made. Run the handler yourself, before the hosts go back into service.';

const RESUME =
  'Ansible will not notify a lost handler again by itself. To run it at its usual point in the play, start the same command with playbill run --resume.';

const CHECK_BY_HAND =
  'A task like this runs only when an earlier task reports a change. That change is already made, so a second run will skip the task, even with --resume.';

/** Whether the ledger keeps what this run leaves owed, so that `--resume` can make up for it. */
export const isRemembered = (run: Run): boolean =>
  run.record?.invocation.isTrusted === true && deploymentOf(run) !== null;

/** What to do about a handler that this run lost. */
export const adviceOnHandlers = (run: Run): string => (isRemembered(run) ? RESUME : RUN_BY_HAND);

/** Whether a failure of this task leaves a handler undone. A dry run has made no change that would need the handler. */
export const losesHandler = (task: Task): boolean => task.isHandler && !task.run.isCheckMode;

export const adviceOn = ({ kind, key }: Owed): string =>
  kind === 'task' ? CHECK_BY_HAND : key === null ? RUN_BY_HAND : RESUME;

/** Sums up what is owed, such as "1 handler never ran and 2 tasks must be checked by hand". Empty if nothing is. */
export function describeOwed(all: readonly Owed[]): string {
  const [handlers = 0, tasks = 0] = ['handler', 'task'].map(
    (kind) => new Set(all.flatMap((owed) => (owed.kind === kind ? owed.name : []))).size,
  );
  const parts = [
    handlers > 0 && `${plural(handlers, 'handler')} never ran`,
    tasks > 0 && `${plural(tasks, 'task')} must be checked by hand`,
  ];
  return parts.filter(Boolean).join(' and ');
}

export function describeOwedItem(
  { name, hosts, source, notifiedBy, notifies, since }: Owed,
  mostHosts: number,
): Sentence {
  return [
    { name },
    ', on ',
    { hosts: someOf(hosts.map(hostLabel), mostHosts) },
    ...(notifiedBy === null ? [] : ['; notified by ', { name: notifiedBy }]),
    ...(source === null ? [] : ['; source: ', { name: source }]),
    ...(notifies.length > 0 ? ['; it would notify ', { name: notifies.join(', ') }] : []),
    since === null ? '' : `; since ${since}`,
  ];
}

export function owedByHost(all: readonly Owed[]): Map<string, Owed[]> {
  const byHost = new Map<string, [Owed, ...Owed[]]>();
  for (const owed of all) for (const host of owed.hosts) addTo(byHost, host, owed);
  return byHost;
}
