import type { Entry, ReadonlyEntries } from '../../store/entries.ts';
import { splitRole, type Location } from '../../store/task.ts';
import { printable } from '../../util/printable.ts';
import { widthOf } from '../../util/width.ts';
import type { JobAction } from '../actions.ts';
import type { DocumentFormat } from '../document/branch-rows.ts';
import { documentOf, withFold, type Document } from '../document/document.ts';
import { isFieldId, type Node } from '../document/node.ts';
import { revealed, withParsed } from '../document/reveal.ts';
import { cursorIndex, rowsOf } from '../document/rows.ts';
import { scrollTo } from '../scroll.ts';
import { scopeOf, selectedJoined } from '../selectors.ts';
import type { ResultPane, RunState } from '../state.ts';
import { paneSize } from './layout.ts';

// The result pane's document, and how the user's place in it carries over to the next result of the same task.

export const withResult = (state: RunState, change: Partial<ResultPane>): RunState => ({
  ...state,
  result: { ...state.result, ...change },
});

export const resultFormat = (state: RunState): DocumentFormat => ({ ...paneSize(state, 'result'), wraps: state.wraps });

/**
 * Roughly how many columns of a task's row are not for its name: `always` for the marks, the status and the time, and
 * `countOfHosts` for "2 of 4 hosts" in a pane of at least `widePane` columns.
 */
const BESIDE_TASK_NAME = { always: 20, countOfHosts: 13, widePane: 67 };

/** Whether the tasks pane is too narrow for the selected task's name. The result pane then shows the name in full. */
export function isNameCut(state: RunState): boolean {
  const task = selectedJoined(state);
  if (!task) return false;
  const { always, countOfHosts, widePane } = BESIDE_TASK_NAME;
  const { width } = paneSize(state, 'tasks');
  const hasCount = width >= widePane && scopeOf(state).counts(task).filter(Boolean).length > 1;
  return widthOf(printable(splitRole(task.name ?? '').rest)) > width - always - (hasCount ? countOfHosts : 0);
}

type ShownResult = Pick<NonNullable<ResultPane['earlier']>, 'location' | 'document'>;

const ITEM_PATH = /^\.results\[(\d+)\]/;

/** Matches `.`, `.results` and `.results[N]`. JSON text has a row for each, and the tree uses Fields instead. */
const WHOLE_RESULT = /^\.(?:results(?:\[\d+\])?)?$/;

/** The loop item that a path such as `.results[2].msg` leads into, if there is one. */
export function itemOfPath(entries: ReadonlyEntries, entry: Entry, path: string): Entry | undefined {
  return entries.items(entries.resultOf(entry))[Number(ITEM_PATH.exec(path)?.[1])];
}

/** The item of another result that has the same label. Positions cannot be used, as hosts may loop in other orders. */
export function sameItemIn(entries: ReadonlyEntries, result: Entry, item: Entry): Entry | undefined {
  const isSame = (other: Entry) => entries.label(other) === entries.label(item);
  const turn = entries.items(entries.resultOf(item)).filter(isSame).indexOf(item);
  const same = entries.items(result).filter(isSame);
  return same[turn] ?? same[0];
}

export function resultLoaded(
  state: RunState,
  { location, nodes, outcome }: Extract<JobAction, { type: 'resultLoaded' }>,
): RunState {
  const { result } = state;
  const joinedOf = (each: Location | null) => each?.task.run === state.run && scopeOf(state).joined(each.task);
  const earlier = placeIn(result);
  const kept = location && earlier && joinedOf(location) === joinedOf(earlier.location) ? earlier : null;
  const wanted = outcome === 'loaded' ? result.wanted : null;
  const { document, isFound } =
    outcome === 'loaded' && wanted === null && location && kept
      ? carriedOver(kept, location, nodes, resultFormat(state))
      : { document: documentOf(nodes), isFound: wanted !== null };
  return withResult(state, {
    location,
    document: wanted === null ? document : { ...document, seeking: { query: wanted, prefersData: true } },
    earlier: kept && !isFound ? { ...kept, shownInstead: document.cursor } : null,
    outcome,
    wanted: outcome === 'loading' ? result.wanted : null,
  });
}

/** The result and the document in which the user last moved the cursor. */
function placeIn({ location, document, earlier }: ResultPane): ShownResult | null {
  return earlier?.shownInstead === document.cursor ? earlier : location && { location, document };
}

/** The item of the next result that the cursor will move into. Undefined unless the cursor is in a loop item. */
export function followedItem(pane: ResultPane, { task, entry }: Location): Entry | undefined {
  const { entries } = task.run;
  const place = placeIn(pane);
  const item = place && itemOfPath(entries, place.location.entry, place.document.cursor.id);
  return item ? sameItemIn(entries, entry, item) : undefined;
}

/**
 * Makes the next result's document, with the previous one's folds. The cursor stays at the same field, and on the same
 * row of the pane.
 */
function carriedOver(
  { location: from, document: before }: ShownResult,
  location: Location,
  nodes: Node[],
  format: DocumentFormat,
): { document: Document; isFound: boolean } {
  const renamed = renamerFor(from, location, before.cursor.id);
  let document = documentOf(nodes, new Map([...before.chosen].map(([id, isOpen]) => [renamed(id), isOpen])));
  for (const id of before.parsed.keys()) document = withParsed(document, renamed(id));
  const cursor = { ...before.cursor, id: renamed(before.cursor.id) };
  if (!isFieldId(cursor.id)) return { document: { ...document, cursor }, isFound: true };

  const { document: opened, branch } = revealed(document, cursor);
  if (!branch && WHOLE_RESULT.test(cursor.id))
    return { document: { ...document, cursor: { id: 'fields', row: 0 } }, isFound: false };
  // The value that the user is following must show, even where it repeats the cause.
  const isHidden = typeof branch?.value === 'string' && branch.sameAs && !opened.chosen.has(cursor.id);
  document = isHidden ? withFold(opened, branch, true) : opened;
  const rows = rowsOf(before, format);
  const index = cursorIndex(before, rows);
  const offset = index - scrollTo(index, before.top, rows.length, format.height);
  const top = Math.max(0, cursorIndex(document, rowsOf(document, format)) - offset);
  return { document: { ...document, top }, isFound: branch !== null };
}

/**
 * Returns a function that maps the ids in the cursor's loop item to those in the matching item of the next result. The
 * matching item is the selected one, or else the one with the same label.
 */
function renamerFor(from: Location, to: Location, cursorId: string): (id: string) => string {
  const { entries } = to.task.run;
  const item = itemOfPath(entries, from.entry, cursorId);
  const result = entries.resultOf(to.entry);
  const items = entries.items(result);
  if (!item || items.length === 0) return (id) => id;
  const next = to.entry === result ? sameItemIn(entries, result, item) : to.entry;
  const before = ITEM_PATH.exec(cursorId)?.[0] ?? '';
  // If no item matches, use an index past the end, so that another item's value is not mistaken for this one's.
  const after = `.results[${next ? items.indexOf(next) : items.length}]`;
  return (id) => (id.startsWith(before) ? after + id.slice(before.length) : id);
}
