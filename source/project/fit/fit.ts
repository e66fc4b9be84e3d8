import { failuresByBatch } from '../../diagnosis/aftermath.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { hiddenResults } from '../../diagnosis/hidden.ts';
import { isEnding, type Script, type Step } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import { perRevision, type Run } from '../../store/run.ts';
import { splitRole, type Task } from '../../store/task.ts';
import { UserError } from '../../util/limits.ts';
import type { Pace } from '../../util/pace.ts';
import { inSlices } from '../../util/steps.ts';
import { includedBy } from '../logged-places.ts';
import { fitsName, hasOwnWords } from '../names.ts';
import { playsOf, type WrittenPlay } from '../playbook/plays.ts';
import { scriptOf, type Traces } from '../playbook/script.ts';
import type { Project } from '../project.ts';
import { Aligner, fitsAnything, type Choices } from './align.ts';
import { type Matched } from './members.ts';

export interface FittedPlay extends Matched {
  script: Script | null;
  expected: Step[];
}

/** How one playbook lies over a run. */
export interface Fit {
  playbook: string;
  /** Empty if its plays are not the log's. */
  plays: FittedPlay[];
  steps: Map<Task, Choices>;
  /** Each goes on from the playbook's name: "has no task …". */
  misfits: string[];
}

/** Null if nothing but templates, or names such as `all`, ties the playbook to the run. */
export async function fitPlaybook(project: Project, playbook: string, run: Run, pace: Pace): Promise<Fit | null> {
  const written = await playsOf(project, playbook);
  const plays = written.map((play): FittedPlay => ({ play, batches: [], script: null, expected: [] }));
  const fit: Fit = { playbook, plays, steps: new Map(), misfits: [] };
  const stray = matchBatches(run, plays);
  if (stray === run.plays[0]) return null;

  for (const [index, fitted] of plays.entries()) {
    const { play, batches } = fitted;
    const { fields } = play;
    if (!fields || batches.length === 0) continue;
    const traces = tracesOf(run);
    const key = JSON.stringify(['script', playbook, index, traces]);
    try {
      const script = await project.once(key, () => scriptOf(project, play, fields, traces));
      await alignBatches(fit, batches, script, pace);
      fitted.script = script;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      fit.misfits.push(error.message.replace(/^(?=more than)/, 'has '));
    }
  }
  const isNamed = ({ play: { fields, name }, batches }: FittedPlay) =>
    batches.length > 0 && fields?.text('name') && hasOwnWords(name);
  const isTelling = ([step]: Choices) => step.position > 0 && !fitsAnything(step);
  if (!plays.some(isNamed) && ![...fit.steps.values()].some(isTelling)) return null;

  if (stray) return { ...fit, plays: [], misfits: [`has no play "${stray.name}" where the log has it`] };
  findGaps(run, fit);
  const unstarted = plays.find(({ batches }) => batches.length === 0);
  if (unstarted && !mayHaveGivenUp(run, fit))
    return { ...fit, plays: [], misfits: [`has a play that the run did not: "${unstarted.play.name}"`] };
  return fit;
}

/** Every play prints a banner for each batch, even with no host. Returns the first banner that is out of place. */
function matchBatches(run: Run, plays: FittedPlay[]): Play | undefined {
  const fits = (play: WrittenPlay | undefined, { name }: Play) =>
    play?.fields && name !== null && fitsName(play.name, name);
  let at = -1;
  const seen = new Set<number>();
  return run.plays.find((batch) => {
    const current = plays[at]?.play;
    const isSameAgain = current?.serial.length && fits(current, batch) && !batch.hasNoHosts;
    if (!isSameAgain || [...batch.hostIds()].some((host) => seen.has(host))) {
      if (!fits(plays[++at]?.play, batch)) return true;
      seen.clear();
    }
    plays[at]?.batches.push(batch);
    if (plays[at]?.play.serial.length) for (const host of batch.hostIds()) seen.add(host);
    return false;
  });
}

