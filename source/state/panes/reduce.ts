import { representativeTask, sectionsAround } from '../../analysis/outline/outline.ts';
import type { JoinedPlay } from '../../store/joined.ts';
import { toggled } from '../../util/sets.ts';
import type { FocusAction } from '../actions.ts';
import { actOnDocument } from '../document/reduce.ts';
import { clamp, scrollTo, rowsMovedBy } from '../scroll.ts';
import { isOnOverview, scopeOf, selectedJoined } from '../selectors.ts';
import { NO_FOLDS, say, type HostList, type ListPaneName, type PaneName, type Panes, type RunState } from '../state.ts';
import { foldIdOf } from './host-rows.ts';
import { layoutOf, paneSize, panesOf } from './layout.ts';
import { hostList, listOf, playList, taskList, type PaneList } from './lists.ts';
import { needsOf } from './needs.ts';
import { keptVisible, withPlay, withLocation, withTask } from './selection.ts';
import { selectedNode, taskRows, withCursorShown } from './task-rows.ts';

const withPanes = (state: RunState, change: Partial<Panes>): RunState => ({
  ...state,
  panes: { ...state.panes, ...change },
});

export const withHostList = (state: RunState, change: Partial<HostList>): RunState => ({
  ...state,
  hostList: { ...state.hostList, ...change },
});

/** Focuses a pane, and restores it if it is collapsed. */
export function enterPane(state: RunState, focus: PaneName): RunState {
  return withPanes(state, { focus, collapsed: toggled(state.panes.collapsed, focus, false) });
}

/** Applies an action to the panes. Returns null if the action does not apply to them. */
export function reducePanes(state: RunState, action: FocusAction): RunState | null {
  if (action.type === 'clickList') return click(state, action.pane, action.index, action.folds);
  if (action.type === 'clickText') return inResult(withPanes(state, { focus: 'result' }), action);
  if (action.type === 'documentSearched') return inResult(state, action);
  const pane = (action.type === 'move' && action.pane) || state.panes.focus;
  const inPane = pane === 'result' ? inResult(state, action) : inList(state, pane, action);
  return inPane ?? onPanes(state, action);
}

function inResult(state: RunState, action: FocusAction): RunState | null {
  const { result } = state;
  if (action.type === 'open' && result.outcome === 'failed')
    return { ...state, result: { ...result, attempt: result.attempt + 1 } };
  // After a search of names or of all output, `n` goes to that search's next match and not to one in this result.
  if (action.type === 'nextMatch' && state.matches) return null;
  const changed = actOnDocument(state, result.document, paneSize(state, 'result'), action);
  return changed && { ...changed.state, result: { ...result, document: changed.document } };
}

function inList(before: RunState, pane: ListPaneName, action: FocusAction): RunState | null {
  if (action.type !== 'move') return fold(before, pane, action);
  const step = rowsMovedBy(action.movement, paneSize(before, pane).height);
  const state = pane === 'tasks' && !Number.isFinite(step) ? atEndOfRun(before, step) : before;
  const { items, cursor } = listOf(state, pane);
  let index = clamp(cursor + step, 0, items.length - 1);
  // Skip a play's heading, which is between two tasks or above the first one.
  if (pane === 'tasks' && index !== cursor && taskRows(state)[index]?.kind === 'play')
    index += step < 0 && index > 0 ? -1 : 1;
  return index === cursor ? state : selectRow(state, pane, index);
}

/** Selects the run's first or last task. In a huge run, that task has no row until its play is selected. */
function atEndOfRun(state: RunState, direction: number): RunState {
  const scope = scopeOf(state);
  const task = scope.tasks().at(direction < 0 ? 0 : -1);
  return task ? { ...state, selection: withTask(scope, state.selection, task.first) } : state;
}

/** Selects a play, and scrolls the tasks pane to its start unless the whole play is already visible. */
function selectPlay(state: RunState, play: JoinedPlay): RunState {
  const selected = { ...state, selection: withPlay(scopeOf(state), state.selection, play) };
  const { tops } = state.panes;
  const rows = taskRows(selected);
  const start = rows.findIndex((row) => row.kind === 'play' && row.play === play);
  const next = rows.findIndex(({ kind }, index) => kind === 'play' && index > start);
  const isShown =
    start >= tops.tasks && (next < 0 ? rows.length : next) <= tops.tasks + paneSize(state, 'tasks').height;
  return isShown ? selected : withPanes(selected, { tops: { ...tops, tasks: Math.max(0, start) } });
}

function selectRow(state: RunState, pane: ListPaneName, index: number): RunState {
  const scope = scopeOf(state);
  let { selection } = state;
  const play = pane === 'plays' ? playList(state).items[index] : undefined;
  const taskRow = pane === 'tasks' ? taskRows(state)[index] : undefined;
  const node = taskRow?.node;
  const row = pane === 'hosts' ? hostList(state).items[index] : undefined;
  if (play) return selectPlay(state, play);
  if (taskRow && !node) selection = withPlay(scope, selection, taskRow.kind === 'play' ? taskRow.play : null);
  if (node) {
    const section = node.kind === 'task' ? null : node.id;
    selection = { ...withTask(scope, selection, representativeTask(scope, node).first), section };
  }
  const location = row?.entry ? selectedJoined(state)?.locationOf(row.entry) : undefined;
  if (row && location) {
    selection = { ...withLocation(scope, selection, location), isOnGroup: row.kind === 'group' };
  }
  return { ...state, selection };
}

