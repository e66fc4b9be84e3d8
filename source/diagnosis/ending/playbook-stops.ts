import { isFailure } from '../../store/outcome.ts';
import { isEnding, type Switch } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import { perRevision, type Run } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import { failuresByBatch, lastTasks } from '../aftermath.ts';
import { hiddenResults } from '../hidden.ts';
import { agreed, plannedHostsOf, plannedPlayOf, positionsIn, stepOf } from '../planned.ts';
import type { FatalKeyword, Stop } from './ending.ts';

// Ansible often stops a batch's other hosts without a word. The playbook tells whether a failure does that.

interface Rule {
  reason: FatalKeyword;
  applies: Switch;
  failure: Location;
}

/** For each batch with a failure that the playbook can judge, the hosts that it stopped. They may have failed too. */
export const plannedStops = perRevision((run): Map<Play, Stop[]> => {
  const stops = new Map<Play, Stop[]>();
  if (!run.recap) return stops;
  for (const [batch, own] of failuresByBatch(run)) {
    const found = plannedPlayOf(batch)?.script ? stopsIn(batch, own) : null;
    if (found) stops.set(batch, found);
  }
  return stops;
});

/**
 * Hosts whose failure was rescued or ignored, in a task that the playbook makes fatal for the others. Some versions count
 * those as failed, even if they run every task afterwards.
 */
export const hostsWithFatalRescue = (run: Run): string[] =>
  [...failuresByBatch(run).values()]
    .flat()
    .filter(({ task, entry }) => {
      const isShared = run.entries.status(entry) === 'unreachable' || task.play.hostIds().size > 1;
      const isFatal = agreed(task, (step) => step.isFatal || step.isRunOnce);
      return isFatal && isShared && !task.play.isFree;
    })
    .map(({ entry }) => run.hostName(entry));

const isReal = ({ task, entry }: Location) => isFailure(task.run.entries.outcome(entry));

function rulesOf(batch: Play, failures: Location[], size: number): Rule[] {
  const rules = failures.flatMap((failure): Rule[] => [
    { reason: 'run_once', applies: agreed(failure.task, (step) => step.isRunOnce) ?? null, failure },
    { reason: 'any_errors_fatal', applies: agreed(failure.task, (step) => step.isFatal) ?? null, failure },
  ]);
  const most = plannedPlayOf(batch)?.script?.maxFailPercentage ?? null;
  const counted = failures.filter((each) => isReal(each) && batch.run.entries.status(each.entry) === 'failed');
  const failure = counted.at(-1);
  if (failure) {
    const applies = most === null ? null : (100 * counted.length) / size > most;
    rules.push({ reason: 'max_fail_percentage', applies, failure });
  }
  return rules.filter(({ applies }) => applies !== false);
}

/** Null if the playbook does not tell: a keyword is not known, or hosts left the play early for no reason that it has. */
function stopsIn(batch: Play, failures: Location[]): Stop[] | null {
  const { run } = batch;
  const hosts = [...new Set([...batch.hostNames(), ...(plannedHostsOf(batch) ?? [])])];
  const rules = batch.isFree ? [] : rulesOf(batch, failures, hosts.length);
  const rule =
    rules.find(({ applies, failure }) => applies && isReal(failure)) ??
    rules.find(({ applies }) => applies) ??
    rules[0];
  const hasLeftEarly = earlyLeaving(batch);
  if (!rule) {
    const failed = new Set(failures.map(({ entry }) => run.hostName(entry)));
    return hosts.some((host) => !failed.has(host) && hasLeftEarly(host)) ? null : [];
  }

  const stops = stoppedBy(rule, hosts, hasLeftEarly);
  return rule.applies === null && !stops.some(({ isCertain }) => isCertain) ? null : stops;
}

/** Versions differ in what a rule does inside a block, so there it takes a sign in the log as well. */
function stoppedBy(
  { reason, applies, failure }: Rule,
  hosts: string[],
  hasLeftEarly: (host: string) => boolean,
): Stop[] {
  const { run, play: batch } = failure.task;
  const hidden = hiddenResults(run);
  const positions = positionsIn(batch);
  const failedAt = positions.get(run.entries.host(failure.entry)) ?? 0;
  const isRescued = run.entries.outcome(failure.entry) === 'rescued';
  const isPlain = applies && isReal(failure) && (reason !== 'any_errors_fatal' || !isGuarded(failure) || isNewer(run));
  const endsRun =
    !isRescued &&
    batch === run.plays.at(-1) &&
    run.plan?.plays.some((play) => play.isSure && play.batches.length === 0);
  // The tasks of an include need not show, so a host that lacks them has not left early for certain.
  const last = plannedPlayOf(batch)?.script?.steps.findLast(({ kind, isInRescue }) => kind !== 'meta' && !isInRescue);
  const hasMore = isReal(failure) && (last?.position ?? 0) > failedAt;

  return hosts.flatMap((host) => {
    const id = run.hosts.find(host) ?? -1;
    if (isLater(lastTasks(run)[id]?.play, batch)) return [];
    const position = positions.get(id) ?? 0;
    // A host that got as far as a rescued one lacks only what has been added to the playbook since.
    const isBehind = hasLeftEarly(host) && (!isRescued || position < failedAt);
    const isCertain = Boolean(
      isPlain || isBehind || (applies && (endsRun || isLater(lastMissedBatches(run).get(host), batch))),
    );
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

/** In older versions, such as 2.14, any_errors_fatal does not act on a failure that an `always` section follows. */
const isGuarded = ({ task }: Location) =>
  stepOf(task)?.guard !== null || plannedPlayOf(task.play)?.script?.forcesHandlers;

/** Only 2.19 and later print an error block above a failure. */
const isNewer = perRevision((run) =>
  run
    .failures()
    .some(({ entry }) => run.entries.attached(run.entries.culprit(entry)).some(({ kind }) => kind === 'error')),
);

/** Whether a host has no result at a step that it must have run, and no meta task ended the play for it before that. */
function earlyLeaving(batch: Play): (host: string) => boolean {
  const { run } = batch;
  const { expected = [], script } = plannedPlayOf(batch) ?? {};
  const endings = script?.steps.filter(isEnding) ?? [];
  const positions = positionsIn(batch);
  const hidden = hiddenResults(run);
  const shared = expected.filter(({ isRunOnce }) => isRunOnce === false);
  return (host) => {
    const position = positions.get(run.hosts.find(host) ?? -1) ?? 0;
    const mayBeHidden = (hasConditions: boolean) => hidden.ok(host) || (hidden.skipped(host) && hasConditions);
    if ((shared.at(-1)?.position ?? 0) <= position) return false;
    const missed = shared.find((step) => step.position > position && !mayBeHidden(step.conditions.length > 0));
    return missed !== undefined && !endings.some((step) => step.position > position && step.position < missed.position);
  };
}
