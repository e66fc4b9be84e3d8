import { addTo } from '../util/group-by.ts';
import type { Play } from './play.ts';
import type { Task } from './task.ts';

// A plan is what a run was meant to do, according to its playbook and its inventory. A log alone has none of this:
// project/fit/ builds the plan, and consult.ts stores it on the run.
//
// A `Task` is something that ran, while a `Step` is a task as the playbook has it. `Plan.steps` links the two.

/** A place in one of the project's files. `line` is null in the saved output of `ansible-inventory --list`. */
export interface SourceLine {
  readonly path: string;
  readonly line: number | null;
}

/** Where a variable can be set, from the weakest to the strongest, in Ansible's order. */
export const LEVELS = [
  'role default',
  'inventory group',
  'group_vars/all',
  'group_vars',
  'inventory host',
  'host_vars',
  'play vars',
  'vars_prompt',
  'vars_files',
  'role vars',
  'block vars',
  'task vars',
  'include_vars',
  'set_fact',
  'register',
  'role or include parameter',
] as const;
export type Level = (typeof LEVELS)[number];

/** A place that sets a variable. Its value is never kept. */
export interface Definition extends SourceLine {
  readonly name: string;
  readonly level: Level;
}

/** One expression of a `when`. */
export interface Condition extends SourceLine {
  readonly text: string;
  readonly on: 'task' | 'block' | 'import' | 'role';
}

/** The value of a boolean keyword. Null if it is not known, as when the value is a template. */
export type Switch = boolean | null;

/** A task or a handler as the playbook has it, with the keywords that it inherits from its blocks, roles and play. */
export interface Step extends SourceLine {
  readonly line: number;
  readonly lastLine: number;
  /** The step's index in `Script.steps`, or for a handler in `Script.handlers`. */
  readonly position: number;
  /** `unknown` stands for all the tasks of a file or a role that cannot be found. */
  readonly kind: 'task' | 'include' | 'meta' | 'unknown';
  /** The task's name, or its module if it has none. Null for the implicit flush of handlers that ends a section. */
  readonly name: string | null;
  readonly role: string | null;
  readonly includesRole: boolean;
  /** What a meta task does, such as `end_host`. */
  readonly meta: string | null;
  readonly conditions: readonly Condition[];
  readonly notify: readonly string[];
  readonly listen: readonly string[];
  /** The step's tags, sorted and joined with commas. `--tags` treats all steps with the same value alike. */
  readonly tags: string;
  /** The value of `any_errors_fatal`. */
  readonly isFatal: Switch;
  readonly isRunOnce: Switch;
  /**
   * Whether a host can get past the step with no line in the log, as it does in a `rescue` section. This does not cover
   * a step whose include was skipped.
   */
  readonly isOptional: boolean;
  /** What the blocks around the step do if it fails: `rescue` it, or only run an `always` section. Null if neither. */
  readonly guard: 'rescue' | 'always' | null;
  readonly isInRescue: boolean;
  readonly isInAlways: boolean;
  /** The innermost include that leads to this step: the include's position, and the file or role that it brought in. */
  readonly include: { readonly position: number; readonly target: string } | null;
  /** The position of the outermost include around this step that has a loop. */
  readonly loop: number | null;
  /** The folders of the step's role and of the roles around that one, the innermost last. */
  readonly roleFolders: readonly string[];
  /** The variables that are set on the step itself, and on the blocks, includes and roles around it. */
  readonly variables: readonly Definition[];
  /** The variables that the step sets for later tasks, with `register` or `set_fact`. */
  readonly sets: readonly Definition[];
  /**
   * The registered results that the step tests for a change, such as `config` in `when: config is changed`. The test
   * can be in a condition, a loop or a value of `set_fact`.
   */
  readonly changesRead: readonly string[];
  /** The file or folder that the step loads, if it is an `include_vars` task. */
  readonly loads: string | null;
  /** The groups that the step adds hosts to, as `add_host` and `group_by` do. The names may be templates. */
  readonly fills: readonly string[];
}

/** Whether a step is a `meta` task that ends the play for a host on purpose. */
export const endsPlay = ({ meta }: Step): boolean => meta === 'end_host' || meta === 'end_play' || meta === 'end_batch';

