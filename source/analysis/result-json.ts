import type { Entry, ReadonlyEntries } from '../store/entries.ts';
import type { Body } from '../store/source.ts';
import type { Location } from '../store/task.ts';
import { sizeOf } from '../util/json-as-written.ts';
import type { JsonObject, JsonPath } from '../util/json-value.ts';
import type { Pace } from '../util/pace.ts';
import { plural } from '../util/words.ts';
import { bodyOf, fetchBodies } from './bodies.ts';
import { whyNoFields } from './missing-fields.ts';

/** A result or an item as one JSON value. `remark` says why there is none, or what it lacks. */
export type ResultJson = { value: JsonObject; remark: string | null } | { value: null; remark: string };

/**
 * An item's path in its result, such as `results[2]`, as it would be after `register`. A result's own path is empty.
 */
export function pathOfEntry(entries: ReadonlyEntries, entry: Entry): JsonPath {
  const index = entries.items(entries.resultOf(entry)).indexOf(entry);
  return index < 0 ? [] : ['results', index];
}

export const hasFields = (body: Body): body is Body & { data: JsonObject } =>
  body.data !== null && sizeOf(body.data) > 0;

/**
 * A result as JSON, exactly as the log has it, except that a loop's items are gathered in `results`, as Ansible does.
 */
export async function resultJson(location: Location, pace: Pace): Promise<ResultJson> {
  const { task, entry } = location;
  const { run } = task;
  await fetchBodies(run, [run.entries.resultOf(entry)], pace);
  const own = await bodyOf(run, entry);
  const items = Array.isArray(own.data?.results) ? [] : run.entries.items(entry);
  const bodies = [];
  for (const item of items) {
    bodies.push(await bodyOf(run, item));
    await pace(bodies.length / items.length);
  }

  const leftOut = [own, ...bodies].find((body) => body.leftOut)?.leftOut ?? null;
  if (!bodies.some(hasFields)) {
    if (hasFields(own)) return { value: own.data, remark: leftOut };
    return { value: null, remark: leftOut ?? whyNoFields(location, bodies[0] ?? own) };
  }
  const results = bodies.map(({ data }) => data);
  const missing = results.filter((data) => data === null).length;
  const gaps = missing > 0 && `The log has no fields for ${plural(missing, 'item')}, so \`results\` has null instead.`;
  return { value: { ...own.data, results }, remark: leftOut ?? (gaps || null) };
}
