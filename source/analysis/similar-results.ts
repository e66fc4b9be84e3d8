import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Entry } from '../store/entries.ts';
import { SEVERITY } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';
import { isObject, withSortedKeys, type Json } from '../util/json-value.ts';
import { stringifyJson } from '../util/json.ts';
import { distinguish } from './distinction.ts';
import { withoutHost, withoutIncidentals, withoutTemporaryPaths } from './normalise.ts';
import { contentOf, isVolatile } from './result-content.ts';

const MOST_LOADS_AT_ONCE = 6;

/** A body of each is kept while grouping, and more groups than this are not read one by one. */
const MOST_DESCRIBED_GROUPS = 200;

export interface ResultGroup {
  members: Entry[];
  /** False where the log lacks their bodies: they agree in what it has, and may differ in the rest. */
  isSame: boolean;
  /** The value that sets it apart from the other groups, such as `stdout: 5.10.0`; empty if none does. */
  distinction: string;
}

/** Sorts results into groups that say the same, once times and each host's own name are set aside. */
export async function groupSimilar(run: Run, results: readonly Entry[]): Promise<ResultGroup[]> {
  // Not at the top, where it would slow every start.
  const { createHash } = await import('node:crypto');
  const samples = new Map<string, { result: Entry; value: Json }>();
  const signed = await pLimit(MOST_LOADS_AT_ONCE).map(results, async (result, index) => {
    if (index % 20 === 19) await nextTurn();
    const { value, isWhole } = await contentOf(run, result);
    const steady = withSortedKeys(withoutVolatile(value));
    const signature = createHash('sha256')
      .update(comparableText(run, result, steady))
      .digest('base64');
    if (samples.size < MOST_DESCRIBED_GROUPS && !samples.has(signature))
      samples.set(signature, { result, value: steady });
    return { result, isWhole, signature };
  });

  const bySignature = groupBy(signed, ({ signature }) => signature);
  const described = [...samples.keys()];
  const distinctions = distinguish(
    [...samples.values()].map(({ result, value }) => ({
      value,
      normalise: (text) => comparableText(run, result, text),
    })),
  );
  const groups = [...bySignature].map(([signature, members]) => ({
    members: members.map(({ result }) => result),
    isSame: members.every(({ isWhole }) => isWhole),
    distinction: distinctions[described.indexOf(signature)] ?? '',
  }));
  // Failures first, then the smallest group: the odd one out.
  const alarm = ({ members: [first = 0] }: ResultGroup) => Math.max(SEVERITY.changed, run.entries.severity(first));
  return groups.sort((a, b) => alarm(b) - alarm(a) || a.members.length - b.members.length);
}

function comparableText(run: Run, result: Entry, value: Json): string {
  const json = stringifyJson(value);
  const host = run.hostName(result);
  // In an error an address is incidental; in a success it may be the very thing that differs.
  return run.entries.isFailure(result)
    ? withoutIncidentals(json, host)
    : withoutTemporaryPaths(withoutHost(json, host));
}

function withoutVolatile(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutVolatile);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key, child]) => !isVolatile(key, child));
  return Object.fromEntries(kept.map(([key, child]) => [key, withoutVolatile(child)]));
}
