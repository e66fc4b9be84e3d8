import { Flag } from '../../store/entries.ts';
import type { Play } from '../../store/play.ts';
import { hostLabel, UNKNOWN_HOST, type Run, type RunStatus } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { memoLast } from '../../util/memo.ts';
import { someOf } from '../../util/words.ts';
import { failedHosts, lastTaskOf, realFailures } from '../aftermath.ts';
import { fatalErrors } from '../errors.ts';
import { checkRecap, namedHosts, ownRecap } from '../recap-check.ts';
import { unansweredHosts } from '../unanswered.ts';
import type {
  Ending,
  HostEnding,
  HostState,
  MissedPlay,
  PendingHandlers,
  Stop,
  StopReason,
  UnfinishedHost,
} from './ending.ts';
import { emptyIncludes, endsAt, failedIncludes, stoppedAtInclude, stoppedByRunOnce, stops } from './log-stops.ts';

/** A play that never started, or the batches of a play that never started. */
export interface PlayGap {
  play: MissedPlay;
  /** The hosts that are known to have been due to run it. */
  hosts: ReadonlySet<string>;
  /** Hosts that certainly did not miss this play. Null if `hosts` is complete. */
  notFor: ReadonlySet<string> | null;
  isCertain(host: string): boolean;
}

const ROLE_MAY_BE_MISSING =
  'If its role is missing, Ansible failed and said so only on standard error. Save logs with 2>&1 to be sure.';

/** A sentence about some hosts, or none if there are none. */
export const caveatOn = (hosts: readonly string[], sentence: (names: string) => string): string[] =>
  hosts.length > 0 ? [sentence(someOf([...new Set(hosts.map(hostLabel))], 3))] : [];

/** Whether the run is an ad-hoc command, even one printed as a play. Any host with a result has then finished. */
const hasOneTask = ({ isAdHoc, plays }: Run) => isAdHoc || (plays.length === 1 && plays[0]?.name === 'Ansible Ad-Hoc');

/** How a run ended, judging by the log alone. `PlaybookEnding` and `RecordedEnding` add what their sources know. */
export class LogEnding implements Ending {
  readonly evidence: Ending['evidence'] = 'log';
  readonly status = memoLast(() => (this.run.fetch ? (this.run.reported ?? 'incomplete') : this.findStatus()));
  readonly lostHandlers = memoLast(() => this.findLostHandlers());
  private readonly emptyIncludes = memoLast(() => emptyIncludes(this.run, (task) => this.shouldBringTasks(task)));
  protected readonly gaps = memoLast(() => this.findGaps());

  constructor(protected readonly run: Run) {}

  isOver(): boolean {
    return this.run.recap !== null || fatalErrors(this.run).length > 0;
  }

  /** A run is `ok` only if it reached its end and every sign of failure in it is accounted for. */
  protected findStatus(): RunStatus {
    const { run } = this;
    if (run.exit?.hasFailed || this.hasSignOfFailure()) return 'failed';
    if (run.isUnreadable || run.unread.length > 0 || run.reported === 'incomplete') return 'incomplete';
    if (this.emptyIncludes().length > 0) return 'incomplete';
    // Ad-hoc output has no end to reach.
    return run.isAdHoc || (run.recap !== null && this.hostsWithoutRow().length === 0) ? 'ok' : 'incomplete';
  }

  protected hasSignOfFailure(): boolean {
    const { run } = this;
    return (
      run.reported === 'failed' ||
      run.hasRetryNotice ||
      run.plays.some((play) => play.wasAborted) ||
      fatalErrors(run).length + failedHosts(run).length > 0 ||
      this.silentStops().some(({ isCertain }) => isCertain)
    );
  }

  failedByExitAlone(): boolean {
    return Boolean(this.run.exit?.hasFailed) && !this.hasSignOfFailure();
  }

  /** The hosts that have results but no row in the recap, so that the recap cannot confirm how they ended. */
  private hostsWithoutRow(): string[] {
    return (checkRecap(this.run)?.mismatches ?? []).flatMap(({ host }) => (this.run.recap?.has(host) ? [] : host));
  }

