import { GATHERING_FACTS } from '../../store/batches.ts';
import { Flag, type Entry } from '../../store/entries.ts';
import type { Play } from '../../store/play.ts';
import type { PrintedError, Run } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { failedHosts, lastTaskOf, lastTasks } from '../aftermath.ts';
import { fatalErrors } from '../errors.ts';
import { hiddenResults } from '../hidden.ts';
import { checkRecap, namedHosts } from '../recap-check.ts';
import type { Stop, StopReason } from './ending.ts';
import { reportsMissingRole } from './versions.ts';

// Finds the signs in a log that Ansible stopped hosts that have no failure of their own.

export const stops = (hosts: Iterable<string>, reason: StopReason, isCertain: boolean): Stop[] =>
  Array.from(hosts, (host) => ({ host, reason, isCertain }));

/**
 * The hosts that a failed `run_once` task seems to have stopped. Such a failure fails the play's other hosts too, on
 * some versions even if it is rescued. The sign is a failure that is the only result of its task, after which the hosts
 * that had run the same tasks are never seen again:
 *
 *     TASK [Copy]       ok: [web1]   ok: [web2]
 *     TASK [Migrate]    fatal: [web1]: FAILED!
 *     PLAY RECAP        web1 : failed=1   web2 : failed=0
 *
 * Before Ansible 2.11, `meta: end_host` prints nothing, so the hosts that it ended can be mistaken for such hosts.
 */
export function stoppedByRunOnce(run: Run, areStopsKnown: (batch: Play) => boolean): Stop[] {
  const lone = run.recap ? run.failures().filter((each) => isLoneFailure(each) && !areStopsKnown(each.task.play)) : [];
  if (lone.length === 0) return [];
  const withHiddenResults = new Set(checkRecap(run)?.mismatches.map(({ host }) => host));
  return lone.flatMap(droppedAt).filter(({ host }) => !withHiddenResults.has(host));
}

function isLoneFailure({ task, entry }: Location): boolean {
  const { entries } = task.run;
  const isAlone = entries.next(task.firstResult) === 0;
  const stopsHost = entries.status(entry) === 'failed' && !entries.has(entry, Flag.ignored);
  return isAlone && stopsHost && !task.isHandler && !task.play.isFree;
}

function droppedAt({ task, entry }: Location): Stop[] {
  const { run, play } = task;
  const host = run.entries.host(entry);
  const index = play.tasks.indexOf(task);
  // Structured formats may not mark handlers, and a handler also runs on one host if only that host had a change.
  const changesIn = (earlier: Task) => earlier.results().filter((result) => run.entries.status(result) === 'changed');
  const isOwnChange = ([first, other]: Entry[]) => first !== undefined && !other && run.entries.host(first) === host;
  let isCertain = run.source.isText || !play.tasks.slice(0, index).map(changesIn).some(isOwnChange);
  // Walk back over the tasks that this host ran alone, to the last task that it shared with others.
  for (let at = index - 1, earlier; (earlier = play.tasks[at]); at--) {
    const results = earlier.results();
    const own = results.find((result) => run.entries.host(result) === host);
    if (earlier.isHandler) continue;
    // Facts are gathered on every host of a play, so this play has no other host.
    if (own && results.length === 1 && earlier.name === GATHERING_FACTS) return [];
    if (own && results.length > 1) {
      const since = new Set<Task | undefined>(play.tasks.slice(at, index));
      const peers = results.filter((result) => result !== own && branchAfter(run, result) === branchAfter(run, own));
      const vanished = peers.filter((result) => since.has(lastTasks(run)[run.entries.host(result)]));
      return stops(
        vanished.map((result) => run.hostName(result)),
        'run-once',
        isCertain,
      );
    }
    if (own ? branchAfter(run, own) !== 'next' : results.length > 0) return [];
    isCertain &&= own !== undefined && run.entries.status(own) !== 'skipped';
  }
  return droppedAtStartOfPlay(task, host);
}

/**
 * Handles a play that shows only one host. Either the play was meant for that host, or a `run_once` task failed before
 * the other hosts of the previous play had any result.
 */
