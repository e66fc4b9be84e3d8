import type { Entry } from '../store/entries.ts';
import type { Run } from '../store/run.ts';

// A JSON document can be all on one line, and a line number then does not tell where a result is. Few runs need this,
// so it is kept beside the store and not in it.

const columns = new WeakMap<Run, Map<Entry, number>>();

export function setColumn(run: Run, entry: Entry, column: number): void {
  columns.set(run, (columns.get(run) ?? new Map<Entry, number>()).set(entry, column));
}

/** How many characters into its line a result or an item starts; 0 where that is not known. */
export const columnOf = (run: Run, entry: Entry): number => columns.get(run)?.get(entry) ?? 0;
