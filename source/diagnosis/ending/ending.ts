import type { PlannedPlay } from '../../store/plan.ts';
import { perRevision, type RunStatus } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { LogEnding } from './from-log.ts';
import { PlaybookEnding } from './from-playbook.ts';
import { RecordedEnding } from './from-recording.ts';

/** How a run ended. docs/verdict.md and docs/recovery.md state the rules. Each answer is worked out when first asked for. */
export interface Ending {
  /** Callers need this only to tell the user. */
  readonly evidence: 'recording' | 'playbook' | 'log';
  /** Whether the input shows the run's end. If not, the run may be going on still, or the log may be an excerpt. */
  isOver(): boolean;
  status(): RunStatus;
  /** Only the wrapper that ran the command says that it failed. */
  failedByExitAlone(): boolean;
  /** Sentences on what the evidence leaves open about the status. */
  doubts(): string[];
  /** Ansible gave up on the playbook, so that any later batch or play never started. */
  wasCutShort(): boolean;
  /** The hosts that did not fail and did not finish: first any that were hanging, then those that are certain. */
  unfinishedHosts(): UnfinishedHost[];
  /** What Ansible's retry file holds, as far as is known, and in the same order. */
  retryHosts(): string[];
  /** Failed hosts that Ansible left out of its retry file, though the playbook never cleared their errors. */
  forgottenHosts(): string[];
  hosts(): Standing[];
  /** Whether the run may have had hosts that neither the log nor the inventory names. */
  mayHaveUnseenHosts(): boolean;
  /** The inventory's hosts that would have a result if the run had been for them. */
  hostsOutsideLimit(): string[];
  /** The plays that never started, or not for all their batches. Null if nothing tells. */
  playsNotStarted(): MissedPlay[] | null;
  /** Null if nothing tells. */
  lostHandlers(): PendingHandlers | null;
}

/** The one place that chooses among the kinds of evidence. */
export const endingOf = perRevision((run): Ending => {
  if (run.record) return new RecordedEnding(run, run.record);
  return run.plan ? new PlaybookEnding(run, run.plan) : new LogEnding(run);
});

/** The most worrying first. */
export const HOST_STATES = ['failed', 'unreachable', 'stopped', 'not-reached', 'unknown', 'finished'] as const;
export type HostState = (typeof HOST_STATES)[number];

export type MissedPlay = Pick<PlannedPlay, 'name' | 'batches' | 'mayHaveOtherHosts'>;

export interface Standing {
  host: string;
  state: HostState;
  /** The last task in which the log shows the host. */
  lastTask: Task | null;
  /** False if only the inventory has the host, which may then have been outside the run's --limit. */
  isNamed: boolean;
  stop: UnfinishedHost | null;
  /** The first play that never started for the host, or for an unknown host the first that may be its own. */
  missed: MissedPlay | null;
}

export type FatalKeyword = 'any_errors_fatal' | 'run_once' | 'max_fail_percentage';

/** What stopped a host, or may have. analysis/unfinished-groups.ts has each in words. */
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

/** A handler runs only in the run whose task made the change. If the host stops first, no second run notifies it again. */
export interface PendingHandler {
  /** As a log would show it, with its role. */
  name: string;
  /** The name as the playbook has it, which differs from `name` if it holds a template. */
  written: string;
  hosts: string[];
  /** By host, the change that notified the handler, where that is known. */
  notifiedBy: ReadonlyMap<string, Location | null>;
}

export interface PendingHandlers {
  handlers: PendingHandler[];
  /** Why there may be others, or why these may have run after all. Null if they are known exactly. */
  doubt: string | null;
}
