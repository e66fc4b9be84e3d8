import { isSameList } from '../../util/memo.ts';
import { rowsOf } from '../document/rows.ts';
import { bodySize } from '../notices.ts';
import { isOnOverview, selectedTask } from '../selectors.ts';
import type { ListPaneName, Needs, PaneName, RunState } from '../state.ts';
import { isWide } from './layout.ts';
import { listOf } from './lists.ts';

/**
 * How many rows each pane asks for. If that followed each pane's content, the panes would jump with every key, and if it
 * were the most that the run has anywhere, they would stand empty. So a pane starts with what its content needs. When
 * that is outgrown it takes its full size in one step, and keeps it until the user changes the screen as a whole.
 */
export function needsOf(state: RunState): Needs {
  const { run, filter, size, panes, input } = state;
  const since = [run, filter, size, input.phase, isWide(state) || panes.focus, isOnOverview(state)];
  const before = isSameList(since, panes.needs.since) ? panes.needs.rows : null;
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
  return { since, rows };
}

/** A list with no rows needs one to say why, except that the overview has no use for hosts. */
const rowsOfList = (state: RunState, pane: ListPaneName) =>
  Math.max(listOf(state, pane).items.length, pane === 'hosts' && isOnOverview(state) ? 0 : 1);

/** 0 until the selected result has been loaded. */
function rowsOfResult(state: RunState): number {
  const { result, selection, run, wraps } = state;
  // A failure's source and reasons arrive after its result, and must not push the lists aside when they do.
  if (isWide(state) || (selection.entry && run.entries.cause(selection.entry) !== null)) return Infinity;
  const isCurrent = (result.location?.task ?? null) === selectedTask(state) && result.outcome !== 'loading';
  return isCurrent ? rowsOf(result.document, { ...bodySize(state), wraps }).length : 0;
}
