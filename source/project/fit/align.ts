import { OLD_GATHERING_FACTS } from '../../diagnosis/ending/versions.ts';
import { GATHERING_FACTS } from '../../store/batches.ts';
import { Flag } from '../../store/entries.ts';
import { isTemplate, type Script, type Step } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import { splitRole, type Task } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { includedBy, parseTaskPath } from '../logged-places.ts';
import { hasOwnWords, nameMatcher, squeezed } from '../names.ts';

// Which step of a play each task of a log is.

export type Choices = [Step, ...Step[]];

/** Ansible adds these tasks itself. */
const IMPLICIT = /^(?:\S+ : )?Validating arguments against arg spec /;

const baseName = (path: string) => path.replace(/^.*\//s, '');

/** Finds steps by the name that a log shows. */
class StepIndex {
  private readonly literal: Map<string, Step[]>;
  private readonly templated: { step: Step; fits: (shown: string) => boolean }[];
  /** Any task may be one of these. */
  readonly unknown: Step[];
  private readonly known = new Map<string, Step[]>();

  constructor(steps: readonly Step[]) {
    const named = steps.filter(({ kind, name }) => kind !== 'unknown' && name !== null);
    this.literal = groupBy(named, ({ name }) => squeezed(name ?? ''));
    const facts = this.literal.get(GATHERING_FACTS);
    if (facts) this.literal.set(OLD_GATHERING_FACTS, [...facts, ...(this.literal.get(OLD_GATHERING_FACTS) ?? [])]);
    this.templated = named.flatMap((step) =>
      isTemplate(step.name ?? '') ? { step, fits: nameMatcher(step.name ?? '') } : [],
    );
    this.unknown = steps.filter(({ kind }) => kind === 'unknown');
  }

  find(shown: string): Step[] {
    let steps = this.known.get(shown);
    if (steps) return steps;
    const { role, rest } = splitRole(shown);
    const named = (name: string) => [
      ...(this.literal.get(name) ?? []),
      ...this.templated.filter(({ fits }) => fits(name)).map(({ step }) => step),
    ];
    const inRole = named(squeezed(rest)).filter((step) => role !== null && step.role === role);
    // An include_role has no role before its name, and in older versions neither has a name that holds its role's.
    const bare = named(squeezed(shown)).filter(
      (step) => step.role === null || step.includesRole || (role === null && shown.includes(baseName(step.role))),
    );
    steps = [...new Set([...inRole, ...bare])].sort((a, b) => a.position - b.position);
    // display_args_to_stdout makes it `TASK [Copy src=a, dest=b]`.
    const withoutArguments = shown.replace(/ \w+=.*/s, '');
    if (steps.length === 0 && withoutArguments !== shown) steps = this.find(withoutArguments);
    this.known.set(shown, steps);
    return steps;
  }
}

/** It would fit any name, so it is no sign that the playbook is the log's. */
export const fitsAnything = ({ kind, name }: Step): boolean =>
  kind === 'unknown' || (isTemplate(name ?? '') && !hasOwnWords(name ?? ''));

/** Keeps those that pass, unless none does. */
function prefer(steps: Step[], test: (step: Step) => boolean): Step[] {
  const kept = steps.length > 1 ? steps.filter(test) : steps;
  return kept.length > 0 ? kept : steps;
}

/** Follows each host of a batch through the play. Hosts part at includes and rescues, so each has its own place. */
export class Aligner {
  private readonly steps: StepIndex;
  private readonly handlers: StepIndex;
  private readonly places = new Map<number, Step>();
  private readonly failed = new Set<number>();
  private readonly tasksAt = new Map<number, Task>();

  /** `mayHide`: the log may leave out a task that no host has anything to show for. */
  constructor(
    private readonly script: Script,
    private readonly mayHide: boolean,
  ) {
    this.steps = new StepIndex(script.steps);
    this.handlers = new StepIndex(script.handlers);
  }

  /** Each task's steps, or else the first task that is not where the play has it. */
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

  /** Of two handlers with one name, the later runs. Some formats do not mark a handler, so any task may be one. */
  private chooseHandler(task: Task, isNoStep: boolean): Step[] {
    const all = this.handlers.find(task.name ?? '').filter((step) => standsAt(step, task));
    const named = all.filter((step) => !fitsAnything(step));
    const mayBeAny = task.isHandler || (isNoStep && !task.run.source.isText);
    return (named.length === 0 && mayBeAny ? [...this.handlers.unknown, ...all] : named).reverse();
  }

  private choose(task: Task, host: number, from: Step | undefined): Step[] {
    const named = this.steps.find(task.name ?? '').filter((step) => standsAt(step, task));
    const steps = this.chooseAmong(named, task, host, from);
    return steps.length > 0 ? steps : this.chooseAmong(this.steps.unknown, task, host, from);
  }

  private chooseAmong(named: Step[], task: Task, host: number, from: Step | undefined): Step[] {
    const mayRepeat = (step: Step) => step === from && step.kind !== 'task';
    const ahead = named.filter((step) => step.position > (from?.position ?? -1) || mayRepeat(step));
    const isInLoop = (step: Step) => step.loop !== null && step.loop === from?.loop;
    // A banner with no result names no host to follow, and under `free` the tasks are in no one host's order.
    const anywhere = host < 0 || this.isFree(task) ? named : [];
    let steps = [...new Set([...ahead.filter(isInLoop), ...named.filter(isInLoop), ...ahead, ...anywhere])];
    steps = prefer(steps, (step) => !fitsAnything(step));
    steps = prefer(steps, (step) => !step.isInRescue || this.failed.has(host));
    // Every host has passed a step whose banner had nothing under it, so the same name again is the next such step.
    steps = prefer(
      steps,
      (step) => step.kind !== 'task' || isInLoop(step) || this.tasksAt.get(step.position)?.firstResult !== 0,
    );
    steps = prefer(steps, (step) => this.isLedTo(step, host));
    if (this.mayHide || this.isFree(task)) return steps;
    // Where all is printed, no host gets past a step that it must run, unless --tags leaves out all with those tags.
    const blocked = new Set<string>();
    return steps.filter((step) => {
      if (blocked.has('') || blocked.has(step.tags)) return false;
      const isEntered =
        step.include === null || step.include === from?.include || (step.loop === null && this.isLedTo(step, host));
      const isAhead = step.position > (from?.position ?? -1);
      if (isAhead && isEntered && !step.isOptional && !(step.guard && this.failed.has(host))) blocked.add(step.tags);
      return true;
    });
  }

  private isFree({ play }: Task): boolean {
    return play.isFree || this.script.isFree;
  }

  /** Whether the includes above a step brought their files in for this host. */
  private isLedTo({ include }: Step, host: number): boolean {
    if (!include) return true;
    const task = this.tasksAt.get(include.position);
    if (!task) return false;
    const { entries } = task.run;
    const own = task.results().filter((result) => entries.host(result) === host);
    const isThis = (target: string | null) =>
      target === null || isTemplate(include.target) || baseName(target).endsWith(baseName(include.target));
    const above = this.script.steps[include.position];
    if (own.length === 0) return above !== undefined && this.isLedTo(above, host);
    return own.some((result) => entries.status(result) !== 'skipped' && isThis(includedBy(task.run, result)));
  }
}

/** Where the log gives a task's place, the step must be there. */
function standsAt(step: Step, { path }: Task): boolean {
  const logged = parseTaskPath(path);
  if (!logged?.line || step.name === GATHERING_FACTS) return true;
  return baseName(logged.file) === baseName(step.path) && step.line <= logged.line && logged.line <= step.lastLine;
}
