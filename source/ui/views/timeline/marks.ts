import { OUTCOME_MARKS } from '../../../analysis/outcome-words.ts';
import type { Bar, Interval, Lane } from '../../../analysis/timeline/model.ts';
import { joinedByTone, type TonedText } from '../../../state/tone.ts';
import { outcomeAt, OUTCOMES, SEVERITY } from '../../../store/outcome.ts';
import type { Run } from '../../../store/run.ts';
import { cellsOf, isInView, type Viewport } from './viewport.ts';

const MARKS = { ok: '░', changed: '▒', late: '█', brief: '·' };

/** Of the kinds of failure, only those that the run has. */
export function legendOf(run: Run, hasHosts: boolean): string {
  const failures = new Set(run.failures().map(({ entry }) => run.entries.outcome(entry)));
  const usual = [
    `${MARKS.ok} ok`,
    `${MARKS.changed} changed`,
    hasHosts && `${MARKS.late} held up`,
    `${MARKS.brief} brief`,
  ];
  return [...usual.filter(Boolean), ...Array.from(failures, (outcome) => `${OUTCOME_MARKS[outcome]} ${outcome}`)].join(
    '  ',
  );
}

/** How much of a cell must be taken for it to show so. */
const LEAST_SHARE = { busy: 0.4, late: 0.25 };

/** All that a lane has in one cell. */
interface Cell {
  /** By severity, the share of the cell. */
  shares: number[];
  late: number;
  /** The worst result that ends here. */
  ending: number;
}

export function laneMarks({ bars }: Lane, viewport: Viewport): TonedText[] {
  const { from, cellLength } = viewport;
  const cells = Array.from<Cell | undefined>({ length: viewport.cells });
  const shareOf = (start: number, end: number, index: number) =>
    Math.max(0, Math.min((end - from) / cellLength, index + 1) - Math.max((start - from) / cellLength, index));
  const add = (bar: Bar) => {
    const [first, last] = cellsOf(bar, viewport);
    for (let index = first; index <= last; index++) {
      const cell = (cells[index] ??= { shares: OUTCOMES.map(() => 0), late: 0, ending: 0 });
      cell.shares[bar.severity] = (cell.shares[bar.severity] ?? 0) + shareOf(bar.start, bar.end, index);
      cell.late += shareOf(bar.end - bar.late, bar.end, index);
      if (index === last) cell.ending = Math.max(cell.ending, bar.severity);
    }
  };
  for (const bar of bars) if (isInView(bar, viewport)) add(bar);
  return joinedByTone(cells.map(markOf));
}

/** A failure always shows, however short it was. */
function markOf(cell: Cell | undefined): TonedText {
  if (!cell) return { text: ' ', tone: 'plain' };
  const { shares, late, ending } = cell;
  if (ending > SEVERITY.changed) return { text: OUTCOME_MARKS[outcomeAt(ending)], tone: outcomeAt(ending) };
  const tone = outcomeAt(shares.indexOf(Math.max(...shares)));
  if (late >= LEAST_SHARE.late) return { text: MARKS.late, tone };
  const busy = shares.reduce((sum, share) => sum + share);
  if (busy < LEAST_SHARE.busy || tone === 'skipped') return { text: MARKS.brief, tone };
  return { text: tone === 'ok' || tone === 'changed' ? MARKS[tone] : OUTCOME_MARKS[tone], tone };
}

/** In seconds. */
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400];
const LEAST_TICK_CELLS = 7;

/** The axis: the times since the run began, and the cursor above its bar. */
export function rulerMarks(viewport: Viewport, cursor: Interval): TonedText[] {
  const { from, cellLength, cells } = viewport;
  const marks = Array.from({ length: cells }, (): TonedText => ({ text: '─', tone: 'dim' }));
  const [first, last] = cellsOf(cursor, viewport);
  const fits = (step: number) =>
    step >= cellLength * Math.max(LEAST_TICK_CELLS, tickLabel(Math.ceil(from / step + 1) * step).length + 3);
  const tick = TICKS.map((seconds) => seconds * 1000).find(fits) ?? Infinity;
  for (let time = Math.ceil(from / tick) * tick; time < from + cellLength * cells; time += tick) {
    const label = `┬${tickLabel(time)}`;
    const at = Math.floor((time - from) / cellLength);
    const isCovered = at <= last && at + label.length > first;
    if (!isCovered && at + label.length <= cells)
      marks.splice(at, label.length, ...Array.from(label, (text): TonedText => ({ text, tone: 'dim' })));
  }
  return joinedByTone(marks.fill({ text: '▼', tone: 'accent' }, first, last + 1));
}

/** Unlike a duration it is never rounded, or two ticks could read alike: 2h, 5m30s, 1m02.5s. */
function tickLabel(milliseconds: number): string {
  const [hours, minutes] = [Math.floor(milliseconds / 3_600_000), Math.floor(milliseconds / 60_000) % 60];
  const seconds = (milliseconds % 60_000) / 1000;
  return [hours && `${hours}h`, minutes && `${minutes}m`, seconds && `${seconds}s`].filter(Boolean).join('') || '0';
}
