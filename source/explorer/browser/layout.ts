import type { Size, Slot } from '../frame.ts';
import { clamp } from '../scroll.ts';

export const PANES = ['plays', 'tasks', 'hosts', 'result'] as const;
export type PaneName = (typeof PANES)[number];
export type ListName = Exclude<PaneName, 'result'>;

export interface Arrangement {
  focus: PaneName;
  collapsed: ReadonlySet<PaneName>;
  isZoomed: boolean;
  /** The most rows that each list has anywhere in the run, so that panes keep their size as the selection moves. */
  longest: Record<ListName, number>;
}

export type Layout = (Slot & { name: PaneName })[][];

const LISTS = ['tasks', 'hosts', 'plays'] as const;
const SIDE_BY_SIDE = { width: 100, height: 12 };

/** Columns of panes, from the window's size and the focus. */
export function arrange(size: Size, arrangement: Arrangement): Layout {
  const { focus, collapsed, isZoomed } = arrangement;
  if (isZoomed) return [[{ ...size, name: focus, border: 'rule' }]];
  const hasRoom = size.width >= SIDE_BY_SIDE.width && size.height >= SIDE_BY_SIDE.height;
  const hasBothSides = !collapsed.has('result') && LISTS.some((name) => !collapsed.has(name));
  return hasRoom && hasBothSides ? sideBySide(size, arrangement) : stacked(size, arrangement);
}

function sideBySide({ width, height }: Size, { focus, collapsed, longest }: Arrangement): Layout {
  const heights = new Heights(height, collapsed);
  heights.of.result = 0;
  for (const name of LISTS) heights.grow(name, 3);
  for (const name of LISTS)
    heights.grow(name, Math.min(longest[name] + 2, Math.floor(height * (name === 'tasks' ? 0.35 : 0.22))));
  const order = focus === 'result' ? LISTS : [focus, ...LISTS];
  for (const name of order) heights.grow(name, longest[name] + 2);
  for (const name of order) heights.grow(name, height);
  const left = clamp(Math.round(width * 0.46), 48, 84);
  const lists = (['plays', 'tasks', 'hosts'] as const).map(
    (name) => ({ name, width: left, height: heights.of[name], border: collapsed.has(name) ? 'rule' : 'box' }) as const,
  );
  return [lists, [{ name: 'result', width: width - left, height, border: 'box' }]];
}

function stacked({ width, height }: Size, { focus, collapsed, longest }: Arrangement): Layout {
  const heights = new Heights(height, collapsed);
  heights.grow(focus, 2);
  // The cause comes before the lists, whose title lines can stand in for them.
  heights.grow('result', Math.max(4, Math.floor(height * 0.45)));
  for (const name of LISTS) heights.grow(name, 2);
  if (focus !== 'result') {
    heights.grow(focus, longest[focus] + 1);
    heights.grow('tasks', Math.min(longest.tasks + 1, Math.floor(height / 4)));
  }
  for (const name of ['result', focus, ...LISTS] as const) heights.grow(name, height);
  return [PANES.map((name) => ({ name, width, height: heights.of[name], border: 'rule' }))];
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
