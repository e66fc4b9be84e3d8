import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Entry } from '../store/entries.ts';
import { groupBy } from '../util/group-by.ts';
import { isObject, type Json, type JsonObject } from '../util/json-value.ts';
import type { Run } from '../store/run.ts';
import { stringifyJson } from '../util/json.ts';
import { withoutHost, withoutIncidentals } from './normalise.ts';
import { bodyOf } from './bodies.ts';

const MOST_LOADS_AT_ONCE = 6;

/** Fields that differ between any two executions. */
export const VOLATILE_FIELDS = new Set([
  'start',
  'end',
  'delta',
  'elapsed',
  'ansible_job_id',
  'results_file',
  'atime',
  'ctime',
  'mtime',
  'inode',
]);

/** All that a result holds: its body, and its items by label. */
export async function contentOf(run: Run, entry: Entry): Promise<JsonObject> {
  const { entries } = run;
  const body = await bodyOf(run, entry);
  const items = [];
  for (const item of entries.items(entry)) items.push({ label: entries.label(item), ...(await contentOf(run, item)) });
  const { results: _sameAsItems, ...withoutResults } = body.data ?? {};
  return {
    '(status)': entries.outcome(entry),
    ...(items.length > 0 ? { ...withoutResults, '(items)': items } : body.data),
    ...(body.text !== undefined && { '(text)': body.text }),
  };
}

/** Sorts results into groups that say the same, once times and each host's own name are set aside. */
export async function groupSimilar(run: Run, results: Entry[]): Promise<Entry[][]> {
  // Not at the top, where it would slow every start.
  const { createHash } = await import('node:crypto');
  const signatures = await pLimit(MOST_LOADS_AT_ONCE).map(results, async (result, index) => {
    if (index % 20 === 19) await nextTurn();
    const json = stringifyJson(steady(await contentOf(run, result))) + (run.entries.label(result) ?? '');
    const host = run.hostName(result);
    // In an error an address is incidental; in a success it may be the very thing that differs.
    const text = run.entries.isFailure(result)
      ? withoutIncidentals(json, host)
      : withoutHost(json, host).replace(/ansible-tmp-[\d.-]+/g, '');
    return createHash('sha256').update(text).digest('base64');
  });
  return [...groupBy(results, (_result, index) => signatures[index]).values()];
}

function steady(value: Json): Json {
  if (Array.isArray(value)) return value.map(steady);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key]) => !VOLATILE_FIELDS.has(key));
  return Object.fromEntries(kept.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, child]) => [key, steady(child)]));
}