/** A play as the playbook has it, flattened into a list of steps in the order in which they run. */
export interface Script {
  /** The folder of the playbook that the play is written in. */
  readonly folder: string;
  readonly steps: readonly Step[];
  readonly handlers: readonly Step[];
  readonly variables: readonly Definition[];
  /** The entries of `vars_files`. Each is a list of alternatives, of which Ansible loads the first file that exists. */
  readonly variableFiles: readonly (readonly string[])[];
  /**
   * True if several playbooks fit the log and set different variables in this play. The play's variables and
   * `vars_files` are then left empty.
   */
  readonly hidesVariables?: boolean;
  /** The folders of the roles whose variables the whole play sees. */
  readonly roleFolders: readonly string[];
  /** Whether the strategy is `free` or `host_pinned`, under which hosts do not wait for each other. */
  readonly isFree: boolean;
  readonly forcesHandlers: boolean;
  /** The play's `max_fail_percentage`. Infinity if it has none, and null if it is a template. */
  readonly maxFailPercentage: number | null;
}

/** A play of the playbook, with its hosts and the batches of the log that belong to it. */
export interface PlannedPlay {
  readonly name: string;
  /** The play's batches in the log. Empty if the play never started. */
  readonly batches: readonly Play[];
  readonly isSerial: boolean;
  /** The play's steps and settings. Null if the play never started, or if its tasks do not match the log's. */
  readonly script: Script | null;
  /** The steps of a play that never started. They are read only if one of them might depend on a change in this run. */
  readonly laterSteps: readonly Step[];
  /** The steps at which every host that is still in the play must have a result. */
  readonly expected: readonly Step[];
  /** The hosts that the play's pattern is known to match, before any `--limit`. */
  readonly hosts: readonly string[];
  /** Whether `hosts` may be incomplete, for example because there is no inventory or the pattern is a template. */
  readonly mayHaveOtherHosts: boolean;
  /** The hosts of each batch, even those with no line in the log. Null if it is not known how they were divided. */
  readonly batchHosts: readonly (readonly string[])[] | null;
  /** Whether the play is certainly part of the run. False if only some of the playbooks that fit the log have it. */
  readonly isSure: boolean;
}

export interface Plan {
  /** The project's folder. */
  readonly root: string;
  /** The playbooks that fit the log, as the user would name them. */
  readonly playbooks: readonly string[];
  readonly plays: readonly PlannedPlay[];
  /** For each task of the log, the steps that it may be, the likeliest first. */
  readonly steps: ReadonlyMap<Task, readonly [Step, ...Step[]]>;
}

/** The hosts and groups of an inventory. */
export interface HostGroups {
  readonly hosts: readonly string[];
  /** The hosts of each group, including those of its child groups. */
  readonly members: ReadonlyMap<string, readonly string[]>;
  /** A host's groups as `group_names` has them: sorted, and without `all` and `ungrouped`. */
  groupsOf(host: string): readonly string[];
}

/** Each host's groups, sorted, and without `all` and `ungrouped`. */
export function groupsByHost(members: ReadonlyMap<string, readonly string[]>): ReadonlyMap<string, readonly string[]> {
  const byHost = new Map<string, [string, ...string[]]>();
  for (const group of [...members.keys()].filter((name) => name !== 'all' && name !== 'ungrouped').sort())
    for (const host of members.get(group) ?? []) addTo(byHost, host, group);
  return byHost;
}

/** Makes `HostGroups` from the hosts of each group. `members` must have `all`, and include child groups' hosts. */
export function groupsFrom(members: ReadonlyMap<string, readonly string[]>): HostGroups {
  const byHost = groupsByHost(members);
  return { hosts: members.get('all') ?? [], members, groupsOf: (host) => byHost.get(host) ?? [] };
}

/** Whether this is a name of the implicit localhost, which Ansible accepts even if no inventory has it. */
export const isLocalhost = (host: string): boolean => host === 'localhost' || host === '127.0.0.1' || host === '::1';

export const isTemplate = (text: string): boolean => /\{[{%]/.test(text);
