import type { Pace } from '../util/pace.ts';
import type { Run } from './run.ts';
import { splitRole } from './task.ts';

// A debt is work that a recorded run left undone, and that running the playbook again will not do. For example, a task
// changes a file and notifies a handler, and the host fails before the handler runs. In the next run the file is
// already correct, so nothing notifies the handler.
//
// The ledger (recorder/ledger.ts) stores debts as JSON, so the field names here are part of the format that
// docs/recording-format.md describes.

/** The task whose change notified a handler. `--resume` notifies the handler again when a host reaches this task. */
export interface Trigger {
  readonly name: string;
  readonly file: string;
  /**
   * Which of the host's executions of the task made the change, counting from 1. A host can run one task several times,
   * as in a looped include.
   */
  readonly occurrence: number;
}

/** A handler, or a task that depends on a change, that a recorded run left undone on some hosts. */
export interface Debt {
  /** The key of the deployment that the run belongs to, from `deploymentOf` in diagnosis/deployment.ts. */
  readonly deployment: string;
  /** `task` is for a task whose condition asks whether an earlier task changed something. */
  readonly kind: 'handler' | 'task';
  /** The name of the handler or task as a log shows it, with its role: "web : Restart nginx". */
  readonly name: string;
  /** The name of the play, before Ansible filled in any template. */
  readonly play: string;
  readonly hosts: readonly string[];
  /** The task that notified the handler. Null if `kind` is `task`, or if the recording does not tell. */
  readonly trigger: Trigger | null;
  /** Where the handler or task is written, as FILE:LINE. */
  readonly source: string | null;
  /** The handlers that this work would notify in turn, as far as the playbook tells. */
  readonly notifies: readonly string[];
  /** When the run that left the debt started, in ISO 8601. */
  readonly since: string;
  /** When the run that left the debt ended, in epoch milliseconds. Only a later run can pay the debt. */
  readonly time: number;
  /** True if the run was recorded outside the user's own recordings folder, so no later run will know of the debt. */
  readonly isForgotten?: boolean;
}

/** A note that a debt was paid on some hosts, either by a run or because the user marked it as done. */
export interface Payment {
  readonly deployment: string;
  readonly key: string;
  readonly hosts: readonly string[];
  /** When the debt was paid, in epoch milliseconds. */
  readonly time: number;
}

/**
 * A key that identifies a debt's handler or task across runs. A role's handler has the same key in every play. Outside
 * roles the play is part of the key, because two plays can each define a handler with the same name.
 */
export const debtKey = ({ kind, name, play }: Pick<Debt, 'kind' | 'name' | 'play'>): string =>
  JSON.stringify([kind, name, splitRole(name).role === null ? play : null]);

/** The ledger, as the explorer and the reports use it. */
export interface DebtLedger {
  /** Sets `record.debts` on each of the runs that is one of the user's own recordings. */
  consult(runs: readonly Run[], pace?: Pace): Promise<void>;
  /** Records that the user has dealt with a debt of this run's deployment on these hosts. */
  settle(run: Run, key: string, hosts: readonly string[]): void;
}
