import { unfinishedHosts, type UnfinishedHost } from '../diagnosis/unfinished.ts';
import { SEVERITY } from '../store/outcome.ts';
import type { Location, Task } from '../store/task.ts';
import { noCounts, type Counts, type Scope } from './scope.ts';

export interface HostSummary {
  name: string;
  counts: Counts;
  /** Its first failure that was neither ignored nor rescued. */
  stoppedBy: Location | null;
  /** Set if it did not fail, and yet did not or may not have finished. */
  unfinished: UnfinishedHost | null;
  /** Its last result. */
  last: Location | null;
  /** For each stretch of the run, one more than the worst severity in it; 0 where the host did nothing. */
  strip: Uint8Array;
}

/** One row per host, with the run's tasks spread over at most `mostCells`. */
export function summariseHosts(scope: Scope, mostCells: number, isRunOver: boolean): HostSummary[] {
  const { entries, hosts } = scope.run;
  const tasks = scope.tasks().filter((task) => task.hasResults);
  const cells = Math.min(mostCells, tasks.length);
  const unfinished = new Map((isRunOver ? unfinishedHosts(scope.run) : []).map((each) => [each.host, each]));
  // Hosts that only the recap names come after those with an id.
  const names = [...new Set([...hosts.all, ...unfinished.keys()])];
  const lastTasks: Task[] = [];
  const lastEntries = new Uint32Array(names.length);
  const summaries = names.map((name): HostSummary => ({
    name,
    counts: noCounts(),
    stoppedBy: null,
    unfinished: unfinished.get(name) ?? null,
    last: null,
    strip: new Uint8Array(cells),
  }));
  const parts = tasks.flatMap((joined, index) =>
    joined.parts.map((task) => ({ task, cell: Math.floor((index * cells) / tasks.length) })),
  );
  for (const { task, cell } of parts) {
    for (let entry = task.firstResult; entry; entry = entries.next(entry)) {
      const summary = summaries[entries.host(entry)];
      if (!summary || (scope.narrowsResults && !scope.hasResult(entry))) continue;
      const severity = entries.severity(entry);
      lastTasks[entries.host(entry)] = task;
      lastEntries[entries.host(entry)] = entry;
      summary.counts[severity] = (summary.counts[severity] ?? 0) + 1;
      if (severity >= (summary.strip[cell] ?? 0)) summary.strip[cell] = severity + 1;
      if (severity >= SEVERITY.unreachable) summary.stoppedBy ??= { task, entry };
    }
  }
  for (const [host, summary] of summaries.entries()) {
    const task = lastTasks[host];
    if (task) summary.last = { task, entry: lastEntries[host] ?? 0 };
  }
  const isOnlyStopped = ({ name }: HostSummary) =>
    unfinished.has(name) && !scope.filter.outcomes && scope.hasHostNamed(name);
  return summaries.filter((summary) => summary.last !== null || isOnlyStopped(summary));
}

export const stripWidthFor = (screenWidth: number): number =>
  Math.floor(screenWidth * (screenWidth >= 110 ? 0.22 : 0.16));
