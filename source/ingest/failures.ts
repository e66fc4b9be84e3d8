import type { Location } from '../store/task.ts';
import type { JsonObject } from '../util/json-value.ts';
import { findCause } from '../diagnosis/cause/cause.ts';
import type { Printed } from '../diagnosis/cause/printed.ts';
import { hintForFailure } from '../diagnosis/hints.ts';

/** Gives a failed result or item its cause and its hint, so that lists need not load its body. Returns the cause. */
export function explainFailure({ task, entry }: Location, data: JsonObject, printed?: Printed): string {
  const cause = findCause(data, printed);
  task.setCause(entry, cause.text, hintForFailure(cause, task.run.entries.label(entry)));
  return cause.text;
}
