import { joinedPlays, type JoinedPlay } from '../../store/joined.ts';
import { perRevision } from '../../store/run.ts';
import { splitRole } from '../../store/task.ts';
import { bodySize } from '../notices.ts';
import { clamp } from '../scroll.ts';
import { PANES, type ListPaneName, type PaneName, type Panes, type RunState, type Size } from '../state.ts';

/** `box` has four sides. `rule` has only its title line, so that the terminal's own selection copies clean text. */
export type Border = 'box' | 'rule';

export interface Slot extends Size {
  border: Border;
}

export interface Layout {
  isSideBySide: boolean;
  /** A pane with no slot is not on the screen. */
  slots: Partial<Record<PaneName, Slot>>;
}

/** How many rows each list has to show. */
type Needs = Record<ListPaneName, number>;

/** In the order in which they are given room. */
const LISTS = ['tasks', 'hosts', 'plays'] as const;
const SIDE_BY_SIDE = { width: 100, height: 12 };
const WEIGHTS: Needs = { plays: 0.6, tasks: 1, hosts: 0.8 };

/** Of a narrow window, by the pane that has the keys. */
const RESULT_SHARES: Record<PaneName, number> = { plays: 0.34, tasks: 0.38, hosts: 0.6, result: 0.65 };

/** More rows than a window has. */
const LONG_LIST = 80;

/** A loop's items stand below their host. */
const FEWEST_HOST_ROWS = 4;

/** The room inside a border. */
export function inside({ width, height, border }: Slot): Size {
  return border === 'box'
    ? { width: width - 2, height: Math.max(0, height - 2) }
    : { width, height: Math.max(0, height - 1) };
}

/** The size of each pane. It is worked out here, and not left to Ink, since keys move by pages and text is cut to fit. */
export function layoutOf(state: RunState): Layout {
  const size = bodySize(state);
  const { focus, collapsed, isZoomed } = state.panes;
  if (isZoomed) return { isSideBySide: false, slots: { [focus]: { ...size, border: 'rule' } } };
  const hasRoom = size.width >= SIDE_BY_SIDE.width && size.height >= SIDE_BY_SIDE.height;
  const hasBothSides = !collapsed.has('result') && LISTS.some((name) => !collapsed.has(name));
  const needs = needsOf(state.run);
  return hasRoom && hasBothSides ? sideBySide(size, collapsed, needs) : stacked(size, state.panes, needs);
}

export function paneSize(state: RunState, pane: PaneName, layout = layoutOf(state)): Size {
  return inside(layout.slots[pane] ?? { ...bodySize(state), border: 'rule' });
}

/** The most that each list has anywhere in the run, so that panes keep their size as the cursor moves. */
const needsOf = perRevision((run): Needs => {
  const plays = joinedPlays(run);
  return {
    plays: Math.max(1, plays.length),
    tasks: plays.reduce((most, play) => Math.max(most, rowsOfTasks(play)), 1),
    hosts: Math.max(FEWEST_HOST_ROWS, run.hosts.all.length),
  };
});

/** A role takes a row of its own. */
function rowsOfTasks({ tasks }: JoinedPlay): number {
  const roles = tasks.slice(0, LONG_LIST).map(({ name }) => splitRole(name ?? '').role);
  return roles.length + roles.filter((role, index) => role !== null && role !== roles[index - 1]).length;
}

function sideBySide({ width, height }: Size, collapsed: Panes['collapsed'], needs: Needs): Layout {
  const heights = new Heights(height, collapsed);
  heights.of.result = 0;
  // A longer list gets more rows, but not in proportion, or a thousand hosts would leave none to the tasks.
  const weightOf = (name: ListPaneName) => WEIGHTS[name] * Math.sqrt(Math.min(needs[name], LONG_LIST));
  const total = LISTS.reduce((sum, name) => sum + (collapsed.has(name) ? 0 : weightOf(name)), 0);
  for (const name of LISTS) heights.grow(name, 3);
  for (const name of LISTS) heights.grow(name, Math.min(needs[name] + 2, Math.floor(height / 6)));
  for (const name of LISTS)
    heights.grow(name, Math.min(needs[name] + 2, Math.round((height * weightOf(name)) / total)));
  for (const name of LISTS) heights.grow(name, needs[name] + 2);
  // Includes and a loop's items can use what is left.
  heights.grow('tasks', heights.of.tasks + Math.floor(heights.spare / 2));
  for (const name of ['hosts', ...LISTS] as const) heights.grow(name, height);

  const left = clamp(Math.round(width * 0.46), 48, 84);
  const slots: Layout['slots'] = { result: { width: width - left, height, border: 'box' } };
  for (const name of LISTS)
    slots[name] = { width: left, height: heights.of[name], border: collapsed.has(name) ? 'rule' : 'box' };
  return { isSideBySide: true, slots };
}

/** A narrow window has too few rows for all, so most go to the result or to the list that has the keys. */
function stacked({ width, height }: Size, { focus, collapsed }: Panes, needs: Needs): Layout {
  const heights = new Heights(height, collapsed);
  const growToNeed = (name: ListPaneName, most = Infinity) =>
    heights.grow(name, Math.min(needs[name] + 1, Math.floor(most)));
  heights.grow(focus, 2);
  // The cause comes before the lists, whose title lines can stand in for them.
  heights.grow('result', Math.max(4, Math.floor(height * RESULT_SHARES[focus])));
  for (const name of LISTS) heights.grow(name, 2);
  growToNeed('tasks', height / 6);
  if (focus !== 'result') growToNeed(focus);
  for (const name of LISTS) growToNeed(name, height / 4);
  for (const name of ['result', focus, ...LISTS] as const) heights.grow(name, height);

  const slots: Layout['slots'] = {};
  for (const name of PANES) slots[name] = { width, height: heights.of[name], border: 'rule' };
  return { isSideBySide: false, slots };
}

/** Hands out rows, first come first served. Every pane starts with its title line. */
class Heights {
  readonly of: Record<PaneName, number> = { plays: 1, tasks: 1, hosts: 1, result: 1 };

  constructor(
    private readonly total: number,
    private readonly collapsed: ReadonlySet<PaneName>,
  ) {}

  get spare(): number {
    return this.total - PANES.reduce((sum, each) => sum + this.of[each], 0);
  }

  grow(name: PaneName, to: number): void {
    if (!this.collapsed.has(name)) this.of[name] += clamp(to - this.of[name], 0, this.spare);
  }
}
