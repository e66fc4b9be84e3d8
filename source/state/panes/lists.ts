import { joinedPlayOf, type JoinedPlay, type JoinedTask } from '../../store/joined.ts';
import { memoLast } from '../../util/memo.ts';
import { scopeOf, selectedJoined } from '../selectors.ts';
import type { ListPaneName, RunState } from '../state.ts';
import { hostRows, selectedHostRow, type HostRow } from './host-rows.ts';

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

/** A meta task has an empty banner for each host, and one row says as much as a thousand. */
const withoutEchoes = memoLast((tasks: readonly JoinedTask[], selected: JoinedTask | null) => {
  const isEcho = (task: JoinedTask, before: JoinedTask | undefined) =>
    before?.name === task.name && !task.hasResults && !before.hasResults;
  return tasks.filter((task, index) => task === selected || !isEcho(task, tasks[index - 1]));
});

export function taskList(state: RunState): PaneList<JoinedTask> {
  const { play } = state.selection;
  const task = selectedJoined(state);
  const items = play ? withoutEchoes(scopeOf(state).play(joinedPlayOf(play)).tasks, task) : [];
  return { items, cursor: task ? items.indexOf(task) : -1 };
}

export const hostList = (state: RunState): PaneList<HostRow> => ({
  items: hostRows(state),
  cursor: selectedHostRow(state),
});

export function listOf(state: RunState, pane: ListPaneName): PaneList<unknown> {
  if (pane === 'plays') return playList(state);
  return pane === 'tasks' ? taskList(state) : hostList(state);
}
