import { joinedPlayOf, type JoinedPlay } from '../../store/joined.ts';
import { isOnOverview, scopeOf } from '../selectors.ts';
import type { ListPaneName, RunState } from '../state.ts';
import { hostRows, selectedHostRow, type HostRow } from './host-rows.ts';
import { selectedEmptyPlay, selectedNode, taskRows, type TaskRow } from './task-rows.ts';

/** What one of the three list panes holds. `cursor` is -1 where nothing is selected. */
export interface PaneList<Item> {
  items: readonly Item[];
  cursor: number;
}

export function playList(state: RunState): PaneList<JoinedPlay> {
  const { play } = state.selection;
  const items = scopeOf(state).plays();
  return { items, cursor: play ? items.indexOf(joinedPlayOf(play)) : -1 };
}

export function taskList(state: RunState): PaneList<TaskRow> {
  const items = taskRows(state);
  if (isOnOverview(state)) return { items, cursor: 0 };
  const selected = selectedNode(state) ?? selectedEmptyPlay(state);
  return { items, cursor: items.findIndex((row) => (row.kind === 'play' ? row.play : row.node) === selected) };
}

export const hostList = (state: RunState): PaneList<HostRow> => ({
  items: hostRows(state),
  cursor: selectedHostRow(state),
});

export function listOf(state: RunState, pane: ListPaneName): PaneList<unknown> {
  if (pane === 'plays') return playList(state);
  return pane === 'tasks' ? taskList(state) : hostList(state);
}