  /** Failed hosts that took part in a later play all the same, and did not fail again. */
  protected clearedHosts(): string[] {
    const { run } = this;
    // Without a recap to confirm it, the later play may belong to another run.
    if (realFailures(run).length === 0 || !run.recap || checkRecap(run)?.hasExcess) return [];
    const lastFailures = new Map(realFailures(run).map(({ task, entry }) => [run.hostName(entry), task]));
    return [...lastFailures].flatMap(([host, task]) => (lastTaskOf(run, host)?.play === task.play ? [] : host));
  }

  forgottenHosts(): string[] {
    return [];
  }

  doubts(): string[] {
    const { run } = this;
    const flagged = (failures: Location[], flag: number) =>
      failures.flatMap(({ entry }) => (run.entries.has(entry, flag) ? run.hostName(entry) : []));
    const isUnexplained = run.hasRetryNotice && failedHosts(run).length + fatalErrors(run).length === 0;
    return [
      ...caveatOn(
        this.hostsWithoutRow(),
        (names) => `The recap has no row for ${names}. It may be cut off, or belong to another run.`,
      ),
      ...caveatOn(
        this.clearedHosts(),
        (names) => `${names} failed and then ran a later play, so Ansible may have exited with 0.`,
      ),
      ...caveatOn(
        flagged(realFailures(run), Flag.guessed),
        (names) =>
          `The log does not show which failures on ${names} were rescued or ignored. playbill assumes that the later failure was not.`,
      ),
      ...caveatOn(
        flagged(run.recap ? [] : run.failures(), Flag.probable),
        (names) =>
          `${names} ran more tasks after failing. They are probably a rescue section, but an always section looks the same.`,
      ),
      ...this.emptyIncludes()
        .slice(0, 1)
        .map(({ task }) => `The log shows no task from the include "${task.name}". ${ROLE_MAY_BE_MISSING}`),
      ...(this.status() === 'ok' ? this.doubtsAboutPass() : []),
      ...(isUnexplained ? ['Ansible wrote a retry file, so some hosts failed. The log does not show why.'] : []),
    ];
  }

  /** Caveats for the cases in which Ansible can fail a run and still print a clean recap. */
  protected doubtsAboutPass(): string[] {
    const { run } = this;
    const hostsWith = (test: (failure: Location) => boolean) =>
      run.failures().flatMap((failure) => (test(failure) ? run.hostName(failure.entry) : []));
    const isRescued = ({ entry }: Location) => run.entries.outcome(entry) === 'rescued';
    const last = run.isAdHoc ? undefined : run.plays.at(-1)?.tasks.at(-1);
    const isLastUnreachable = ({ task, entry }: Location) =>
      task === last && run.entries.status(entry) === 'unreachable' && !this.areStopsKnown(task.play);
    const dropped = this.silentStops().flatMap(({ host, reason }) => (reason === 'run-once' ? host : []));
    return [
      ...caveatOn(
        dropped,
        (names) =>
          `The log has no result for ${names} after another host's failure was rescued. If that task has run_once, Ansible counted them as failed.`,
      ),
      ...caveatOn(
        hostsWith(isLastUnreachable),
        (names) =>
          `The last task could not reach ${names}, and this was ignored. If the play has any_errors_fatal, Ansible stopped the run there.`,
      ),
      ...caveatOn(
        hostsWith((each) => isRescued(each) && this.rescueMayEndPlay(each)),
        (names) => `If the rescue of ${names} ended the play, as meta: end_play does, Ansible may have exited with 2.`,
      ),
      ...caveatOn(
        hostsWith((each) => isRescued(each) && each.task.isHandler),
        (names) =>
          `A handler failed on ${names} and was counted as rescued. Ansible may have exited with 2 all the same.`,
      ),
    ];
  }

  /** Whether a rescue seems to end in a meta task, which prints no result. Some versions then keep the host failed. */
  protected rescueMayEndPlay({ task, entry }: Location): boolean {
    return task.play.tasks.at(-1)?.firstResult === 0 && lastTaskOf(this.run, this.run.hostName(entry)) === task;
  }

