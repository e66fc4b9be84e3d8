import type { Debt } from './debt.ts';
import type { Entry } from './entries.ts';
import type { Play } from './play.ts';
import type { Location, Task } from './task.ts';

// What Ansible itself told the plugin of `playbill run`. A log leaves all of this to be inferred.

/** An include, an import, or a section of a block. */
export interface Parent {
  readonly kind: string;
  readonly name: string | null;
  readonly path: string | null;
}

export interface RecordedTask {
  /** With those that it inherits. */
  readonly conditions: readonly string[];
  /** The outermost first. */
  readonly parents: readonly Parent[];
  /** The keyword by which its failure stops other hosts. */
  readonly stopsOthers: 'run_once' | 'any_errors_fatal' | null;
  /** Ansible runs it on one host, for all the hosts of the batch. */
  readonly runsOnce: boolean;
  /** It is `meta: clear_host_errors`. */
  readonly clearsErrors: boolean;
  /** Its number among the tasks of its play, and their count. Null where an include leaves that open. */
  readonly position: readonly [number, number] | null;
}

/** Why `--resume` did not notify a handler, though the host reached the task that had notified it. */
export const RESUME_PROBLEMS = ['no-handler', 'not-notified', 'dry-run'] as const;
export type ResumeProblem = (typeof RESUME_PROBLEMS)[number];

export interface RecordedBatch {
  /** The name of its play, before Ansible filled in any template. */
  readonly writtenName: string;
  /** Even those with no result in it. */
  readonly hosts: readonly string[];
  readonly hasMaxFailPercentage: boolean;
  /** The hosts that had tasks left when it ended. Null until then. */
  unfinished: readonly string[] | null;
  /** By host, the handlers that are notified and have not run, each with the change that notified it. */
  readonly waiting: Map<string, Map<string, Location | null>>;
  /**
   * By host, every handler that was notified, with the change that called for it. Where one handler notified another,
   * that is the change of the ordinary task at the start of the chain.
   */
  readonly triggers: Map<string, Map<string, Location | null>>;
  /** Whether `waiting` is what the batch ended with. */
  isWaitingFinal: boolean;
}

export interface RecordedPlay {
  readonly name: string;
  /** Empty if it never started. */
  readonly batches: Play[];
  /** After any --limit. */
  readonly hosts: readonly string[];
  /** Only running it would have told its hosts. */
  readonly mayHaveOtherHosts: boolean;
}

/** How ansible-playbook was started. */
export interface Invocation {
  readonly words: readonly string[];
  readonly folder: string | null;
  readonly playbooks: readonly string[];
  /** Ansible's own variables. */
  readonly environment: Readonly<Record<string, string>>;
  /** Other variables that it was given, and whose values were not kept. */
  readonly withheld: readonly string[];
  /** The inventories as Ansible found them, and a digest of the extra variables and of those that a script added. */
  readonly target: { readonly inventories: readonly string[]; readonly variablesDigest: string } | null;
  /** The inventories with their links followed. An older recording has them only as they were given. */
  readonly realInventories: readonly string[] | null;
  /** What the user typed, if that was a script, make or the like. */
  readonly wrapper: readonly string[] | null;
  /** Nobody but the user can have written the recording. */
  readonly isTrusted: boolean;
}

export interface RunRecord {
  readonly invocation: Invocation;
  readonly plays: RecordedPlay[];
  readonly batches: Map<Play, RecordedBatch>;
  readonly tasks: Map<Task, RecordedTask>;
  /** By host id, the task that it has started and not finished. */
  readonly running: Map<number, Task>;
  /** The hosts that Ansible held as failed when the latest batch ended. With a recap, they are its retry file. */
  failed: readonly string[] | null;
  /** The inventory's hosts before any task could add one. Null if the plugin could not learn them. */
  firstHosts: readonly string[] | null;
  /** By result of an `include_tasks` with no loop, the file that it named, with any template filled in. */
  readonly includedFiles: Map<Entry, string>;
  /** The results of tasks that ran in check mode. */
  readonly dryResults: Set<Entry>;
  /** Null unless the run had `--resume`. By host, the handlers that it tried to notify, each with what prevented that. */
  resumed: Map<string, Map<string, ResumeProblem | null>> | null;
  /** The debts that are open now, of any deployment. Null until the ledger has been asked, which is done only for the user's own recordings. */
  debts: readonly Debt[] | null;
  /** Each failure says whether it was rescued. */
  marksRescues: boolean;
  /** A task was redone in Ansible's debugger. Only its last attempt is kept. */
  hasRedo: boolean;
  /** The run went no further than the recording does. */
  isWhole: boolean;
}

/** What the plugin writes in place of a value from a vault. */
export const SECRET = '[secret]';

/** What stands in a command in place of a value that may be a secret, such as that of `-e`. */
export const HIDDEN = '[hidden]';
