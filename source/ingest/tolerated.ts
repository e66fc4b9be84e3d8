import { Flag } from '../store/entries.ts';
import type { RecapRow, Run } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';
import { followFailures, lastTasks, type Aftermath } from '../diagnosis/aftermath.ts';
import { hasFourCounters } from '../diagnosis/ending/versions.ts';
import { linkToEarlierFailures } from './failures.ts';
import { markWithoutRecap } from './without-recap.ts';
import { hasFailed, ownRecap } from '../diagnosis/recap-check.ts';

// Ansible's text does not mark a rescued failure, and some formats do not mark an ignored one. The recap counts both
// for each host. Where the counts leave a choice, each failure is scored by what its host did next and by what happened
// to other hosts in the same task.

type FailureKind = 'ignored' | 'rescued' | 'real';

/** One host's unmarked failures, and how many of them the recap says were ignored, rescued and real. */
interface UnmarkedFailures {
  failures: Location[];
  counts: Record<FailureKind, number>;
}

const FAILURE_KINDS = ['ignored', 'rescued', 'real'] as const;

/** Works out which failures were ignored or rescued, if the input does not mark them. It is safe to call this again. */
export function markTolerated(run: Run): void {
  if (!run.record?.marksRescues) inferMarks(run);
  linkToEarlierFailures(run);
}

function inferMarks(run: Run): void {
  const all = run.failures();
  for (const { task, entry } of all) {
    task.setFlag(entry, Flag.rescued | Flag.guessed | Flag.probable, false);
    task.setFlag(entry, Flag.ignored, run.entries.has(entry, Flag.saidIgnored));
  }
  const recap = ownRecap(run);
  if (!recap) return markWithoutRecap(run, all);

  // Computed once here, since each mark starts a new revision of the run and so empties the cache.
  const lastByHost = lastTasks(run);
  const undecided = [];
  const kindsByTask = new Map<Task, FailureKind>();
  for (const [host, failures] of groupBy(all, ({ entry }) => run.hostName(entry))) {
    const row = recap.get(host);
    if (!row) continue;
    const ofHost = readRow(run, failures, row, lastByHost);
    const onlyKind = FAILURE_KINDS.find((kind) => ofHost.counts[kind] === ofHost.failures.length);
    const mustHaveGoneOn = hasFourCounters(row) && ofHost.counts.rescued > 0;
    if (!onlyKind || mustHaveGoneOn) undecided.push({ ...ofHost, mustHaveGoneOn });
    else {
      for (const location of ofHost.failures) kindsByTask.set(location.task, mark(location, onlyKind));
    }
  }
  if (undecided.length === 0) return;
  const aftermathOf = followFailures(run);
  for (const ofHost of undecided) {
    markByScore(ofHost, (location) => ({ ...aftermathOf(location), onOtherHosts: kindsByTask.get(location.task) }));
    // A recap with only four counters does not count rescues, so a failure is rescued only if its host went on.
    if (!ofHost.mustHaveGoneOn) continue;
    for (const location of ofHost.failures)
      if (!aftermathOf(location).next) location.task.setFlag(location.entry, Flag.rescued, false);
  }
}

function mark({ task, entry }: Location, kind: FailureKind): FailureKind {
  if (kind !== 'real') task.setFlag(entry, Flag[kind]);
  return kind;
}

