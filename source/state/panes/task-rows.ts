import { outlineOf, sectionsAround, type Outline, type OutlineNode } from '../../analysis/outline/outline.ts';
import type { Scope } from '../../analysis/scope.ts';
import { joinedPlayOf, joinedPlays, type JoinedPlay, type JoinedTask } from '../../store/joined.ts';
import { memoLast } from '../../util/memo.ts';
import { hasOverview, scopeOf, selectedJoined } from '../selectors.ts';
import type { RunState, TaskList } from '../state.ts';

/** A row of the tasks pane. `isOpen` is undefined for a row that does not fold. */
export type TaskRow =
  | { kind: 'node'; node: OutlineNode; depth: number; isOpen: boolean | undefined }
  /** The name of a play, above its tasks. The cursor skips this row. */
  | { kind: 'play'; play: JoinedPlay; node?: undefined; depth: 0; isOpen?: undefined }
  | { kind: 'overview'; node?: undefined; depth: 0; isOpen?: undefined };

/** A play of more tasks than this opens with its sections folded. */
const MOST_UNFOLDED = 20;

/** A cache of outlines, keyed by a play's list of tasks. That list is replaced when the play or the filter changes. */
const outlines = new WeakMap<readonly JoinedTask[], { plan: unknown; outline: Outline }>();

function outlineOfPlay(scope: Scope, play: JoinedPlay): Outline {
  const { tasks } = scope.play(play);
  // The plan arrives after the first frame and can add includes, so the outline is then made again.
  const { plan } = scope.run;
  let known = outlines.get(tasks);
  if (!known || known.plan !== plan) outlines.set(tasks, (known = { plan, outline: outlineOf(scope, tasks) }));
  return known.outline;
}

/** Whether a section starts unfolded. Under a status or name filter all do, since the user wants those tasks. */
function startsOpen({ filter }: Scope, { leaves }: Outline, { kind }: OutlineNode): boolean {
  return filter.outcomes !== null || filter.search !== null || (kind !== 'skipped' && leaves.length <= MOST_UNFOLDED);
}

function isOpen(scope: Scope, outline: Outline, { folds, opensAll, revealed }: TaskList, node: OutlineNode): boolean {
  return folds.get(node.id) ?? (revealed.has(node.id) || (opensAll ?? startsOpen(scope, outline, node)));
}

/**
 * The plays are divided into stretches of about this many tasks. Only the cursor's stretch and its two neighbours get
 * rows, because arranging 100,000 tasks would delay a key.
 */
const TASKS_PER_STRETCH = 3000;

const stretchesOf = memoLast((scope: Scope, _revision: number): ReadonlyMap<JoinedPlay, number> => {
  const stretches = new Map<JoinedPlay, number>();
  let [stretch, tasks] = [0, 0];
  for (const play of scope.plays()) {
    stretches.set(play, stretch);
    tasks += (scope.isNarrowed ? scope.play(play) : play.batches[0]).tasks.length;
    if (tasks >= TASKS_PER_STRETCH) [stretch, tasks] = [stretch + 1, 0];
  }
  return stretches;
});

const makeRows = memoLast(
  (scope: Scope, revision: number, list: TaskList, middle: number, emptyPlay: JoinedPlay | null) => {
    const rows: TaskRow[] = middle <= 1 && hasOverview(scope) ? [{ kind: 'overview', depth: 0 }] : [];
    const hasHeadings = joinedPlays(scope.run).length > 1;
    for (const [play, stretch] of stretchesOf(scope, revision)) {
      if (Math.abs(stretch - middle) > 1) continue;
      const outline = outlineOfPlay(scope, play);
      const add = (node: OutlineNode, depth: number) => {
        const isUnfolded = node.kind === 'task' ? undefined : isOpen(scope, outline, list, node);
        rows.push({ kind: 'node', node, depth, isOpen: isUnfolded });
        if (isUnfolded) for (const child of node.children) add(child, depth + 1);
      };
      if (hasHeadings && (outline.roots.length > 0 || play === emptyPlay)) rows.push({ kind: 'play', play, depth: 0 });
      for (const root of outline.roots) add(root, 0);
    }
    return rows;
  },
);

/** The selected play, if no task ran in it. Such a play has a row among the tasks only while it is selected. */
export function selectedEmptyPlay({ selection: { play, task } }: RunState): JoinedPlay | null {
  return play && !task ? joinedPlayOf(play) : null;
}

/** The rows of the tasks pane: the tasks of the whole run below their plays, in their roles and includes. */
export function taskRows(state: RunState): readonly TaskRow[] {
  const { run, selection, taskList } = state;
  const scope = scopeOf(state);
  const middle = selection.play && stretchesOf(scope, run.revision).get(joinedPlayOf(selection.play));
  return makeRows(scope, run.revision, taskList, middle ?? 0, selectedEmptyPlay(state));
}

export const outlineAround = (scope: Scope, task: JoinedTask): Outline =>
  outlineOfPlay(scope, joinedPlayOf(task.first.play));

export function selectedLeaf(state: RunState): OutlineNode | undefined {
  const task = selectedJoined(state);
  return task ? outlineAround(scopeOf(state), task).leafOf.get(task) : undefined;
}

/** What the cursor is on: the selected task, or a section around it. */
export function selectedNode(state: RunState): OutlineNode | undefined {
  const leaf = selectedLeaf(state);
  return leaf && (sectionsAround(leaf).find(({ id }) => id === state.selection.section) ?? leaf);
}

/** Unfolds the sections that hide the cursor. Those that the previous jump unfolded close, to keep the list short. */
export function withCursorShown(state: RunState): RunState {
  const { taskList } = state;
  const node = selectedNode(state);
  if (!node) return state;
  const scope = scopeOf(state);
  const around = sectionsAround(node);
  if (around.every((section) => isOpen(scope, outlineAround(scope, node.tasks[0]), taskList, section))) return state;
  const revealed = new Set(around.map(({ id }) => id));
  const folds = new Map([...taskList.folds].filter(([id, wasOpened]) => wasOpened || !revealed.has(id)));
  return { ...state, taskList: { ...taskList, folds, revealed } };
}
