import { endsPlay, isLocalhost, type Plan, type PlannedPlay, type Step } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { failuresByBatch, lastTaskOf } from '../aftermath.ts';
import { fatalErrors } from '../errors.ts';
import { hiddenResults } from '../hidden.ts';
import {
  agreedValue,
  isHandlerStep,
  plannedHostsOf,
  plannedPlayOf,
  positionsIn,
  runsOnce,
  stepOf,
} from '../planned.ts';
import { namedHosts } from '../recap-check.ts';
import type { MissedPlay, PendingHandlers, Stop, StopReason } from './ending.ts';
import { caveatOn, LogEnding, type PlayGap } from './from-log.ts';
import { stops } from './log-stops.ts';
import { plannedHandlers } from './playbook-handlers.ts';
import { plannedStops } from './playbook-stops.ts';

/**
 * How a run ended, judging by the log and the playbook. The files may have been edited since the run, so they never
 * overrule the log.
 */
export class PlaybookEnding extends LogEnding {
  override readonly evidence = 'playbook';

  constructor(
    run: Run,
    private readonly plan: Plan,
  ) {
    super(run);
  }

  /**
   * Adds a caveat for a rescued or ignored failure of an `any_errors_fatal` or `run_once` task. Some versions then
   * count the other hosts as failed, although those hosts run every task.
   */
  protected override doubtsAboutPass(): string[] {
    const { run } = this;
    const hosts = [...failuresByBatch(run).values()].flat().flatMap(({ task, entry }) => {
      const isShared = run.entries.status(entry) === 'unreachable' || task.play.hostIds().size > 1;
      const isFatal = agreedValue(task, (step) => step.isFatal) || runsOnce(task);
      return isFatal && isShared && !task.play.isFree ? run.hostName(entry) : [];
    });
    const sentence = (names: string) =>
      `A task with any_errors_fatal or run_once failed on ${names}, and the run continued. Ansible may have exited with 2 all the same.`;
    return [...super.doubtsAboutPass(), ...caveatOn(hosts, sentence)];
  }

  /**
   * Uses the playbook to recognise an `include_role` that has a custom name, and to rule out a role with no tasks to
   * show.
   */
  protected override shouldBringTasks(task: Task): boolean {
    const step = stepOf(task);
    if (!step || step.kind === 'unknown') return super.shouldBringTasks(task);
    const steps = step.includesRole && !isHandlerStep(task) ? plannedPlayOf(task.play)?.script?.steps : undefined;
    return steps?.some(({ include, kind }) => include?.position === step.position && kind !== 'meta') ?? false;
  }

  protected override rescueMayEndPlay(failure: Location): boolean {
    const { play } = failure.task;
    const own = lastTaskOf(this.run, this.run.hostName(failure.entry));
    const endsInRescue = own?.play === play && (own === failure.task || stepOf(own)?.isInRescue === true);
    // The free strategy may print no banner for a meta task, so only the playbook can show that one comes next.
    const script = plannedPlayOf(play)?.script;
    const position = (endsInRescue ? stepOf(own)?.position : undefined) ?? Infinity;
    const isStillToCome = (each: Step) => each.position > position && each.isInRescue && endsPlay(each);
    if ((play.isFree || script?.isFree) && script?.steps.some(isStillToCome)) return true;

    const last = play.tasks.at(-1);
    const step = last?.firstResult === 0 ? stepOf(last) : undefined;
    if (!step || step.kind === 'unknown') return super.rescueMayEndPlay(failure);
    return endsPlay(step) && endsInRescue;
  }

  protected override silentStops(): Stop[] {
    return [...[...plannedStops(this.run).values()].flat(), ...super.silentStops()];
  }

  protected override areStopsKnown(batch: Play): boolean {
    return plannedStops(this.run).has(batch);
  }

  protected override stoppedIn(batch: Play, reason: StopReason): Stop[] {
    const planned = plannedHostsOf(batch);
    return planned ? stops([...batch.hostNames(), ...planned], reason, true) : super.stoppedIn(batch, reason);
  }

  /**
   * Leaves out the hosts that the task was never for: a `run_once` task is for one host, and a rescue section for
   * failed hosts.
   */
  protected override hangingHosts(): Map<number, Task> {
    const { run } = this;
    const failed = new Set(
      run.plays
        .slice(-1)
        .flatMap((batch) => failuresByBatch(run).get(batch) ?? [])
        .map(({ entry }) => run.entries.host(entry)),
    );
    const isFor = ([host, task]: [number, Task]) => !runsOnce(task) && (!stepOf(task)?.isInRescue || failed.has(host));
    return new Map([...super.hangingHosts()].filter(isFor));
  }

