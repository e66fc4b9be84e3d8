import { isFailure } from '../store/outcome.ts';
import type { PlannedPlay, Step } from '../store/plan.ts';
import { perRevision, type Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';
import { sortedNames } from '../util/natural-order.ts';
import { endingOf } from './ending/ending.ts';
import { isHandlerStep, plannedPlayOf, runsOnce, stepOf } from './planned.ts';

// A follow-up is a task with a condition such as `when: config is changed`, so it works like a handler. If a host stops
// between the change and that task, a second run skips the task, because it finds nothing to change.

export interface FollowUp {
  step: Step;
  play: string;
  hosts: string[];
}

/** How far one host got through the playbook. */
interface Progress {
  isUnfinished: boolean;
  /** The conditional steps at which the host has a result that is not a failure. */
  done: Set<Step>;
  /** The steps at which the host changed something, and whose results are registered. */
  changed: Set<Step>;
  /** The steps that a failure made the host skip on its way to a rescue section. */
  passedOver: Set<Step>;
  /** The host's last play. `position` is its furthest step there. */
  play: PlannedPlay | undefined;
  position: number;
}

/**
 * The follow-up tasks that hosts missed because of a failure. Empty if the run passed, or if the playbook is not known.
 */
export const followUpsOf = perRevision((run): FollowUp[] => {
  const plays = run.isCheckMode || endingOf(run).status() === 'ok' ? [] : (run.plan?.plays ?? []);
  if (!plays.some((play) => stepsOf(play).some(({ changesRead }) => changesRead.length > 0))) return [];
  const tests = plays.map((play) => hostTest(run, play));
  const hosts = [...progressOf(run)].flatMap(([host, progress]) => {
    const last = plays.findIndex((play) => play === progress.play);
    return progress.changed.size > 0
      ? { host, progress, own: plays.filter((_, at) => at <= last || tests[at]?.(host)) }
      : [];
  });
  // Thousands of hosts can stop at one place, so those that did the same are followed through the playbook together.
  const alike = groupBy(hosts, ({ progress: { isUnfinished, done, changed, passedOver, position }, own }) =>
    JSON.stringify([
      isUnfinished,
      position,
      own.map(({ name }) => name),
      ...[done, changed, passedOver].map((steps) => [...steps].map(placeOf)),
    ]),
  );
  const missed = [...alike.values()].flatMap((same) =>
    missedBy(same[0].progress, same[0].own).map((each) => ({ ...each, hosts: same.map(({ host }) => host) })),
  );
  return [...groupBy(missed, ({ step }) => step).values()].map((own) => ({
    ...own[0],
    hosts: sortedNames(own.flatMap((each) => each.hosts)),
  }));
});

const stepsOf = ({ script, laterSteps }: PlannedPlay) => script?.steps ?? laterSteps;

const placeOf = ({ position, line }: Step) => `${position}:${line}`;

/** Follows one host through its plays, and notes which variables would have told a task that something changed. */
function missedBy(progress: Progress, plays: readonly PlannedPlay[]): Omit<FollowUp, 'hosts'>[] {
  const missed = [];
  const [changedResults, factsFromChanges] = [new Set<string>(), new Set<string>()];
  const last = plays.findIndex((play) => play === progress.play);
  for (const [index, play] of plays.entries())
    for (const step of stepsOf(play)) {
      const isAhead = progress.isUnfinished && (index > last || (index === last && step.position >= progress.position));
      const waitsForChange =
        step.changesRead.some((name) => changedResults.has(name)) ||
        step.conditions.some(({ text }) => [...factsFromChanges].some((name) => asksFor(text, name)));
      const isMissed =
        waitsForChange && (isAhead || progress.passedOver.has(step)) && !progress.done.has(step) && !step.isInRescue;
      // Setting a fact does nothing to a host, so only the tasks that read the fact are listed.
      if (isMissed && step.sets.every(({ level }) => level !== 'set_fact')) missed.push({ step, play: play.name });
      for (const { name, level } of step.sets) {
        const [names, holds] =
          level === 'set_fact'
            ? [factsFromChanges, waitsForChange]
            : [changedResults, isMissed || progress.changed.has(step)];
        if (holds) names.add(name);
        else names.delete(name);
      }
    }
  return missed;
}

/** Whether a condition needs this fact to be true. */
const asksFor = (condition: string, name: string) =>
  /^\w+$/.test(name) &&
  new RegExp(String.raw`(?<![\w.]|\bnot[ (]+)${name}\b(?!\s+is\s+(?:not\s+|un)defined)`).test(condition);

/**
 * Returns a test of whether a play was meant for a host. In doubt it says yes, since the user only gets a list to
 * check.
 */
function hostTest({ record, plan }: Run, play: PlannedPlay): (host: string) => boolean {
  const { hosts, mayHaveOtherHosts } = record?.plays[plan?.plays.indexOf(play) ?? -1] ?? play;
  const known = new Set(hosts);
  return (host) => mayHaveOtherHosts || known.has(host);
}

function progressOf(run: Run): Map<string, Progress> {
  const all = new Map<string, Progress>();
  for (const { host, state, stop } of endingOf(run).hosts()) {
    const isUnfinished = state !== 'finished' && (state !== 'unknown' || stop !== null);
    all.set(host, {
      isUnfinished,
      done: new Set(),
      changed: new Set(),
      passedOver: new Set(),
      play: undefined,
      position: 0,
    });
  }
  for (const task of run.tasks()) {
    const [step, play] = [stepOf(task), plannedPlayOf(task.play)];
    if (!step || !play) continue;
    for (const entry of task.results()) {
      const [host, outcome] = [run.hostName(entry), run.entries.outcome(entry)];
      const own = all.get(host);
      // A handler that fails in a flush within a block leaves that block from the host's last task.
      const from = isHandlerStep(task) ? own?.position : step.position;
      // 2.14 can count a failure as real and still go on with the rescue section.
      if (outcome === 'rescued' || outcome === 'failed')
        for (const each of restOfBlock(play, from ?? 0)) own?.passedOver.add(each);
      if (isHandlerStep(task)) continue;
      // A run_once task's registered result is for all the hosts of its batch, even those that failed before the play.
      for (const each of runsOnce(task) ? (play.isSerial ? task.play.hostNames() : all.keys()) : [host]) {
        if (outcome === 'changed' && step.sets.length > 0) all.get(each)?.changed.add(step);
        if (!isFailure(outcome) && isConditional(step)) all.get(each)?.done.add(step);
      }
      // An `always` section runs after the failure, and so does not show how far the host came.
      if (!own || (own.play === play && (step.isInAlways || step.isInRescue))) continue;
      own.position = own.play === play ? Math.max(own.position, step.position) : step.position;
      own.play = play;
    }
  }
  return all;
}

const isConditional = ({ conditions, changesRead }: Step) => conditions.length + changesRead.length > 0;

/** The steps that have a condition, between a failure's position and the rescue section that takes over from it. */
function restOfBlock(play: PlannedPlay, position: number): Step[] {
  const later = stepsOf(play).slice(position + 1);
  const end = later.findIndex(({ guard }) => guard !== 'rescue');
  return later.slice(0, end < 0 ? undefined : end).filter(isConditional);
}
