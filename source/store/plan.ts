import { addTo } from '../util/group-by.ts';
import type { Play } from './play.ts';
import type { Task } from './task.ts';

// What a run was meant to do, as its playbook and its inventory tell. A log alone has none of this.

/** A line in one of the project's files. A saved `ansible-inventory --list` has no lines worth giving. */
export interface Written {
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
export interface Definition extends Written {
  readonly name: string;
  readonly level: Level;
}

/** One expression of a `when`. */
export interface Condition extends Written {
  readonly text: string;
  readonly on: 'task' | 'block' | 'import' | 'role';
}

/** A keyword's value; null where a template hides it. */
export type Switch = boolean | null;

/** A task or a handler as it is written, with all that it inherits. */
export interface Step extends Written {
  readonly line: number;
  readonly lastLine: number;
  /** Its index among the play's steps, or among its handlers. */
  readonly position: number;
  /** `unknown` stands for all the tasks of a file or a role that cannot be found. */
  readonly kind: 'task' | 'include' | 'meta' | 'unknown';
  /** Null for the flush at the end of a section, which no log shows. */
  readonly name: string | null;
  readonly role: string | null;
  readonly includesRole: boolean;
  /** What a meta task does, such as `end_host`. */
  readonly meta: string | null;
  readonly conditions: readonly Condition[];
  readonly notify: readonly string[];
  readonly listen: readonly string[];
  /** Sorted and joined. `--tags` takes or leaves all steps that have the same. */
  readonly tags: string;
  readonly isFatal: Switch;
  readonly isRunOnce: Switch;
  /** A host can pass it by with no line in the log even if it is not included, as it does a rescue section. */
  readonly isOptional: boolean;
  /** `rescue`: a failure here is rescued. `always`: it is not, but more tasks follow it. */
  readonly guard: 'rescue' | 'always' | null;
  readonly isInRescue: boolean;
  readonly isInAlways: boolean;
  /** The innermost include that leads to it. */
  readonly include: { readonly position: number; readonly target: string } | null;
  /** The position of the outermost include around it that has a loop. */
  readonly loop: number | null;
  /** The folders of its role and of the roles around that, the innermost last. */
  readonly roleFolders: readonly string[];
  /** The variables that are set on it and around it, and those that it sets for later tasks. */
  readonly variables: readonly Definition[];
  readonly sets: readonly Definition[];
  /** The registered results of which it asks whether they changed, in a condition or in the value of a fact. */
  readonly changesRead: readonly string[];
  /** What it gives to include_vars. */
  readonly loads: string | null;
  /** The groups that it adds hosts to, as add_host and group_by do. Their names may be templates. */
  readonly fills: readonly string[];
}

/** It ends the play for a host on purpose. */
export const isEnding = ({ meta }: Step): boolean => meta === 'end_host' || meta === 'end_play' || meta === 'end_batch';

/** A play as it is written, with its tasks in the order in which they run. */
export interface Script {
  /** Its playbook's. */
  readonly folder: string;
  readonly steps: readonly Step[];
  readonly handlers: readonly Step[];
  readonly variables: readonly Definition[];
  /** Of each inner list, Ansible loads the first file that exists. */
  readonly variableFiles: readonly (readonly string[])[];
  /** The playbooks that fit the log set different variables in this play, so none of theirs are listed. */
  readonly hidesVariables?: boolean;
  /** Those whose variables the whole play sees. */
  readonly roleFolders: readonly string[];
  /** Its hosts do not wait for each other. */
  readonly isFree: boolean;
  readonly forcesHandlers: boolean;
  /** Infinity if there is none, and null where a template hides it. */
  readonly maxFailPercentage: number | null;
}

export interface PlannedPlay {
  readonly name: string;
  /** Empty if it never started. */
  readonly batches: readonly Play[];
  readonly isSerial: boolean;
  /** Null if it never started, or if its tasks are not those of the log. */
  readonly script: Script | null;
  /** For a play that never started, its steps as far as they were read. */
  readonly laterSteps: readonly Step[];
  /** The steps at which every host that is still going must have a result. */
  readonly expected: readonly Step[];
  /** Hosts that its pattern is known to choose, before any --limit. */
  readonly hosts: readonly string[];
  /** It may have others: the inventory is not at hand, or a template hides the pattern. */
  readonly mayHaveOtherHosts: boolean;
  /** By batch, its hosts, even those with no line in the log. Null where the division is not known. */
  readonly batchHosts: readonly (readonly string[])[] | null;
  /** False if only some of the playbooks that fit the log have it. */
  readonly isSure: boolean;
}

export interface Plan {
  /** The project's folder. */
  readonly root: string;
  /** The playbooks that fit the log, as the user would name them. */
  readonly playbooks: readonly string[];
  readonly plays: readonly PlannedPlay[];
  /** By task of the log, the steps that it may be, the likeliest first. */
  readonly steps: ReadonlyMap<Task, readonly [Step, ...Step[]]>;
}

/** The hosts and groups of an inventory. */
export interface HostGroups {
  readonly hosts: readonly string[];
  /** By group, its hosts and those of its children. */
  readonly members: ReadonlyMap<string, readonly string[]>;
  /** Without `all` and `ungrouped`, and sorted, as in `group_names`. */
  groupsOf(host: string): readonly string[];
}

/** Each host's groups, sorted, without the two that Ansible makes itself. */
export function groupsByHost(members: ReadonlyMap<string, readonly string[]>): ReadonlyMap<string, readonly string[]> {
  const byHost = new Map<string, [string, ...string[]]>();
  for (const group of [...members.keys()].filter((name) => name !== 'all' && name !== 'ungrouped').sort())
    for (const host of members.get(group) ?? []) addTo(byHost, host, group);
  return byHost;
}

/** `members` has `all`, and each group has the hosts of its children too. */
export function groupsFrom(members: ReadonlyMap<string, readonly string[]>): HostGroups {
  const byHost = groupsByHost(members);
  return { hosts: members.get('all') ?? [], members, groupsOf: (host) => byHost.get(host) ?? [] };
}

/** Ansible knows these names with no inventory. */
export const isLocalhost = (host: string): boolean => host === 'localhost' || host === '127.0.0.1' || host === '::1';

export const isTemplate = (text: string): boolean => /\{[{%]/.test(text);
