import type { PlannedPlay, Step, Switch } from '../store/plan.ts';
import type { Play } from '../store/play.ts';
import { perRevision, type Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';

// Looking things up in a run's plan.

/** The step that a task most likely is. */
export const stepOf = (task: Task): Step | undefined => task.run.plan?.steps.get(task)?.[0];

/** What all the steps that a task may be have in common; undefined if they differ, or if none is known. */
export function agreed<Value>(task: Task, read: (step: Step) => Value): Value | undefined {
  const steps = task.run.plan?.steps.get(task) ?? [];
  const [first, ...others] = steps.map(read);
  const isSame = others.every((other) => other === first || JSON.stringify(other) === JSON.stringify(first));
  return isSame && steps.every(({ kind }) => kind !== 'unknown') ? first : undefined;
}

const playsByBatch = perRevision(
  ({ plan }) => new Map(plan?.plays.flatMap((play) => play.batches.map((batch, at) => [batch, { play, at }] as const))),
);

export const plannedPlayOf = (batch: Play): PlannedPlay | undefined => playsByBatch(batch.run).get(batch)?.play;

/** A batch's hosts, even those with no line in it. Null if that is not known. */
export function plannedHostsOf(batch: Play): readonly string[] | null {
  const place = playsByBatch(batch.run).get(batch);
  const hosts = place?.play.batchHosts?.[place.at];
  return hosts && !place.play.mayHaveOtherHosts ? hosts : null;
}

export function isHandlerStep(task: Task): boolean {
  const step = stepOf(task);
  return step !== undefined && plannedPlayOf(task.play)?.script?.handlers[step.position] === step;
}

/** By host id, the position of the furthest step at which it has a result. Handlers have no place in that order. */
export function positionsIn(batch: Play): Map<number, number> {
  const { entries } = batch.run;
  const positions = new Map<number, number>();
  const hosts = batch.hostIds().size;
  const isInOrder = !batch.isFree && !plannedPlayOf(batch)?.script?.isFree;
  for (const task of batch.tasks.toReversed()) {
    const step = isHandlerStep(task) ? undefined : stepOf(task);
    for (let result = task.firstResult; result && step; result = entries.next(result))
      positions.set(entries.host(result), Math.max(step.position, positions.get(entries.host(result)) ?? 0));
    if (positions.size === hosts && isInOrder) break;
  }
  return positions;
}

/** Results from several hosts show that the task was not run_once when it ran, whatever the playbook says now. */
export const runsOnce = (task: Task): Switch =>
  task.run.entries.next(task.firstResult) === 0 && (agreed(task, (step) => step.isRunOnce) ?? null);

/** A handler's name with its role, as a log shows it. */
export const fullName = ({ role, name }: Step): string => (role === null ? '' : `${role} : `) + name;

export const handlerStepOf = (batch: Play, name: string): Step | undefined =>
  plannedPlayOf(batch)?.script?.handlers.findLast((step) => fullName(step) === name);

/** FILE:LINE, from the project's folder where the file is below that. */
export function sourceOf({ plan }: Run, { path, line }: Step): string {
  return `${plan && path.startsWith(`${plan.root}/`) ? path.slice(plan.root.length + 1) : path}:${line}`;
}
