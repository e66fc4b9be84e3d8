import { basename, dirname, resolve } from 'node:path';
import { agreedValue, plannedPlayOf, stepOf } from '../../diagnosis/planned.ts';
import { isTemplate, LEVELS, type Definition, type Level, type Script, type Step } from '../../store/plan.ts';
import type { Location } from '../../store/task.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import type { Sentence } from '../../util/sentence.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Project } from '../project.ts';
import { isLikelyTypo } from './names.ts';
import { VariableSearch } from './search.ts';

/** A place that sets a variable. `owner` is the group or host that it applies to, if it is limited to one. */
export interface OwnedDefinition extends Definition {
  owner?: string;
}

/** Where one host gets a variable from, at one task. */
export interface Origins {
  name: string;
  /** The places that set the variable for this host. The one that wins comes first. */
  places: OwnedDefinition[];
  /** The places that set the variable for other hosts. Filled only if `places` is empty. */
  elsewhere: OwnedDefinition[];
  /** A variable of this host with nearly the same name. Looked for only if nothing sets the variable for any host. */
  near: OwnedDefinition | null;
  /** What else may set the variable but cannot be read, such as "the vault group_vars/all/vault.yml". */
  unseen: Sentence[];
}

export const INVENTORY: Sentence = ['the inventory'];

/** A definition's precedence. `set_fact` and `register` have the same rank, so the one that ran later wins. */
const rankOf = ({ level }: Definition) => LEVELS.indexOf(level === 'register' ? 'set_fact' : level);

export async function findOrigins(project: Project, location: Location, name: string): Promise<Origins> {
  const inventory = await project.inventory().catch(() => null);
  const finder = new Finder(project, inventory, location, (each) => each === name);
  const places = await finder.forHost();
  const unseen = finder.unseen();
  const elsewhere = places.length > 0 ? [] : await finder.forOthers();
  const similar = new Finder(project, inventory, location, (each) => isLikelyTypo(name, each));
  const [near = null] = places.length + elsewhere.length > 0 ? [] : await similar.forHost();
  return { name, places, unseen, elsewhere, near };
}

/**
 * Finds the places that set variables for one host at one task. Within a level, the `in…` methods list the weakest
 * place first.
 */
class Finder {
  private readonly search: VariableSearch;
  private readonly host: string;
  private readonly step: Step | undefined;
  private readonly script: Script | null | undefined;
  /** The folders that may have `group_vars` and `host_vars`: the inventory's, then the playbook's. */
  private readonly folders: string[];
  private readonly templated = new Set<string>();
  private readonly setForOthers: OwnedDefinition[] = [];

  constructor(
    private readonly project: Project,
    private readonly inventory: Inventory | null,
    private readonly location: Location,
    private readonly isWanted: (name: string) => boolean,
  ) {
    const { task, entry } = location;
    this.search = new VariableSearch(project, isWanted);
    this.host = task.run.hostName(entry);
    this.step = stepOf(task);
    this.script = plannedPlayOf(task.play)?.script;
    this.folders = [...new Set([...(inventory?.folders ?? []), ...(this.script ? [this.script.folder] : [])])];
  }

  private own(definitions: readonly Definition[] = [], owner?: string): OwnedDefinition[] {
    return definitions.filter(({ name }) => this.isWanted(name)).map((each) => ({ ...each, owner }));
  }

  /** All places for this host, the winner first. Repeats are removed, since a role can be reached twice. */
  async forHost(): Promise<OwnedDefinition[]> {
    const all = [await this.inRoles(), await this.inInventory(), await this.inPlay(), await this.inEarlierTasks()];
    const places = all
      .flat()
      .sort((a, b) => rankOf(a) - rankOf(b))
      .reverse();
    return places.filter(
      (each, at) => places.findIndex(({ path, line }) => path === each.path && line === each.line) === at,
    );
  }

  /** The places in roles' `defaults` and `vars`. A play sees those of all its roles, and the task's own role wins. */
  async inRoles(): Promise<OwnedDefinition[]> {
    const found = [];
    for (const role of [...(this.script?.roleFolders ?? []), ...(this.step?.roleFolders ?? [])]) {
      found.push(...(await this.search.forOwner(`${role}/defaults`, 'main', 'role default')));
      found.push(...(await this.search.forOwner(`${role}/vars`, 'main', 'role vars')));
    }
    return found;
  }

