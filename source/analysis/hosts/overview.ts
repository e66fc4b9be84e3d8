import { endingOf, type HostEnding } from '../../diagnosis/ending/ending.ts';
import { ownRecap } from '../../diagnosis/recap-check.ts';
import { SEVERITY, type Outcome } from '../../store/outcome.ts';
import { COUNTERS, type RecapRow } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import { mapIncrementally, type Incremental } from '../../util/incremental.ts';
import { holdsChange } from '../changes/changed-entries.ts';
import { owedByHost, type Owed } from '../owed.ts';
import { noCounts, type Counts, type Scope } from '../scope.ts';

/** Where a host stands, and what it did in the tasks that the filters leave. */
export interface HostSummary extends HostEnding {
  groups: readonly string[];
  counts: Counts;
  /** The host's first failure that was neither ignored nor rescued. */
  failure: Location | null;
  /** The host's last result. */
  last: Location | null;
  /** The tasks that changed something on the host. */
  changes: Task[];
  /** The handlers that were notified on the host in this run, and never ran. */
  handlers: string[];
  /** The handlers and tasks that the host still needs, from this run or an earlier one. */
  owed: readonly Owed[];
  /**
   * The host's progress strip. Each cell covers some tasks, and holds their worst severity plus one, or 0 for no
   * result.
   */
  strip: Uint8Array;
}

/**
 * One summary for each host, sorted by name. The run's tasks are spread over at most `mostCells` cells of the strip.
 */
export function* summariseHosts(scope: Scope, mostCells: number, owed: readonly Owed[]): Incremental<HostSummary[]> {
  const { run, filter } = scope;
  const { entries } = run;
  const tasks = scope.tasks().filter((task) => task.hasResults);
  const cells = Math.min(mostCells, tasks.length);
  const pending = endingOf(run)
    .lostHandlers()
    ?.handlers.flatMap(({ name, hosts }) => hosts.map((host) => ({ name, host })));
  const handlers = groupBy(pending ?? [], ({ host }) => host);
  const owedOn = owedByHost(owed);
  yield 0;
  // A host's id is also its index in this list, because the hosts that have an id come first.
  const summaries = yield* mapIncrementally(
    endingOf(run).hosts(),
    ({ host, state, lastTask, isNamed, stop, missed }): HostSummary => ({
      // Spreading would make each of many thousand objects ten times slower to build.
      host,
      state,
      lastTask,
      isNamed,
      stop,
      missed,
      groups: run.inventory?.groupsOf(host) ?? [],
      counts: noCounts(),
      failure: null,
      last: null,
      changes: [],
      handlers: handlers.get(host)?.map(({ name }) => name) ?? [],
      owed: owedOn.get(host) ?? [],
      strip: new Uint8Array(cells),
    }),
  );
  const lastTasks: Task[] = [];
  const lastEntries = new Uint32Array(summaries.length);
  for (const [index, { parts }] of tasks.entries()) {
    const cell = Math.floor((index * cells) / tasks.length);
    for (const task of parts) {
      for (let entry = task.firstResult; entry; entry = entries.next(entry)) {
        const summary = summaries[entries.host(entry)];
        if (!summary || (scope.narrowsResults && !scope.hasResult(entry))) continue;
        const severity = entries.severity(entry);
        lastTasks[entries.host(entry)] = task;
        lastEntries[entries.host(entry)] = entry;
        summary.counts[severity] = (summary.counts[severity] ?? 0) + 1;
        if (severity >= (summary.strip[cell] ?? 0)) summary.strip[cell] = severity + 1;
        if (severity >= SEVERITY.unreachable) summary.failure ??= { task, entry };
        if (severity >= SEVERITY.changed && holdsChange(entries, entry)) summary.changes.push(task);
      }
    }
    if (index % 20 === 19) yield index / tasks.length;
  }
  for (const [host, summary] of summaries.entries()) {
    const task = lastTasks[host];
    if (task) summary.last = { task, entry: lastEntries[host] ?? 0 };
  }
  const choosesTasks = filter.outcomes !== null || filter.search !== null;
  const wanted = summaries.filter(({ host, last }) => last !== null || (!choosesTasks && scope.hasHostNamed(host)));
  return sortNaturally(wanted, ({ host }) => host);
}

/**
 * A host's counts as Ansible's recap has them, in which ok includes the changed and the ignored. They are counted from
 * the results where there is no recap, and under a filter by status or by name.
 */
export function recapRowOf({ run, filter }: Scope, { host, counts, changes }: HostSummary): RecapRow {
  const count = (outcome: Outcome) => counts[SEVERITY[outcome]] ?? 0;
  const counted = Object.fromEntries(COUNTERS.map((counter) => [counter, count(counter)]));
  const printed = filter.outcomes || filter.search !== null ? undefined : ownRecap(run)?.get(host);
  return { ...counted, ok: count('ok') + count('changed') + count('ignored'), changed: changes.length, ...printed };
}

export const stripWidthFor = (screenWidth: number): number =>
  Math.min(60, Math.floor(screenWidth * (screenWidth >= 110 ? 0.16 : 0.1)));

/** A host's results in the order in which they came, across plays. */
export function resultsOfHost(scope: Scope, host: string): Location[] {
  const { run } = scope;
  const id = run.hosts.find(host);
  const story = [];
  for (const task of run.tasks())
    for (let entry = task.firstResult; entry; entry = run.entries.next(entry))
      if (run.entries.host(entry) === id && scope.hasLocation({ task, entry })) story.push({ task, entry });
  return story;
}

/** The only host that the filter leaves, or else the host whose full name is the filter's text. */
export const chosenHost = ({ filter }: Scope, hosts: readonly HostSummary[]): HostSummary | undefined =>
  hosts.length === 1 ? hosts[0] : hosts.find(({ host }) => host === filter.hosts?.text);
