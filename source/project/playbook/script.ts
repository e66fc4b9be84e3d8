import { basename, dirname, resolve } from 'node:path';
import pLimit from 'p-limit';
import { GATHERING_FACTS } from '../../store/batches.ts';
import { isTemplate, type Definition, type Script, type Step } from '../../store/plan.ts';
import { splitRole } from '../../store/task.ts';
import { LIMITS, refuseBeyond } from '../../util/limits.ts';
import { memoShort } from '../../util/memo.ts';
import { definitionsIn } from '../inventory/structured.ts';
import { nameMatcher, collapseSpaces } from '../names.ts';
import { findFile } from '../places.ts';
import type { Project } from '../project.ts';
import { isFreeStrategy, type Settings } from '../settings.ts';
import { asMapping, Mapping, mappingsIn, textsIn, type Yaml } from '../yaml.ts';
import { changesReadBy, groupsFilledBy, variablesSetBy } from './effects.ts';
import { actionOf, hasLoop, inherit, isKeyword, joinTags, switchOf, type Action, type Inherited } from './keywords.ts';
import type { WrittenPlay } from './plays.ts';
import { findRole, firstFile, roleFile, type Content } from './targets.ts';
import { Inclusions, type Traces } from './traces.ts';

/** The state of the walk through a play, at one place in its files. */
interface Walk {
  /** The list that new steps are added to: the play's steps, or its handlers. */
  list: Step[];
  path: string;
  /** The files and roles that lead here. They are kept to detect one that includes itself. */
  through: readonly string[];
  outer: Inherited;
  /** For each batch of the log, how often that batch got here. */
  times: readonly number[];
  /** The roles that the templated includes around this place are guessed to have brought in. */
  guessed: readonly string[];
}

/** How many steps to read from roles that never ran. This many are enough to tell that a run stopped early. */
const MOST_STEPS_NEVER_RUN = 100;

const ROLES_AT_ONCE = 8;

const PARAMETER = 'role or include parameter';

/** Follows a play through its roles, blocks, imports and includes, and lists its tasks in the order that they run. */
export class ScriptBuilder {
  private readonly steps: Step[] = [];
  private readonly handlers: Step[] = [];
  private readonly roleFolders = new Set<string>();
  private readonly filesOfHandlers = new Set<string>();
  private readonly inclusions: Inclusions;
  private stepsNeverRun = 0;

  constructor(
    private readonly project: Project,
    private readonly folder: string,
    private readonly settings: Settings,
    private readonly traces: Traces,
  ) {
    this.inclusions = new Inclusions(traces.batches);
  }

  async build({ path, conditions, variables, tags }: WrittenPlay, play: Mapping): Promise<Script> {
    const { settings } = this;
    const outer: Inherited = {
      role: null,
      conditions,
      notify: [],
      tags: joinTags([...tags, ...textsIn(play.get('tags'))]),
      isFatal: switchOf(play.get('any_errors_fatal'), settings.isFatal),
      isRunOnce: switchOf(play.get('run_once'), false),
      isOptional: false,
      guard: null,
      isInRescue: false,
      isInAlways: false,
      include: null,
      loop: null,
      roleFolders: [],
      variables: [],
    };
    const walk: Walk = {
      list: this.steps,
      path,
      through: [],
      outer,
      times: this.traces.batches.map(() => 1),
      guessed: [],
    };
    const flush = () => this.add(walk, play, { kind: 'meta', meta: 'flush_handlers', conditions: [] });
    this.add(walk, play, { name: GATHERING_FACTS, isOptional: true, isRunOnce: false, tags: 'always' });
    await this.addTasks(walk, play.get('pre_tasks'));
    flush();
    await this.addListedRoles(walk, play.get('roles'));
    await this.addTasks(walk, play.get('tasks'));
    flush();
    await this.addTasks(walk, play.get('post_tasks'));
    flush();
    await this.addTasks(this.amongHandlers(walk), play.get('handlers'));

    const prompted = mappingsIn(play.get('vars_prompt')).map((prompt): Definition => {
      return { name: prompt.text('name') ?? '', path, line: prompt.line, level: 'vars_prompt' };
    });
    const percentage = play.text('max_fail_percentage') ?? 'Infinity';
    const files = play.get('vars_files');
    return {
      folder: this.folder,
      steps: this.steps,
      handlers: this.handlers,
      variables: [...definitionsIn(play.get('vars'), path, 'play vars'), ...variables, ...prompted],
      variableFiles: (Array.isArray(files) ? files : [files]).map(textsIn),
      roleFolders: settings.hasPrivateRoleVars ? [] : [...this.roleFolders],
      isFree: play.fields.has('strategy') ? isFreeStrategy(play.text('strategy') ?? '') : settings.isFree,
      forcesHandlers: switchOf(play.get('force_handlers'), settings.forcesHandlers) !== false,
      maxFailPercentage: isTemplate(percentage) ? null : Number(percentage.replace('%', '')),
    };
  }