  readonly unfinishedHosts = memoLast((): UnfinishedHost[] => {
    const { run } = this;
    if (hasOneTask(run) || run.fetch || this.status() === 'ok') return [];
    const known = new Set([UNKNOWN_HOST, ...this.stillFailed()]);
    const hanging = this.hangingHosts();
    const unfinished = [];
    for (const stop of this.findStops().sort((a, b) => Number(b.isCertain) - Number(a.isCertain))) {
      if (known.has(stop.host)) continue;
      known.add(stop.host);
      const hangingIn = hanging.get(run.hosts.find(stop.host) ?? -1) ?? null;
      unfinished.push({ ...stop, lastTask: lastTaskOf(run, stop.host), hangingIn });
    }
    return unfinished.sort((a, b) => Number(b.hangingIn !== null) - Number(a.hangingIn !== null));
  });

  readonly retryHosts = memoLast(() =>
    [...this.stillFailed().filter((host) => host !== UNKNOWN_HOST), ...this.stoppedHosts()].sort(),
  );

  private stillFailed(): string[] {
    const cleared = new Set(this.clearedHosts());
    return failedHosts(this.run).filter((host) => !cleared.has(host));
  }

  private stoppedHosts(): string[] {
    return this.unfinishedHosts().flatMap(({ host, isCertain }) => (isCertain ? host : []));
  }

  /** Every stop that the evidence suggests. The list may include failed hosts, and may name a host twice. */
  protected findStops(): Stop[] {
    const { run } = this;
    const failure = realFailures(run).at(-1);
    // An `always` section runs on every host, the failed one too, before the run ends.
    const last = failure && lastTaskOf(run, run.hostName(failure.entry));
    const atEnd =
      failure && !this.areStopsKnown(failure.task.play)
        ? this.stopsAt(last?.play === failure.task.play ? last : failure.task)
        : [];
    return [
      ...run.plays.flatMap((play) => (play.wasAborted ? this.stoppedIn(play, 'abort') : [])),
      ...this.stoppedByErrors(),
      ...this.silentStops(),
      ...this.emptyIncludes().flatMap(({ hosts }) => stops(hosts, 'empty-include', false)),
      ...(run.recap ? atEnd : stops(run.plays.at(-1)?.hostNames() ?? [], 'log-ends', false)),
    ];
  }

  /** The hosts that Ansible failed without printing anything about them. */
  protected silentStops(): Stop[] {
    return stoppedByRunOnce(this.run, (batch) => this.areStopsKnown(batch));
  }

  /** Whether better evidence than the log shows which hosts the failures of this batch stopped. */
  protected areStopsKnown(_batch: Play): boolean {
    return false;
  }

  /** Whether a task includes a role, and so should be followed by that role's tasks. */
  protected shouldBringTasks({ action, name }: Task): boolean {
    return /^(?:\w+\.)*include_role(?: : |$)/.test(action ?? name ?? '');
  }

  /** Marks a batch's hosts as stopped. A host with results that the log hides is added, as it may be in any batch. */
  protected stoppedIn(batch: Play, reason: StopReason): Stop[] {
    const hidden = checkRecap(this.run)?.mismatches.flatMap(({ host, gaps }) =>
      Object.values(gaps).some((gap) => gap > 0) ? host : [],
    );
    const isOnlyPlay = this.run.plays.length === 1 && batch.name !== null;
    return [...stops(batch.hostNames(), reason, true), ...stops(hidden ?? [], reason, isOnlyPlay)];
  }

  private stopsAt(task: Task): Stop[] {
    return endsAt(task) ? this.stoppedIn(task.play, 'last-task').map((stop) => ({ ...stop, isCertain: false })) : [];
  }

  private stoppedByErrors(): Stop[] {
    const { run } = this;
    const last = run.plays.at(-1);
    if (fatalErrors(run).length === 0) return [];
    if (!run.recap) return last ? this.stoppedIn(last, run.ending ? 'platform' : 'error') : [];
    return failedIncludes(run).flatMap((include) =>
      include ? [...stoppedAtInclude(include), ...this.stopsAt(include)] : stops(namedHosts(run), 'error', false),
    );
  }

  /** The task in which an interrupted run was still waiting for each host, by host id. */
  protected hangingHosts(): Map<number, Task> {
    const { run } = this;
    const task = run.plays.at(-1)?.tasks.at(-1);
    const wasInterrupted = run.ending !== null || fatalErrors(run).every(({ text }) => /interrupted/i.test(text));
    // A handler runs only on notified hosts, so a host with no result for it is not necessarily hanging.
    if (!task || run.recap || !wasInterrupted || task.play.isFree || task.isHandler) return new Map();
    return new Map(unansweredHosts(task).map((host) => [host, task]));
  }

