import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Entry } from '../store/entries.ts';
import type { Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';
import { isObject, type Json } from '../util/json-value.ts';
import { stringifyJson } from '../util/json.ts';
import { withoutHost, withoutIncidentals } from './normalise.ts';
import { contentOf, isVolatile } from './result-content.ts';

const MOST_LOADS_AT_ONCE = 6;

const TEMPORARY_PATH = /ansible-tmp-[\d.-]+|ansible-local-\w+(?:\/tmp\w+)?/g;

export interface ResultGroup {
  members: Entry[];
  /** False where the log lacks their bodies: they agree in what it has, and may differ in the rest. */
  isSame: boolean;
}

/** Sorts results into groups that say the same, once times and each host's own name are set aside. */
export async function groupSimilar(run: Run, results: Entry[]): Promise<ResultGroup[]> {
  // Not at the top, where it would slow every start.
  const { createHash } = await import('node:crypto');
  const signed = await pLimit(MOST_LOADS_AT_ONCE).map(results, async (result, index) => {
    if (index % 20 === 19) await nextTurn();
    const { value, isWhole } = await contentOf(run, result);
    const json = stringifyJson(withoutVolatile(value));
    const host = run.hostName(result);
    // In an error an address is incidental; in a success it may be the very thing that differs.
    const text = run.entries.isFailure(result)
      ? withoutIncidentals(json, host)
      : withoutHost(json, host).replace(TEMPORARY_PATH, '');
    return { result, isWhole, signature: createHash('sha256').update(text).digest('base64') };
  });
  return [...groupBy(signed, ({ signature }) => signature).values()].map((group) => ({
    members: group.map(({ result }) => result),
    isSame: group.every(({ isWhole }) => isWhole),
  }));
}

/** Also puts keys in order, so that equal values are equal as text. */
function withoutVolatile(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutVolatile);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key, child]) => !isVolatile(key, child));
  kept.sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(kept.map(([key, child]) => [key, withoutVolatile(child)]));
}
