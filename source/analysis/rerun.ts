import { canLimitTo, limitOption } from '../diagnosis/limit.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import { failedHosts } from '../diagnosis/verdict.ts';
import { hostLabel, UNKNOWN_HOST, type Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { sortedNames } from '../util/natural-order.ts';
import type { Sentence } from '../util/sentence.ts';
import { plural, someOf } from '../util/words.ts';
import type { FailureGroup } from './failure-groups.ts';
import { GAVE_UP } from './hosts/words.ts';
import { addedHosts, hostsThatPlaysNeed, repeatedTasks } from './limit-effects.ts';

// Works out what to run again. A log cannot prove a run's inventory, variables, tags or check mode, so this file offers
// only a `--limit` and never a whole command.

export const ADD_TO_COMMAND = 'Add it to the same command that you ran.';

/** The hosts that a run left to be run again, and that no later run of its job has passed on. */
export const hostsToRerun = (store: Store, run: Run): string[] => jobOf(store, run).hostsToRetry(run);

/** The hosts to run again for one cause: those that failed with it, and those that were stopped because of it. */
export function hostsOfCause(store: Store, { first, locations, hosts }: FailureGroup): string[] {
  const { run } = first.task;
  const plays = new Set(locations.map(({ task }) => task.play));
  const stopped = endingOf(run)
    .unfinishedHosts()
    .filter(({ lastTask }) => !lastTask || plays.has(lastTask.play));
  const failed = locations.some(({ entry }) => !['ignored', 'rescued'].includes(run.entries.outcome(entry)))
    ? hosts
    : [];
  const stopsOthers = failed.length > 0 || stopped.some(({ reason }) => reason === 'run-once');
  const wanted = new Set([...failed, ...(stopsOthers ? stopped.map(({ host }) => host) : [])]);
  return hostsToRerun(store, run).filter((host) => wanted.has(host));
}

/** Whether a limit can select just this host. If a group has the same name, the limit would select the whole group. */
export const canName = ({ inventory }: Run, host: string): boolean =>
  canLimitTo(host) && !inventory?.members.get(host)?.some((member) => member !== host);

/** The limit for these hosts, with those that the run's other plays need. Null if no limit is safe. */
function limitIn(run: Run, hosts: readonly string[]): string | null {
  const named = hosts.filter((host) => canName(run, host));
  const needed = hostsThatPlaysNeed(run, named);
  const isSafe = needed.every((host) => canName(run, host)) && addedHosts(run, [...named, ...needed]).length === 0;
  return isSafe ? limitOption([...named, ...needed]) : null;
}

/**
 * A warning about the `run_once` tasks that would run again for these hosts. Null means that the run's own limit is
 * kept.
 */
export function describeRepeated(run: Run, hosts: readonly string[] | null): string[] {
  const names = repeatedTasks(run, hosts);
  return names.length > 0 ? [`These run_once tasks have already run, and will run again: ${someOf(names, 10)}.`] : [];
}

/** Sentences about the hosts that need another run but that a limit to `hosts` would miss. */
export function gapsInLimit(run: Run, hosts: readonly string[]): string[] {
  const unknown = failedHosts(run).includes(UNKNOWN_HOST) ? [UNKNOWN_HOST] : [];
  const unnamed = [...hosts.filter((host) => !canName(run, host)), ...unknown];
  const names = someOf(unnamed.map(hostLabel), 3);
  return [
    ...(unnamed.length > 0
      ? [`No limit can safely select ${plural(unnamed.length, 'host')} that must run again: ${names}.`]
      : []),
    ...(run.unread.length > 0 ? ['Part of the log could not be read, so more hosts may have failed.'] : []),
  ];
}

/**
 * Sentences about the hosts, besides the failed and stopped ones, that need or may need another run. `hasUnreached`
 * says that the limit already includes the hosts that were not reached.
 */
export function leftOutOfLimit(store: Store, run: Run, hasUnreached = false): Sentence[] {
  const job = jobOf(store, run);
  if (!job.unresolved.includes(run) || run.plays.length === 0) return [];
  const leftOut = (hosts: string[], which: string): Sentence[] => {
    const names = { hosts: someOf(sortedNames(hosts).map(hostLabel), 5) };
    return hosts.length > 0 ? [[`This leaves out ${plural(hosts.length, 'host')} that ${which}: `, names, '.']] : [];
  };
  const ending = endingOf(run);
  const hostEndings = ending.hosts();
  const unsure = isPlainAbort(run)
    ? []
    : hostEndings.flatMap(({ host, state, isNamed }) => (state === 'unknown' && isNamed ? host : []));
  const unnamed = hostEndings.flatMap(({ host, isNamed }) => (isNamed ? [] : host));
  const reason = run.recap || ending.wasCutShort() ? GAVE_UP : 'The log ends before the run does.';
  return [
    ...leftOut(hasUnreached ? [] : job.hostsNotReached(run), 'the run did not reach'),
    ...leftOut(ending.forgottenHosts(), 'failed, but that Ansible left out of its list of hosts to retry'),
    ...leftOut(unsure, 'may not have finished'),
    ...leftOut(unnamed, "the log never names, and that may have been outside the run's --limit"),
    ...(ending.mayHaveUnseenHosts() || isPlainAbort(run)
      ? [[`${reason} Any hosts that had not started yet are not in this list.`]]
      : []),
  ];
}

/**
 * Whether the log shows exactly which hosts Ansible stopped, so that the list equals its retry file. Only a playbook
 * could add to it.
 */
const isPlainAbort = (run: Run) =>
  endingOf(run).playsNotStarted() === null &&
  run.recap !== null &&
  endingOf(run).wasCutShort() &&
  fatalErrors(run).length === 0 &&
  endingOf(run)
    .unfinishedHosts()
    .every(({ isCertain }) => isCertain) &&
  !mayHaveRunOnce(run);

/** Whether the last play failed in its first task on a single host, in which case it may have had other hosts too. */
function mayHaveRunOnce(run: Run): boolean {
  const play = run.plays.at(-1);
  const first = play?.tasks.find(({ firstResult }) => firstResult !== 0);
  const isFailed = first !== undefined && run.entries.outcome(first.firstResult) === 'failed';
  return isFailed && play?.hostIds().size === 1 && run.hosts.all.length > 1;
}

/** Whether the retry list may lack hosts that need another run, in which case a script must not rely on it. */
export const mayMissHosts = (store: Store, run: Run): boolean =>
  !isPlainAbort(run) && leftOutOfLimit(store, run).length > 0;

/**
 * A limit for the failed and stopped hosts together with those that were not reached. Null if every host was reached.
 */
export function widerLimit(store: Store, run: Run, isWanted = (_host: string) => true): string | null {
  const unreached = jobOf(store, run).hostsNotReached(run).filter(isWanted);
  return unreached.length > 0 ? limitIn(run, [...hostsToRerun(store, run).filter(isWanted), ...unreached]) : null;
}

/** The limit for another run, with everything that the user must read before using it. */
export interface Rerun {
  limit: string | null;
  /** The command as the input shows it. It may lack options, so it must never be run. */
  command: string | null;
  /** Why the limit misses some hosts, or why there is none. */
  gaps: string[];
  /** What else a run with this limit does. */
  effects: string[];
}

export function rerunOf(run: Run, hosts: readonly string[]): Rerun {
  const [limit, needed] = [limitIn(run, hosts), hostsThatPlaysNeed(run, hosts)];
  const added = addedHosts(run, [...hosts, ...needed]);
  const gaps = gapsInLimit(run, hosts);
  if (added.length > 0)
    gaps.push(
      `add_host created ${someOf(sortedNames(added), 3)} during the run, so no narrower limit is safe. Run the same command again.`,
    );
  const effects = [
    ...(needed.length > 0
      ? [
          `The limit also includes ${someOf(sortedNames(needed), 5)}. Otherwise Ansible would skip a play that the other hosts may depend on.`,
        ]
      : []),
    ...describeRepeated(run, [...hosts, ...needed]),
  ];
  return { limit, command: run.command, gaps, effects: limit === null ? [] : effects };
}
