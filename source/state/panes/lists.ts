import type { Play } from '../../store/play.ts';
import type { Task } from '../../store/task.ts';
import { memoLast } from '../../util/memo.ts';
import { scopeOf, selectedTask } from '../selectors.ts';
import type { ListPaneName, RunState } from '../state.ts';
import { hostRows, selectedHostRow, type HostRow } from './host-rows.ts';

/** What one of the three list panes holds. `cursor` is -1 where nothing is selected. */
export interface PaneList<Item> {
  items: readonly Item[];
  cursor: number;
}

export function playList(state: RunState): PaneList<Play> {
  const items = scopeOf(state).plays();
  return { items, cursor: items.findIndex((play) => play === state.selection.play) };
}

/** A meta task has an empty banner for each host, and one row says as much as a thousand. */
const withoutEchoes = memoLast((tasks: readonly Task[], selected: Task | null) => {
  const isEcho = (task: Task, before: Task | undefined) =>
    !task.firstResult && before?.firstResult === 0 && before.name === task.name;
  return tasks.filter((task, index) => task === selected || !isEcho(task, tasks[index - 1]));
});

export function taskList(state: RunState): PaneList<Task> {
  const { play } = state.selection;
  const task = selectedTask(state);
  const items = play ? withoutEchoes(scopeOf(state).play(play).tasks, task) : [];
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
