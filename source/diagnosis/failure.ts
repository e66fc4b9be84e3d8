import type { Spot } from '../store/task.ts';
import type { JsonObject } from '../util/json-value.ts';
import { findCause } from './cause/cause.ts';
import type { Printed } from './cause/printed.ts';
import { hintForFailure } from './hints.ts';

/** Gives a failed result or item its cause and its hint, so that lists need not load its body. Returns the cause. */
export function explainFailure({ task, entry }: Spot, data: JsonObject, printed?: Printed): string {
  const cause = findCause(data, printed);
  task.setCause(entry, cause.text, hintForFailure(cause, task.run.entries.label(entry)));
  return cause.text;
}
