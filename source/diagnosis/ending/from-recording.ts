import type { Play } from '../../store/play.ts';
import type { RunRecord } from '../../store/record.ts';
import type { Run, RunStatus } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { failedHosts, failuresByBatch, realFailures } from '../aftermath.ts';
import { fatalErrors } from '../errors.ts';
import type { PendingHandlers, Stop, StopReason } from './ending.ts';
import { caveatOn, LogEnding, type PlayGap } from './from-log.ts';
import { stops } from './log-stops.ts';
import { collectLost } from './lost-handlers.ts';

/**
 * How a run ended, according to what Ansible told the recording plugin. If the plugin could not learn which hosts
 * Ansible counted as failed, the rules for a log apply.
 */
export class RecordedEnding extends LogEnding {
  override readonly evidence = 'recording';
  /**
   * The hosts in Ansible's retry file. Null if the run never got as far as its recap, or if the hosts are not known.
   */
  private readonly retryFile: readonly string[] | null;
  /** Whether the recording covers the whole run, from its start to its end. */
  private readonly isWhole: boolean;

  constructor(
    run: Run,
    private readonly record: RunRecord,
  ) {
    super(run);
    this.retryFile = run.recap && record.failed;
    this.isWhole = record.isWhole && run.reported === null;
  }

  override isOver(): boolean {
    return this.record.isWhole;
  }

  protected override findStatus(): RunStatus {
    const { exit, reported } = this.run;
    if (!this.retryFile || !exit) return super.findStatus();
    // Ansible can leave a failure out of its exit status, out of its retry file, or out of both.
    return exit.hasFailed || this.retryFile.length + this.forgottenHosts().length > 0 ? 'failed' : (reported ?? 'ok');
  }

  protected override hasSignOfFailure(): boolean {
    return Boolean(this.retryFile?.length) || super.hasSignOfFailure();
  }

  protected override clearedHosts(): string[] {
    const listed = new Set(this.retryFile);
    return this.retryFile ? failedHosts(this.run).filter((host) => !listed.has(host)) : super.clearedHosts();
  }

  override forgottenHosts(): string[] {
    const cleared = this.retryFile ? this.clearedHosts() : [];
    if (cleared.length === 0) return [];
    const tasks = this.run.tasks();
    const clearing = tasks.findLastIndex((task) => this.record.tasks.get(task)?.clearsErrors && task.firstResult === 0);
    const later = new Set(tasks.slice(clearing + 1));
    const failedSince = new Set(
      realFailures(this.run).map(({ task, entry }) => later.has(task) && this.run.hostName(entry)),
    );
    return cleared.filter((host) => failedSince.has(host));
  }

  override doubts(): string[] {
    if (!this.retryFile) return super.doubts();
    const forgotten = new Set(this.forgottenHosts());
    const cleared = this.clearedHosts().filter((host) => !forgotten.has(host));
    const givenUp = this.run.exit?.status === 0 ? this.retryFile : [];
    return [
      ...caveatOn(
        givenUp,
        (names) => `Ansible exited with 0, although it had marked ${names} as failed or unreachable.`,
      ),
      ...caveatOn(
        [...forgotten],
        (names) => `Ansible left ${names} out of its list of hosts to retry, although it counted a failure there.`,
      ),
      ...caveatOn(cleared, (names) => `The playbook cleared the failure of ${names}, which may have missed tasks.`),
    ];
  }

  protected override findStops(): Stop[] {
    const { run, record } = this;
    if (!record.failed) return super.findStops();
    const reasons = [...record.batches].flatMap(([play, { hosts }]) => {
      const reason = this.reasonIn(play);
      return reason ? stops(hosts, reason, true) : [];
    });
    const byHost = groupBy(reasons, ({ host }) => host);
    const givenUp = record.failed.flatMap((host) => byHost.get(host) ?? stops([host], 'given-up', true));
    const last = run.plays.at(-1);
    const batch = last && record.batches.get(last);
    if (run.recap || !batch) {
      const withTasksLeft = [...record.batches.values()].flatMap(({ unfinished }) => unfinished ?? []);
      return [...givenUp, ...stops(withTasksLeft, 'abort', false)];
    }
    const reason = fatalErrors(run).length > 0 ? 'error' : 'platform';
    const hosts = batch.unfinished ?? [...batch.hosts, ...last.hostNames()];
    return [...givenUp, ...stops(hosts, this.isWhole ? reason : 'log-ends', this.isWhole)];
  }

  private reasonIn(play: Play): StopReason | null {
    const { run, record } = this;
    const keyword = failuresByBatch(run)
      .get(play)
      ?.map(({ task }) => record.tasks.get(task)?.stopsOthers)
      .findLast(Boolean);
    if (keyword) return keyword;
    if (play.wasAborted) return record.batches.get(play)?.hasMaxFailPercentage ? 'max_fail_percentage' : 'abort';
    return fatalErrors(run).some(({ task }) => task?.play === play) ? 'error' : null;
  }

  protected override hangingHosts(): Map<number, Task> {
    return this.record.running;
  }

  protected override ownHosts(): string[] {
    return [
      ...super.ownHosts(),
      ...[...this.record.plays, ...this.record.batches.values()].flatMap(({ hosts }) => hosts),
    ];
  }

  protected override waitingHosts(): string[] {
    return [];
  }

  protected override mayHaveWorkLeft(): boolean {
    return !this.record.failed || !this.isWhole;
  }

  protected override findGaps(): PlayGap[] {
    return this.record.plays.map((play) => {
      const hostsOf = (batch: Play) => [...(this.record.batches.get(batch)?.hosts ?? []), ...batch.hostNames()];
      const started = new Set(play.batches.flatMap(hostsOf));
      const hosts = new Set(play.hosts.filter((host) => !started.has(host)));
      return { play, hosts, notFor: play.mayHaveOtherHosts ? started : null, isCertain: () => this.isWhole };
    });
  }

  /** The handlers that were still marked as notified in Ansible when their batches ended. */
  protected override findLostHandlers(): PendingHandlers {
    if (this.run.isCheckMode) return { handlers: [], doubt: null };
    const handlers = collectLost(this.run, (batch) =>
      [...(this.record.batches.get(batch)?.waiting ?? [])].flatMap(([host, own]) =>
        [...own].map(([written, by]) => ({ written, host, by })),
      ),
    );
    const isFinal = this.isWhole && [...this.record.batches.values()].every(({ isWaitingFinal }) => isWaitingFinal);
    return { handlers, doubt: isFinal ? null : 'part of the run is not in the recording' };
  }
}
