import { dirname, resolve } from 'node:path';
import pLimit from 'p-limit';
import { isTemplate, type Definition, type Script, type Step } from '../../store/plan.ts';
import { LIMITS, refuseBeyond } from '../../util/limits.ts';
import { definitionsIn } from '../inventory/structured.ts';
import { fitsName } from '../names.ts';
import { findFile } from '../places.ts';
import type { Project } from '../project.ts';
import { asMapping, Mapping, mappingsIn, textsIn, type Yaml } from '../yaml.ts';
import { groupsFilledBy, variablesSetBy } from './effects.ts';
import { actionOf, hasLoop, inherit, isKeyword, joinTags, switchOf, type Action, type Inherited } from './keywords.ts';
import type { WrittenPlay } from './plays.ts';
import { findRole, firstFile, roleFile, shortRole, type Content } from './targets.ts';

/** What the log says of the way that a run took. */
export interface Traces {
  /** By the name of an include task, the files or roles that it brought in. That settles a templated one. */
  included: [task: string, targets: string[]][];
  /** The roles that have a task in the log. */
  roles: string[];
}

/** Where the walk through a play is. */
interface Walk {
  /** The play's steps, or its handlers. */
  list: Step[];
  path: string;
  /** The files and roles that lead here, by which one that includes itself is known. */
  through: readonly string[];
  outer: Inherited;
}

/** Enough to tell that a run stopped short of its roles. To read on would only take time. */
const MOST_STEPS_NEVER_RUN = 100;

const ROLES_AT_ONCE = 8;

const PARAMETER = 'role or include parameter';

/** Follows a play through its roles, blocks, imports and includes, and lists its tasks in the order in which they run. */
export function scriptOf(project: Project, play: WrittenPlay, fields: Mapping, traces: Traces): Promise<Script> {
  return new ScriptWriter(project, dirname(play.path), traces).write(play, fields);
}

class ScriptWriter {
  private readonly steps: Step[] = [];
  private readonly handlers: Step[] = [];
  private readonly roleFolders = new Set<string>();
  private readonly filesOfHandlers = new Set<string>();
  private stepsNeverRun = 0;

  constructor(
    private readonly project: Project,
    private readonly folder: string,
    private readonly traces: Traces,
  ) {}

