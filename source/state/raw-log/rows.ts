import type { RawLog } from '../../store/source.ts';
import { memoLast } from '../../util/memo.ts';
import type { LogPosition, RawLogView, Size } from '../state.ts';
import { LogLines } from './log-lines.ts';

const linesOf = memoLast((log: RawLog, width: number) => new LogLines(log, width));

/** The width of the left margin, which holds the cursor's mark, the line number and a space. */
export const gutterWidth = (log: RawLog): number => String(log.lineCount).length + 2;

export function logLinesOf({ log, wraps }: RawLogView, { width }: Size): LogLines {
  return linesOf(log, wraps ? width - gutterWidth(log) : Infinity);
}

/** The rows that are on the screen, and which of them has the cursor. */
export function visibleRows(view: RawLogView, size: Size): { places: LogPosition[]; cursor: number } {
  const lines = logLinesOf(view, size);
  let next = lines.step(view.cursor, -Math.min(view.offset, size.height - 1));
  const cursor = Math.abs(next.moved);
  const places = [];
  do {
    places.push(next.place);
    next = lines.step(next.place, 1);
  } while (next.moved > 0 && places.length < size.height);
  return { places, cursor };
}
