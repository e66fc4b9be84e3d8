import { isFailure } from '../../store/outcome.ts';
import { endsPlay, isTemplate, type Script, type Step } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { failedHosts, failuresByBatch } from '../aftermath.ts';
import { hiddenResults } from '../hidden.ts';
import { agreedValue, fullName, isHandlerStep, plannedPlayOf, positionsIn, runsOnce, stepOf } from '../planned.ts';
import type { Ending, PendingHandlers, UnfinishedHost } from './ending.ts';
import { collectLost, type Notification } from './lost-handlers.ts';
import { runsOneListenerPerName } from './versions.ts';

// Works out from the playbook which handlers were notified and never ran. A log does not show notifications, so they
// are replayed from each task's `notify` and its changed results.

interface Waiting extends Notification {
  handler: Step;
  by: Location;
}

/** The hosts that did not get to the end, each with what stopped it, or null if it failed. */
type Stops = ReadonlyMap<string, UnfinishedHost | null>;

/** Finds the lost handlers by following `notify`, `listen` and `flush_handlers` through each host's results. */
export function plannedHandlers(run: Run, ending: Ending): PendingHandlers {
  const stops = new Map<string, UnfinishedHost | null>(failedHosts(run).map((host) => [host, null]));
  for (const stop of ending.unfinishedHosts()) stops.set(stop.host, stop);
  const doubts: string[] = [];
  const handlers = collectLost(run, (batch) => {
    const script = plannedPlayOf(batch)?.script;
    if (script) return lostIn(batch, script, stops, doubts);
    if (batch.tasks.some(({ firstResult }) => firstResult === 0) || batch.hostNames().some((host) => stops.has(host)))
      doubts.push(`the tasks of "${batch.name}" in the log do not match the playbook`);
    return [];
  });
  if (!ending.isOver()) doubts.unshift('the log ends before the run does');
  if (run.unread.length > 0) doubts.push('part of the log could not be read');
  return { handlers, doubt: doubts[0] ?? null };
}

/**
 * The handlers that one entry of `notify` triggers: the last handler of that name, and those that listen for it. The
 * handlers of a role from `include_role` go last in the list, but only once the role has been included.
 */
function handlersFor(topic: string, { handlers }: Script, included: ReadonlySet<number>, run: Run): Step[] {
  const known = handlers.filter(({ kind }) => kind !== 'unknown');
  // A handler in a collection can also be notified by its role's short name.
  const named = known.filter((each) =>
    [each.name, fullName(each), fullName(each).replace(/^\w+\.\w+\.(?=\S+ : )/, '')].includes(topic),
  );
  const last =
    named.findLast(({ include }) => include && included.has(include.position)) ??
    named.findLast(({ include }) => !include) ??
    named.at(-1);
  const listeners = known.filter(({ listen }) => listen.includes(topic));
  const triggered = runsOneListenerPerName(run)
    ? new Map(listeners.map((each) => [each.name, each])).values()
    : listeners;
  return [...(last ? [last] : []), ...triggered];
}

/** The names of the handlers that this one notifies, directly or through others. */
export function handlersNotifiedBy(handler: Step, batch: Play): string[] {
  const script = plannedPlayOf(batch)?.script;
  const chain = new Set([handler]);
  for (const { notify } of chain)
    for (const topic of notify)
      for (const each of script ? handlersFor(topic, script, new Set(), batch.run) : []) chain.add(each);
  return [...chain].slice(1).map(fullName);
}

/** Whether a step is a handler that can be notified, as opposed to a task that a handler includes. */
const isNotifiable = ({ include, kind }: Step, { handlers }: Script) =>
  kind === 'task' && (include === null || handlers.every((each) => each.kind !== 'include'));

