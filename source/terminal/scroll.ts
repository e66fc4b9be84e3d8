/** A way to make the terminal move some rows, so that they need not be written again. */
export interface Scroll {
  bytes: string;
  /** The lines that the terminal shows after `bytes` have been written. */
  lines: string[];
}

const MOST_SCROLLED_ROWS = 3;
const FEWEST_ROWS_WORTH_A_SCROLL = 4;

/** The text of a line that lies within a list on the left, past the border and the cursor. */
const listPartOf = (line: string) => line.replace(/\x1b\[[\d;]*m/g, '').slice(2, 46);

/** Looks for the longest stretch of rows that has moved, either whole or in the list on the left. */
export function findScroll(before: readonly string[], after: readonly string[]): Scroll | null {
  const [listBefore, listAfter] = [before.map(listPartOf), after.map(listPartOf)];
  let best = { gain: FEWEST_ROWS_WORTH_A_SCROLL - 1, shift: 0, first: 0, last: 0 };
  for (let shift = -MOST_SCROLLED_ROWS; shift <= MOST_SCROLLED_ROWS; shift++) {
    for (let row = 0, first = 0, gain = 0; row < after.length; row++) {
      const isNew =
        after[row] === before[row + shift] ? after[row] !== before[row] : listAfter[row] !== listBefore[row];
      if (listAfter[row] !== listBefore[row + shift]) [first, gain] = [row + 1, 0];
      else if (isNew && ++gain > best.gain) best = { gain, shift, first, last: row };
    }
  }
  const { shift } = best;
  if (shift === 0) return null;
  const [top, bottom] = [best.first + Math.min(0, shift), best.last + Math.max(0, shift)];
  const isInRegion = (row: number) => row >= top && row <= bottom;
  const movedTo = (row: number) => (isInRegion(row + shift) && before[row + shift]) || '';
  return {
    bytes: `\x1b[${top + 1};${bottom + 1}r\x1b[${top + 1};1H\x1b[${Math.abs(shift)}${shift > 0 ? 'M' : 'L'}\x1b[r`,
    lines: Array.from({ length: Math.max(before.length, bottom + 1) }, (_, row) =>
      isInRegion(row) ? movedTo(row) : (before[row] ?? ''),
    ),
  };
}
