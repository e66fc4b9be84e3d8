import type { Names } from '../../store/names.ts';
import { SEVERITY } from '../../store/outcome.ts';
import { groupBy } from '../../util/group-by.ts';
import { median } from '../../util/median.ts';
import { sortedNames } from '../../util/natural-order.ts';
import { groupIncrementally, type Incremental } from '../../util/incremental.ts';
import { causeKey, causeOf } from '../failure-groups.ts';
import { isSlower } from '../timings.ts';
import { resultsIn } from './columns.ts';
import type { CauseGroup, Finding, FindingKind, TaskHistory } from './model.ts';
import { NOT_REACHED, type HostTrail, type Trail } from './trail.ts';

// Finds what stands out in one task's history. docs/views.md describes each kind of finding.

const FLAKY_BREAKS = 2;
/**
 * The fewest repeated changes that make a task `always-changed`. An install and an upgrade or two must not be enough.
 */
const FEWEST_REPEATS = 3;
const RUNS_PER_MEDIAN = 3;

type Hosts = [name: string, trail: HostTrail][];

const least = (numbers: number[]) => numbers.reduce((a, b) => Math.min(a, b));
const most = (numbers: number[]) => numbers.reduce((a, b) => Math.max(a, b));
const namesOf = (hosts: Hosts) => sortedNames(hosts.map(([name]) => name));

export function* findingsOf(task: TaskHistory, trail: Trail, names: Names): Incremental<Finding[]> {
  const hosts: Hosts = [...trail.hosts].map(([id, own]) => [names.at(id), own]);
  return [
    ...(yield* failureFindings(task, hosts)),
    ...nowSkipped(task, hosts),
    ...slower(task),
    ...alwaysChanged(task, hosts),
  ];
}

function* failureFindings(task: TaskHistory, hosts: Hosts): Incremental<Finding[]> {
  const { flaky, failing, fixed } = Object.fromEntries(groupBy(hosts, ([, trail]) => kindOn(trail)));
  function* finding(
    kind: FindingKind,
    own: Hosts,
    since: number,
    countsFrom: (trail: HostTrail) => number,
  ): Incremental<Finding> {
    const lastSeen = most(own.map(([, trail]) => trail.lastFailure));
    const causes = yield* causesOf(task, new Map(own.map(([name, trail]) => [name, countsFrom(trail)])));
    return {
      kind,
      playbook: task.playbook,
      task,
      hosts: namesOf(own),
      since,
      lastSeen,
      isCurrent: lastSeen === task.tasks.length - 1,
      causes,
    };
  }
  const findings = [];
  if (flaky)
    findings.push(yield* finding('flaky', flaky, least(flaky.map(([, { breaks }]) => breaks[0] ?? 0)), () => 0));
  if (failing)
    findings.push(
      yield* finding('failing', failing, least(failing.map(([, { since }]) => since)), ({ since }) => since),
    );
  // A task that is still broken on one host must not be announced as fixed on another.
  if (fixed && findings.length === 0)
    findings.push(yield* finding('fixed', fixed, most(fixed.map(([, { since }]) => since)), () => 0));
  return findings;
}

function kindOn({ breaks, latest, lastFailure }: HostTrail): 'flaky' | 'failing' | 'fixed' | 'none' {
  if (breaks.length >= FLAKY_BREAKS) return 'flaky';
  if (latest >= SEVERITY.unreachable) return 'failing';
  return lastFailure >= 0 && (latest === SEVERITY.ok || latest === SEVERITY.changed) ? 'fixed' : 'none';
}

/**
 * Groups a task's failures by cause. `starts` gives, for each host, the index of the first run whose failure counts.
 */
function* causesOf(
  { playbook, tasks, severities }: TaskHistory,
  starts: Map<string, number>,
): Incremental<CauseGroup[]> {
  const failures = playbook.columns.flatMap((column, index) => {
    const { run } = column;
    const task = tasks[index];
    if (!task || (severities[index] ?? NOT_REACHED) < SEVERITY.unreachable) return [];
    return resultsIn(task, column)
      .filter(
        (entry) =>
          run.entries.severity(entry) >= SEVERITY.unreachable && index >= (starts.get(run.hostName(entry)) ?? Infinity),
      )
      .map((entry) => ({ run, host: run.hostName(entry), location: task.locationOf(entry) }));
  });
  const groups = yield* groupIncrementally(failures.toReversed(), ({ host, location }) =>
    causeKey(causeOf(location), host),
  );
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((same) => ({
      cause: causeOf(same[0].location),
      latest: same[0].location,
      hosts: sortedNames(same.map(({ host }) => host)),
      runs: [...new Set(same.map(({ run }) => run))].reverse(),
    }));
}

function nowSkipped(task: TaskHistory, hosts: Hosts): Finding[] {
  const { playbook, severities } = task;
  const own = hosts.filter(([, { running }]) => running.stoppedSince !== null);
  const lastSeen = severities.length - 1;
  // If the last complete run does not have the task at all, the task has been removed from the playbook.
  const column = playbook.columns.findLast(({ finished }) => finished.length > 0);
  const isGone = column?.skipsHidden.length === 0 && severities[playbook.columns.indexOf(column)] === NOT_REACHED;
  if (own.length === 0 || isGone) return [];
  const since = least(own.map(([, { running }]) => running.stoppedSince ?? lastSeen));
  return [{ kind: 'now-skipped', playbook, task, hosts: namesOf(own), since, lastSeen, isCurrent: false, causes: [] }];
}

function slower(task: TaskHistory): Finding[] {
  const timed = task.seconds.flatMap((seconds, index) => (seconds === null ? [] : [{ seconds, index }]));
  const medianOf = (some: typeof timed) => median(some.map(({ seconds }) => seconds));
  const [before, after] = [medianOf(timed.slice(0, RUNS_PER_MEDIAN)), medianOf(timed.slice(-RUNS_PER_MEDIAN))];
  if (before === null || after === null || !isSlower(before, after)) return [];

  // The slowdown is dated from after the last two quick runs in a row, so that one unusual run does not move the date.
  const isSlow = timed.map(({ seconds }) => isSlower(before, seconds));
  const lastQuick = isSlow.findLastIndex((slow, at) => !slow && !isSlow[at - 1]);
  const since = timed[isSlow.indexOf(true, lastQuick + 1)]?.index ?? 0;
  const lastSeen = timed[isSlow.lastIndexOf(true)]?.index ?? since;
  const column = task.playbook.columns[lastSeen];
  const results = column
    ? resultsIn(task.tasks[lastSeen], column).filter((entry) => column.run.entries.severity(entry) > SEVERITY.skipped)
    : [];
  const hosts = sortedNames(results.map((entry) => column?.run.hostName(entry) ?? ''));
  return [
    {
      kind: 'slower',
      playbook: task.playbook,
      task,
      hosts,
      since,
      lastSeen,
      isCurrent: false,
      causes: [],
      seconds: { before, after },
    },
  ];
}

function alwaysChanged(task: TaskHistory, hosts: Hosts): Finding[] {
  const own = hosts.filter(([, { repeats }]) => (repeats ?? 0) >= FEWEST_REPEATS);
  if (own.length === 0) return [];
  const since = least(own.map(([, { firstChange }]) => firstChange ?? 0));
  const lastSeen = task.severities.findLastIndex((severity) => severity !== NOT_REACHED);
  return [
    {
      kind: 'always-changed',
      playbook: task.playbook,
      task,
      hosts: namesOf(own),
      since,
      lastSeen,
      isCurrent: false,
      causes: [],
    },
  ];
}
