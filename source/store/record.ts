import type { Debt } from './debt.ts';
import type { Entry } from './entries.ts';
import type { Play } from './play.ts';
import type { Location, Task } from './task.ts';

// What Ansible itself told the recording plugin during `playbill run`. For a plain log, all of this must be inferred.

/** Something that encloses a task: an include, an import, or a section of a block. */
export interface Parent {
  readonly kind: string;
  readonly name: string | null;
  readonly path: string | null;
}

export interface RecordedTask {
  /** The task's `when` conditions, including those that it inherits. */
  readonly conditions: readonly string[];
  /** The includes, imports and block sections around the task, the outermost first. */
  readonly parents: readonly Parent[];
  /** The keyword that makes a failure of this task stop other hosts too. */
  readonly stopsOthers: 'run_once' | 'any_errors_fatal' | null;
  /** Whether Ansible runs the task on one host, on behalf of all the hosts of the batch. */
  readonly runsOnce: boolean;
  /** Whether the task is `meta: clear_host_errors`. */
  readonly clearsErrors: boolean;
  /** The task's number in its play, and the play's number of tasks. Null if an include makes them unknown. */
  readonly position: readonly [number, number] | null;
}

/** Why `--resume` did not notify a handler, though the host reached the task that had notified it. */
export const RESUME_PROBLEMS = ['no-handler', 'not-notified', 'dry-run'] as const;
export type ResumeProblem = (typeof RESUME_PROBLEMS)[number];

export interface RecordedBatch {
  /** The name of the play, before Ansible filled in any template. */
  readonly writtenName: string;
  /** The batch's hosts, even those with no result in it. */
  readonly hosts: readonly string[];
  readonly hasMaxFailPercentage: boolean;
  /** The hosts that still had tasks left when the batch ended. Null until the batch ends. */
  unfinished: readonly string[] | null;
  /** For each host, the handlers that are notified and have not run yet, each with the result that notified it. */
  readonly waiting: Map<string, Map<string, Location | null>>;
  /**
   * For each host, every handler that was notified, with the changed result that caused it. If one handler notified
   * another, this is the result of the ordinary task at the start of the chain.
   */
  readonly triggers: Map<string, Map<string, Location | null>>;
  /** Whether the batch's end was recorded, so that `waiting` has the handlers that never ran in it. */
  isWaitingFinal: boolean;
}

export interface RecordedPlay {
  readonly name: string;
  /** The play's batches. Empty if the play never started. */
  readonly batches: Play[];
  /** The play's hosts, after any `--limit`. */
  readonly hosts: readonly string[];
  /** Whether `hosts` may be incomplete, because only running the play would have told its hosts. */
  readonly mayHaveOtherHosts: boolean;
}

/** How ansible-playbook was started. */
export interface Invocation {
  readonly words: readonly string[];
  readonly folder: string | null;
  readonly playbooks: readonly string[];
  /** The `ANSIBLE_*` environment variables. */
  readonly environment: Readonly<Record<string, string>>;
  /** The names of environment variables whose values were not recorded: possible secrets, and those a script added. */
  readonly withheld: readonly string[];
  /**
   * What the run was aimed at: the inventories as Ansible found them, and a digest of the extra variables and of the
   * environment variables that a script added.
   */
  readonly target: { readonly inventories: readonly string[]; readonly variablesDigest: string } | null;
  /** The inventories' paths with symbolic links resolved. Null in an older recording, which lacks them. */
  readonly realInventories: readonly string[] | null;
  /** The command that the user typed, if ansible-playbook was started by a script, make or the like. */
  readonly wrapper: readonly string[] | null;
  /** Whether the recording is in the user's own recordings folder, where nobody else can have written it. */
  readonly isTrusted: boolean;
}

export interface RunRecord {
  readonly invocation: Invocation;
  readonly plays: RecordedPlay[];
  readonly batches: Map<Play, RecordedBatch>;
  readonly tasks: Map<Task, RecordedTask>;
  /** For each host id, the task that the host has started and not finished. */
  readonly running: Map<number, Task>;
  /** The hosts that Ansible counted as failed when the latest batch ended. After the recap, this is its retry list. */
  failed: readonly string[] | null;
  /** The inventory's hosts before any task could add one. Null if the plugin could not learn them. */
  firstHosts: readonly string[] | null;
  /** For each result of an `include_tasks` with no loop, the file that it included, with any template filled in. */
  readonly includedFiles: Map<Entry, string>;
  /** The results of tasks that ran in check mode. */
  readonly dryResults: Set<Entry>;
  /**
   * For each host, the handlers that `--resume` tried to notify, each with the problem that prevented it, if any. Null
   * if the run was made without `--resume`.
   */
  resumed: Map<string, Map<string, ResumeProblem | null>> | null;
  /**
   * The debts that are still open, of all deployments. Null until the ledger has been asked, which happens only for the
   * user's own recordings.
   */
  debts: readonly Debt[] | null;
  /** Whether every recorded failure says if it was rescued, so that rescues need not be inferred. */
  marksRescues: boolean;
  /** Whether a task was redone in Ansible's debugger. Only the last attempt of such a task is kept. */
  hasRedo: boolean;
  /** Whether the recording reaches the end of the run, even if that end was a signal that killed Ansible. */
  isWhole: boolean;
}

/** What the plugin writes in place of a value from a vault. */
export const SECRET = '[secret]';

/** What stands in a command in place of a value that may be a secret, such as that of `-e`. */
export const HIDDEN = '[hidden]';