  protected override findGaps(): PlayGap[] {
    const { run } = this;
    const { plays } = this.plan;
    const named = new Set(namedHosts(run));
    const hidden = hiddenResults(run);
    // A host that the log never names may have been in a batch that started, without any line being printed for it.
    const unclear = plays.filter(({ batches }) => this.status() !== 'ok' && !batches.every(showsEveryHost));
    const mayHaveStarted = new Set(unclear.flatMap(({ hosts }) => hosts.filter((host) => !named.has(host))));
    return plays.flatMap((play, index): PlayGap[] => {
      const { batches, batchHosts, mayHaveOtherHosts } = play;
      const isLast = batches.length > 0 && !plays[index + 1]?.batches.length;
      const isCut =
        isLast && (!run.recap || this.wasCutShort() || this.unfinishedHosts().length > 0 || plays.length > index + 1);
      if (batches.length > 0 && !(play.isSerial && (isCut || mayHaveEnded(play)))) return [];
      const started = new Set([...batches.flatMap((batch) => batch.hostNames()), ...(batchHosts ?? []).flat()]);
      const showsAll = batches.every(showsEveryHost);
      const isPlaced = (host: string) => batchHosts !== null && named.has(host);
      const mayBeUnseen = (host: string) =>
        batches.length > 0 && !isPlaced(host) && (hidden.ok(host) || hidden.skipped(host) || !showsAll);
      const hosts = new Set(play.hosts.filter((host) => !started.has(host)));
      const isCertain = (host: string) =>
        this.isOver() && play.isSure && !mayBeUnseen(host) && !mayHaveStarted.has(host);
      return [{ play, hosts, notFor: mayHaveOtherHosts ? started : null, isCertain }];
    });
  }

  /** Leaves out a play that only some of the matching playbooks have, since it may not belong to this run at all. */
  override playsNotStarted(): MissedPlay[] {
    const unsure = new Set<MissedPlay>(this.plan.plays.filter(({ isSure }) => !isSure));
    return super.playsNotStarted()?.filter((play) => !unsure.has(play)) ?? [];
  }

  /** The plays that started for all their batches. */
  private wholePlays(): PlannedPlay[] {
    const missed = new Set(this.gaps()?.map(({ play }) => play));
    return this.plan.plays.filter((play) => !missed.has(play));
  }

  override hostsOutsideLimit(): string[] {
    if (!this.run.recap || fatalErrors(this.run).length > 0) return [];
    const named = new Set(namedHosts(this.run));
    const hosts = new Set(this.wholePlays().flatMap((play) => (play.batches.every(showsEveryHost) ? play.hosts : [])));
    return [...hosts].filter((host) => !named.has(host) && !isLocalhost(host));
  }

  protected override waitingHosts(): string[] {
    const outside = new Set(this.hostsOutsideLimit());
    const parts = [...(this.status() === 'ok' ? [] : this.wholePlays()), ...(this.gaps() ?? [])];
    return parts.flatMap(({ hosts }) => [...hosts].filter((host) => !outside.has(host)));
  }

  protected override findLostHandlers(): PendingHandlers {
    return this.run.isCheckMode ? { handlers: [], doubt: null } : plannedHandlers(this.run, this);
  }
}

/**
 * Whether `meta: end_play` may have ended the play, which also cancels the batches that have not started. A meta task
 * prints no result, so the sign is that no later step has one.
 */
function mayHaveEnded({ script, batches }: PlannedPlay): boolean {
  const last = batches.at(-1);
  const endings = script?.steps.filter(({ meta }) => meta === 'end_play') ?? [];
  if (!last || endings.length === 0) return false;
  const furthest = [...positionsIn(last).values()].reduce((a, b) => Math.max(a, b), 0);
  const hasFailure = last.tasks.some(({ mayHoldFailure }) => mayHoldFailure);
  return endings.some(({ position, isInRescue }) => position > furthest && (hasFailure || !isInRescue));
}

/** Whether every host of a batch must have a result in it, or at least a row in the recap. */
function showsEveryHost(batch: Play): boolean {
  const ending = plannedPlayOf(batch)?.script?.steps.find(endsPlay)?.position ?? Infinity;
  const isShared = (task: Task) => task.firstResult !== 0 && stepOf(task)?.isRunOnce === false;
  const first = batch.tasks.find((task) => isShared(task) || task.mayHoldFailure);
  const step = first && isShared(first) ? stepOf(first) : undefined;
  // A role that is missing fails its hosts with no line for them.
  const mayBeSilent = step?.kind === 'meta' || (step?.kind === 'include' && fatalErrors(batch.run).length > 0);
  return batch.hasNoHosts || (step !== undefined && !mayBeSilent && step.position < ending);
}