  readonly wasCutShort = memoLast((): boolean => {
    const { run } = this;
    const last = run.plays.at(-1);
    if (!last || hasOneTask(run)) return false;
    if (last.wasAborted || !run.recap) return last.wasAborted || fatalErrors(run).length > 0;
    // Ansible also gives up when no host of a batch is left. A log shows that only if the run has other hosts.
    const stopped = this.stoppedHosts();
    const lost = new Set([...failedHosts(run), ...stopped]);
    const hosts = lost.size > 0 ? last.hostNames() : [];
    const isShown = this.evidence !== 'log' || stopped.length > 0 || run.hosts.all.some((host) => !lost.has(host));
    return hosts.length > 0 && isShown && hosts.every((host) => lost.has(host));
  });

  readonly hosts = memoLast((): HostEnding[] => {
    const { run } = this;
    if (run.fetch) return [];
    const failed = new Map<string, HostState>();
    for (const host of failedHosts(run))
      failed.set(host, ownRecap(run)?.get(host)?.failed === 0 ? 'unreachable' : 'failed');
    for (const { entry } of realFailures(run))
      failed.set(run.hostName(entry), run.entries.status(entry) === 'failed' ? 'failed' : 'unreachable');
    const stopped = new Map(this.unfinishedHosts().map((stop) => [stop.host, stop]));
    const gaps = this.gaps() ?? [];
    const isInDoubt = this.status() !== 'ok' && this.mayHaveWorkLeft();
    const endingOfHost = (host: string, isNamed: boolean): HostEnding => {
      const stop = stopped.get(host) ?? null;
      const own = gaps.filter(({ hosts }) => hosts.has(host));
      const certain = own.find((gap) => gap.isCertain(host));
      const missed = (certain ?? own[0] ?? gaps.find(({ notFor }) => notFor && !notFor.has(host)))?.play ?? null;
      let state: HostState = stop || missed || isInDoubt || !isNamed ? 'unknown' : 'finished';
      if (certain && !stop) state = 'not-reached';
      if (stop?.isCertain) state = 'stopped';
      return { host, state: failed.get(host) ?? state, lastTask: lastTaskOf(run, host), isNamed, stop, missed };
    };
    const named = new Set(this.ownHosts());
    const waiting = new Set(this.waitingHosts().filter((host) => !named.has(host)));
    return [...named, ...waiting].map((host) => endingOfHost(host, named.has(host)));
  });

  /** Every host that the run is known to have been for. */
  protected ownHosts(): string[] {
    return namedHosts(this.run);
  }

  /** The inventory's hosts on which the run may have left something undone. */
  protected waitingHosts(): readonly string[] {
    const { inventory, mismatches } = this.run;
    return inventory && mismatches.length === 0 && this.status() !== 'ok' && this.mayHaveWorkLeft()
      ? inventory.hosts
      : [];
  }

  /** Whether the hosts of a run that did not pass may have had work left, beyond the known stops and missed plays. */
  protected mayHaveWorkLeft(): boolean {
    const { run } = this;
    if (run.unread.length > 0 || this.failedByExitAlone()) return true;
    if (hasOneTask(run)) return false;
    if (run.recap && this.status() === 'incomplete') return true;
    return this.gaps() === null && (!run.recap || this.wasCutShort());
  }

  mayHaveUnseenHosts(): boolean {
    const { run } = this;
    const mayHaveStopped = !hasOneTask(run) && (!run.recap || this.wasCutShort() || fatalErrors(run).length > 0);
    return (
      this.gaps()?.some(({ notFor }) => notFor !== null) ??
      ((!run.inventory || run.mismatches.length > 0) && mayHaveStopped)
    );
  }

  hostsOutsideLimit(): string[] {
    return [];
  }

  playsNotStarted(): MissedPlay[] | null {
    return this.gaps()?.flatMap(({ play, hosts, notFor }) => (hosts.size > 0 || notFor !== null ? play : [])) ?? null;
  }

  protected findGaps(): PlayGap[] | null {
    return null;
  }

  protected findLostHandlers(): PendingHandlers | null {
    return null;
  }
}
