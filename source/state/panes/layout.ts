import type { Run } from '../../store/run.ts';
import { bodySize } from '../notices.ts';
import { clamp } from '../scroll.ts';
import { isOnOverview, scopeOf } from '../selectors.ts';
import { PANES, type ListPaneName, type PaneName, type RunState, type Size } from '../state.ts';

/** A pane's border. `box` has four sides. `rule` has only a title line, so text selected in the terminal is clean. */
export type Border = 'box' | 'rule';

export interface Slot extends Size {
  border: Border;
}

export interface Layout {
  isSideBySide: boolean;
  /** The size of each visible pane. A pane with no slot is not on the screen. */
  slots: Partial<Record<PaneName, Slot>>;
}

/** The list panes, in the order in which they are given rows. */
const LISTS = ['tasks', 'hosts', 'plays'] as const;
const SIDE_BY_SIDE = { width: 100, height: 12 };
const WEIGHTS: Record<ListPaneName, number> = { plays: 0.6, tasks: 1, hosts: 0.8 };

/** The share of a narrow window's height that the result pane gets, by which pane has the focus. */
const RESULT_SHARES: Record<PaneName, number> = { plays: 0.34, tasks: 0.38, hosts: 0.6, result: 0.65 };
const OVERVIEW_SHARE = 0.55;

/** A list longer than this gets no more weight, since no window has that many rows. */
const LONG_LIST = 80;

/** The room inside a border. */
export function inside({ width, height, border }: Slot): Size {
  return border === 'box'
    ? { width: width - 2, height: Math.max(0, height - 2) }
    : { width, height: Math.max(0, height - 1) };
}

/** The panes that a run has. An ad-hoc command has no plays or tasks to choose from, so it lacks those panes. */
export function panesOf({ plays }: Run): readonly PaneName[] {
  const [play, otherPlay] = plays;
  if (!play || otherPlay) return PANES;
  const hasTasks = play.tasks.length !== 1 || play.tasks[0]?.name !== null;
  return PANES.filter((pane) => (pane !== 'plays' || play.name !== null) && (pane !== 'tasks' || hasTasks));
}

/** Whether the result pane is beside the lists, and not below them. */
export function isWide(state: RunState): boolean {
  const { width, height } = bodySize(state);
  const { collapsed } = state.panes;
  const hasBothSides = !collapsed.has('result') && panesOf(state.run).filter((pane) => !collapsed.has(pane)).length > 1;
  return hasBothSides && width >= SIDE_BY_SIDE.width && height >= SIDE_BY_SIDE.height;
}

/** The size of each pane. Sizes are not left to Ink, since paging and cutting text both need to know them. */
export function layoutOf(state: RunState): Layout {
  const size = bodySize(state);
  const { focus, isZoomed } = state.panes;
  if (isZoomed) return { isSideBySide: false, slots: { [focus]: { ...size, border: 'rule' } } };
  return isWide(state) ? sideBySide(state, size) : stacked(state, size);
}

export function paneSize(state: RunState, pane: PaneName, layout = layoutOf(state)): Size {
  return inside(layout.slots[pane] ?? { ...bodySize(state), border: 'rule' });
}

function sideBySide({ run, panes: { collapsed, needs } }: RunState, { width, height }: Size): Layout {
  const lists = LISTS.filter((name) => panesOf(run).includes(name));
  const heights = new Heights(height, lists, collapsed);
  const growToNeed = (name: ListPaneName, most = Infinity) => heights.grow(name, Math.min(needs.rows[name] + 2, most));
  // A longer list gets more rows, but not in proportion, or a thousand hosts would leave none to the tasks.
  const weightOf = (name: ListPaneName) => WEIGHTS[name] * Math.sqrt(Math.min(needs.rows[name], LONG_LIST));
  const total = lists.reduce((sum, name) => sum + (collapsed.has(name) ? 0 : weightOf(name)), 0);
  for (const name of lists) heights.grow(name, 3);
  for (const name of lists) growToNeed(name, Math.floor(height / 4));
  for (const name of lists) growToNeed(name, Math.round((height * weightOf(name)) / total));
  for (const name of lists) growToNeed(name);
  // The hosts pane changes most from task to task, so it gets the rows that no list needs yet.
  for (const name of ['hosts', ...lists] as const) heights.grow(name, height);

  const left = clamp(Math.round(width * 0.46), 48, 84);
  const slots: Layout['slots'] = { result: { width: width - left, height, border: 'box' } };
  for (const name of lists)
    slots[name] = { width: left, height: heights.of[name], border: collapsed.has(name) ? 'rule' : 'box' };
  return { isSideBySide: true, slots };
}

/** The layout of a narrow window. Not everything fits, so most rows go to the result or to the focused list. */
function stacked(state: RunState, { width, height }: Size): Layout {
  const { focus, collapsed, needs } = state.panes;
  const panes = panesOf(state.run);
  const resultShare = isOnOverview(state) ? OVERVIEW_SHARE : RESULT_SHARES[focus];
  const heights = new Heights(height, panes, collapsed);
  const growToNeed = (name: PaneName, most = Infinity) =>
    heights.grow(name, Math.min(needs.rows[name] + 1, Math.floor(most)));
  heights.grow(focus, 2);
  // The result is served before the lists, since a list can show its selected row in its title line.
  growToNeed('result', Math.max(4, height * resultShare));
  heights.grow('result', 3);
  for (const name of LISTS) growToNeed(name, 2);
  growToNeed('tasks', height / 6);
  // Filtered rows are meant to be read as one list. The tasks pane names the plays, so their own pane can be small.
  if (scopeOf(state).isNarrowed) growToNeed(focus);
  if (focus === 'tasks') growToNeed('plays', height / 5);
  growToNeed(focus, height / 3);
  for (const name of LISTS) growToNeed(name, height / 5);
  for (const name of [focus, 'tasks', 'result', ...LISTS] as const) growToNeed(name);
  for (const name of ['result', focus, ...LISTS] as const) heights.grow(name, height);

  const slots: Layout['slots'] = {};
  for (const name of panes) slots[name] = { width, height: heights.of[name], border: 'rule' };
  return { isSideBySide: false, slots };
}

/** Hands out the window's rows, first come first served. Each pane starts with one row, for its title line. */
class Heights {
  readonly of: Record<PaneName, number> = { plays: 1, tasks: 1, hosts: 1, result: 1 };

  constructor(
    private readonly total: number,
    private readonly panes: readonly PaneName[],
    private readonly collapsed: ReadonlySet<PaneName>,
  ) {}

  grow(name: PaneName, to: number): void {
    const spare = this.total - this.panes.reduce((sum, each) => sum + this.of[each], 0);
    if (this.panes.includes(name) && !this.collapsed.has(name)) this.of[name] += clamp(to - this.of[name], 0, spare);
  }
}
