import { isFailure } from '../store/outcome.ts';
import type { PlannedPlay, Step } from '../store/plan.ts';
import { perRevision, type Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';
import { sortedNames } from '../util/natural-order.ts';
import { endingOf } from './ending/ending.ts';
import { isHandlerStep, plannedPlayOf, runsOnce, stepOf } from './planned.ts';

// A task with a condition such as `written is changed` is a handler written by hand. If a host stops between the change
// and that task, no second run executes the task, because that run finds nothing to change.

export interface FollowUp {
  step: Step;
  play: string;
  hosts: string[];
}

/** What one host did of the playbook. */
interface Progress {
  /** The steps at which it has a result that is no failure. */
  done: Set<Step>;
  /** The steps at which it changed something. */
  changed: Set<Step>;
  /** Its last play and its furthest step there. */
  play: PlannedPlay | undefined;
  position: number;
}

/** The tasks of that kind that this run's unfinished hosts never got through. Empty without the playbook. */
export const followUpsOf = perRevision((run): FollowUp[] => {
  const plays = run.isCheckMode ? [] : (run.plan?.plays ?? []);
  const stepsOf = (play: PlannedPlay) => play.script?.steps ?? play.laterSteps;
  const mayMatter = ({ conditions, sets, changesRead }: Step) =>
    conditions.length + sets.length + changesRead.length > 0;
  if (!plays.some((play) => stepsOf(play).some(({ changesRead }) => changesRead.length > 0))) return [];
  const candidates = plays.map((play) => ({
    play,
    steps: stepsOf(play).filter(mayMatter),
    isFor: hostTest(run, play),
  }));
  const unfinished = endingOf(run)
    .hosts()
    .filter(({ state, stop }) => state !== 'finished' && (state !== 'unknown' || stop !== null));
  const missed = [
    ...progressOf(
      run,
      unfinished.map(({ host }) => host),
    ),
  ].flatMap(([host, progress]) => {
    const found: { step: Step; play: string; host: string }[] = [];
    /** The registered results that say `changed`, and the facts that were set from those. */
    const [results, facts] = [new Set<string>(), new Set<string>()];
    const last = plays.findIndex((play) => play === progress.play);
    for (const [index, { play, steps, isFor }] of candidates.entries())
      for (const step of index <= last || isFor(host) ? steps : []) {
        const isAhead = index > last || (index === last && step.position >= progress.position);
        const dependsOnChange =
          step.changesRead.some((name) => results.has(name)) ||
          step.conditions.some(({ text }) => [...facts].some((name) => asksFor(text, name)));
        const isMissed = dependsOnChange && isAhead && !progress.done.has(step) && !step.isInRescue;
        const setsFacts = step.sets.some(({ level }) => level === 'set_fact');
        if (isMissed && !setsFacts) found.push({ step, play: play.name, host });
        for (const { name, level } of step.sets) {
          if (level === 'set_fact') facts[dependsOnChange ? 'add' : 'delete'](name);
          else results[progress.changed.has(step) || isMissed ? 'add' : 'delete'](name);
        }
      }
    return found;
  });
  return [...groupBy(missed, ({ step }) => step)].map(([step, own]) => ({
    step,
    play: own[0].play,
    hosts: sortedNames(own.map(({ host }) => host)),
  }));
});

/** Whether a condition needs this fact to be true. */
const asksFor = (condition: string, name: string) =>
  /^\w+$/.test(name) &&
  new RegExp(String.raw`(?<![\w.]|\bnot[ (]+)${name}\b(?!\s+is\s+(?:not\s+|un)defined)`).test(condition);

/** Whether a play was meant for a host. In doubt it was, since the answer is only a list of things to check. */
function hostTest({ record, plan }: Run, play: PlannedPlay): (host: string) => boolean {
  const { hosts, mayHaveOtherHosts } = record?.plays[plan?.plays.indexOf(play) ?? -1] ?? play;
  const known = new Set(hosts);
  return (host) => mayHaveOtherHosts || known.has(host);
}

function progressOf(run: Run, hosts: readonly string[]): Map<string, Progress> {
  const all = new Map<string, Progress>(
    hosts.map((host) => [host, { done: new Set(), changed: new Set(), play: undefined, position: 0 }]),
  );
  for (const task of run.tasks()) {
    const [step, play] = [stepOf(task), plannedPlayOf(task.play)];
    if (!step || isHandlerStep(task)) continue;
    for (const entry of task.results()) {
      const [host, outcome] = [run.hostName(entry), run.entries.outcome(entry)];
      // Ansible gives a run_once task's registered result to every host of the batch.
      for (const each of runsOnce(task) ? task.play.hostNames() : [host]) {
        if (outcome === 'changed') all.get(each)?.changed.add(step);
        if (!isFailure(outcome)) all.get(each)?.done.add(step);
      }
      const own = all.get(host);
      // An `always` section runs after the failure, and so does not show how far the host came.
      if (!own || (own.play === play && (step.isInAlways || step.isInRescue))) continue;
      own.position = own.play === play ? Math.max(own.position, step.position) : step.position;
      own.play = play;
    }
  }
  return all;
}
