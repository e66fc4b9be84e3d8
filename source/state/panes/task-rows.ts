import { outlineOf, sectionsAround, type Outline, type OutlineNode } from '../../analysis/outline/outline.ts';
import type { Scope } from '../../analysis/scope.ts';
import { joinedPlayOf, type JoinedTask } from '../../store/joined.ts';
import type { Plan } from '../../store/plan.ts';
import { memoLast } from '../../util/memo.ts';
import { scopeOf, selectedJoined } from '../selectors.ts';
import type { RunState, TaskList } from '../state.ts';

/** `isOpen` is undefined for a task, which does not fold. */
export interface TaskRow {
  node: OutlineNode;
  depth: number;
  isOpen: boolean | undefined;
}

/** A play of more tasks than this opens with its sections folded. */
const MOST_UNFOLDED = 20;

const NO_TASKS: readonly JoinedTask[] = [];

/** The plan comes after the first frame, and tells of more includes. */
const outlineFor = memoLast((scope: Scope, tasks: readonly JoinedTask[], _plan: Plan | null) =>
  outlineOf(scope, tasks),
);

/** Of the selected play. */
export function currentOutline(state: RunState): Outline {
  const { play } = state.selection;
  const scope = scopeOf(state);
  return outlineFor(scope, play ? scope.play(joinedPlayOf(play)).tasks : NO_TASKS, state.run.plan);
}

function isOpen({ leaves }: Outline, { folds, opensAll, revealed }: TaskList, { id, kind }: OutlineNode): boolean {
  return folds.get(id) ?? (revealed.has(id) || (opensAll ?? (kind !== 'skipped' && leaves.length <= MOST_UNFOLDED)));
}

const makeRows = memoLast((outline: Outline, list: TaskList) => {
  const rows: TaskRow[] = [];
  const add = (node: OutlineNode, depth: number) => {
    const row = { node, depth, isOpen: node.kind === 'task' ? undefined : isOpen(outline, list, node) };
    rows.push(row);
    if (row.isOpen) for (const child of node.children) add(child, depth + 1);
  };
  for (const root of outline.roots) add(root, 0);
  return rows;
});

/** The rows of the tasks pane: the selected play's tasks, in their roles and includes. */
export const taskRows = (state: RunState): readonly TaskRow[] => makeRows(currentOutline(state), state.taskList);

export function selectedLeaf(state: RunState): OutlineNode | undefined {
  const task = selectedJoined(state);
  return task ? currentOutline(state).leafOf.get(task) : undefined;
}

/** What the cursor is on: the selected task, or a section around it. */
export function selectedNode(state: RunState): OutlineNode | undefined {
  const leaf = selectedLeaf(state);
  return leaf && (sectionsAround(leaf).find(({ id }) => id === state.selection.section) ?? leaf);
}

/** Unfolds what hides the cursor. What the jump before this one unfolded is folded again, so that the list stays short. */
export function withCursorShown(state: RunState): RunState {
  const { taskList } = state;
  const node = selectedNode(state);
  const around = node ? sectionsAround(node) : [];
  if (around.every((section) => isOpen(currentOutline(state), taskList, section))) return state;
  const revealed = new Set(around.map(({ id }) => id));
  const folds = new Map([...taskList.folds].filter(([id, wasOpened]) => wasOpened || !revealed.has(id)));
  return { ...state, taskList: { ...taskList, folds, revealed } };
}
