import { joinedPlays } from '../../store/joined.ts';
import { rowsOf } from '../document/rows.ts';
import { bodySize } from '../notices.ts';
import { clamp } from '../scroll.ts';
import { showsSource } from '../selectors.ts';
import { PANES, type PaneName, type Panes, type RunState, type Size } from '../state.ts';
import { listOf } from './lists.ts';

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

/** How many rows each pane has to show. */
type Needs = Record<PaneName, number>;

/** In the order in which they are given room. */
const LISTS = ['tasks', 'hosts', 'plays'] as const;
const SIDE_BY_SIDE = { width: 100, height: 12 };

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
  if (hasRoom && hasBothSides) return sideBySide(size, state.panes, steadyNeeds(state));
  return stacked(size, state.panes, currentNeeds(state, size), showsSource(state) ? 0.6 : 0.45);
}

export function paneSize(state: RunState, pane: PaneName, layout = layoutOf(state)): Size {
  return inside(layout.slots[pane] ?? { ...bodySize(state), border: 'rule' });
}

/** The most that each list has anywhere in the run, so that panes keep their size as the selection moves. */
function steadyNeeds({ run }: RunState): Needs {
  return {
    plays: Math.max(2, joinedPlays(run).length),
    tasks: joinedPlays(run).reduce((most, play) => Math.max(most, play.tasks.length), 2),
    // A few rows more than there are hosts leave room for a loop's items.
    hosts: run.hosts.all.length + 4,
    result: Infinity,
  };
}

/** A small window cannot afford empty rows. */
function currentNeeds(state: RunState, { width }: Size): Needs {
  const countOf = (pane: (typeof LISTS)[number]) => Math.max(1, listOf(state, pane).items.length);
  const resultRows = rowsOf(state.result.document, { width, wraps: state.wraps }).length;
  return { plays: countOf('plays'), tasks: countOf('tasks'), hosts: countOf('hosts'), result: resultRows };
}

function sideBySide({ width, height }: Size, { focus, collapsed }: Panes, needs: Needs): Layout {
  const heights = new Heights(height, collapsed);
  heights.of.result = 0;
  for (const name of LISTS) heights.grow(name, 3);
  for (const name of LISTS) {
    const share = name === 'tasks' ? 0.35 : 0.22;
    heights.grow(name, Math.min(needs[name] + 2, Math.floor(height * share)));
  }
  const order = focus === 'result' ? LISTS : [focus, ...LISTS];
  for (const name of order) heights.grow(name, needs[name] + 2);
  for (const name of order) heights.grow(name, height);

  const left = clamp(Math.round(width * 0.46), 48, 84);
  const slots: Layout['slots'] = { result: { width: width - left, height, border: 'box' } };
  for (const name of LISTS)
    slots[name] = { width: left, height: heights.of[name], border: collapsed.has(name) ? 'rule' : 'box' };
  return { isSideBySide: true, slots };
}

function stacked({ width, height }: Size, { focus, collapsed }: Panes, needs: Needs, resultShare: number): Layout {
  const heights = new Heights(height, collapsed);
  const growToNeed = (name: PaneName, most = Infinity) =>
    heights.grow(name, Math.min(needs[name] + 1, Math.floor(most)));
  heights.grow(focus, 2);
  // The cause comes before the lists, whose title lines can stand in for them.
  growToNeed('result', Math.max(4, height * resultShare));
  for (const name of LISTS) heights.grow(name, 2);
  if (focus !== 'tasks' && focus !== 'result') growToNeed('tasks', height / 5);
  growToNeed(focus);
  for (const name of LISTS) if (name !== 'plays') growToNeed(name, height / 4);
  for (const name of ['result', ...LISTS] as const) growToNeed(name);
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

  grow(name: PaneName, to: number): void {
    const spare = this.total - PANES.reduce((sum, each) => sum + this.of[each], 0);
    if (!this.collapsed.has(name)) this.of[name] += clamp(to - this.of[name], 0, spare);
  }
}
