import { isFailure } from '../../store/outcome.ts';
import { endsPlay, type Script, type Switch } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import { perRevision } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { failuresByBatch, lastTaskOf } from '../aftermath.ts';
import { hiddenResults } from '../hidden.ts';
import {
  agreedValue,
  isHandlerStep,
  plannedHostsOf,
  plannedPlayOf,
  positionsIn,
  runsOnce,
  stepOf,
} from '../planned.ts';
import type { FatalKeyword, Stop } from './ending.ts';
import { abortsDespiteAlways } from './versions.ts';

// Ansible often stops the other hosts of a batch without printing anything. This file uses the playbook's keywords to
// work out whether a failure did that.

interface Rule {
  reason: FatalKeyword;
  applies: Switch;
  failure: Location;
}

/** The stopped hosts of each batch whose failures the playbook can explain. The lists may include hosts that failed. */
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

/**
 * The hosts that a batch's failures stopped. Null if the playbook cannot tell, because a keyword's value is not known
 * or because hosts left the play early for a reason that the playbook does not show.
 */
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
 * The keywords that may have acted on a batch's failures, except those that the log disproves. In this example the
 * third task shows that nothing stopped web2, as a second batch also would:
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
    agreedValue(task, (step) => step.kind === 'task' && !step.isInRescue && !step.isInAlways);
  const undisturbed = new Set(batch.tasks.slice(0, Math.max(0, batch.tasks.findLastIndex(isOrdinary))));
  // Ansible gives up when the number of failed hosts equals the batch's size. It miscounts hosts that were already
  // gone, and a later batch then proves nothing.
  const [first] = failuresByBatch(run).keys();
  const countsRight =
    first &&
    plannedPlayOf(first) === plannedPlayOf(batch) &&
    !failures.some(isUnreachable) &&
    !script.steps.some(endsPlay);
  const isDisproved = (failure: Location) =>
    isReal(failure) &&
    stepOf(failure.task)?.guard !== 'rescue' &&
    (undisturbed.has(failure.task) || (!isLast && countsRight));

  const open = failures.filter((failure) => !isDisproved(failure));
  const rules = open.flatMap((failure): Rule[] => [
    { reason: 'run_once', applies: runsOnce(failure.task), failure },
    { reason: 'any_errors_fatal', applies: agreedValue(failure.task, (step) => step.isFatal) ?? null, failure },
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

/**
 * The hosts that one keyword stopped. A keyword may not act on a failure that a `rescue` or `always` section follows,
 * so in that case a stop is certain only if the log shows a sign of it too.
 */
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
  // An include's tasks may not appear in the log, so a host that lacks them has not necessarily left early.
  const last = script.steps.findLast(({ kind, isInRescue }) => kind !== 'meta' && !isInRescue);
  const hasMore = isReal(failure) && (last?.position ?? 0) > failedAt;

  return hosts.flatMap((host) => {
    if (isLater(lastTaskOf(run, host)?.play, batch)) return [];
    const position = positions.get(run.hosts.find(host) ?? -1) ?? 0;
    // If a host got as far as the rescued host did, any steps that it lacks were added to the playbook after the run.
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

/**
 * The last batch in which each host missed steps. Newer versions let a host finish the play in which `any_errors_fatal`
 * failed it, and then leave it out of the next play.
 */
const lastMissedBatches = perRevision(
  (run) =>
    new Map(
      run.plays.flatMap((batch) =>
        (plannedHostsOf(batch) ?? []).filter(earlyLeaving(batch)).map((host) => [host, batch] as const),
      ),
    ),
);

/**
 * Returns a test of whether a host left a batch early: it has no result at a step that it must have run, and no meta
 * task ended the play for it before that step.
 */
function earlyLeaving(batch: Play): (host: string) => boolean {
  const { run } = batch;
  const { expected = [], script } = plannedPlayOf(batch) ?? {};
  const endings = script?.steps.filter(endsPlay) ?? [];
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
