import { resultJson } from '../analysis/result-json.ts';
import { hostLabel } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import { jsonText } from '../util/json-text.ts';
import type { Json } from '../util/json-value.ts';
import type { Pace } from '../util/pace.ts';
import { inSlices } from '../util/incremental.ts';

/**
 * Something to copy. `what` names it in the message to the user, and `advice` follows that message. JSON is turned into
 * text only when it is copied, since it can be huge.
 */
export type Copy = { what: string; advice?: string | null } & ({ text: string } | { json: Json });

/** Sends a text, which may be in pieces, to the clipboard, and returns what to tell the user. */
export type Clipboard = (text: string | readonly string[], what: string) => Promise<string>;

export async function copy(wanted: Copy, clipboard: Clipboard, pace: Pace): Promise<string> {
  const text = 'text' in wanted ? wanted.text : await inSlices(jsonText(wanted.json), pace);
  return [await clipboard(text, wanted.what), wanted.advice].filter(Boolean).join(' ');
}

/** Copies a whole result as JSON, for the keys `y j`. */
export async function copyResult(location: Location, clipboard: Clipboard, pace: Pace): Promise<string> {
  const { value, remark } = await resultJson(location, pace);
  if (!value) return `Nothing was copied. ${remark}`;
  const { task, entry } = location;
  const isItem = task.run.entries.resultOf(entry) !== entry;
  const item = isItem ? ` for item ${task.run.entries.label(entry)?.slice(0, 40)}` : '';
  const what = `${hostLabel(task.run.hostName(entry))}'s result${item} as JSON`;
  return copy({ json: value, what, advice: remark }, clipboard, pace);
}