function droppedAtStartOfPlay(failed: Task, host: number): Stop[] {
  const { run, play } = failed;
  const before = run.plays[run.plays.indexOf(play) - 1];
  const hosts = before?.hostIds();
  if (!hosts?.has(host) || play.hostIds().size > 1) return [];
  const vanished = [...hosts].filter((other) => lastTasks(run)[other]?.play === before);
  // Several tasks on one host suggest a play meant for that host, especially if other hosts go on to later plays.
  const tasksBefore = play.tasks.filter((task) => task.firstResult !== 0).indexOf(failed);
  if (tasksBefore > 1 || (tasksBefore > 0 && vanished.length < hosts.size - 1)) return [];
  return stops(
    vanished.map((other) => run.hosts.at(other)),
    'run-once',
    false,
  );
}

/** Where a host goes after a result: a failure may lead to a rescue section, and an include to a file of its own. */
function branchAfter({ entries }: Run, result: Entry): string {
  if (entries.isFailure(result)) return entries.has(result, Flag.ignored) ? 'next' : 'rescue';
  return entries.has(result, Flag.include) ? `include ${entries.label(result)}` : 'next';
}

/**
 * Whether no host without a failure ran anything after this task. In newer versions, `any_errors_fatal` leaves no other
 * sign.
 */
export function endsAt(task: Task): boolean {
  const { run, play } = task;
  const tasks = run.tasks();
  const later = new Set<Task | undefined>(tasks.slice(tasks.indexOf(task) + 1));
  const failed = new Set(failedHosts(run));
  return !play.isFree && run.hosts.all.every((host, id) => failed.has(host) || !later.has(lastTasks(run)[id]));
}

/**
 * The include tasks that the run's fatal errors refer to, with null for an include that the log does not show. A recap
 * follows a fatal error only if the error came from including a role. Ansible prints the error once, although every
 * serial batch hits it:
 *
 *     TASK [include_role : absent]
 *     ERROR! the role 'absent' was not found
 *     PLAY RECAP        web1 : failed=0
 */
export function failedIncludes(run: Run): (Task | null)[] {
  const includes = run.tasks().filter((each) => each.action?.endsWith('include_role'));
  // A callback that leaves things out may not show the include, or which hosts reached it.
  const failed = new Set(fatalErrors(run).map((error) => (run.omissions ? null : includeOf(includes, error))));
  // If results are hidden, the error can appear under the task before the include, which other batches may have passed.
  const isSame = (task: Task, other: Task) =>
    other.name === task.name &&
    other.play.name === task.play.name &&
    (!run.source.isText || hostsWith(other, false).length === 0);
  return [...failed].flatMap((task) =>
    task ? run.tasks().filter((other) => other === task || isSame(task, other)) : [null],
  );
}

function includeOf(includes: Task[], { task, text }: PrintedError): Task | null {
  // The json callback does not keep the order of events, so match the error to a task by file and line.
  const [, file, line] = /^The error appears to be in '(.+)': line (\d+)/m.exec(text) ?? [];
  const lineOf = ({ path }: Task) =>
    file && path?.startsWith(`${file}:`) ? Number(path.slice(file.length + 1)) : Infinity;
  const above = includes.filter((each) => lineOf(each) <= Number(line));
  return above.sort((a, b) => lineOf(a) - lineOf(b)).at(-1) ?? task;
}

const hostsWith = (task: Task | undefined, isSkipped: boolean): string[] =>
  task
    ?.results()
    .flatMap((result) =>
      (task.run.entries.status(result) === 'skipped') === isSkipped ? task.run.hostName(result) : [],
    ) ?? [];

/**
 * The hosts that a failed include stopped: those that reached it and did not skip it. A text log does not name them.
 */
