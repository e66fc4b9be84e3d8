import { OLD_GATHERING_FACTS } from '../../diagnosis/ending/versions.ts';
import { GATHERING_FACTS } from '../../store/batches.ts';
import { Flag } from '../../store/entries.ts';
import { isTemplate, type Script, type Step } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import { splitRole, type Task } from '../../store/task.ts';
import { lastAtMost } from '../../util/bisect.ts';
import { groupBy } from '../../util/group-by.ts';
import { memoShort } from '../../util/memo.ts';
import { includedBy, parseTaskPath } from '../logged-places.ts';
import { hasOwnWords, nameMatcher, collapseSpaces } from '../names.ts';

// Works out which step of a play each task of a log is. The name alone does not tell, because names repeat and can be
// templates, so the order of the tasks is used too.

/** The steps that one task of the log may be, the likeliest first. */
export type Choices = [Step, ...Step[]];

/** Matches the tasks that Ansible adds itself, which have no step in the playbook. */
const IMPLICIT = /^(?:\S+ : )?Validating arguments against arg spec /;

const baseName = (path: string) => path.replace(/^.*\//s, '');

/** The most steps that are listed for one task. If there are more, a longer list would not help to identify it. */
const MOST_CHOICES = 100;

/** Finds steps by the name that a log shows. Each list is in the play's order. */
class StepIndex {
  /** The steps that stand for files or roles that were not found. Any task of the log may come from one of them. */
  readonly unknown: Step[];
  private readonly byRole = new Map<string | null, (name: string) => Step[]>();

  constructor(steps: readonly Step[]) {
    this.unknown = steps.filter(({ kind }) => kind === 'unknown');
    const named = steps.filter(({ kind, name }) => kind !== 'unknown' && name !== null);
    const bare = named.filter(({ role, kind }) => role === null || kind === 'include');
    for (const [role, own] of [...groupBy(named, (step) => step.role), [null, bare] as const]) {
      const byName = groupBy(own, ({ name }) => collapseSpaces(name ?? ''));
      const templated = [...byName].flatMap(([name, alike]) =>
        isTemplate(name) ? { alike, fits: nameMatcher(name) } : [],
      );
      const literal = (name: string) => byName.get(name) ?? [];
      this.byRole.set(role, (name) => [
        ...literal(name),
        ...(name === OLD_GATHERING_FACTS ? literal(GATHERING_FACTS) : []),
        ...templated.filter(({ fits }) => fits(name)).flatMap(({ alike }) => alike),
      ]);
    }
  }

  readonly find: (shown: string) => Step[] = memoShort((shown): Step[] => {
    const { role, rest } = splitRole(shown);
    const inRole = (role !== null && this.byRole.get(role)?.(collapseSpaces(rest))) || [];
    // The log puts no role before the name of an `include_role`. Older versions also leave the role out if the task's
    // name contains it.
    const held = role === null ? [...this.byRole.keys()].filter((own) => own && shown.includes(baseName(own))) : [];
    const bare = [null, ...held].flatMap((own) => this.byRole.get(own)?.(collapseSpaces(shown)) ?? []);
    const steps = [...new Set([...inRole, ...bare])];
    // display_args_to_stdout makes it `TASK [Copy src=a, dest=b]`.
    const withoutArguments = shown.replace(/ \w+=.*/s, '');
    if (steps.length === 0 && withoutArguments !== shown) return this.find(withoutArguments);
    return steps.sort((a, b) => a.position - b.position);
  });
}

const isAllTemplate = memoShort((name) => isTemplate(name) && !hasOwnWords(name));

/** Whether a step would fit any task's name. A match with such a step does not show that the playbook is the log's. */
export const fitsAnything = ({ kind, name }: Step): boolean => kind === 'unknown' || isAllTemplate(name ?? '');

/**
 * Follows each host of a batch through the play's steps. Hosts take different paths at includes and `rescue` sections,
 * so the latest step is tracked for each host.
 */
export class Aligner {
  private readonly steps: StepIndex;
  private readonly handlers: StepIndex;
  /** A "POSITION NAME" string for each include and each file or role that it leads to. */
  private readonly targets: Set<string>;
  private readonly places = new Map<number, Step>();
  private readonly failed = new Set<number>();
  private readonly tasksAt = new Map<number, Task>();

  /** `mayHide` says that the log may leave out whole tasks, as it does when ok or skipped results are hidden. */
  constructor(
    private readonly script: Script,
    private readonly mayHide: boolean,
  ) {
    this.steps = new StepIndex(script.steps);
    this.handlers = new StepIndex(script.handlers);
    this.targets = new Set(
      script.steps.map(({ include }) => `${include?.position} ${baseName(include?.target ?? '')}`),
    );
  }

  /** Returns the possible steps of each task, or else the first task that does not fit the play. */
  *align(batch: Play): Generator<number, Map<Task, Choices> | Task> {
    for (const known of [this.places, this.failed, this.tasksAt]) known.clear();
    const aligned = new Map<Task, Choices>();
    const { entries } = batch.run;
    let latest: Step | undefined;
    for (const task of batch.tasks) {
      yield 0;
      // With ok results hidden, an include can have no banner.
      const isBareInclude = task.name === null && task.results().every((result) => entries.has(result, Flag.include));
      if (isBareInclude || IMPLICIT.test(task.name ?? '')) continue;
      const host = task.firstResult ? entries.host(task.firstResult) : -1;
      const own = task.isHandler ? [] : this.choose(task, host, host < 0 ? latest : this.places.get(host));
      const handlers = own.every(fitsAnything) ? this.chooseHandler(task, own.length === 0) : [];
      const isHandler = handlers.length > 0;
      const [step, ...others] = isHandler ? handlers : own;
      if (!step) return task;
      aligned.set(task, [step, ...others]);
      if (isHandler) continue;
      this.tasksAt.set(step.position, task);
      if (host >= 0 || (step.kind === 'task' && step.position > (latest?.position ?? 0))) latest = step;
      for (let result = task.firstResult; result; result = entries.next(result)) {
        this.places.set(entries.host(result), step);
        if (entries.isFailure(result) && !entries.has(result, Flag.ignored)) this.failed.add(entries.host(result));
      }
    }
    return aligned;
  }

  /**
   * The handlers that a task may be, the last one first, since Ansible runs the later of two with the same name. Some
   * formats do not mark handlers, so any task may be one.
   */
  private chooseHandler(task: Task, isNoStep: boolean): Step[] {
    const all = this.handlers.find(task.name ?? '').filter(matchesLoggedPath(task));
    const named = all.filter((step) => !fitsAnything(step));
    const mayBeAny = task.isHandler || (isNoStep && !task.run.source.isText);
    return (named.length === 0 && mayBeAny ? [...this.handlers.unknown, ...all] : named).reverse();
  }

  private choose(task: Task, host: number, from: Step | undefined): Step[] {
    const steps = this.chooseAmong(this.steps.find(task.name ?? ''), task, host, from);
    return steps.length > 0 ? steps : this.chooseAmong(this.steps.unknown, task, host, from);
  }

  /** Yields the steps that a host can reach from the step `from`, the nearest first. In a loop it can also go back. */
  private *reachable(steps: Step[], from: Step | undefined, isAnywhere: boolean): Generator<Step> {
    // An include or a meta task can have a banner for each host.
    const first = from ? from.position + Number(from.kind === 'task') : 0;
    const before = lastAtMost(steps, first - 1, ({ position }) => position);
    const start = before + Number((steps[before]?.position ?? first) < first);
    let [ahead, back] = [start, start];
    while (isSameLoop(steps[back - 1], from)) back--;
    for (let step; (step = steps[ahead]) && isSameLoop(step, from); ahead++) yield step;
    yield* steps.slice(back, start);
    for (let step; (step = steps[ahead]); ahead++) yield step;
    if (isAnywhere) yield* steps.slice(0, back);
  }

  /**
   * The likeliest of the steps that a task may be. Each reachable step is checked for five signs against it, and each
   * sign outweighs all later ones together. The steps with the lowest score are returned.
   */
  private chooseAmong(named: Step[], task: Task, host: number, from: Step | undefined): Step[] {
    const isThere = matchesLoggedPath(task);
    const brought = task.firstResult ? includedBy(task.run, task.firstResult) : null;
    let [steps, least] = [[] as Step[], Infinity];
    /**
     * The tags of the steps that the host had to run. If the log hides nothing, the task cannot be a later step with
     * the same tags. A step with no tags rules out all later steps, but one with tags may have been left out by
     * `--tags`.
     */
    const blocked = new Set<string>();
    // A task with no result has no host to follow, and under `free` the tasks are not in any one host's order.
    for (const step of this.reachable(named, from, host < 0 || this.isFree(task))) {
      if (!isThere(step)) continue;
      const isIncludedFor = this.isIncludedFor(step, host);
      // If a step's banner had no results, every host is past it, so the same name again must be a later step.
      const isPassed =
        step.kind === 'task' && !isSameLoop(step, from) && this.tasksAt.get(step.position)?.firstResult === 0;
      const leadsElsewhere = brought !== null && !this.targets.has(`${step.position} ${baseName(brought)}`);
      const signs = [
        fitsAnything(step),
        step.isInRescue && !this.failed.has(host),
        isPassed,
        !isIncludedFor,
        leadsElsewhere,
      ];
      const doubt = signs.reduce((sum, sign) => 2 * sum + Number(sign), 0);
      if (doubt < least) {
        [steps, least] = [[], doubt];
        blocked.clear();
      }
      if (doubt > least || blocked.has('') || blocked.has(step.tags)) continue;
      if (steps.length <= MOST_CHOICES) steps.push(steps.length < MOST_CHOICES ? step : { ...step, kind: 'unknown' });
      const isEntered =
        step.include === null || step.include === from?.include || (step.loop === null && isIncludedFor);
      const mustRun =
        isEntered &&
        step.position > (from?.position ?? -1) &&
        !step.isOptional &&
        !(step.guard && this.failed.has(host));
      if (mustRun && !this.mayHide && !this.isFree(task)) blocked.add(step.tags);
      if (least === 0 && (blocked.has('') || steps.length > MOST_CHOICES)) break;
    }
    return steps;
  }

  private isFree({ play }: Task): boolean {
    return play.isFree || this.script.isFree;
  }

  /** Whether the includes above a step brought their files in for this host. */
  private isIncludedFor({ include }: Step, host: number): boolean {
    if (!include) return true;
    const task = this.tasksAt.get(include.position);
    if (!task) return false;
    const { entries } = task.run;
    const own = task.results().filter((result) => entries.host(result) === host);
    const isThis = (target: string | null) =>
      target === null || isTemplate(include.target) || baseName(target).endsWith(baseName(include.target));
    const above = this.script.steps[include.position];
    if (own.length === 0) return above !== undefined && this.isIncludedFor(above, host);
    return own.some((result) => entries.status(result) !== 'skipped' && isThis(includedBy(task.run, result)));
  }
}

const isSameLoop = (step: Step | undefined, from: Step | undefined) =>
  step?.loop !== null && step !== undefined && step.loop === from?.loop;

/** Makes a test of whether a step is at the task's path, if the log gives one. An unknown step may be anywhere. */
function matchesLoggedPath({ path }: Task): (step: Step) => boolean {
  const { file = '', line = null } = parseTaskPath(path) ?? {};
  return (step) =>
    line === null ||
    step.kind === 'unknown' ||
    step.name === GATHERING_FACTS ||
    (step.line <= line && line <= step.lastLine && baseName(file) === baseName(step.path));
}
