import type { Pace } from '../util/pace.ts';
import type { Run } from './run.ts';
import { splitRole } from './task.ts';

// Work that a recorded run left undone, and that a second run will not do by itself, because the change that called for
// it has already been made. The ledger keeps these as JSON, so a field's name is part of docs/recording-format.md.

/** The task whose change notified a handler. `--resume` notifies the handler again when a host reaches this task. */
export interface Trigger {
  readonly name: string;
  readonly file: string;
  /** A host can run one task several times, as in a looped include. This is 1 if the first time made the change. */
  readonly occurrence: number;
}

export interface Debt {
  /** As `deploymentOf` writes it. */
  readonly deployment: string;
  /** A `task` is one whose condition asks whether an earlier task changed something. */
  readonly kind: 'handler' | 'task';
  /** With its role, as a log shows it. */
  readonly name: string;
  /** The name of its play, before Ansible filled in any template. */
  readonly play: string;
  readonly hosts: readonly string[];
  /** Null for a task, and where the recording does not tell. */
  readonly trigger: Trigger | null;
  /** Where it is written, as FILE:LINE. */
  readonly source: string | null;
  /** The handlers that it would notify in its turn, where the playbook tells. */
  readonly notifies: readonly string[];
  /** When the run that left it started, in ISO 8601. */
  readonly since: string;
  /** When that run ended, in epoch milliseconds. Only a later run can pay the debt. */
  readonly time: number;
  /** Its run was recorded outside the store, so no later run will know of it. */
  readonly isForgotten?: boolean;
}

/** Says that a debt was paid on some hosts, by a run or by the user's word. */
export interface Payment {
  readonly deployment: string;
  readonly key: string;
  readonly hosts: readonly string[];
  /** In epoch milliseconds. */
  readonly time: number;
}

/** Equal for the same handler or task. A role's is the same in every play, but two plays can each have their own of one name. */
export const keyOf = ({ kind, name, play }: Pick<Debt, 'kind' | 'name' | 'play'>): string =>
  JSON.stringify([kind, name, splitRole(name).role === null ? play : null]);

/** The ledger, as the explorer and the reports use it. */
export interface Bookkeeper {
  /** Tells each of these runs that is the user's own recording what is owed. */
  consult(runs: readonly Run[], pace?: Pace): Promise<void>;
  /** Notes the user's word that a debt of this run's deployment has been dealt with on these hosts. */
  settle(run: Run, key: string, hosts: readonly string[]): void;
}