  async inInventory(): Promise<OwnedDefinition[]> {
    const { inventory, host } = this;
    const groups = inventory?.groupsByPrecedence(host) ?? [];
    const found = ['all', ...groups].flatMap((group) => this.own(inventory?.groups.get(group)?.variables, group));
    found.push(...this.own(inventory?.hostVariables.get(host), host));
    for (const folder of this.folders) {
      const add = async (kind: string, owner: string, level: Level) =>
        found.push(...this.own(await this.search.forOwner(`${folder}/${kind}`, owner, level), owner));
      await add('group_vars', 'all', 'group_vars/all');
      for (const group of groups) await add('group_vars', group, 'group_vars');
      await add('host_vars', host, 'host_vars');
    }
    return found;
  }

  async inPlay(): Promise<OwnedDefinition[]> {
    const { script } = this;
    if (!script) return [];
    const ofTask = agreedValue(this.location.task, ({ variables }) => variables);
    const found = [...this.own(script.variables), ...this.own(ofTask ?? [])];
    for (const choices of script.variableFiles)
      found.push(...(await this.inFirstFile(choices, [script.folder], 'vars_files')));
    return found;
  }

  /**
   * The places in earlier tasks. `set_fact`, `register` and `include_vars` last for the rest of the run, and a skipped
   * task still registers its result.
   */
  async inEarlierTasks(): Promise<OwnedDefinition[]> {
    const { run } = this.location.task;
    const found: OwnedDefinition[] = [];
    for (const [task, [step]] of run.plan?.steps ?? []) {
      if (task === this.location.task) break;
      if (step.loads === null && this.own(step.sets).length === 0) continue;
      const folders = [
        ...step.roleFolders.slice(-1),
        dirname(step.path),
        plannedPlayOf(task.play)?.script?.folder ?? '',
      ];
      const loaded = step.loads === null ? [] : await this.inFirstFile([step.loads], folders, 'include_vars');
      const results = task.results().filter((result) => run.entries.status(result) !== 'skipped');
      const isOwn = (result: number) => run.hostName(result) === this.host;
      const hasRun = results.some(isOwn) || (step.isRunOnce && results.length > 0);
      const isRegistered = ({ level }: Definition) => level === 'register' && task.results().some(isOwn);
      for (const each of [...loaded, ...this.own(step.sets)])
        (hasRun || isRegistered(each) ? found : this.setForOthers).push(each);
    }
    return found;
  }

  /** The places in the first of `choices` that exists, which is how Ansible reads a list inside `vars_files`. */
  private async inFirstFile(choices: readonly string[], folders: string[], level: Level): Promise<Definition[]> {
    for (const file of choices.map((each) => each.replace(/^\{\{\s*(?:playbook_dir|role_path)\s*\}\}/, '.'))) {
      if (isTemplate(file)) this.templated.add(level);
      for (const path of folders.flatMap((folder) => [resolve(folder, 'vars', file), resolve(folder, file)]))
        if ((await this.search.listing(dirname(path))).has(basename(path)))
          return this.search.forOwner(dirname(path), basename(path), level);
    }
    if (choices.length > 0) this.templated.add(level);
    return [];
  }

  unseen(): Sentence[] {
    const { project, search } = this;
    return [
      ...[...search.encrypted].map((path) => ['the vault ', { name: project.nameOf(path) }]),
      ...[...search.unreadable].map((path) => ['the unreadable ', { name: project.nameOf(path) }]),
      ...[...this.templated].map((level) => [`a file of ${level} that was not found`]),
      ...(this.inventory?.hostVariables.has(this.host) ? [] : [INVENTORY]),
      ...(this.script && !this.script.hidesVariables ? [] : [['the playbook']]),
    ];
  }

  /**
   * The places for other groups and hosts, groups first. With no inventory, one of the groups may be the host's own.
   */
  async forOthers(): Promise<OwnedDefinition[]> {
    const { inventory, search } = this;
    const groups = [...(inventory?.groups ?? [])].flatMap(([group, { variables }]) => this.own(variables, group));
    const hosts = [...(inventory?.hostVariables ?? [])].flatMap(([host, variables]) => this.own(variables, host));
    for (const folder of this.folders) {
      const isGroup = (name: string) => inventory?.groups.has(name) ?? true;
      const isHost = (name: string) => inventory?.hostVariables.has(name) ?? true;
      groups.push(...(await search.forAllOwners(`${folder}/group_vars`, 'group_vars', isGroup)));
      for (const each of await search.forAllOwners(`${folder}/host_vars`, 'host_vars', isHost)) hosts.push(each);
    }
    return [
      ...new Map(this.setForOthers.map((each) => [`${each.path} ${each.line}`, each])).values(),
      ...groups,
      ...sortNaturally(hosts, ({ owner }) => owner ?? ''),
    ];
  }
}
