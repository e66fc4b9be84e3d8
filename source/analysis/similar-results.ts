import type { Hash } from 'node:crypto';
import pLimit from 'p-limit';
import type { Entry } from '../store/entries.ts';
import { SEVERITY } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';
import { asObject, isObject, withSortedKeys, type Json, type JsonObject } from '../util/json-value.ts';
import { stringifyJson } from '../util/json.ts';
import { paceOfPart, UNPACED, type Pace } from '../util/pace.ts';
import { distinguish } from './distinction.ts';
import { withoutHost, withoutIncidentals, withoutTemporaryPaths } from './normalise.ts';
import { contentOf, isVolatile } from './result-content.ts';

const MOST_LOADS_AT_ONCE = 6;

/** Only this many groups get a description. Each needs a body kept in memory, and nobody reads through more groups. */
const MOST_DESCRIBED_GROUPS = 200;

/** Only this many of a loop's items are searched for what sets its group apart. All of them are compared. */
const MOST_DESCRIBED_ITEMS = 500;

const PIECE_CHARACTERS = 100_000;

export interface ResultGroup {
  members: Entry[];
  /** False if the log lacks the members' bodies. They then agree in what the log shows, but may differ in the rest. */
  isSame: boolean;
  /** The value that sets this group apart from the others, such as `stdout: 5.10.0`. Empty if there is none. */
  distinction: string;
}

/** Groups the results that are the same, apart from times and each host's own name. */
export async function groupSimilar(run: Run, results: readonly Entry[], pace = UNPACED): Promise<ResultGroup[]> {
  // Imported here because an import at the top of the file would slow every start.
  const { createHash } = await import('node:crypto');
  const samples = new Map<string, { result: Entry; value: Json }>();
  const signed = await pLimit(MOST_LOADS_AT_ONCE).map(results, async (result, index) => {
    const ownPace = paceOfPart(pace, index, results.length);
    // The queue keeps going after a rejection, so check before each load that the work is still wanted.
    await ownPace(0);
    const { value, isWhole } = await contentOf(run, result, paceOfPart(ownPace, 0, 2));
    const hash = createHash('sha256');
    const steady = await addToHash(hash, run, result, value, paceOfPart(ownPace, 1, 2));
    const signature = hash.digest('base64');
    if (samples.size < MOST_DESCRIBED_GROUPS && !samples.has(signature))
      samples.set(signature, { result, value: steady });
    return { result, isWhole, signature };
  });

  const bySignature = groupBy(signed, ({ signature }) => signature);
  const described = [...samples.keys()];
  const distinctions = distinguish(
    [...samples.values()].map(({ result, value }) => ({
      value,
      normalise: (text) => comparableText(run, result, stringifyJson(text)),
    })),
  );
  const groups = [...bySignature].map(([signature, members]) => ({
    members: members.map(({ result }) => result),
    isSame: members.every(({ isWhole }) => isWhole),
    distinction: distinctions[described.indexOf(signature)] ?? '',
  }));
  // Failures first, then the smallest group: the odd one out.
  const urgency = ({ members: [first = 0] }: ResultGroup) => Math.max(SEVERITY.changed, run.entries.severity(first));
  return groups.sort((a, b) => urgency(b) - urgency(a) || a.members.length - b.members.length);
}

/**
 * Hashes a result one field or item at a time, so that keys can be handled in between. Returns the value without its
 * volatile fields.
 */
async function addToHash(hash: Hash, run: Run, result: Entry, value: JsonObject, pace: Pace): Promise<Json> {
  const add = async (part: Json, fraction: number) => {
    const steady = withSortedKeys(withoutVolatile(part));
    // For a body of many megabytes each of these steps takes a while.
    await pace(fraction);
    const json = stringifyJson(steady);
    // A volatile field leaves an empty object, which is skipped so that it hashes the same as an absent field.
    for (const piece of json === '{}' ? [] : piecesOf(json)) {
      await pace(fraction);
      hash.update(comparableText(run, result, piece));
    }
    return steady;
  };
  const { '(items)': items, ...own } = value;
  const fields = [];
  for (const key of Object.keys(own).sort()) {
    const steady = await add({ [key]: own[key] ?? null }, 0);
    fields.push(...Object.entries(asObject(steady)));
  }
  if (!Array.isArray(items)) return Object.fromEntries(fields);
  const described = [];
  for (const [index, item] of items.entries()) {
    const steady = await add(item, index / items.length);
    if (index < MOST_DESCRIBED_ITEMS) described.push(steady);
  }
  return { '(items)': described, ...Object.fromEntries(fields) };
}

/**
 * Cuts JSON into pieces, each before a quote or a backslash. No text that gets normalised contains either, so the cuts
 * do not affect the comparison.
 */
function* piecesOf(json: string): Generator<string> {
  const cut = /["\\]|$/g;
  for (let start = 0, end; start < json.length; start = end) {
    cut.lastIndex = start + PIECE_CHARACTERS;
    end = cut.exec(json)?.index ?? json.length;
    yield json.slice(start, end);
  }
}

function comparableText(run: Run, result: Entry, json: string): string {
  const host = run.hostName(result);
  // In an error an address is incidental, but in a successful result it may be exactly what differs.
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
