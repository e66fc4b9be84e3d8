import type { PlannedPlay, Step, Switch } from '../store/plan.ts';
import type { Play } from '../store/play.ts';
import { perRevision, type Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';

// Looks up the tasks and batches of a log in the run's plan, which was read from the playbook.

/** The step of the playbook that a task most likely corresponds to. */
export const stepOf = (task: Task): Step | undefined => task.run.plan?.steps.get(task)?.[0];

/**
 * Reads a value from every step that a task may correspond to. Undefined if the values differ, or if a step is unknown.
 */
export function agreedValue<Value>(task: Task, read: (step: Step) => Value): Value | undefined {
  const steps = task.run.plan?.steps.get(task) ?? [];
  const [first, ...others] = steps.map(read);
  const isSame = others.every((other) => other === first || JSON.stringify(other) === JSON.stringify(first));
  return isSame && steps.every(({ kind }) => kind !== 'unknown') ? first : undefined;
}

const playsByBatch = perRevision(
  ({ plan }) => new Map(plan?.plays.flatMap((play) => play.batches.map((batch, at) => [batch, { play, at }] as const))),
);

export const plannedPlayOf = (batch: Play): PlannedPlay | undefined => playsByBatch(batch.run).get(batch)?.play;

/** All the hosts of a batch, including those with no line in the log. Null if they are not known. */
export function plannedHostsOf(batch: Play): readonly string[] | null {
  const place = playsByBatch(batch.run).get(batch);
  const hosts = place?.play.batchHosts?.[place.at];
  return hosts && !place.play.mayHaveOtherHosts ? hosts : null;
}

export function isHandlerStep(task: Task): boolean {
  const step = stepOf(task);
  return step !== undefined && plannedPlayOf(task.play)?.script?.handlers[step.position] === step;
}

/** The position of the furthest step at which each host has a result, by host id. Handlers are left out. */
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

/**
 * Whether a task is `run_once`, or null if that is not known. Results from several hosts prove that it was not,
 * whatever the playbook says.
 */
export const runsOnce = (task: Task): Switch =>
  task.run.entries.next(task.firstResult) === 0 && (agreedValue(task, (step) => step.isRunOnce) ?? null);

/** A handler's name with its role, as a log shows it. */
export const fullName = ({ role, name }: Step): string => (role === null ? '' : `${role} : `) + name;

export const handlerStepOf = (batch: Play, name: string): Step | undefined =>
  plannedPlayOf(batch)?.script?.handlers.findLast((step) => fullName(step) === name);

/** A step's place as FILE:LINE. The path is relative to the project's folder if the file is inside it. */
export function sourceOf({ plan }: Run, { path, line }: Step): string {
  return `${plan && path.startsWith(`${plan.root}/`) ? path.slice(plan.root.length + 1) : path}:${line}`;
}
