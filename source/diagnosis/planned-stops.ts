import { isFailure } from '../store/outcome.ts';
import { isEnding, type Switch } from '../store/plan.ts';
import type { Play } from '../store/play.ts';
import { perRevision, type Run } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';
import { lastTasks } from './aftermath.ts';
import { hiddenResults } from './hidden.ts';
import { agreed, fatefulFailures, plannedHostsOf, plannedPlayOf, positionsIn, stepOf } from './planned.ts';

// Ansible often stops a batch's other hosts without a word. The playbook tells whether a failure does that.

export interface PlannedStop {
  host: string;
  reason: 'any_errors_fatal' | 'run_once' | 'max_fail_percentage';
  isCertain: boolean;
}

interface Rule {
  reason: PlannedStop['reason'];
  applies: Switch;
  failure: Location;
}

/** For each batch with a failure that the playbook can judge, the hosts that it stopped. They may have failed too. */
export const plannedStops = perRevision((run): Map<Play, PlannedStop[]> => {
  const stops = new Map<Play, PlannedStop[]>();
  if (!run.plan || !run.recap) return stops;
  for (const [batch, own] of groupBy(fatefulFailures(run), ({ task }) => task.play)) {
    const found = plannedPlayOf(batch)?.script ? stopsIn(batch, own) : null;
    if (found) stops.set(batch, found);
  }
  return stops;
});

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
function stopsIn(batch: Play, failures: Location[]): PlannedStop[] | null {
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

  const { reason, applies, failure } = rule;
  const later = new Set(run.plays.slice(run.plays.indexOf(batch) + 1));
  const missesLaterPlay = absenceFrom([...later]);
  const isLast = batch === run.plays.at(-1);
  const endsRun = isLast && run.plan?.plays.some(({ batches, isSure }) => isSure && batches.length === 0);
  const isPlain =
    applies === true && isReal(failure) && (reason !== 'any_errors_fatal' || !isGuarded(failure) || isNewer(run));
  const mayBeStopped = uncertainty(batch, failure);
  const stops = hosts.flatMap((host): PlannedStop[] => {
    if (later.has(lastTasks(run)[run.hosts.find(host) ?? -1]?.play ?? batch)) return [];
    const isCertain = isPlain || hasLeftEarly(host) || Boolean(applies && (endsRun || missesLaterPlay(host)));
    return isCertain || mayBeStopped(host) ? [{ host, reason, isCertain }] : [];
  });
  return applies === null && !stops.some(({ isCertain }) => isCertain) ? null : stops;
}

/** Whether a host got no further than the failed one, with tasks to come that it need not show, as those of an include. */
function uncertainty(batch: Play, failure: Location): (host: string) => boolean {
  const { run } = batch;
  const hidden = hiddenResults(run);
  const positions = positionsIn(batch);
  const end = positions.get(run.entries.host(failure.entry)) ?? 0;
  const last = plannedPlayOf(batch)?.script?.steps.findLast(({ kind, isInRescue }) => kind !== 'meta' && !isInRescue);
  const hasMore = isReal(failure) && (last?.position ?? 0) > end;
  return (host) =>
    hidden.ok(host) || hidden.skipped(host) || (hasMore && (positions.get(run.hosts.find(host) ?? -1) ?? 0) <= end);
}

/** Newer versions let a host finish a play in which any_errors_fatal has failed it, and leave it out of the next. */
function absenceFrom(batches: Play[]): (host: string) => boolean {
  let absent: Set<string> | undefined;
  const find = () => batches.flatMap((batch) => (plannedHostsOf(batch) ?? []).filter(earlyLeaving(batch)));
  return (host) => (absent ??= new Set(find())).has(host);
}

/** Up to 2.16, any_errors_fatal does not act on a failure that an `always` section follows. */
const isGuarded = ({ task }: Location) =>
  stepOf(task)?.guard !== null || plannedPlayOf(task.play)?.script?.forcesHandlers;

/** Only 2.19 and later print an error block above a failure. */
const isNewer = (run: Run) =>
  run
    .failures()
    .some(({ entry }) => run.entries.attached(run.entries.culprit(entry)).some(({ kind }) => kind === 'error'));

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
