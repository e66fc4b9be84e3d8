import { isFailure } from '../../store/outcome.ts';
import { isEnding, type Script, type Switch } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import { perRevision } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { failuresByBatch, lastTaskOf } from '../aftermath.ts';
import { hiddenResults } from '../hidden.ts';
import { agreed, isHandlerStep, plannedHostsOf, plannedPlayOf, positionsIn, runsOnce, stepOf } from '../planned.ts';
import type { FatalKeyword, Stop } from './ending.ts';
import { abortsDespiteAlways } from './versions.ts';

// Ansible often stops a batch's other hosts without a word. The playbook tells whether a failure does that.

interface Rule {
  reason: FatalKeyword;
  applies: Switch;
  failure: Location;
}

/** For each batch with a failure that the playbook can judge, the hosts that it stopped. They may have failed too. */
export const plannedStops = perRevision((run): Map<Play, Stop[]> => {
  const stops = new Map<Play, Stop[]>();
  for (const [batch, failures] of run.recap ? failuresByBatch(run) : []) {
    const script = plannedPlayOf(batch)?.script;
    const found = script && stopsIn(batch, script, failures);
    if (found) stops.set(batch, found);
  }
  return stops;
});

const isReal = ({ task, entry }: Location) => isFailure(task.run.entries.outcome(entry));
const isUnreachable = ({ task, entry }: Location) => task.run.entries.status(entry) === 'unreachable';

/** Null if the playbook does not tell: a keyword is not known, or hosts left the play early for no reason that it has. */
function stopsIn(batch: Play, script: Script, failures: Location[]): Stop[] | null {
  const hosts = [...new Set([...batch.hostNames(), ...(plannedHostsOf(batch) ?? [])])];
  const rules = batch.isFree || script.isFree ? [] : rulesOf(batch, script, failures, hosts.length);
  const rule =
    rules.find(({ applies, failure }) => applies && isReal(failure)) ??
    rules.find(({ applies }) => applies) ??
    rules[0];
  const hasLeftEarly = earlyLeaving(batch);
  if (!rule) {
    const failed = new Set(failures.map(({ entry }) => batch.run.hostName(entry)));
    return hosts.some((host) => !failed.has(host) && hasLeftEarly(host)) ? null : [];
  }
  const stops = stoppedBy(rule, script, hosts, hasLeftEarly);
  return rule.applies === null && !stops.some(({ isCertain }) => isCertain) ? null : stops;
}

/**
 * The keywords that may have acted on a batch's failures, less those that the log disproves. Here the third task shows
 * that nothing stopped web2, and so would a second batch:
 *
 *     TASK [Install]    fatal: [web1]: FAILED!   ok: [web2]
 *     TASK [Unlock]     ok: [web1]   ok: [web2]      (an always section, which stopped hosts run too)
 *     TASK [Enable]     ok: [web2]
 */
function rulesOf(batch: Play, script: Script, failures: Location[], size: number): Rule[] {
  const { run } = batch;
  const isLast = batch === run.plays.at(-1);
  const isOrdinary = (task: Task) =>
    task.firstResult !== 0 &&
    !isHandlerStep(task) &&
    agreed(task, (step) => step.kind === 'task' && !step.isInRescue && !step.isInAlways);
  const undisturbed = new Set(batch.tasks.slice(0, Math.max(0, batch.tasks.findLastIndex(isOrdinary))));
  // Ansible gives up when as many hosts have failed as the batch has. It miscounts any that were gone before.
  const [first] = failuresByBatch(run).keys();
  const countsRight =
    first &&
    plannedPlayOf(first) === plannedPlayOf(batch) &&
    !failures.some(isUnreachable) &&
    !script.steps.some(isEnding);
  const isDisproved = (failure: Location) =>
    isReal(failure) &&
    stepOf(failure.task)?.guard !== 'rescue' &&
    (undisturbed.has(failure.task) || (!isLast && countsRight));

  const open = failures.filter((failure) => !isDisproved(failure));
  const rules = open.flatMap((failure): Rule[] => [
    { reason: 'run_once', applies: runsOnce(failure.task), failure },
    { reason: 'any_errors_fatal', applies: agreed(failure.task, (step) => step.isFatal) ?? null, failure },
  ]);
  // max_fail_percentage always ends the run, with a banner that only some callbacks leave out.
  const counted = failures.filter((each) => isReal(each) && !isUnreachable(each));
  const failure = counted.at(-1);
  if (failure && open.includes(failure) && isLast && (batch.wasAborted || !run.source.isText || run.omissions)) {
    const count = new Set(counted.map(({ entry }) => run.entries.host(entry))).size;
    const most = script.maxFailPercentage;
    rules.push({ reason: 'max_fail_percentage', applies: most === null ? null : (100 * count) / size > most, failure });
  }
  return rules.filter(({ applies }) => applies !== false);
}