  private add({ list, path, outer }: Walk, { line, lastLine }: Mapping, facts: Partial<Step>): Step {
    refuseBeyond(list.length, LIMITS.steps, 'tasks in a play');
    const blank = {
      kind: 'task',
      name: null,
      meta: null,
      includesRole: false,
      listen: [],
      sets: [],
      changesRead: [],
      loads: null,
      fills: [],
    } as const;
    const step = { ...outer, ...blank, path, line, lastLine, position: list.length, ...facts };
    list.push(step);
    return step;
  }

  private addUnknown(walk: Walk, fields: Mapping, name: string): void {
    this.add(walk, fields, {
      kind: 'unknown',
      name,
      isOptional: true,
      isFatal: walk.outer.isFatal || null,
      isRunOnce: null,
    });
  }

  private async addTasks(walk: Walk, tasks: Yaml): Promise<void> {
    for (const task of mappingsIn(tasks)) {
      if (task.fields.has('block')) await this.addBlock(walk, task);
      else await this.addTask(walk, task, actionOf(task));
    }
  }

  private async addBlock(walk: Walk, block: Mapping): Promise<void> {
    const outer = inherit(walk.outer, block, walk.path, 'block');
    const has = (section: string) => mappingsIn(block.get(section)).length > 0;
    const guard = outer.guard ?? (has('always') ? 'always' : null);
    await this.addTasks({ ...walk, outer: { ...outer, guard: has('rescue') ? 'rescue' : guard } }, block.get('block'));
    const inRescue = { ...outer, guard, isOptional: true, isInRescue: true };
    await this.addTasks({ ...walk, outer: inRescue }, block.get('rescue'));
    await this.addTasks({ ...walk, outer: { ...outer, isInAlways: true } }, block.get('always'));
  }

  private async addTask(walk: Walk, task: Mapping, action: Action): Promise<void> {
    const { module, argument, options } = action;
    const { path } = walk;
    const isRole = module.endsWith('_role');
    const target = (isRole ? (options.text('name') ?? options.text('role')) : options.text('file')) ?? argument ?? '';
    const follow = (inner: Walk, name: string) =>
      isRole ? this.addRole(inner, task, name, options) : this.addFile(inner, task, name);
    if (module === 'import_tasks' || module === 'import_role')
      return follow({ ...walk, outer: inherit(walk.outer, task, path, 'import') }, target);

    const isInclude = ['include', 'include_tasks', 'include_role'].includes(module);
    const keywords = inherit(walk.outer, task, path, 'task');
    const step = this.add({ ...walk, outer: keywords }, task, {
      kind: isInclude ? 'include' : module === 'meta' ? 'meta' : 'task',
      name: task.text('name') ?? (module === 'include_role' ? `${action.written} : {{ role }}` : action.written),
      meta: module === 'meta' ? (argument ?? options.text('free_form')) : null,
      includesRole: module === 'include_role',
      listen: textsIn(task.get('listen')),
      sets: variablesSetBy(task, action, path),
      changesRead: changesReadBy(task, action, keywords.conditions),
      loads: module === 'include_vars' ? target || (options.text('dir') ?? '{{ }}') : null,
      fills: groupsFilledBy(action),
      // These modules run once for all the hosts of a batch.
      ...((module === 'pause' || module === 'add_host') && { isRunOnce: true }),
    });
    if (!isInclude) return;

    // An included task inherits the include's variables and its `apply` keywords, but not its other keywords.
    const applied = inherit(walk.outer, asMapping(options.get('apply')), path, 'block');
    const variables = [...applied.variables, ...definitionsIn(task.get('vars'), path, PARAMETER)];
    const written = this.withFolders(walk, target);
    const { brought, guessed, mayBeOther } = this.targetsOf(step, written, walk, task);
    // The order of guessed roles is not known, so their tasks may come in any order, as those of a loop do.
    const loop = applied.loop ?? (hasLoop(task) || guessed.length > 1 ? step.position : null);
    const inside = (each: string, times: readonly number[]): Walk => {
      const outer = { ...applied, variables, loop, include: { position: step.position, target: each } };
      return { ...walk, outer, times, guessed: [...walk.guessed, ...guessed] };
    };
    for (const [each, times] of brought) {
      const own = isRole || each === written ? each : await this.fileOf(each, walk);
      await follow(inside(own, times), own);
    }
    if (mayBeOther) this.addUnknown(inside(written, []), task, written);
  }