  async write({ path, conditions, variables, tags }: WrittenPlay, play: Mapping): Promise<Script> {
    const outer: Inherited = {
      role: null,
      conditions,
      notify: [],
      tags: joinTags([...tags, ...textsIn(play.get('tags'))]),
      isFatal: switchOf(play.get('any_errors_fatal'), false),
      isRunOnce: switchOf(play.get('run_once'), false),
      isOptional: false,
      guard: null,
      isInRescue: false,
      include: null,
      loop: null,
      roleFolders: [],
      variables: [],
    };
    const walk: Walk = { list: this.steps, path, through: [], outer };
    const flush = () => this.add(walk, play, { kind: 'meta', meta: 'flush_handlers', conditions: [] });
    this.add(walk, play, { name: 'Gathering Facts', isOptional: true, isRunOnce: false, tags: 'always' });
    await this.addTasks(walk, play.get('pre_tasks'));
    flush();
    await this.addListedRoles(walk, play.get('roles'));
    await this.addTasks(walk, play.get('tasks'));
    flush();
    await this.addTasks(walk, play.get('post_tasks'));
    flush();
    await this.addTasks({ ...walk, list: this.handlers }, play.get('handlers'));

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
      variableFiles: (Array.isArray(files) ? files : [files]).flatMap(textsIn),
      roleFolders: [...this.roleFolders],
      isFree: /free|host_pinned/.test(play.text('strategy') ?? ''),
      forcesHandlers: switchOf(play.get('force_handlers'), false) !== false,
      maxFailPercentage: isTemplate(percentage) ? null : Number(percentage.replace('%', '')),
    };
  }

  private add({ list, path, outer }: Walk, { line, lastLine }: Mapping, facts: Partial<Step>): Step {
    refuseBeyond(list.length, LIMITS.steps, 'tasks in a play');
    const blank = {
      kind: 'task',
      name: null,
      meta: null,
      listen: [],
      sets: [],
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
    await this.addTasks({ ...walk, outer }, block.get('always'));
  }

  private async addTask(walk: Walk, task: Mapping, action: Action): Promise<void> {
    const { module, argument, options } = action;
    const { path } = walk;
    const isRole = module.endsWith('_role');
    const target = (isRole ? (options.text('name') ?? options.text('role')) : options.text('file')) ?? argument ?? '';
    const follow = (outer: Inherited, name: string) =>
      isRole ? this.addRole({ ...walk, outer }, task, name, options) : this.addFile({ ...walk, outer }, task, name);
    if (module === 'import_tasks' || module === 'import_role')
      return follow(inherit(walk.outer, task, path, 'import'), target);

    const isInclude = ['include', 'include_tasks', 'include_role'].includes(module);
    const step = this.add({ ...walk, outer: inherit(walk.outer, task, path, 'task') }, task, {
      kind: isInclude ? 'include' : module === 'meta' ? 'meta' : 'task',
      name: task.text('name') ?? (module === 'include_role' ? `${action.written} : {{ role }}` : action.written),
      meta: module === 'meta' ? (argument ?? options.text('free_form')) : null,
      listen: textsIn(task.get('listen')),
      sets: variablesSetBy(task, action, path),
      loads: module === 'include_vars' ? target || (options.text('dir') ?? '{{ }}') : null,
      fills: groupsFilledBy(action),
      // These act once for all the hosts of a batch.
      ...((module === 'pause' || module === 'add_host') && { isRunOnce: true }),
    });
    if (!isInclude) return;

    // An include hands down its variables and what it has under `apply`, and keeps its other keywords to itself.
    const applied = inherit(walk.outer, asMapping(options.get('apply')), path, 'block');
    const variables = [...applied.variables, ...definitionsIn(task.get('vars'), path, PARAMETER)];
    const loop = applied.loop ?? (hasLoop(task) ? step.position : null);
    for (const each of await this.targetsOf(step, this.withFolders(walk, target), isRole))
      await follow(
        { ...applied, variables, loop, isOptional: true, include: { position: step.position, target: each } },
        each,
      );
  }

  /** A templated include is followed to what the log says that it brought in. */
  private async targetsOf({ name }: Step, target: string, isRole: boolean): Promise<string[]> {
    if (!isTemplate(target)) return [target];
    const isThis = (shown: string) => [shown, shown.replace(/^\S+ : /, '')].some((each) => fitsName(name ?? '', each));
    const logged = new Set(this.traces.included.flatMap(([shown, targets]) => (isThis(shown) ? targets : [])));
    // Up to 2.16 a role's include is not printed, and only its tasks show which role it was.
    const fitting = (isRole && logged.size === 0 ? this.traces.roles : [...logged]).filter((each) =>
      fitsName(`{{ }}${target.replace(/^.*\/(?=[^}]*(?:\{\{|$))/s, '')}`, each),
    );
    if (fitting.length === 0) return [target];
    return Promise.all(
      fitting.map(async (each) => (isRole ? each : ((await findFile(this.project, each)).path ?? target))),
    );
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

  /** A play's `roles`, or a role's `dependencies`. */
  private async addListedRoles(walk: Walk, entries: Yaml): Promise<void> {
    const roles = (Array.isArray(entries) ? entries : []).map((entry) => {
      const fields = asMapping(entry);
      return { fields, name: typeof entry === 'string' ? entry : (fields.text('role') ?? fields.text('name') ?? '') };
    });
    // The roles are added one after the other, which is quick once their folders have been looked into.
    const neighbour = walk.outer.roleFolders.at(-1);
    await pLimit(ROLES_AT_ONCE).map(roles, async ({ name }) => {
      const folder = await findRole(this.project, name, this.folder, neighbour);
      if (folder) await Promise.all(['meta', 'handlers'].map((part) => roleFile(this.project, folder, part)));
    });
    for (const { fields, name } of roles) {
      const outer = inherit(walk.outer, fields, walk.path, 'role');
      const parameters = definitionsIn(fields, walk.path, PARAMETER).filter((each) => !isKeyword(each.name));
      const variables = [...outer.variables, ...parameters];
      await this.addRole({ ...walk, outer: { ...outer, variables } }, fields, name, asMapping(null));
    }
  }

  private async addRole(before: Walk, entry: Mapping, written: string, options: Mapping): Promise<void> {
    const { project } = this;
    const role = this.withFolders(before, written);
    const neighbour = before.outer.roleFolders.at(-1);
    const folder = isTemplate(role) ? null : await findRole(project, role, this.folder, neighbour);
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
    const [isShown, count] = [this.traces.roles.some((each) => shortRole(each) === shortRole(role)), this.steps.length];
    if (!isShown && this.stepsNeverRun > MOST_STEPS_NEVER_RUN) this.addUnknown(walk, entry, written);
    else if (tasks) await this.addContent(walk, tasks);
    if (!isShown) this.stepsNeverRun += this.steps.length - count;

    const handlers = await roleFile(project, folder, 'handlers', options.text('handlers_from') ?? 'main');
    const amongHandlers = { ...walk, list: this.handlers, outer: { ...outer, notify: [], guard: null } };
    if (handlers === 'broken') this.addUnknown(amongHandlers, entry, written);
    else if (handlers && !this.filesOfHandlers.has(handlers.path)) {
      this.filesOfHandlers.add(handlers.path);
      await this.addContent(amongHandlers, handlers);
    }
  }
}
