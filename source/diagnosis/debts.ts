import { debtKey, type Debt, type Payment, type Trigger } from '../store/debt.ts';
import type { Entry } from '../store/entries.ts';
import type { Play } from '../store/play.ts';
import type { RunRecord } from '../store/record.ts';
import { perRevision, type Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';
import { sortedNames } from '../util/natural-order.ts';
import { millisecondsOf } from '../util/time.ts';
import { deploymentOf } from './deployment.ts';
import { handlersNotifiedBy } from './ending/playbook-handlers.ts';
import { fatalErrors } from './errors.ts';
import { followUpsOf } from './follow-ups.ts';
import { handlerRunsOf } from './handler-runs.ts';
import { fullName, handlerStepOf, sourceOf } from './planned.ts';

// Works out which debts a recorded run leaves, and which earlier debts it pays. A debt is a handler, or a task that
// depends on a change, that a run left undone on some hosts. A later run pays the debt by running it successfully
// there. A dry run neither leaves nor pays debts.

export const startOf = ({ started }: Run): number => millisecondsOf(started ?? '');

export const endOf = (run: Run): number => startOf(run) + Math.round((run.duration ?? 0) * 1000);

/** A play's name before templating, which identifies the play from one run to the next. */
export const writtenNameOf = (batch: Play): string =>
  batch.run.record?.batches.get(batch)?.writtenName ?? batch.name ?? '';

export const keyOfTask = ({ isHandler, name, play }: Task): string =>
  debtKey({ kind: isHandler ? 'handler' : 'task', name: name ?? '', play: writtenNameOf(play) });

export const debtsLeftBy = perRevision((run): Debt[] => {
  const { record, started: since } = run;
  const deployment = deploymentOf(run);
  if (!record || deployment === null || since === null || run.isCheckMode) return [];
  const [origin, triggerAt] = [{ deployment, since, time: endOf(run) }, triggerFinder(run)];
  const lost = unpassedHandlers(run, record).flatMap(({ batch, name, host }) => {
    const by = record.batches.get(batch)?.triggers.get(host)?.get(name) ?? null;
    // A task in check mode has changed nothing, so it will notify the handler again by itself.
    return by && record.dryResults.has(by.entry)
      ? []
      : { batch, name, host, trigger: by && triggerAt(by.task, run.entries.host(by.entry), by.entry) };
  });
  const alike = groupBy([...lost, ...undefinedHandlers(run, record, triggerAt)], ({ batch, name, trigger }) =>
    JSON.stringify([writtenNameOf(batch), name, trigger]),
  );
  const handlers = [...alike.values()].map((same): Debt => {
    const { batch, name, trigger } = same[0];
    const [hosts, step] = [sortedNames(same.map(({ host }) => host)), handlerStepOf(batch, name)];
    const [source, notifies] = step ? [sourceOf(run, step), handlersNotifiedBy(step, batch)] : [null, []];
    return { kind: 'handler', name, play: writtenNameOf(batch), hosts, trigger, source, notifies, ...origin };
  });
  const tasks = followUpsOf(run).map(({ step, play, hosts }): Debt => {
    const source = sourceOf(run, step);
    return { kind: 'task', name: fullName(step), play, hosts, trigger: null, source, notifies: [], ...origin };
  });
  return [...handlers, ...tasks];
});

/** The handlers that failed or never ran on a host, and that did not pass there later in the run. */
function unpassedHandlers(run: Run, record: RunRecord) {
  const open = new Map<string, { batch: Play; name: string; host: string }>();
  const runsByBatch = groupBy(handlerRunsOf(run), ({ task }) => task.play);
  for (const [batch, { waiting }] of record.batches) {
    const idOf = (name: string, host: string) => debtKey({ kind: 'handler', name, play: writtenNameOf(batch) }) + host;
    for (const { task, host, outcome } of runsByBatch.get(batch) ?? []) {
      const name = task.name ?? '';
      if (outcome === 'passed') open.delete(idOf(name, host));
      else if (outcome === 'failed' || outcome === 'unfinished') open.set(idOf(name, host), { batch, name, host });
    }
    for (const [host, names] of waiting)
      for (const name of names.keys()) open.set(idOf(name, host), { batch, name, host });
  }
  return [...open.values()];
}

/**
 * The notified handlers that do not exist. Ansible stops when a task notifies one, and reports no result for that task.
 * The change has still been made, on at least one of the hosts that had started the task.
 */
function undefinedHandlers(run: Run, { running }: RunRecord, triggerAt: TriggerFinder) {
  const names = fatalErrors(run).flatMap(
    ({ text }) => /The requested handler '(.+)' was not found/.exec(text)?.[1] ?? [],
  );
  return names.flatMap((name) =>
    [...running].map(([id, task]) => {
      const trigger = triggerAt(task, id, Infinity);
      return { batch: task.play, name, host: run.hosts.at(id), trigger };
    }),
  );
}

const fileOf = ({ path }: Task) => path?.replace(/:\d+$/, '') ?? '';

/** Describes the task that notified a handler. `entry` is the host's result in the task, or Infinity if it has none. */
type TriggerFinder = (task: Task, host: number, entry: Entry) => Trigger;

/**
 * Makes a `TriggerFinder`. It must count a task's occurrences exactly as recorder/python/resume/playbill_resume.py will
 * count them in the next run.
 */
function triggerFinder(run: Run): TriggerFinder {
  const known = new Map<string, Map<number, Entry[]>>();
  return (task, host, entry) => {
    const [name, file, play] = [task.name ?? '', fileOf(task), writtenNameOf(task.play)];
    const isAlike = (other: Task) =>
      !other.isHandler &&
      (other.path === task.path || (other.name === name && fileOf(other) === file)) &&
      writtenNameOf(other.play) === play;
    const key = JSON.stringify([play, name, task.path]);
    const byHost =
      known.get(key) ??
      groupBy(
        run.tasks().flatMap((other) => (isAlike(other) ? other.results() : [])),
        (result) => run.entries.host(result),
      );
    known.set(key, byHost);
    return { name, file, occurrence: 1 + (byHost.get(host)?.filter((each) => each < entry).length ?? 0) };
  };
}

/** The hosts on which each handler or task passed, by its debt key. */
const passesOf = perRevision((run): Map<string, Set<string>> => {
  const passes = new Map<string, Set<string>>();
  const hostsOf = (task: Task) => {
    const key = keyOfTask(task);
    return passes.get(key) ?? passes.set(key, new Set()).get(key);
  };
  for (const { task, host, outcome } of handlerRunsOf(run)) if (outcome === 'passed') hostsOf(task)?.add(host);
  for (const task of run.tasks()) {
    const hosts = task.isHandler ? undefined : hostsOf(task);
    const served = run.record?.tasks.get(task)?.runsOnce ? run.record.batches.get(task.play)?.hosts : undefined;
    for (const entry of hosts ? task.results() : [])
      if (['ok', 'changed'].includes(run.entries.outcome(entry)) && !run.record?.dryResults.has(entry))
        for (const host of served ?? [run.hostName(entry)]) hosts?.add(host);
  }
  return passes;
});

/** The payments that this run makes towards the given debts. */
export function paymentsBy(run: Run, debts: readonly Debt[]): Payment[] {
  const [deployment, time] = [deploymentOf(run), startOf(run)];
  if (deployment === null || run.isCheckMode) return [];
  const own = debts.filter((debt) => debt.deployment === deployment && debt.time <= time);
  return [...groupBy(own, debtKey)].flatMap(([key, same]) => {
    const passed = passesOf(run).get(key);
    const hosts = [...new Set(same.flatMap((debt) => debt.hosts))].filter((host) => passed?.has(host));
    return hosts.length > 0 ? { deployment, key, hosts, time } : [];
  });
}

/** Removes from each debt the hosts on which it was paid later, and drops the debts that have no hosts left. */
export function unpaid<Each extends Debt>(debts: readonly Each[], payments: readonly Payment[]): readonly Each[] {
  if (payments.length === 0) return debts;
  const paidAt = new Map<string, Map<string, number>>();
  for (const { deployment, key, hosts, time } of payments) {
    const byHost = paidAt.get(deployment + key) ?? new Map<string, number>();
    for (const host of hosts) byHost.set(host, Math.max(time, byHost.get(host) ?? 0));
    paidAt.set(deployment + key, byHost);
  }
  return debts.flatMap((debt) => {
    const byHost = paidAt.get(debt.deployment + debtKey(debt));
    const hosts = debt.hosts.filter((host) => (byHost?.get(host) ?? 0) < debt.time);
    return hosts.length > 0 ? { ...debt, hosts } : [];
  });
}