  /** The files or roles that an include brought in. If its target is a template, the log has to tell what they were. */
  private targetsOf({ name, role, includesRole }: Step, written: string, walk: Walk, task: Mapping) {
    const fitsName = nameMatcher(name ?? '');
    const isNamed = memoShort((shown) => {
      const split = splitRole(collapseSpaces(shown));
      return (
        (split.role === role && fitsName(split.rest)) ||
        ((role === null || includesRole) && fitsName(collapseSpaces(shown)))
      );
    });
    const isTarget = nameMatcher(`{{ }}${written.replace(/^.*\/(?=[^}]*(?:\{\{|$))/s, '')}`);
    const { brought, all } = this.inclusions.take(isNamed, isTarget, walk.times);
    // Up to 2.16 the include of a role prints no line, and neither does a static `include`.
    const isSilent = includesRole || actionOf(task).module === 'include';
    const unseen = walk.times.map((times) => (isSilent && times > 0 ? (hasLoop(task) ? Infinity : times) : 0));
    if (!isTemplate(written)) return { brought: new Map([[written, [...brought.values()][0] ?? unseen]]), guessed: [] };
    // With no `included:` line, only the roles of the log's tasks show which role it was.
    const guessed =
      includesRole && all.size === 0
        ? this.traces.roles.filter((each) => isTarget(each) && !walk.guessed.includes(each))
        : [];
    // Another include may have taken this one's line, if the log hides that it was skipped.
    for (const each of brought.size === 0 && all.size === 1 ? all : guessed) brought.set(each, unseen);
    if (brought.size === 0) brought.set(written, unseen);
    return { brought, guessed, mayBeOther: !brought.has(written) && all.size > brought.size };
  }

  /** The project's copy of an included file, as `addFile` takes it. */
  private async fileOf(logged: string, { outer }: Walk): Promise<string> {
    // A recording has the name as the task gave it. `addFile` searches for such a name as Ansible does.
    if (!logged.startsWith('/')) return logged;
    const role = outer.roleFolders.at(-1);
    const [, inRole] = role ? logged.split(`/${basename(role)}/tasks/`) : [];
    return inRole
      ? resolve(`${role}/tasks`, inRole)
      : ((await findFile(this.project, logged)).path ?? `{{ }}/${basename(logged)}`);
  }

  private withFolders({ outer }: Walk, target: string): string {
    const folders: Record<string, string | undefined> = {
      playbook_dir: this.folder,
      role_path: outer.roleFolders.at(-1),
    };
    return target.replace(/^\{\{\s*(playbook_dir|role_path)\s*\}\}/, (whole, name: string) => folders[name] ?? whole);
  }

  private async addFile(walk: Walk, task: Mapping, written: string): Promise<void> {
    const target = this.withFolders(walk, written);
    const role = walk.outer.roleFolders.at(-1);
    const folders = [dirname(walk.path), ...(role ? [`${role}/tasks`, role] : []), this.folder, `${this.folder}/tasks`];
    const paths = isTemplate(target) ? [] : folders.map((folder) => resolve(folder, target));
    const file = await firstFile(this.project, paths);
    if (!file || file === 'broken' || walk.through.includes(file.path)) this.addUnknown(walk, task, written);
    else await this.addContent(walk, file);
  }

  private addContent(walk: Walk, { path, root }: Content): Promise<void> {
    return this.addTasks({ ...walk, path, through: [...walk.through, path] }, root);
  }