function click(state: RunState, pane: ListPaneName, index: number, folds: boolean): RunState {
  const selected = withPanes(selectRow(state, pane, index), { focus: pane });
  const isOpen = folds ? foldingRows(state, pane).items[index]?.isOpen : undefined;
  return isOpen === undefined ? selected : setOpen(selected, pane, index, !isOpen);
}

function foldingRows(state: RunState, pane: ListPaneName): PaneList<{ depth: number; isOpen?: boolean }> {
  if (pane === 'plays') return { items: [], cursor: -1 };
  return pane === 'tasks' ? taskList(state) : hostList(state);
}

function setOpen(state: RunState, pane: ListPaneName, index: number, isOpen: boolean): RunState {
  const section = pane === 'tasks' ? taskList(state).items[index]?.node : undefined;
  if (section) {
    const folds = new Map(state.taskList.folds).set(section.id, isOpen);
    return { ...state, taskList: { ...state.taskList, folds } };
  }
  const row = hostList(state).items[index];
  return row ? withHostList(state, { folds: new Map(state.hostList.folds).set(foldIdOf(row), isOpen) }) : state;
}

function fold(state: RunState, pane: ListPaneName, { type }: FocusAction): RunState | null {
  const { items, cursor } = foldingRows(state, pane);
  const row = items[cursor];
  if (!row) return null;
  const folds = type === 'fold' || type === 'toggle';
  const unfolds = type === 'open' || type === 'unfold' || type === 'toggle';
  if (row.isOpen === false && unfolds) return setOpen(state, pane, cursor, true);
  if (row.isOpen && folds) return setOpen(state, pane, cursor, false);
  if (row.depth === 0 || !folds) return null;

  const parent = items.findLastIndex((each, index) => index < cursor && each.depth < row.depth);
  const atParent = selectRow(state, pane, parent);
  return type === 'toggle' ? setOpen(atParent, pane, parent, false) : atParent;
}

function foldAllTasks(state: RunState, opensAll: boolean): RunState {
  const node = selectedNode(state);
  const [outermost] = node && !opensAll ? sectionsAround(node) : [];
  const selection = outermost ? { ...state.selection, section: outermost.id } : state.selection;
  return { ...state, selection, taskList: { ...NO_FOLDS, opensAll } };
}

function onPanes(state: RunState, action: FocusAction): RunState | null {
  const { focus, collapsed, isZoomed } = state.panes;
  const panes = panesOf(state.run);
  const at = panes.indexOf(focus);
  switch (action.type) {
    case 'focus':
      return withPanes(state, { focus: action.pane });
    case 'nextPane':
      return withPanes(state, { focus: panes.at((at + action.direction) % panes.length) ?? focus });
    case 'open':
    case 'unfold':
      return enterPane(state, isOnOverview(state) && focus === 'tasks' ? 'result' : (panes[at + 1] ?? focus));
    case 'fold':
      return enterPane(state, panes[at - 1] ?? focus);
    case 'collapse':
      return withPanes(state, { collapsed: toggled(collapsed, focus), isZoomed: false });
    case 'zoom':
      return withPanes(state, { isZoomed: !isZoomed });
    case 'back':
      if (state.hostList.progress !== null) return withHostList(state, { isGrouped: false, progress: null });
      return isZoomed ? withPanes(state, { isZoomed: false }) : null;
    case 'foldAll':
    case 'unfoldAll':
      if (focus === 'tasks') return foldAllTasks(state, action.type === 'unfoldAll');
      return withHostList(state, { opensAll: action.type === 'unfoldAll', folds: new Map() });
    case 'group': {
      const isGrouped = !state.hostList.isGrouped;
      const grouped = withHostList(withPanes(state, { focus: 'hosts' }), { isGrouped, grouping: null, progress: null });
      return { ...grouped, selection: { ...state.selection, isOnGroup: isGrouped } };
    }
    case 'wrap':
      return { ...state, wraps: !state.wraps };
    case 'copyPath':
      return say(state, 'Select a field in the result pane (4), then press y p to copy its path.');
    default:
      return null;
  }
}

/** Runs after every action. Keeps the selection on a visible row, sizes the panes, and scrolls the lists to it. */
export function settlePanes(before: RunState): RunState {
  const selected = withCursorShown({
    ...before,
    selection: keptVisible(scopeOf(before), before.selection, before.isFollowing),
  });
  const { focus, tops } = before.panes;
  const focused = panesOf(before.run).includes(focus) ? selected : withPanes(selected, { focus: 'hosts' });
  const state = withPanes(focused, { needs: needsOf(focused) });
  const layout = layoutOf(state);
  const topOf = (pane: ListPaneName) => {
    const { items, cursor } = listOf(state, pane);
    const { height } = paneSize(state, pane, layout);
    const top = scrollTo(Math.max(0, cursor), tops[pane], items.length, height);
    const hidesPlay = pane === 'tasks' && top === cursor && height > 2 && taskRows(state)[top - 1]?.kind === 'play';
    return hidesPlay ? top - 1 : top;
  };
  return withPanes(state, { tops: { plays: topOf('plays'), tasks: topOf('tasks'), hosts: topOf('hosts') } });
}