function readRow(
  run: Run,
  failures: Location[],
  row: RecapRow,
  lastByHost: ReturnType<typeof lastTasks>,
): UnmarkedFailures {
  const { entries, omissions } = run;
  const unmarked = (status: string) =>
    failures.filter(({ entry }) => entries.status(entry) === status && !entries.has(entry, Flag.ignored));
  const ignoredSoFar = () => failures.filter(({ entry }) => entries.has(entry, Flag.ignored)).length;
  // "...ignoring" names no host, so when loops are interleaved it can have been given to the wrong one.
  if (row.ignored === 0 && hasFailed(row)) {
    for (const { task, entry } of failures) task.setFlag(entry, Flag.ignored, false);
  }
  // An unreachable host takes no further part, so any earlier unreachable result of that host was ignored.
  if (!hasFourCounters(row)) {
    const unreachable = unmarked('unreachable');
    const count = Math.min((row.ignored ?? Infinity) - ignoredSoFar(), unreachable.length - (row.unreachable ?? 0));
    for (const location of unreachable.slice(0, Math.max(0, count))) mark(location, 'ignored');
  }

  const failed = unmarked('failed');
  const spare = Math.max(0, failed.length - (row.failed ?? 0));
  if (omissions) {
    // The recap also counts failures that the callback did not print. Those must not excuse one that it did.
    const isShort = failed.length < (row.failed ?? 0) + (row.rescued ?? 0);
    for (const { task, entry } of isShort ? failed : []) task.setFlag(entry, Flag.guessed);
    const rescued = Math.min(spare, row.rescued ?? spare);
    return { failures: failed, counts: { ignored: spare - rescued, rescued, real: failed.length - spare } };
  }
  const ignored = Math.min(spare, Math.max(0, (row.ignored ?? 0) - ignoredSoFar()));
  // An excerpt may lack the rescued failures. If the recap fails the host, the failure in its last task was real.
  const last = failed.at(-1);
  const endsFailed = Boolean(row.failed) && last !== undefined && lastByHost[entries.host(last.entry)] === last.task;
  const rescued = Math.min(failed.length - ignored - Number(endsFailed), row.rescued ?? spare - ignored);
  return { failures: failed, counts: { ignored, rescued, real: failed.length - ignored - rescued } };
}

interface FailureClues extends Aftermath {
  /** What the same task's failure was on other hosts. A task is in the same blocks for every host. */
  onOtherHosts: FailureKind | undefined;
}

/** How strongly the clues suggest that a failure was real. */
function realScore({ next, isInLaterPlay, onOtherHosts }: FailureClues): number {
  let score = 0;
  if (isInLaterPlay) score -= 8;
  if (onOtherHosts) score += onOtherHosts === 'real' ? 4 : -4;
  // Only failed hosts run a `rescue` section, while all hosts run `always`.
  if (!next) score += 2;
  else if (next === 'with-healthy-hosts') score += 1;
  else if (next === 'apart') score -= 1;
  return score;
}

/** How strongly the clues suggest that a tolerated failure was rescued rather than ignored. */
function rescuedScore({ next, onOtherHosts }: FailureClues): number {
  if (onOtherHosts === 'rescued' || onOtherHosts === 'ignored') return onOtherHosts === 'rescued' ? 2 : -2;
  if (next === 'apart') return 1;
  return next === 'unclear' ? 0 : -1;
}

function markByScore({ failures, counts }: UnmarkedFailures, cluesOf: (location: Location) => FailureClues): void {
  const tolerated = withoutHighest(failures, counts.real, (location) => realScore(cluesOf(location)));
  const ignored = new Set(withoutHighest(tolerated, counts.rescued, (location) => rescuedScore(cluesOf(location))));
  for (const location of tolerated) mark(location, ignored.has(location) ? 'ignored' : 'rescued');
}

/** Removes the `count` failures that score highest. In a tie it removes the later ones, and flags all as guessed. */
function withoutHighest(failures: Location[], count: number, scoreOf: (location: Location) => number): Location[] {
  const ranked = failures.map((location) => ({ location, score: scoreOf(location) })).sort((a, b) => a.score - b.score);
  const border = failures.length - count;
  const tie = ranked[border]?.score;
  if (tie !== undefined && tie === ranked[border - 1]?.score) {
    for (const { location, score } of ranked) if (score === tie) location.task.setFlag(location.entry, Flag.guessed);
  }
  const kept = new Set(ranked.slice(0, border).map(({ location }) => location));
  return failures.filter((location) => kept.has(location));
}
