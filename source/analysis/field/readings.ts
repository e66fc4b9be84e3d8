import type { Entry } from '../../store/entries.ts';
import type { Task } from '../../store/task.ts';
import type { Json } from '../../util/json-value.ts';
import { UNPACED } from '../../util/pace.ts';
import { bodyOf } from '../bodies.ts';
import { whyNoFields } from '../missing-fields.ts';
import { valueAt, type PathSegment } from './path.ts';

/** Why a host has no value for a field. Only `absent` and `skipped` mean that there certainly is none. */
export type MissingReason = 'absent' | 'skipped' | 'no-item' | 'hidden' | 'unprinted' | 'no-result';

/**
 * The value of one result or item at a path, or the reason why it has none. `why` explains missing fields to the user.
 */
export type Reading = { entry: Entry; why?: string } & (
  { value: Json; lack?: undefined } | { lack: MissingReason; value?: undefined }
);

async function read(task: Task, entry: Entry, segments: readonly PathSegment[]): Promise<Reading> {
  const { run } = task;
  const body = await bodyOf(run, entry);
  const { data } = body;
  const value = valueAt(data ?? undefined, segments);
  if (value !== undefined) return { entry, value };
  if (run.entries.status(entry) === 'skipped') return { entry, lack: 'skipped' };
  // A recording that left fields out cannot tell whether this was one of them.
  if (!data || body.leftOut) return { entry, lack: 'unprinted', why: whyNoFields({ task, entry }, body) };
  return { entry, lack: 'censored' in data ? 'hidden' : 'absent' };
}

/**
 * Reads a path in a result, or in each item if the result is a loop. `results[1]` means an item, as it does after
 * `register`.
 */
export async function readingsOf(
  task: Task,
  result: Entry,
  segments: readonly PathSegment[],
  pace = UNPACED,
): Promise<Reading[]> {
  const items = task.run.entries.items(result);
  if (items.length === 0) return [await read(task, result, segments)];
  const [first, second, ...rest] = segments;
  const isAboutItems = typeof first === 'object' && 'key' in first && first.key === 'results';
  if (isAboutItems && typeof second === 'object' && 'index' in second) {
    const item = items.at(second.index);
    return [{ ...(item ? await read(task, item, rest) : { lack: 'no-item' }), entry: result }];
  }

  const readings = [];
  for (const item of items) {
    readings.push(await read(task, item, isAboutItems && second === 'each' ? rest : segments));
    await pace(readings.length / items.length);
  }
  if (readings.some(({ lack }) => !lack)) return readings;
  const own = await read(task, result, segments);
  return own.lack ? readings : [own];
}
