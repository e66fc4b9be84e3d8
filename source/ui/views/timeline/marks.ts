import { OUTCOME_MARKS } from '../../../analysis/outcome-words.ts';
import type { Bar, Lane } from '../../../analysis/timeline/model.ts';
import { joinedByTone, type Tone, type TonedText } from '../../../state/tone.ts';
import { outcomeAt, OUTCOMES, SEVERITY } from '../../../store/outcome.ts';
import type { Run } from '../../../store/run.ts';
import { cellsOf, isInView, type Viewport } from './viewport.ts';

/**
 * The characters of a bar. With colour, the colour shows the status, and a full block shows that the host held the run
 * up. Without colour, each of these has its own shade.
 */
const MARKS = {
  colour: { ok: '▄', changed: '▄', late: '█', brief: '·' },
  plain: { ok: '░', changed: '▒', late: '█', brief: '·' },
};
type Marks = typeof MARKS.colour;

const SELECTED = '◆';

/** The legend below the timeline. Only the kinds of failure that occur in the run are listed. */
export function legendOf(run: Run, hasHosts: boolean, hasColour: boolean): TonedText[] {
  const marks = hasColour ? MARKS.colour : MARKS.plain;
  const failures = new Set(run.failures().map(({ entry }) => run.entries.outcome(entry)));
  const entry = (mark: string, tone: Tone, name: string): TonedText[] => [
    { text: ` ${mark}`, tone },
    { text: ` ${name} `, tone: 'dim' },
  ];
  return [
    ...entry(marks.ok, 'ok', 'ok'),
    ...entry(marks.changed, 'changed', 'changed'),
    ...(hasHosts ? entry(marks.late, 'dim', 'delay') : []),
    ...[...failures].flatMap((outcome) => entry(OUTCOME_MARKS[outcome], outcome, outcome)),
  ];
}

/** The share of a cell's time that a lane must be busy, or late, for the cell to be drawn that way. */
const LEAST_SHARE = { busy: 0.4, late: 0.25 };

/** What one lane did during the time of one screen cell. */
interface Cell {
  /** The share of the cell's time that each severity takes. */
  shares: number[];
  late: number;
  /** The severity of the worst result that ends in this cell. */
  ending: number;
}

/** Draws one lane. `selected` is the bar under the cursor, if the cursor is in this lane. */
export function laneMarks({ bars }: Lane, viewport: Viewport, selected: Bar | null, hasColour: boolean): TonedText[] {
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
  const marks = hasColour ? MARKS.colour : MARKS.plain;
  const [first, last] = selected ? cellsOf(selected, viewport) : [0, -1];
  return joinedByTone(
    cells.map((cell, index) => {
      const mark = markOf(cell, marks);
      if (index < first || index > last) return mark;
      // The selected bar loses its colour, as the cursor's row does elsewhere. With no colours, it needs its own mark.
      if (hasColour) return { text: mark.text === marks.brief || !cell ? marks.ok : mark.text, tone: 'strong' };
      const isLetter = (cell?.ending ?? 0) > SEVERITY.changed && first < last;
      return isLetter ? mark : { text: SELECTED, tone: 'plain' };
    }),
  );
}

/**
 * The character for one cell. A failure ends in its letter, so that it shows even if it was very short, and to people
 * who cannot tell red from green.
 */
function markOf(cell: Cell | undefined, marks: Marks): TonedText {
  if (!cell) return { text: ' ', tone: 'plain' };
  const { shares, late, ending } = cell;
  if (ending > SEVERITY.changed) return { text: OUTCOME_MARKS[outcomeAt(ending)], tone: outcomeAt(ending) };
  const tone = outcomeAt(shares.indexOf(Math.max(...shares)));
  if (late >= LEAST_SHARE.late) return { text: marks.late, tone };
  const busy = shares.reduce((sum, share) => sum + share);
  if (busy < LEAST_SHARE.busy || tone === 'skipped') return { text: marks.brief, tone };
  if (tone === 'ok' || tone === 'changed') return { text: marks[tone], tone };
  return { text: marks === MARKS.colour ? marks.ok : OUTCOME_MARKS[tone], tone };
}

/** The possible intervals between the ticks of the axis, in seconds. */
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400];
const LEAST_TICK_CELLS = 7;

/** The time axis, labelled with the times since the run began. */
export function ruler({ from, cellLength, cells }: Viewport): string {
  let text = '';
  const fits = (step: number) =>
    step >= cellLength * Math.max(LEAST_TICK_CELLS, tickLabel(Math.ceil(from / step + 1) * step).length + 3);
  const tick = TICKS.map((seconds) => seconds * 1000).find(fits) ?? Infinity;
  for (let time = Math.ceil(from / tick) * tick; time < from + cellLength * cells; time += tick) {
    const label = `┬${tickLabel(time)}`;
    const at = Math.floor((time - from) / cellLength);
    if (at + label.length <= cells) text = text.padEnd(at, '─') + label;
  }
  return text.padEnd(cells, '─');
}

/** A tick's label, such as 2h, 5m30s or 1m2.5s. A label is never rounded, or two ticks could look the same. */
function tickLabel(milliseconds: number): string {
  const [hours, minutes] = [Math.floor(milliseconds / 3_600_000), Math.floor(milliseconds / 60_000) % 60];
  const seconds = (milliseconds % 60_000) / 1000;
  return [hours && `${hours}h`, minutes && `${minutes}m`, seconds && `${seconds}s`].filter(Boolean).join('') || '0';
}
