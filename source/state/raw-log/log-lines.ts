import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RawLog } from '../../store/source.ts';
import { printable } from '../../util/printable.ts';
import { wrap } from '../../util/width.ts';
import { plural } from '../../util/words.ts';
import type { LogPosition } from '../state.ts';

const MOST_BLOCKS_KEPT = 4;
const MOST_LINES_KEPT = 1000;

/** Only the two ends of a longer line are shown, since all of it would stall the screen. The manual states this. */
export const MOST_LINE_BYTES = 1_000_000;

/** Splits a block into lines, and shortens a very long one. Only a block's last line can be very long. */
function linesOf(block: Buffer): string[] {
  const start = block.length > MOST_LINE_BYTES ? block.lastIndexOf('\n', -2) + 1 : 0;
  const leftOut = block.length - start - MOST_LINE_BYTES;
  if (leftOut <= 0) return block.toString().split('\n');
  const gap = start + MOST_LINE_BYTES / 2;
  const notice = ` [playbill leaves out ${plural(leftOut, 'byte')} of this line here] `;
  return (block.toString('utf8', 0, gap) + notice + block.toString('utf8', gap + leftOut)).split('\n');
}

/** A log's lines, wrapped into rows of a given width. A line is read only when it is needed. */
export class LogLines {
  private readonly blocks = new Map<number, { firstLine: number; lines: string[] }>();
  private readonly laidOut = new Map<number, { text: string; starts: number[] }>();

  /** With a `width` of Infinity, lines are not wrapped. */
  constructor(
    private readonly log: RawLog,
    private readonly width: number,
  ) {}

  /** A line's printable text, and where each of its rows starts. */
  line(number: number): { text: string; starts: number[] } {
    let known = this.laidOut.get(number);
    if (!known) {
      const text = printable(this.raw(number).replace(/\r{1,3}$/, ''));
      const starts = [0];
      const rows = this.width === Infinity ? [] : wrap(text, this.width);
      for (const row of rows.slice(0, -1)) starts.push((starts.at(-1) ?? 0) + row.length);
      if (this.laidOut.size > MOST_LINES_KEPT) this.laidOut.clear();
      this.laidOut.set(number, (known = { text, starts }));
    }
    return known;
  }

  /** Moves by `rows`, which is negative to go up. `moved` is how far it got before it met an end of the log. */
  step(from: LogPosition, rows: number): { place: LogPosition; moved: number } {
    let place = { line: from.line, row: Math.min(from.row, this.lastRow(from.line)) };
    let moved = 0;
    while (moved !== rows) {
      const next = rows > 0 ? this.after(place) : this.before(place);
      if (!next) break;
      place = next;
      moved += Math.sign(rows);
    }
    return { place, moved };
  }

  private lastRow(line: number): number {
    return this.line(line).starts.length - 1;
  }

  private after({ line, row }: LogPosition): LogPosition | null {
    if (row < this.lastRow(line)) return { line, row: row + 1 };
    return line < this.log.lineCount ? { line: line + 1, row: 0 } : null;
  }

  private before({ line, row }: LogPosition): LogPosition | null {
    if (row > 0) return { line, row: row - 1 };
    return line > 1 ? { line: line - 1, row: this.lastRow(line - 1) } : null;
  }

  private raw(number: number): string {
    const index = this.log.blockOf(number);
    let block = this.blocks.get(index);
    // The last block of a live log grows.
    if (!block || number - block.firstLine >= block.lines.length - 1) {
      const { firstLine, bytes } = this.log.block(index);
      if (this.blocks.size >= MOST_BLOCKS_KEPT) this.blocks.clear();
      this.blocks.set(index, (block = { firstLine, lines: linesOf(bytes) }));
    }
    return block.lines[number - block.firstLine] ?? '';
  }
}

/** Finds the nearest matching line after or before `from`, wrapping around. Keys are handled between blocks. */
export async function findLine(
  log: RawLog,
  pattern: RegExp,
  from: number,
  direction: 1 | -1,
  signal: AbortSignal,
): Promise<number | null> {
  const home = log.blockOf(from);
  const matches = (text: string) => text.search(pattern) >= 0;
  for (let turn = 0; turn <= log.blockCount && !signal.aborted; turn++) {
    const { firstLine, bytes } = log.block((home + turn * direction + log.blockCount) % log.blockCount);
    const text = bytes.toString();
    const lines = matches(text)
      ? text.split('\n').flatMap((line, index) => (matches(line) ? [firstLine + index] : []))
      : [];
    // The first block is searched only beyond `from`. It is searched in full once the search has wrapped around.
    const ahead = lines.filter((line) => turn > 0 || (line - from) * direction > 0);
    const found = direction > 0 ? ahead[0] : ahead.at(-1);
    if (found !== undefined) return found;
    await nextTurn();
  }
  return null;
}
