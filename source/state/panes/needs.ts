import { isSameList } from '../../util/memo.ts';
import { rowsOf } from '../document/rows.ts';
import { bodySize } from '../notices.ts';
import { isOnOverview, selectedTask } from '../selectors.ts';
import type { ListPaneName, PaneNeeds, PaneName, RunState } from '../state.ts';
import { isWide } from './layout.ts';
import { listOf } from './lists.ts';

/**
 * How many rows each pane asks for. If that followed the content exactly, the panes would change size with every key.
 * If it were the most that the run needs anywhere, they would often be nearly empty.
 *
 * So a pane starts with what its content needs. When the content outgrows that, the pane asks for its full size in one
 * step. It keeps that size until the screen changes as a whole, as with another run, filter or window size.
 */
export function needsOf(state: RunState): PaneNeeds {
  const { run, filter, size, panes, input } = state;
  const key = [run, filter, size, input.phase, isWide(state) || panes.focus, isOnOverview(state)];
  const before = isSameList(key, panes.needs.key) ? panes.needs.rows : null;
  const rowsIn = (pane: PaneName, full: number) => {
    const had = before?.[pane] ?? 0;
    // No pane can get more rows than the window has, and counting those of a huge result takes time.
    if (pane === 'result' && had >= size.height) return had;
    const now = pane === 'result' ? rowsOfResult(state) : rowsOfList(state, pane);
    return had > 0 && now > had ? Math.max(now, full) : Math.max(now, had);
  };
  const rows = {
    plays: rowsIn('plays', 0),
    tasks: rowsIn('tasks', 0),
    hosts: rowsIn('hosts', filter.hosts ? 0 : run.hosts.all.length),
    result: rowsIn('result', Infinity),
  };
  return { key, rows };
}

/** The rows that a list needs. An empty list needs one to say why, except the hosts pane on the overview. */
const rowsOfList = (state: RunState, pane: ListPaneName) =>
  Math.max(listOf(state, pane).items.length, pane === 'hosts' && isOnOverview(state) ? 0 : 1);

/** The rows that the result pane needs. 0 until the selected result has been loaded. */
function rowsOfResult(state: RunState): number {
  const { result, selection, run, wraps } = state;
  // A failure's Source and Why sections arrive later, so reserve the room now, or the lists would move then.
  if (isWide(state) || (selection.entry && run.entries.cause(selection.entry) !== null)) return Infinity;
  const isCurrent = (result.location?.task ?? null) === selectedTask(state) && result.outcome !== 'loading';
  return isCurrent ? rowsOf(result.document, { ...bodySize(state), wraps }).length : 0;
}
