import { FuzzyIndex } from '../../analysis/fuzzy.ts';
import { clamp } from '../../state/scroll.ts';
import type { TableView } from '../../state/state.ts';
import { memoLast } from '../../util/memo.ts';

// `/` in a view narrows its rows to those that match, until Enter selects one or Esc cancels.

const indexes = new WeakMap<readonly unknown[], FuzzyIndex>();
const rankedIn = memoLast((index: FuzzyIndex, query: string) => index.ranked(query));

/** The rows that a view shows: all of them, or while the user is typing after `/`, the matches with the best first. */
export function foundRows<Row>(view: TableView, rows: readonly Row[], textOf: (row: Row) => string): readonly Row[] {
  if (!view.isFindingRow || !view.typed) return rows;
  const index = indexes.get(rows) ?? new FuzzyIndex(rows.map(textOf));
  indexes.set(rows, index);
  return rankedIn(index, view.typed).map((place) => rows[place] as Row);
}

/** The row under the cursor, for a view whose heading depends on it. */
export function selectedRow<Row>(view: TableView, rows: readonly Row[], textOf: (row: Row) => string): Row | undefined {
  const shown = foundRows(view, rows, textOf);
  return shown[clamp(view.cursor, 0, shown.length - 1)];
}
