import { canLimitTo, limitOption } from '../diagnosis/limit.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import { unfinishedHosts } from '../diagnosis/unfinished.ts';
import { failedHosts } from '../diagnosis/verdict.ts';
import { hostLabel, UNKNOWN_HOST, type Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { plural, someOf } from '../util/words.ts';
import type { FailureGroup } from './failure-groups.ts';

// What to run again. A log cannot vouch for a run's inventory, variables, tags or check mode, so it is only ever a limit.

export const ADD_TO_COMMAND = 'Add it to the same command that you ran.';

/** The hosts that a run left to be run again, and that no later run of its job has passed on. */
export const hostsToRerun = (store: Store, run: Run): string[] => jobOf(store, run).hostsToRetry(run);

/** Of those, the hosts that had this cause, and the hosts that were stopped because of it. */
export function hostsOfCause(store: Store, { first, locations, hosts }: FailureGroup): string[] {
  const { run } = first.task;
  const plays = new Set(locations.map(({ task }) => task.play));
  const stopped = unfinishedHosts(run).filter(({ lastTask }) => !lastTask || plays.has(lastTask.play));
  const failed = locations.some(({ entry }) => !['ignored', 'rescued'].includes(run.entries.outcome(entry)))
    ? hosts
    : [];
  const stopsOthers = failed.length > 0 || stopped.some(({ reason }) => reason === 'run-once');
  const wanted = new Set([...failed, ...(stopsOthers ? stopped.map(({ host }) => host) : [])]);
  return hostsToRerun(store, run).filter((host) => wanted.has(host));
}

/** Why a limit to these hosts of a run misses some that failed. */
export function gapsInLimit(run: Run, hosts: readonly string[]): string[] {
  const unknown = failedHosts(run).includes(UNKNOWN_HOST) ? [UNKNOWN_HOST] : [];
  const unnamed = [...hosts.filter((host) => !canLimitTo(host)), ...unknown];
  const names = someOf(unnamed.map(hostLabel), 3);
  return [
    ...(unnamed.length > 0
      ? [`No limit can name ${plural(unnamed.length, 'host')} that must run again: ${names}.`]
      : []),
    ...(run.unread.length > 0 ? ['Part of the log could not be read, so more hosts may have failed.'] : []),
  ];
}

/** The limit, and all that must be read with it. */
export interface Rerun {
  limit: string | null;
  /** In the input's own words, which may lack options, and are never to be run. */
  command: string | null;
  gaps: string[];
}

export const rerunOf = (run: Run, hosts: readonly string[]): Rerun => ({
  limit: limitOption(hosts),
  command: run.command,
  gaps: gapsInLimit(run, hosts),
});
