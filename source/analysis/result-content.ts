import type { Entry } from '../store/entries.ts';
import type { Run } from '../store/run.ts';
import { jqPath, type Json, type JsonObject, type JsonPath } from '../util/json-value.ts';
import { UNPACED } from '../util/pace.ts';
import { bodyOf } from './bodies.ts';
import { diffOf } from './diffs/of-result.ts';

/** Everything that the log has of a result: its status, body, diff and items. playbill adds the keys in brackets. */
export interface Content {
  value: JsonObject;
  /** False if the body of the result, or of one of its items, is missing or hidden. Equal values then prove nothing. */
  isWhole: boolean;
  /** Why a recording lacks fields of the result or of one of its items. */
  leftOut: string | undefined;
}

const TIME = /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d/;
const isNumber = (value: Json) => typeof value === 'number';
const isLike = (pattern: RegExp) => (value: Json) => typeof value === 'string' && pattern.test(value);

/**
 * Fields that differ between any two executions. The value is checked too, since a disk partition also has a `start`.
 */
const VOLATILE = new Map<string, (value: Json) => boolean>([
  ['start', isLike(TIME)],
  ['end', isLike(TIME)],
  ['delta', isLike(/^\d+:\d\d:\d\d/)],
  ['elapsed', isNumber],
  ['ansible_job_id', isLike(/./)],
  ['results_file', isLike(/./)],
  ['atime', isNumber],
  ['ctime', isNumber],
  ['mtime', isNumber],
  ['inode', isNumber],
]);

export const isVolatile = (key: string, value: Json): boolean => VOLATILE.get(key)?.(value) ?? false;

/** A path within a `Content`, in the form shown to the user, such as `stdout` or `items[2].rc`. */
export const describePath = (path: JsonPath): string =>
  jqPath(path)
    .replace(/\["\((\w+)\)"\]/g, '.$1')
    .replace(/^\.+/, '');

export async function contentOf(run: Run, entry: Entry, pace = UNPACED): Promise<Content> {
  const { entries } = run;
  const body = await bodyOf(run, entry);
  const { data, text, leftOut } = body;
  const value: JsonObject = { '(status)': entries.outcome(entry), ...data };
  const [label, diff] = [entries.label(entry), await diffOf(run, entry, body)];
  if (label !== null) value['(label)'] = label;
  if (diff !== null) {
    // The `before` and `after` sides would only repeat the diff.
    delete value.diff;
    value['(diff)'] = diff;
  }
  if (text !== undefined) value['(text)'] = text;
  if (!entries.isLoop(entry)) return { value, isWhole: data !== null && !('censored' in data) && !leftOut, leftOut };

  const items = [];
  const all = entries.items(entry);
  for (const item of all) {
    items.push(await contentOf(run, item));
    await pace(items.length / all.length);
  }
  // The loop's final body repeats the items.
  delete value.results;
  value['(items)'] = items.map((item) => item.value);
  return { value, isWhole: items.every((item) => item.isWhole), leftOut: items.find((item) => item.leftOut)?.leftOut };
}
