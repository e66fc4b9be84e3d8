import { dirname } from 'node:path';
import { failuresByBatch } from '../../diagnosis/aftermath.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { hiddenResults } from '../../diagnosis/hidden.ts';
import { endsPlay, isLocalhost, type Script, type Step } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { UserError } from '../../util/limits.ts';
import type { Pace } from '../../util/pace.ts';
import { inSlices } from '../../util/incremental.ts';
import { fitsName, hasOwnWords } from '../names.ts';
import { playsOf, type WrittenPlay } from '../playbook/plays.ts';
import { ScriptBuilder } from '../playbook/script.ts';
import { tracesOf } from '../playbook/traces.ts';
import type { Project } from '../project.ts';
import { settingsOf, type Settings } from '../settings.ts';
import { asMapping } from '../yaml.ts';
import { Aligner, fitsAnything, type Choices } from './align.ts';
import { type Matched } from './members.ts';

// Checks one playbook against a run: its plays against the PLAY banners, and then each play's steps against the tasks.

export interface FittedPlay extends Matched {
  script: Script | null;
  laterSteps: readonly Step[];
  expected: Step[];
}

/** The result of matching one playbook to a run. */
export interface Fit {
  playbook: string;
  /** The playbook's plays. Empty if they do not match the plays of the log. */
  plays: FittedPlay[];
  steps: Map<Task, Choices>;
  /** How the playbook differs from the log. Each sentence is worded to follow the playbook's name: "has no task …". */
  mismatches: string[];
}

/** What all playbooks that are tried for one run share. They often import the same plays, which are matched once. */
export interface Fitting {
  project: Project;
  run: Run;
  pace: Pace;
  playMatches: Map<string, PlayMatch>;
}

/** Matches a playbook to the run. Null if nothing but templates, or names such as `all`, ties the two together. */
export async function fitPlaybook(playbook: string, fitting: Fitting): Promise<Fit | null> {
  const { project, run, playMatches } = fitting;
  const written = await playsOf(project, playbook);
  const plays = written.map((play): FittedPlay => ({ play, batches: [], script: null, laterSteps: [], expected: [] }));
  const fit: Fit = { playbook, plays, steps: new Map(), mismatches: [] };
  const unmatched = matchBatches(run, plays);
  if (unmatched === run.plays[0]) return null;

  const settings = await settingsOf(project, playbook, run);
  let start = 0;
  for (const fitted of plays.filter(({ batches }) => batches.length > 0)) {
    const key = keyOf(fitted.play, settings, start, (start += fitted.batches.length));
    const match = playMatches.get(key) ?? (await matchPlay(fitted, settings, fitting));
    playMatches.set(key, match);
    if (typeof match === 'string') fit.mismatches.push(match);
    else fitted.script = match.script;
    for (const [task, steps] of typeof match === 'string' ? [] : match.steps) fit.steps.set(task, steps);
  }
  // If the log has only fact gathering, an unnamed play can be recognised only by the group that it is named after.
  const hasOnlyFacts =
    !unmatched && fit.mismatches.length === 0 && [...fit.steps.values()].every(([step]) => step.position === 0);
  const isNamed = ({ play: { fields, name }, batches }: FittedPlay) =>
    batches.length > 0 &&
    hasOwnWords(name) &&
    (fields?.text('name') || (hasOnlyFacts && name !== 'all' && !isLocalhost(name)));
  const isDistinctive = ([step]: Choices) => step.position > 0 && !fitsAnything(step);
  if (!plays.some(isNamed) && ![...fit.steps.values()].some(isDistinctive)) return null;

  if (!unmatched) findGaps(project, run, fit);
  const unstarted = plays.find(({ batches }) => batches.length === 0)?.play;
  if (!unmatched && (!unstarted || mayHaveStoppedEarly(run, fit))) return fit;
  const difference = unmatched
    ? `has no play "${unmatched.name}" where the log has it`
    : `has a play that the run did not: "${unstarted?.name}"`;
  const mismatch =
    unstarted?.fields === null
      ? `imports ${unstarted.name}, which playbill cannot follow.`
      : explainMismatch(project, difference);
  return { ...fit, plays: [], mismatches: [mismatch] };
}

/** The limit on steps to read from plays that never started. Reading all of a large playbook would delay the plan. */
const MOST_LATER_STEPS = 500;

/**
 * Fills in `laterSteps` for the plays that never started, if the run registered a change. Such a play may have a task
 * that depends on the change, as a reboot after an upgrade does.
 */
export async function readLaterPlays({ playbook, plays, steps }: Fit, { project, run }: Fitting): Promise<void> {
  const registersChange = ([task, [step]]: [Task, Choices]) =>
    step.sets.length > 0 && task.results().some((entry) => run.entries.status(entry) === 'changed');
  const later = plays.filter(({ batches, play }) => batches.length === 0 && play.fields);
  if (later.length === 0 || ![...steps].some(registersChange)) return;
  const settings = await settingsOf(project, playbook, run);
  let count = 0;
  for (const fitted of later) {
    const script = count < MOST_LATER_STEPS ? await scriptOf(fitted, settings, project) : '';
    if (typeof script === 'string') return;
    fitted.laterSteps = script.steps;
    count += script.steps.length;
  }
}