/** The handlers that one batch notified and never ran. Adds to `doubts` any reason why the answer may be wrong. */
function lostIn(batch: Play, script: Script, stops: Stops, doubts: string[]): Waiting[] {
  const { run } = batch;
  const { entries } = run;
  /** The notified handlers that have not run yet, by full name and then by host. */
  const waiting = new Map<string, Map<string, Waiting>>();
  const unclear = new Map<string, string>();
  const included = new Set<number>();
  const failed = new Set<string>();
  let previous: Step | undefined;
  for (const task of batch.tasks) {
    const step = stepOf(task);
    if (!step) continue;
    const results = task.results();
    const isHandler = isHandlerStep(task);
    const own = isHandler ? waiting.get(fullName(step)) : undefined;
    if (isHandler && !own && isNotifiable(step, script) && unclear.size === 0 && !hiddenResults(run).any)
      doubts.push(`the handler "${task.name}" ran, but nothing in the playbook notifies it`);
    // After a flush, 2.14 can print a result under the name of the previous task or handler: `TASK [Restart it]`.
    const isMisnamed = isHandler
      ? !task.isHandler && isNotifiable(step, script)
      : step === previous && step.kind === 'task' && !step.include;
    if (isMisnamed && run.source.isText && !run.omissions && !batch.isFree && !script.isFree)
      doubts.push(`Ansible seems to have printed another task's results under "${task.name}"`);
    previous = step;
    if (own && (runsOnce(task) || step.kind === 'meta')) own.clear();
    // If skips are not printed, `RUNNING HANDLER [Reload]` can have nothing under it. Hosts that had not failed reached
    // it.
    const wasPassed = own && results.length === 0 && (run.recap !== null || task !== run.plays.at(-1)?.tasks.at(-1));
    for (const host of wasPassed ? own.keys() : []) if (!failed.has(host)) own?.delete(host);
    for (const result of results) {
      if (entries.status(result) !== 'unreachable') own?.delete(run.hostName(result));
      if (task.mayHoldFailure && isFailure(entries.outcome(result))) failed.add(run.hostName(result));
    }

    if (step.kind === 'include') {
      if (!isHandler && (results.length === 0 || results.some((result) => entries.status(result) === 'ok')))
        included.add(step.position);
      continue;
    }
    const topics = agreedValue(task, ({ notify }) => notify);
    const changes = topics?.length === 0 ? [] : results.filter((result) => entries.status(result) === 'changed');
    const triggered = changes.length > 0 ? topics?.map((topic) => handlersFor(topic, script, included, run)) : [];
    for (const entry of changes) {
      const host = run.hostName(entry);
      if (!triggered || triggered.some((handlers) => handlers.length === 0))
        unclear.set(host, whyUnclear(task, topics));
      for (const handler of triggered?.flat() ?? []) {
        const written = fullName(handler);
        const hosts = waiting.get(written) ?? new Map<string, Waiting>();
        waiting.set(written, hosts.set(host, { handler, written, host, by: { task, entry } }));
      }
    }
  }
  const left = [...waiting.values()].flatMap((hosts) => [...hosts.values()]);
  if (left.length + unclear.size === 0) return [];

  const outcomeOf = handlerOutcomesIn(batch, script, stops);
  const mayEndEarly = script.steps.some(endsPlay);
  for (const [host, why] of unclear) if (mayEndEarly || stops.has(host)) doubts.push(why);
  return left.filter((each) => {
    const outcome = outcomeOf(each);
    if (outcome === 'hidden')
      doubts.push(`the log hides results, and does not show whether "${each.handler.name}" ran on ${each.host}`);
    if (outcome === 'mismatch')
      doubts.push(
        `"${each.by.task.name}" reported a change, but a handler that it notifies in the playbook did not run`,
      );
    return outcome === 'pending';
  });
}

function whyUnclear(task: Task, topics: readonly string[] | undefined): string {
  if (!topics) return `the playbook does not show which handlers "${task.name}" notifies`;
  return topics.some(isTemplate)
    ? `"${task.name}" notifies a handler whose name is a template`
    : `the handler that "${task.name}" notifies was not found`;
}

/**
 * What became of a notified handler that has no result in the log.
 * - `pending`: it never ran.
 * - `ran`: it ran, and the log hides the result.
 * - `hidden`: it may have run, since the log hides such results.
 * - `mismatch`: the playbook says that it must have run, so the playbook and the log disagree.
 */