const tracesOf = perRevision((run): Traces => {
  const roles = new Set(run.tasks().flatMap(({ name }) => splitRole(name ?? '').role ?? []));
  const included = new Map<string, string[]>();
  for (const task of run.tasks()) {
    const labels = new Set(included.get(task.name ?? ''));
    for (let result = task.firstResult; result; result = run.entries.next(result))
      labels.add(includedBy(run, result) ?? '');
    labels.delete('');
    if (labels.size > 0) included.set(task.name ?? '', [...labels]);
  }
  return { included: [...included], roles: [...roles] };
});

async function alignBatches(fit: Fit, batches: Play[], script: Script, pace: Pace): Promise<void> {
  const aligner = new Aligner(
    script,
    batches.some(({ run }) => hiddenResults(run).any),
  );
  const all = [];
  for (const batch of batches) {
    const aligned = await inSlices(aligner.align(batch), pace);
    if (!(aligned instanceof Map))
      throw new UserError(
        aligned.name === null
          ? 'cannot be matched to a task that has no name in the log'
          : `has no task "${aligned.name}" where the log has it`,
      );
    all.push(aligned);
  }
  for (const aligned of all) for (const [task, steps] of aligned) fit.steps.set(task, steps);
}

/** A step that no host ran, though hosts got past it, was added since. Tags, a failure or hidden results may excuse it. */
function findGaps(run: Run, fit: Fit): void {
  const shownTags = new Set([...fit.steps].flatMap(([task, [step]]) => (task.isHandler ? [] : step.tags)));
  // --start-at-task passes over all that comes before the first task of the log.
  let hasBegun = false;
  for (const play of fit.plays) {
    const { script } = play;
    if (!script) continue;
    play.expected = script.steps.filter(
      ({ kind, isOptional, tags }) => kind === 'task' && !isOptional && shownTags.has(tags),
    );
    for (const batch of hiddenResults(run).any ? [] : play.batches) {
      const choices = batch.tasks.flatMap((task) => fit.steps.get(task) ?? []);
      const shown = new Set(choices.filter((step) => step.position > 0 && script.steps[step.position] === step));
      const positions = [...shown].filter((step) => !fitsAnything(step)).map(({ position }) => position);
      if (positions.length === 0) continue;
      const hasFailure = batch.tasks.some((task) => task.mayHoldFailure) || run.errors.length > 0;
      const mayEndEarly = hasFailure || !run.recap || script.steps.some(isEnding);
      const firsts = batch.tasks.flatMap((task) => fit.steps.get(task)?.[0] ?? []).filter((step) => shown.has(step));
      const from = hasBegun ? 0 : positions.reduce((a, b) => Math.min(a, b));
      const to = mayEndEarly ? firsts.reduce((most, { position }) => Math.max(most, position), 0) : Infinity;
      hasBegun = true;
      const isExcused = ({ guard, role }: Step) =>
        (hasFailure && (guard !== null || script.forcesHandlers)) ||
        script.steps.some((each) => each.meta === 'end_role' && each.role === role);
      const gap = play.expected.find(
        (step) => step.position > from && step.position < to && !shown.has(step) && !isExcused(step),
      );
      if (!gap) continue;
      fit.misfits.push(`has a task that the run did not: "${gap.name}"`);
      for (const task of play.batches.flatMap(({ tasks }) => tasks)) fit.steps.delete(task);
      [play.script, play.expected] = [null, []];
      break;
    }
  }
}

/** Whether anything explains that the playbook's later plays are not in the log. */
function mayHaveGivenUp(run: Run, { plays, steps }: Fit): boolean {
  const last = run.plays.at(-1);
  if (!run.recap || !last || last.wasAborted || fatalErrors(run).length > 0) return true;
  const failures = failuresByBatch(run).get(last) ?? [];
  const failed = new Set(failures.map(({ entry }) => run.hostName(entry)));
  const script = plays.findLast(({ batches }) => batches.length > 0)?.script;
  const stopsOthers = (step?: Step) => step?.isFatal !== false || step.isRunOnce !== false;
  return (
    failed.size > 0 &&
    (last.hostNames().every((host) => failed.has(host)) ||
      script?.maxFailPercentage !== Infinity ||
      failures.some(({ task }) => stopsOthers(steps.get(task)?.[0])))
  );
}
