import { Flag } from '../store/entries.ts';
import type { PrintedError, Run } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import type { JsonObject } from '../util/json-value.ts';
import { findCause } from '../diagnosis/cause/cause.ts';
import type { Printed } from '../diagnosis/cause/printed.ts';
import { circumstancesOf } from '../diagnosis/circumstances.ts';
import { findGivingUp, signOfGivingUp } from '../diagnosis/giving-up.ts';
import { hintForFailure } from '../diagnosis/hints.ts';

/** How much of an error's first line is looked for in a failure's cause. */
const RECOGNISED_CHARACTERS = 40;

/** How many errors at each end of the run's list a failure is compared with. The limit avoids quadratic time. */
const SEARCHED_ERRORS = 100;

/** Whether an error is the block that 2.19 and later print above a failure, even one that is ignored or rescued. */
export const isTaskError = ({ text }: Pick<PrintedError, 'text'>): boolean => text.startsWith('Task failed');

/** Gives a failed result or item its cause and its hint, so that lists need not load its body. Returns the cause. */
export function explainFailure({ task, entry }: Location, data: JsonObject, printed?: Printed): string {
  const cause = findCause(data, printed);
  const hint = hintForFailure(cause, circumstancesOf({ task, entry }));
  task.setCause(entry, cause.text, hint);
  // A failure is explained again while its body grows, so clear what was concluded before.
  task.setEarlierFailure(entry, null);
  task.setFlag(entry, Flag.givesUp | Flag.mayGiveUp, false);
  task.setFlag(entry, signOfGivingUp(task, data, hint !== null));
  return cause.text;
}

/**
 * Links each failure that only gives up, such as a `fail` task in a `rescue`, to the earlier failure that led to it.
 * Rescued failures must have been marked first.
 */
export function linkToEarlierFailures(run: Run): void {
  for (const { failure, origin } of findGivingUp(run)) {
    const words = origin && `Gave up after "${origin.task.name ?? 'a task'}" (${run.entries.outcome(origin.entry)}):`;
    failure.task.setEarlierFailure(failure.entry, origin && words ? { entry: origin.entry, words } : null);
  }
}

/** Removes the error blocks that were printed for this failure from the run's errors. Any other error stays. */
export function accountForErrors(task: Task, cause: string): void {
  const isAccountedFor = (error: PrintedError) => {
    if (error.isFatal) return false;
    const isSameTask = error.task === task || (error.task === null && isTaskError(error));
    // Standard error can arrive before the task's banner, and then only the text links the error to the failure.
    const opening = error.text.slice(0, RECOGNISED_CHARACTERS).split('\n')[0] ?? '';
    return isSameTask || cause.includes(opening);
  };
  for (let isFinding = task.run.errors.length > 0; isFinding;) {
    const found = atEitherEnd(task.run.errors).filter(isAccountedFor);
    for (const error of found.toReversed()) task.run.removeError(error);
    isFinding = found.length > 0;
  }
}

/** The errors to search. A failure's are the latest, or the earliest if all were printed before a JSON document. */
function atEitherEnd(errors: readonly PrintedError[]): readonly PrintedError[] {
  if (errors.length <= 2 * SEARCHED_ERRORS) return errors;
  return [...errors.slice(0, SEARCHED_ERRORS), ...errors.slice(-SEARCHED_ERRORS)];
}