type HandlerOutcome = 'pending' | 'ran' | 'hidden' | 'mismatch';

/**
 * Returns a function that decides a handler's outcome, by whether its host got past a point where handlers are flushed.
 */
function handlerOutcomesIn(batch: Play, script: Script, stops: Stops): (waiting: Waiting) => HandlerOutcome {
  const { run } = batch;
  const { entries } = run;
  const hidden = hiddenResults(run);
  const positions = positionsIn(batch);
  const flushes = script.steps.filter(({ meta }) => meta === 'flush_handlers');
  const endings = script.steps.filter(endsPlay);
  const failures = failuresByBatch(run).get(batch) ?? [];
  const failed = new Set(
    failures.flatMap(({ entry }) => (isFailure(entries.outcome(entry)) ? run.hostName(entry) : [])),
  );
  const hasHandlerFailed = failures.some(({ task }) => isHandlerStep(task));
  const guards = new Set(failures.map(({ task }) => stepOf(task)?.guard));
  const lastFailure = failures.at(-1);
  const abortedAt = (lastFailure && stepOf(lastFailure.task)?.position) ?? Infinity;
  // `--tags` can leave out a `flush_handlers` task, so count one only if the log shows it or would not have printed it.
  const shown = new Set(batch.tasks.map(stepOf));
  const tags = new Set(plannedPlayOf(batch)?.expected.map((step) => step.tags));
  const isChosen = (flush: Step) => flush.name === null || shown.has(flush) || (hidden.any && tags.has(flush.tags));
  const isSure = (flush: Step) =>
    isChosen(flush) &&
    flush.conditions.length === 0 &&
    !flush.isOptional &&
    !flush.include &&
    !(flush.guard && failures.length > 0);
  /** Whether a host that failed or was stopped may still have run its handlers. */
  const mayFlushAnyway =
    script.forcesHandlers ||
    hasHandlerFailed ||
    script.steps.some(({ meta }) => meta === 'clear_host_errors') ||
    ((guards.has('rescue') || guards.has('always')) && flushes.some(({ name }) => name !== null));

  return ({ handler, host, by }) => {
    const isChained = isHandlerStep(by.task);
    const from = stepOf(by.task)?.position ?? 0;
    const stop = stops.get(host);
    const isStopped = stop?.lastTask?.play === batch;
    const seenAt = positions.get(run.hosts.find(host) ?? -1) ?? 0;
    const isLost = failed.has(host) || isStopped;
    const reached =
      isLost || !run.recap ? seenAt : (endings.find(({ position }) => position > seenAt)?.position ?? Infinity);
    const flushesBefore = (end: number) =>
      flushes.filter(({ position }) => position > (isChained ? seenAt : from) && position < end);
    const hasFlushed = !hasHandlerFailed && flushesBefore(reached).some(isSure);

    const mayBeHidden = hidden.ok(host) || (hidden.skipped(host) && handler.conditions.length > 0);
    // A handler that notifies an earlier one leaves it for the next flush, and the play may have none.
    if (!mayBeHidden && (!hasFlushed || (isChained && handler.position <= from))) return 'pending';
    // Ansible may have triggered only the last listener of this name, and the log shows that the host got past this
    // one.
    const isShadowed =
      handler.listen.length > 0 && script.handlers.findLast((each) => each.name === handler.name) !== handler;
    if (!mayBeHidden && !isShadowed) return 'mismatch';
    if (hasFlushed) return 'ran';
    // A failed host ended at its own failure. A stopped host got as far as the failure that stopped it, or further if a
    // rescue section followed.
    const end = failed.has(host)
      ? seenAt
      : stop?.isCertain && !guards.has('rescue')
        ? Math.max(seenAt, abortedAt)
        : Infinity;
    return isLost && !mayFlushAnyway && flushesBefore(end).length === 0 ? 'pending' : 'hidden';
  };
}