export function stoppedAtInclude(include: Task): Stop[] {
  const { run, play } = include;
  const named = hostsWith(include, false);
  // In a text log, a task with results cannot be the include itself: under the free strategy, the error can be printed
  // before the include's banner. Any host of the play may then have reached the include.
  const mayHaveReached = run.source.isText ? play.hostNames() : [];
  if (named.length > 0) return [...stops(named, 'error', true), ...stops(mayHaveReached, 'error', false)];

  const earlier = play.tasks.slice(0, play.tasks.indexOf(include));
  const skipping = new Set(hostsWith(include, true));
  const lastPlayOf = (host: string) => lastTaskOf(run, host)?.play;
  const inPlay = play.hostNames().filter((host) => !skipping.has(host) && lastPlayOf(host) === play);
  // A host that skipped the include just before this one never reached this one.
  const before = earlier.at(-1);
  const isInclude = before?.results().some((result) => run.entries.has(result, Flag.include));
  const passedBy = new Set(isInclude ? hostsWith(before, true) : []);
  // If no earlier task shows several hosts, the play may have hosts that the log does not show in it.
  const showsItsHosts = earlier.some((task) => run.entries.next(task.firstResult) !== 0);
  const others = namedHosts(run).filter((host) => !skipping.has(host) && (!showsItsHosts || !lastPlayOf(host)));
  const atInclude = inPlay.filter((host) => !passedBy.has(host));
  const mayHaveEnded = endedByMeta(earlier);
  return [
    ...atInclude.flatMap((host) => stops([host], 'error', !mayHaveEnded(host))),
    ...stops(others, 'error', false),
  ];
}

/**
 * A meta task prints a banner for each host, and a result only where it is skipped. A host that did not skip one and is
 * never seen again may have left by `end_host`, as the first host did here:
 *
 *     TASK [Leave if up to date]
 *     TASK [Leave if up to date]    skipping: [web2]
 */
function endedByMeta(tasks: readonly Task[]): (host: string) => boolean {
  const skipped = new Set(tasks.flatMap((task) => (hostsWith(task, true).length > 0 ? [task.name] : [])));
  const at = tasks.findLastIndex(({ name, firstResult }) => firstResult === 0 && skipped.has(name));
  const before = tasks.slice(0, Math.max(0, at)).filter(({ name }) => name !== tasks[at]?.name);
  return (host) => before.some((task) => task === lastTaskOf(task.run, host));
}

/**
 * The `include_role` tasks after which the hosts that did not skip them are never seen again. This is the only sign
 * that a missing role leaves on standard output, but a role with no task to run looks the same:
 *
 *     TASK [Greet]      ok: [web1]
 *     TASK [include_role : absent]
 *     PLAY RECAP        web1 : ok=1 failed=0
 */
export function emptyIncludes(run: Run, shouldBringTasks: (task: Task) => boolean): { task: Task; hosts: string[] }[] {
  // A warning proves that standard error was kept, so an error would be in the log. A reported success settles it too.
  const wouldShow = run.warnings.length + run.errors.length > 0 || run.exit?.status === 0 || run.reported === 'ok';
  if (!run.recap || wouldShow || run.omissions || reportsMissingRole(run)) return [];
  const hidden = hiddenResults(run);
  const failed = new Set(failedHosts(run));
  const hostsIn = (task?: Task) => task?.results().map((result) => run.hostName(result)) ?? [];
  // Structured formats give the include a result whether or not its role exists. Only the versions that would report a
  // missing role count that result as ok in the recap.
  const isCounted = (host: string) => {
    const isOk = (result: Entry) =>
      run.hostName(result) === host && ['ok', 'changed', 'ignored'].includes(run.entries.outcome(result));
    return (
      run.source.isText ||
      run.tasks().flatMap((task) => task.results().filter(isOk)).length <= (run.recap?.get(host)?.ok ?? 0)
    );
  };
  return run.plays.flatMap(({ tasks, isFree }) =>
    tasks.flatMap((task, at) => {
      const [before, next] = [tasks[at - 1], tasks[at + 1]];
      if (isFree || next?.firstResult === 0 || !shouldBringTasks(task)) return [];
      const [own, skipping] = [hostsWith(task, false), new Set(hostsWith(task, true))];
      if (hostsIn(next).some((host) => !skipping.has(host)) || own.slice(0, 1).some(isCounted)) return [];
      const peers = new Set(hostsIn(before));
      const candidates = own.length > 0 ? own : [...skipping].every((host) => peers.has(host)) ? [...peers] : [];
      const isGone = (host: string) => lastTaskOf(run, host) === (own.length > 0 ? task : before) && !failed.has(host);
      const hosts = candidates.filter((host) => isGone(host) && !hidden.ok(host) && !hidden.skipped(host));
      const namesNone = task.firstResult === 0 && peers.size === 0 && !hidden.any;
      return hosts.length > 0 || namesNone ? { task, hosts } : [];
    }),
  );
}
