import type { Entry } from '../../store/entries.ts';
import type { Run } from '../../store/run.ts';
import type { Json } from '../../util/json-value.ts';
import { UNPACED } from '../../util/pace.ts';
import { bodyOf } from '../bodies.ts';
import { valueAt, type Step } from './path.ts';

/** Why a host has no value. Only for `absent` and `skipped` is it known that there is none. */
export type Lack = 'absent' | 'skipped' | 'no-item' | 'hidden' | 'unprinted' | 'no-result';

/** What one result or item has at a path. */
export type Reading = { entry: Entry } & ({ value: Json; lack?: undefined } | { lack: Lack; value?: undefined });

async function read(run: Run, entry: Entry, steps: readonly Step[]): Promise<Reading> {
  const { data } = await bodyOf(run, entry);
  const value = valueAt(data ?? undefined, steps);
  if (value !== undefined) return { entry, value };
  if (run.entries.status(entry) === 'skipped') return { entry, lack: 'skipped' };
  if (!data) return { entry, lack: 'unprinted' };
  return { entry, lack: 'censored' in data ? 'hidden' : 'absent' };
}

/** A result's one reading, or for a loop one for each item. `results[1]` is an item, as `register` would hold it. */
export async function readingsOf(run: Run, result: Entry, steps: readonly Step[], pace = UNPACED): Promise<Reading[]> {
  const items = run.entries.items(result);
  if (items.length === 0) return [await read(run, result, steps)];
  const [first, second, ...rest] = steps;
  const isAboutItems = typeof first === 'object' && 'key' in first && first.key === 'results';
  if (isAboutItems && typeof second === 'object' && 'index' in second) {
    const item = items.at(second.index);
    return [{ ...(item ? await read(run, item, rest) : { lack: 'no-item' }), entry: result }];
  }

  const readings = [];
  for (const item of items) {
    readings.push(await read(run, item, isAboutItems && second === 'each' ? rest : steps));
    await pace(readings.length / items.length);
  }
  if (readings.some(({ lack }) => !lack)) return readings;
  const own = await read(run, result, steps);
  return own.lack ? readings : [own];
}
