import type { Entry } from './entries.ts';
import type { Run } from './run.ts';

// A JSON document can be all on one line, and a line number then does not tell where a result is. Few runs need an
// offset within the line, so the offsets are kept here and not in a column of `Entries`.

const offsets = new WeakMap<Run, Map<Entry, number>>();

export function setOffsetInLine(run: Run, entry: Entry, offset: number): void {
  offsets.set(run, (offsets.get(run) ?? new Map<Entry, number>()).set(entry, offset));
}

/** How many characters into its line a result or an item starts; 0 where that is not known. */
export const offsetInLine = (run: Run, entry: Entry): number => offsets.get(run)?.get(entry) ?? 0;
