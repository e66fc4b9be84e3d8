import { Flag } from '../store/entries.ts';
import { groupBy } from '../util/group-by.ts';
import { perRevision, type RecapRow, type Run, type RunStatus } from '../store/run.ts';
import type { Spot } from '../store/task.ts';

const hasFailed = (row: RecapRow) => Boolean(row.failed) || Boolean(row.unreachable);

export const statusOf = perRevision((run): RunStatus => {
  if (run.error || run.reported === 'failed') return 'failed';
  if (run.fetch) return run.reported ?? 'incomplete';
  const { recap, entries } = run;
  // A recap that was cut before a host's row cannot clear that host.
  const isUnanswered = ({ entry }: Spot) => !entries.has(entry, Flag.ignored) && !recap?.has(run.hostName(entry));
  if ([...(recap?.values() ?? [])].some(hasFailed) || run.failures().some(isUnanswered)) return 'failed';
  if (run.isUnreadable || run.reported === 'incomplete') return 'incomplete';
  return recap || run.isAdHoc ? 'ok' : 'incomplete';
});

/** Hosts that the run left failed or unreachable: by the recap, and by the results where it has no row. */
export const failedHosts = perRevision((run): string[] => {
  const hosts = new Set([...(run.recap ?? [])].filter(([, row]) => hasFailed(row)).map(([host]) => host));
  for (const { entry } of run.failures()) {
    const host = run.hostName(entry);
    if (!run.entries.has(entry, Flag.ignored | Flag.rescued) && !run.recap?.has(host)) hosts.add(host);
  }
  return [...hosts];
});

/** Works out which failures were ignored or rescued where the input does not mark them. Safe to repeat. */
export function settle(run: Run): void {
  const all = run.failures();
  for (const spot of all) {
    spot.task.setFlag(spot.entry, Flag.rescued, false);
    spot.task.setFlag(spot.entry, Flag.ignored, run.entries.has(spot.entry, Flag.saidIgnored));
  }
  for (const [host, failures] of groupBy(all, ({ entry }) => run.hostName(entry))) {
    const row = run.recap?.get(host);
    if (row) settleByRecap(run, failures, row);
  }
  if (!run.recap) rescueHostsThatWentOn(run, all);
  run.revision++;
}

function settleByRecap({ entries }: Run, failures: Spot[], row: RecapRow): void {
  const unmarked = (status: string) =>
    failures.filter(({ entry }) => entries.status(entry) === status && !entries.has(entry, Flag.ignored));
  const mark = (spots: Spot[], count: number, flag: number) => {
    for (const { task, entry } of spots.slice(0, Math.max(0, count))) task.setFlag(entry, flag);
  };
  // "...ignoring" names no host, so between interleaved loops it can land on the wrong one.
  if (row.ignored === 0 && hasFailed(row))
    for (const { task, entry } of failures) task.setFlag(entry, Flag.ignored, false);
  // Before 2.8 the recap has four counters, and calls a rescued failure failed.
  if (row.skipped === undefined) return;

  const unexplained = () =>
    (row.ignored ?? Infinity) - failures.filter(({ entry }) => entries.has(entry, Flag.ignored)).length;
  const unreachable = unmarked('unreachable');
  mark(unreachable, Math.min(unexplained(), unreachable.length - (row.unreachable ?? 0)), Flag.ignored);
  const spare = () => unmarked('failed').length - (row.failed ?? 0);
  if (row.ignored !== undefined) mark(unmarked('failed'), Math.min(unexplained(), spare()), Flag.ignored);
  mark(unmarked('failed'), row.rescued ?? spare(), Flag.rescued);
}

/**
 * A failed host takes no part in later plays, so one that does was rescued. Going on within the play proves nothing,
 * since `always` does that too; nor does a play seen before, which may be the playbook started again.
 */
function rescueHostsThatWentOn(run: Run, failures: Spot[]): void {
  const { entries } = run;
  const open = failures.filter(({ entry }) => entries.outcome(entry) === 'failed');
  const first = Math.min(...new Set(open.map(({ task }) => run.plays.indexOf(task.play))));
  const lastPlayOf = new Map<number, number>();
  const names = new Set<string | null>();
  for (const [index, play] of run.plays.entries()) {
    if (index > first && (names.has(play.name) || names.has(null))) break;
    names.add(play.name);
    if (index <= first) continue;
    for (const task of play.tasks) for (const result of task.results()) lastPlayOf.set(entries.host(result), index);
  }
  for (const { task, entry } of open) {
    if ((lastPlayOf.get(entries.host(entry)) ?? -1) > run.plays.indexOf(task.play)) task.setFlag(entry, Flag.rescued);
  }
}
