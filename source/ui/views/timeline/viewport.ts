import type { Interval } from '../../../analysis/timeline/model.ts';
import { clamp } from '../../../state/scroll.ts';

/** The visible time span: its start and the length of one cell, both in milliseconds, and the number of cells. */
export interface Viewport {
  from: number;
  cellLength: number;
  cells: number;
}

const SHORTEST_CELL = 10;

/** The greatest zoom level. Each level halves the visible time span. */
export const mostZoom = (length: number, cells: number): number =>
  Math.max(0, Math.floor(Math.log2(length / cells / SHORTEST_CELL)));

/** The viewport with the time `at` in its middle half. It moves by half its width, as each move redraws every lane. */
export function viewportAround(at: number, length: number, zoom: number, cells: number): Viewport {
  const shown = length / 2 ** zoom;
  const from = clamp((Math.floor(at / (shown / 2)) - 0.5) * (shown / 2), 0, length - shown);
  return { from, cellLength: shown / cells, cells };
}

export const isInView = ({ start, end }: Interval, { from, cellLength, cells }: Viewport): boolean =>
  end >= from && start <= from + cellLength * cells;

/** The first and the last cell of a visible interval. Even the shortest interval takes one cell. */
export function cellsOf({ start, end }: Interval, { from, cellLength, cells }: Viewport): [number, number] {
  const first = clamp(Math.floor((start - from) / cellLength), 0, cells - 1);
  return [first, clamp(Math.ceil((end - from) / cellLength) - 1, first, cells - 1)];
}
