import type { PlannedPlay } from '../../store/plan.ts';
import { perRevision, type RunStatus } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { LogEnding } from './from-log.ts';
import { PlaybookEnding } from './from-playbook.ts';
import { RecordedEnding } from './from-recording.ts';

/**
 * How a run ended. docs/verdict.md and docs/failures.md describe the rules. Each answer is computed when it is first
 * needed.
 */
export interface Ending {
  /** Which kind of source the answers come from. Callers need this only to tell the user. */
  readonly evidence: 'recording' | 'playbook' | 'log';
  /** Whether the input shows the run's end. If not, the run may still be going, or the log may be an excerpt. */
  isOver(): boolean;
  status(): RunStatus;
  /** Whether the only sign of failure is the exit status that a shell, a CI system or another wrapper reported. */
  failedByExitAlone(): boolean;
  /** Caveats for the user, as sentences, about anything that leaves the status uncertain. */
  doubts(): string[];
  /** Whether Ansible gave up on the playbook, so that any later batch or play never started. */
  wasCutShort(): boolean;
  /** The hosts that neither failed nor finished. Hanging hosts come first, then those that certainly did not finish. */
  unfinishedHosts(): UnfinishedHost[];
  /** The hosts that Ansible's retry file would list, as far as they are known, and in the same order. */
  retryHosts(): string[];
  /** Failed hosts that Ansible left out of its retry file, though the playbook never cleared their errors. */
  forgottenHosts(): string[];
  hosts(): HostEnding[];
  /** Whether the run may have had hosts that neither the log nor the inventory names. */
  mayHaveUnseenHosts(): boolean;
  /** The inventory's hosts that seem to be outside the run's `--limit`, because they would otherwise have a result. */
  hostsOutsideLimit(): string[];
  /** The plays that never started, or that did not start all their batches. Null if that is not known. */
  playsNotStarted(): MissedPlay[] | null;
  /** The handlers that were notified and never ran. Null if that is not known, as with a log alone. */
  lostHandlers(): PendingHandlers | null;
}

/** Returns a run's ending from the best evidence available. No other code chooses among the kinds of evidence. */
export const endingOf = perRevision((run): Ending => {
  if (run.record) return new RecordedEnding(run, run.record);
  return run.plan ? new PlaybookEnding(run, run.plan) : new LogEnding(run);
});

/** The states that a host can end a run in, the most worrying first. */
export const HOST_STATES = ['failed', 'unreachable', 'stopped', 'not-reached', 'unknown', 'finished'] as const;
export type HostState = (typeof HOST_STATES)[number];

export type MissedPlay = Pick<PlannedPlay, 'name' | 'batches' | 'mayHaveOtherHosts'>;

/** Where one host stands at the end of a run. */
export interface HostEnding {
  host: string;
  state: HostState;
  /** The last task in which the log shows the host. */
  lastTask: Task | null;
  /** False if only the inventory has the host, which may then have been outside the run's --limit. */
  isNamed: boolean;
  stop: UnfinishedHost | null;
  /**
   * The first play that never started for the host. If the state is unknown, the first that may have been for the host.
   */
  missed: MissedPlay | null;
}

export type FatalKeyword = 'any_errors_fatal' | 'run_once' | 'max_fail_percentage';

/**
 * What stopped a host, or may have stopped it. `run_once` is known from the playbook or a recording, while `run-once`
 * is inferred from the log. analysis/unfinished-groups.ts has a sentence for each reason.
 */
export type StopReason =
  FatalKeyword | 'given-up' | 'abort' | 'error' | 'platform' | 'run-once' | 'last-task' | 'empty-include' | 'log-ends';

export interface Stop {
  host: string;
  reason: StopReason;
  /** False where the host may have finished after all. */
  isCertain: boolean;
}

export interface UnfinishedHost extends Stop {
  lastTask: Task | null;
  /** The task that was waiting for the host when the run was interrupted. */
  hangingIn: Task | null;
}

/**
 * A handler that was notified and never ran. Ansible notifies a handler only in the run that makes the change, so if
 * the host stops first, running the playbook again does not notify it.
 */
export interface PendingHandler {
  /** The handler's name as a log would show it, with its role. */
  name: string;
  /** The name as the playbook has it, which differs from `name` if it holds a template. */
  written: string;
  hosts: string[];
  /** The changed result that notified the handler on each host, where that is known. */
  notifiedBy: ReadonlyMap<string, Location | null>;
}

export interface PendingHandlers {
  handlers: PendingHandler[];
  /** Why the list may be incomplete, or may include handlers that did run. Null if the list is exact. */
  doubt: string | null;
}