/**
 * Gives each play its batches from the log, and returns the first batch that does not fit. This can go in order,
 * because Ansible prints a banner for every play, even for one with no hosts.
 */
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

/** A play's script and the steps of each of its tasks, or a sentence on why the play does not match the log. */
type PlayMatch = { script: Script; steps: [Task, Choices][] } | string;

/** A play's tasks in order, or why they cannot be listed. */
function scriptOf({ play, batches }: Matched, settings: Settings, project: Project): Promise<Script | string> {
  const traces = tracesOf(batches);
  const write = () =>
    new ScriptBuilder(project, dirname(play.path), settings, traces).build(play, asMapping(play.fields));
  return project.once(`script ${keyOf(play, settings, traces)}`, write).catch((error: unknown) => {
    if (error instanceof UserError) return `has ${error.message}, so playbill does not use "${play.name}".`;
    throw error;
  });
}

async function matchPlay(matched: Matched, settings: Settings, { project, run, pace }: Fitting): Promise<PlayMatch> {
  const script = await scriptOf(matched, settings, project);
  if (typeof script === 'string') return script;
  const aligner = new Aligner(script, hiddenResults(run).any);
  const steps = [];
  for (const batch of matched.batches) {
    const aligned = await inSlices(aligner.align(batch), pace);
    if (aligned instanceof Map) steps.push([...aligned]);
    else if (aligned.name === null) return 'cannot be matched to a task that has no name in the log.';
    else return explainMismatch(project, `has no task "${aligned.name}" where the log has it`);
  }
  return { script, steps: steps.flat() };
}

/** A cache key that is the same for a play which several playbooks import in the same way. */
const keyOf = (play: WrittenPlay, ...more: unknown[]) =>
  JSON.stringify([{ ...play, fields: play.fields?.line }, ...more]);

/** Completes a sentence about a difference between the playbook and the log with its likely explanation. */
const explainMismatch = ({ isPartlyRead }: Project, difference: string) =>
  isPartlyRead
    ? `${difference}. The project is too large to search whole, so the run's playbook may be another.`
    : `${difference}. It has changed since, or is not this run's.`;

/**
 * Looks for a step that no host ran although hosts got past it, which means that it was added after the run. Tags, a
 * failure or hidden results can also explain a missing step. A play with an unexplained gap loses its script.
 */
function findGaps(project: Project, run: Run, fit: Fit): void {
  const shownTags = new Set([...fit.steps].flatMap(([task, [step]]) => (task.isHandler ? [] : step.tags)));
  // --start-at-task passes over all that comes before the first task of the log.
  let hasBegun = false;
  for (const play of fit.plays) {
    const { script } = play;
    if (!script) continue;
    play.expected = script.steps.filter(
      ({ kind, isOptional, include, tags }) => kind === 'task' && !isOptional && !include && shownTags.has(tags),
    );
    const ended = new Set(script.steps.flatMap(({ meta, role }) => (meta === 'end_role' ? [role] : [])));
    for (const batch of hiddenResults(run).any ? [] : play.batches) {
      const choices = batch.tasks.flatMap((task) => fit.steps.get(task) ?? []);
      const shown = new Set(choices.filter((step) => step.position > 0 && script.steps[step.position] === step));
      const positions = [...shown].filter((step) => !fitsAnything(step)).map(({ position }) => position);
      if (positions.length === 0) continue;
      const hasFailure = batch.tasks.some((task) => task.mayHoldFailure) || run.errors.length > 0;
      const mayEndEarly = hasFailure || !run.recap || endsAtRole(batch, fit) || script.steps.some(endsPlay);
      const firsts = batch.tasks.flatMap((task) => fit.steps.get(task)?.[0] ?? []).filter((step) => shown.has(step));
      const from = hasBegun ? 0 : positions.reduce((a, b) => Math.min(a, b));
      const to = mayEndEarly ? firsts.reduce((most, { position }) => Math.max(most, position), 0) : Infinity;
      hasBegun = true;
      const isExcused = ({ guard, role }: Step) =>
        (hasFailure && (guard !== null || script.forcesHandlers)) || ended.has(role);
      const gap = play.expected.find(
        (step) => step.position > from && step.position < to && !shown.has(step) && !isExcused(step),
      );
      if (!gap) continue;
      fit.mismatches.push(explainMismatch(project, `has a task that the run did not: "${gap.name}"`));
      for (const task of play.batches.flatMap(({ tasks }) => tasks)) fit.steps.delete(task);
      [play.script, play.expected] = [null, []];
      break;
    }
  }
}

/**
 * Whether a batch ends at an `include_role`. A missing role fails its hosts, and older versions say so only on standard
 * error.
 */
const endsAtRole = ({ tasks }: Play, { steps }: Fit) =>
  tasks.slice(-1).some((task) => steps.get(task)?.[0].includesRole);

/** Whether anything explains that the playbook's later plays are not in the log. */
function mayHaveStoppedEarly(run: Run, fit: Fit): boolean {
  const { plays, steps } = fit;
  const last = run.plays.at(-1);
  if (!run.recap || !last || last.wasAborted || fatalErrors(run).length > 0 || endsAtRole(last, fit)) return true;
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
