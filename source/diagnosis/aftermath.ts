import { Flag, type Entry } from '../store/entries.ts';
import { isFailure } from '../store/outcome.ts';
import type { Play } from '../store/play.ts';
import { perRevision, type Run } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';
import { hasFailed, ownRecap } from './recap-check.ts';

// A run's failures, and what each host did afterwards.

/** Failures that were neither ignored nor rescued. */
export const realFailures = perRevision((run): Location[] =>
  run.failures().filter(({ entry }) => isFailure(run.entries.outcome(entry))),
);

/** Hosts that failed or were unreachable, by the recap or by their results. */
export const failedHosts = perRevision((run): string[] => {
  const counted = [...(ownRecap(run) ?? [])].filter(([, row]) => hasFailed(row)).map(([host]) => host);
  return [...new Set([...counted, ...realFailures(run).map(({ entry }) => run.hostName(entry))])];
});

/** The failures that can end a play, grouped by batch. `any_errors_fatal` acts even on an ignored unreachable host. */
export const failuresByBatch = perRevision((run) => {
  const mayEndPlay = ({ entry }: Location) =>
    !run.entries.has(entry, Flag.ignored) || run.entries.status(entry) === 'unreachable';
  return groupBy(run.failures().filter(mayEndPlay), ({ task }) => task.play);
});

/** What a host did after one of its failures. */
export interface Aftermath {
  /**
   * What kind of task the host ran next in the same play. Null if it ran none.
   * - `with-healthy-hosts`: a task that hosts with no failure ran too.
   * - `apart`: a task that those hosts did not run, as in a rescue section.
   * - `unclear`: there are no such hosts to compare with, or the play uses the free strategy.
   */
  next: 'with-healthy-hosts' | 'apart' | 'unclear' | null;
  isInLaterPlay: boolean;
}

/** The last task in which each host has a result, indexed by host id. */
export const lastTasks = perRevision((run): (Task | undefined)[] => {
  const { entries } = run;
  const last: (Task | undefined)[] = run.hosts.all.map(() => undefined);
  let missing = last.length;
  // Search from the end, since most hosts appear in the last few tasks.
  for (const task of run.tasks().reverse()) {
    for (let result = task.firstResult; result; result = entries.next(result)) {
      if (last[entries.host(result)]) continue;
      last[entries.host(result)] = task;
      missing--;
    }
    if (missing === 0) break;
  }
  return last;
});

export const lastTaskOf = (run: Run, host: string): Task | null => lastTasks(run)[run.hosts.find(host) ?? -1] ?? null;

/** Scans the plays that have failures once, and returns a function that gives the aftermath of any failure. */
export function followFailures(run: Run): (failure: Location) => Aftermath {
  const nexts = new Map<Entry, Aftermath['next']>();
  for (const play of run.plays) if (play.tasks.some((task) => task.mayHoldFailure)) followPlay(play, nexts);
  const last = lastTasks(run);
  return ({ task, entry }) => ({
    next: nexts.get(entry) ?? null,
    isInLaterPlay: last[run.entries.host(entry)]?.play !== task.play,
  });
}

function followPlay(play: Play, nexts: Map<Entry, Aftermath['next']>): void {
  const { entries } = play.run;
  const healthy = new Set(play.hostIds());
  /** Each host's latest failure, kept by host id until that host's next result is seen. */
  const latest = new Map<number, Entry>();
  for (const task of play.tasks) {
    const results = task.results();
    let next: Aftermath['next'] = healthy.size > 0 && !play.isFree ? 'apart' : 'unclear';
    if (next === 'apart' && results.some((result) => healthy.has(entries.host(result)))) next = 'with-healthy-hosts';
    for (const result of results) {
      const host = entries.host(result);
      const failure = latest.get(host);
      if (failure) nexts.set(failure, next);
      latest.delete(host);
      if (!entries.isFailure(result) || entries.has(result, Flag.saidIgnored)) continue;
      latest.set(host, result);
      healthy.delete(host);
    }
  }
}
