import { hiddenResults } from '../../diagnosis/hidden.ts';
import { hasFailed, namedHosts, ownRecap } from '../../diagnosis/recap-check.ts';
import { endingOf } from '../../diagnosis/ending/ending.ts';
import { statusOf } from '../../diagnosis/verdict.ts';
import type { Entry } from '../../store/entries.ts';
import type { JoinedTask } from '../../store/joined.ts';
import { Names } from '../../store/names.ts';
import type { Run } from '../../store/run.ts';
import { mapIncrementally, type Incremental } from '../../util/incremental.ts';
import { hostMatcher, type HostFilter } from '../filter.ts';

/** One run in a playbook's history. The host ids here are the history's own, and are the same in every run. */
export interface RunColumn {
  run: Run;
  /** Maps the run's own host ids to those of the history. -1 marks a host that the filter leaves out. */
  hostIds: Int32Array;
  /** The hosts that got to the run's end with no failure. */
  finished: number[];
  /** The finished hosts whose ok results the log hides, so that a task with no line has probably passed. */
  okHidden: number[];
  /** The finished hosts for which only skipped results are hidden, so that a task with no line was probably skipped. */
  skipsHidden: number[];
  /**
   * The hosts on which the run changed little: apart from the task in question, at most half of their tasks changed.
   */
  mostlyUnchanged: Set<number>;
}

export function* columnsOf(
  runs: readonly Run[],
  filter: HostFilter | null,
): Incremental<{ columns: RunColumn[]; hosts: Names }> {
  const names = [...new Set(runs.flatMap(namedHosts))];
  const hosts = new Names();
  for (const name of names.filter(hostMatcher(filter, names))) hosts.idOf(name);
  const idsOf = (some: string[]) => some.flatMap((name) => hosts.find(name) ?? []);

  const columns = yield* mapIncrementally(runs, (run) => {
    const stopped = new Set(statusOf(run) === 'ok' ? [] : endingOf(run).retryHosts());
    const finished = [...(ownRecap(run) ?? [])].flatMap(([host, row]) =>
      hasFailed(row) || stopped.has(host) ? [] : [host],
    );
    const hidden = finished.length > 0 ? hiddenResults(run) : null;
    const mostlyUnchanged = [...(ownRecap(run) ?? [])].filter(
      ([, { ok = 0, changed = 0 }]) => changed - 1 <= (ok - 1) / 2,
    );
    return {
      run,
      mostlyUnchanged: new Set(idsOf(mostlyUnchanged.map(([host]) => host))),
      hostIds: Int32Array.from(run.hosts.all, (name) => hosts.find(name) ?? -1),
      finished: idsOf(finished),
      okHidden: idsOf(finished.filter((host) => hidden?.ok(host))),
      skipsHidden: idsOf(finished.filter((host) => hidden?.skipped(host) && !hidden.ok(host))),
    };
  });
  return { columns, hosts };
}

/** A task's results on the hosts that the filter leaves. */
export function resultsIn(task: JoinedTask | undefined, { run, hostIds }: RunColumn): Entry[] {
  const results = task?.parts.flatMap((part) => part.results()) ?? [];
  return results.filter((result) => hostIds[run.entries.host(result)] !== -1);
}