  /** Adds the roles in a play's `roles`, or in a role's `dependencies`. */
  private async addListedRoles(walk: Walk, entries: Yaml): Promise<void> {
    const roles = (Array.isArray(entries) ? entries : []).map((entry) => {
      const fields = asMapping(entry);
      return { fields, name: typeof entry === 'string' ? entry : (fields.text('role') ?? fields.text('name') ?? '') };
    });
    // The roles must be added in order, so their files are first read in parallel to fill the project's cache.
    const neighbour = walk.outer.roleFolders.at(-1);
    await pLimit(ROLES_AT_ONCE).map(roles, async ({ name }) => {
      const folder = await findRole(this.project, name, this.folder, this.settings, neighbour);
      if (folder) await Promise.all(['meta', 'handlers'].map((part) => roleFile(this.project, folder, part)));
    });
    for (const { fields, name } of roles) {
      const outer = inherit(walk.outer, fields, walk.path, 'role');
      const parameters = definitionsIn(fields, walk.path, PARAMETER).filter((each) => !isKeyword(each.name));
      const variables = [...outer.variables, ...parameters];
      await this.addRole({ ...walk, outer: { ...outer, variables } }, fields, name, asMapping(null));
    }
  }

  /**
   * Switches a walk to the play's handlers. A handler can run at every flush, and inherits no `notify` and no block.
   */
  private amongHandlers(walk: Walk): Walk {
    const outer = { ...walk.outer, notify: [], guard: null };
    return { ...walk, list: this.handlers, outer, times: walk.times.map(() => Infinity) };
  }

  /** A role's name as the log has it. A collection's role has its full name there, even if the playbook shortens it. */
  private shownRole(written: string, around: string | null): string {
    const { roles } = this.traces;
    const sibling = (/^\w+\.\w+\./.exec(around ?? '')?.[0] ?? '') + written;
    const exact = [sibling, written].find((each) => roles.includes(each));
    const isAlias = (each: string) =>
      basename(each) === basename(written) || each.replace(/^\w+\.\w+\./, '') === written;
    return exact ?? roles.find(isAlias) ?? written;
  }

  private async addRole(before: Walk, entry: Mapping, written: string, options: Mapping): Promise<void> {
    const { project } = this;
    const target = this.withFolders(before, written);
    const role = this.shownRole(target, before.outer.role);
    const neighbour = before.outer.roleFolders.at(-1);
    const folder = isTemplate(role)
      ? null
      : await findRole(project, target.includes('/') ? target : role, this.folder, this.settings, neighbour);
    const from = options.text('tasks_from') ?? 'main';
    const tasks = folder === null || isTemplate(from) ? 'broken' : await roleFile(project, folder, 'tasks', from);
    const key = `${folder} ${from}`;
    if (folder === null) this.addUnknown({ ...before, list: this.handlers }, entry, written);
    if (folder === null || tasks === 'broken' || before.through.includes(key))
      return this.addUnknown(before, entry, written);

    // A play runs a role once, unless it has other parameters or allows duplicates.
    const isOptional = before.outer.isOptional || this.roleFolders.has(folder);
    const outer = { ...before.outer, role, roleFolders: [...before.outer.roleFolders, folder] };
    const walk = { ...before, through: [...before.through, key], outer: { ...outer, isOptional } };
    const meta = await roleFile(project, folder, 'meta');
    if (meta === 'broken') this.addUnknown(walk, entry, written);
    else if (meta) await this.addListedRoles({ ...walk, path: meta.path }, asMapping(meta.root).get('dependencies'));
    if (!outer.include) this.roleFolders.add(folder);
    const [isShown, count] = [this.traces.roles.includes(role), this.steps.length];
    if (!isShown && this.stepsNeverRun > MOST_STEPS_NEVER_RUN) this.addUnknown(walk, entry, written);
    else if (tasks) await this.addContent(walk, tasks);
    if (!isShown) this.stepsNeverRun += this.steps.length - count;

    const handlers = await roleFile(project, folder, 'handlers', options.text('handlers_from') ?? 'main');
    const amongHandlers = this.amongHandlers({ ...walk, outer });
    if (handlers === 'broken') this.addUnknown(amongHandlers, entry, written);
    else if (handlers && !this.filesOfHandlers.has(handlers.path)) {
      this.filesOfHandlers.add(handlers.path);
      await this.addContent(amongHandlers, handlers);
    }
  }
}
