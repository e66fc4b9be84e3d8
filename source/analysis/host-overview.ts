import { SEVERITY } from '../store/outcome.ts';
import type { Spot } from '../store/task.ts';
import { noCounts, type Counts, type Scope } from './scope.ts';

export interface HostSummary {
  name: string;
  counts: Counts;
  /** Its first failure that was neither ignored nor rescued. */
  stoppedBy: Spot | null;
  /** For each stretch of the run, one more than the worst severity in it; 0 where the host did nothing. */
  strip: Uint8Array;
}

/** One row per host, with the run's tasks spread over at most `mostCells`. */
export function summariseHosts(scope: Scope, mostCells: number): HostSummary[] {
  const { entries, hosts } = scope.run;
  const tasks = scope.tasks().filter((task) => task.firstResult);
  const cells = Math.min(mostCells, tasks.length);
  const summaries = hosts.all.map((name): HostSummary => ({
    name,
    counts: noCounts(),
    stoppedBy: null,
    strip: new Uint8Array(cells),
  }));
  for (const [index, task] of tasks.entries()) {
    const cell = Math.floor((index * cells) / tasks.length);
    for (let entry = task.firstResult; entry; entry = entries.next(entry)) {
      const summary = summaries[entries.host(entry)];
      if (!summary || (scope.narrowsResults && !scope.hasResult(entry))) continue;
      const severity = entries.severity(entry);
      summary.counts[severity] = (summary.counts[severity] ?? 0) + 1;
      if (severity >= (summary.strip[cell] ?? 0)) summary.strip[cell] = severity + 1;
      if (severity >= SEVERITY.unreachable) summary.stoppedBy ??= { task, entry };
    }
  }
  return summaries.filter(({ counts }) => counts.some(Boolean));
}
