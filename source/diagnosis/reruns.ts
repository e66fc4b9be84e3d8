import { perRevision, type Run } from '../store/run.ts';
import { inTimeOrder } from '../store/time-order.ts';
import { dayOf, hasTimeOfDay, millisecondsOf } from '../util/time.ts';
import { commandOf } from './command.ts';
import { areSameDeployment } from './deployment.ts';
import { endingOf, type HostEnding } from './ending/ending.ts';
import { fatalErrors } from './errors.ts';
import { isKnownName } from './limit.ts';
import { didNothing, failedHosts, statusOf } from './verdict.ts';

// A failure stands until a later run of the same deployment, with the same extra variables, passes on that host.
// In doubt, the failure stands.

/**
 * Maps each run that did not pass, and that no later run made up for, to the hosts on which no later run has passed.
 */
export function unresolvedFailures(runs: readonly Run[]): Map<Run, Set<string>> {
  const unresolved = new Map<Run, Set<string>>();
  if (runs.every((run) => statusOf(run) === 'ok')) return unresolved;
  /** The later runs that passed on each host. `passed` holds the later runs that passed as a whole. */
  const passedOn = new Map<string, Run[]>();
  const passed: Run[] = [];
  const latestFirst = inTimeOrder(runs).reverse();
  for (const run of latestFirst) {
    if (statusOf(run) !== 'ok') {
      const isMadeGood = (later: Run[] = []) => later.some((each) => isRerunOf(each, run));
      const isOnHosts = failedOnlyOnHosts(run);
      const hosts = isOnHosts ? [...endingOf(run).retryHosts(), ...unreachedHosts(run)] : hostsThatAre(run, () => true);
      const open = hosts.filter((host) => !isKnownName(host) || !isMadeGood(passedOn.get(host)));
      if (open.length > 0 || run.unread.length > 0 || !(isOnHosts || isMadeGood(passed)))
        unresolved.set(run, new Set(open));
    } else if (!didNothing(run)) passed.push(run);
    for (const host of run === latestFirst.at(-1) ? [] : passedHosts(run)) {
      if (!passedOn.has(host)) passedOn.set(host, []);
      passedOn.get(host)?.push(run);
    }
  }
  return unresolved;
}

/** The hosts that pass a test. Only hosts that the log names are included, since no others may be put in a limit. */
const hostsThatAre = (run: Run, test: (host: HostEnding) => boolean) =>
  endingOf(run)
    .hosts()
    .flatMap((each) => (each.isNamed && test(each) ? each.host : []));

export const unreachedHosts = (run: Run): string[] => hostsThatAre(run, ({ state }) => state === 'not-reached');

/** Whether the hosts in a run's retry list are all that is wrong with it. If not, no host is known to be in order. */
const failedOnlyOnHosts = (run: Run) =>
  statusOf(run) === 'failed' &&
  (run.recap !== null || run.isAdHoc) &&
  run.unread.length + fatalErrors(run).length === 0 &&
  endingOf(run).retryHosts().length > 0 &&
  failedHosts(run).every(isKnownName);

function passedHosts(run: Run): string[] {
  if (statusOf(run) !== 'ok' && !failedOnlyOnHosts(run)) return [];
  // A host that got as far as the run did counts as passed, since any doubt about it is reported with this run.
  return hostsThatAre(run, ({ state, stop }) => state === 'finished' || (state === 'unknown' && stop !== null));
}

function isRerunOf(later: Run, earlier: Run): boolean {
  // Two jobs in a platform's workflow can share a playbook and differ in everything else.
  if (later.workflow === earlier.workflow && later.workflow?.name) return false;
  if ((later.isCheckMode && !earlier.isCheckMode) || !isAfter(later, earlier)) return false;
  if (!areSameDeployment(later, earlier)) return false;
  if (later.isAdHoc || earlier.isAdHoc) return later.command !== null && later.command === earlier.command;
  if (later.playbook !== null && earlier.playbook !== null && !choosesTasks(later)) return true;
  // Many playbooks start with a play named "all", and tags can leave out the task that failed.
  return tasksAtFault(earlier).some((name) => taskNames(later).has(name));
}

/** Whether `later` started after `earlier` ended. Runs that overlapped are not retries of each other. */
function isAfter(later: Run, earlier: Run): boolean {
  const lastLine = earlier.plays.at(-1)?.tasks.at(-1)?.line ?? 0;
  if (later.source.log === earlier.source.log) return (later.line ?? Infinity) > lastLine;
  if (later.started === null || earlier.started === null) return true;
  if (!hasTimeOfDay(later.started) || !hasTimeOfDay(earlier.started))
    return dayOf(later.started) >= dayOf(earlier.started);
  return millisecondsOf(later.started) >= millisecondsOf(earlier.started) + Math.floor(earlier.duration ?? 0) * 1000;
}

export const choosesTasks = (run: Run): boolean =>
  commandOf(run).options?.has('tags', 'skip-tags', 'start-at-task', 'step') ?? false;

const taskNames = perRevision((run) => new Set(run.tasks().map(({ name }) => name)));

/**
 * The names of the tasks that failed, or else of the task that the run stopped in. Rescued failures count too, because
 * a rescue section can itself fail.
 */
const tasksAtFault = perRevision((run): (string | null)[] => {
  const failed = run.failures().filter(({ entry }) => run.entries.outcome(entry) !== 'ignored');
  const tasks = failed.length > 0 ? failed.map(({ task }) => task) : run.tasks().slice(-1);
  return [...new Set(tasks.map(({ name }) => name))].filter((name) => name !== null);
});