/** A keyword may not act on a failure that a rescue or an `always` section follows, so that takes a sign in the log too. */
function stoppedBy(
  { reason, applies, failure }: Rule,
  script: Script,
  hosts: string[],
  hasLeftEarly: (host: string) => boolean,
): Stop[] {
  const { run, play: batch } = failure.task;
  const hidden = hiddenResults(run);
  const positions = positionsIn(batch);
  const failedAt = positions.get(run.entries.host(failure.entry)) ?? 0;
  const isRescued = run.entries.outcome(failure.entry) === 'rescued';
  const isGuarded = stepOf(failure.task)?.guard !== null || script.forcesHandlers;
  const acts = !isGuarded || reason === 'run_once' || (reason === 'any_errors_fatal' && abortsDespiteAlways(run));
  const endsRun =
    !isRescued &&
    batch === run.plays.at(-1) &&
    run.plan?.plays.some((play) => play.isSure && play.batches.length === 0);
  // The tasks of an include need not show, so a host that lacks them has not left early for certain.
  const last = script.steps.findLast(({ kind, isInRescue }) => kind !== 'meta' && !isInRescue);
  const hasMore = isReal(failure) && (last?.position ?? 0) > failedAt;

  return hosts.flatMap((host) => {
    if (isLater(lastTaskOf(run, host)?.play, batch)) return [];
    const position = positions.get(run.hosts.find(host) ?? -1) ?? 0;
    // A host that got as far as a rescued one lacks only what has been added to the playbook since.
    const isBehind = hasLeftEarly(host) && (!isRescued || position < failedAt);
    const hasSign = endsRun || isLater(lastMissedBatches(run).get(host), batch);
    const isCertain = Boolean(isBehind || (applies && ((acts && isReal(failure)) || hasSign)));
    const mayBe = hidden.ok(host) || hidden.skipped(host) || (hasMore && position <= failedAt);
    return isCertain || mayBe ? [{ host, reason, isCertain }] : [];
  });
}

const batchOrder = perRevision((run) => new Map<Play | undefined, number>(run.plays.map((batch, at) => [batch, at])));

const isLater = (other: Play | undefined, batch: Play) =>
  (batchOrder(batch.run).get(other) ?? -1) > (batchOrder(batch.run).get(batch) ?? 0);

/** Newer versions let a host finish a play in which any_errors_fatal has failed it, and leave it out of the next. */
const lastMissedBatches = perRevision(
  (run) =>
    new Map(
      run.plays.flatMap((batch) =>
        (plannedHostsOf(batch) ?? []).filter(earlyLeaving(batch)).map((host) => [host, batch] as const),
      ),
    ),
);

/** Whether a host has no result at a step that it must have run, and no meta task ended the play for it before that. */
function earlyLeaving(batch: Play): (host: string) => boolean {
  const { run } = batch;
  const { expected = [], script } = plannedPlayOf(batch) ?? {};
  const endings = script?.steps.filter(isEnding) ?? [];
  const positions = positionsIn(batch);
  const hidden = hiddenResults(run);
  // A banner with no result under it was reached all the same, as when a callback prints no skips.
  const bare = new Set(batch.tasks.map((task) => task.firstResult === 0 && stepOf(task)));
  const shared = expected.filter((step) => step.isRunOnce === false && !bare.has(step));
  return (host) => {
    const position = positions.get(run.hosts.find(host) ?? -1) ?? 0;
    const mayBeHidden = (hasConditions: boolean) => hidden.ok(host) || (hidden.skipped(host) && hasConditions);
    if ((shared.at(-1)?.position ?? 0) <= position) return false;
    const missed = shared.find((step) => step.position > position && !mayBeHidden(step.conditions.length > 0));
    return missed !== undefined && !endings.some((step) => step.position > position && step.position < missed.position);
  };
}
