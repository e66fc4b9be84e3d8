import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RawLog } from '../../store/source.ts';
import { printable } from '../../util/printable.ts';
import { wrap } from '../../util/width.ts';

/** One row of the screen: a line, and how many rows into its wrapping. */
export interface Place {
  line: number;
  row: number;
}

const MOST_BLOCKS_KEPT = 4;
const MOST_LINES_KEPT = 1000;

/** A log's lines as rows of some width. Only the lines that are looked at are read. */
export class LogLines {
  private readonly blocks = new Map<number, { firstLine: number; lines: string[] }>();
  private readonly laidOut = new Map<number, { text: string; starts: number[] }>();
  private width = 0;

  constructor(readonly log: RawLog) {}

  /** Infinity for no wrapping. */
  setWidth(width: number): void {
    if (width !== this.width) this.laidOut.clear();
    this.width = width;
  }

  /** A line's printable text, and where each of its rows starts. */
  line(number: number): { text: string; starts: number[] } {
    let known = this.laidOut.get(number);
    if (!known) {
      const text = printable(this.raw(number).replace(/\r{1,3}$/, ''));
      let next = 0;
      const starts =
        this.width === Infinity ? [0] : wrap(text, this.width).map((row) => (next += row.length) - row.length);
      if (this.laidOut.size > MOST_LINES_KEPT) this.laidOut.clear();
      this.laidOut.set(number, (known = { text, starts }));
    }
    return known;
  }

  /** The place `rows` further on or back, and how far it really is. */
  step(from: Place, rows: number): { place: Place; moved: number } {
    const lastRow = (line: number) => this.line(line).starts.length - 1;
    let { line, row } = from;
    row = Math.min(row, lastRow(line));
    let moved = 0;
    for (; moved < rows && (row < lastRow(line) || line < this.log.lineCount); moved++) {
      [line, row] = row < lastRow(line) ? [line, row + 1] : [line + 1, 0];
    }
    for (; moved > rows && (row > 0 || line > 1); moved--)
      [line, row] = row > 0 ? [line, row - 1] : [line - 1, lastRow(line - 1)];
    return { place: { line, row }, moved };
  }

  /** The nearest line after or before `from` that matches, going round the end. Keys are heard between blocks. */
  async find(pattern: RegExp, from: number, direction: 1 | -1, signal: AbortSignal): Promise<number | undefined> {
    const { log } = this;
    const home = log.blockOf(from);
    for (let turn = 0; turn <= log.blockCount && !signal.aborted; turn++) {
      const { firstLine, bytes } = log.block((home + turn * direction + log.blockCount) % log.blockCount);
      const text = bytes.toString();
      const lines =
        text.search(pattern) < 0
          ? []
          : text.split('\n').flatMap((line, index) => (line.search(pattern) < 0 ? [] : [firstLine + index]));
      const found = lines.filter((line) => turn > 0 || (line - from) * direction > 0).at(direction > 0 ? 0 : -1);
      if (found !== undefined) return found;
      await nextTurn();
    }
    return undefined;
  }

  private raw(number: number): string {
    const index = this.log.blockOf(number);
    let block = this.blocks.get(index);
    // The last block of a live log grows.
    if (!block || number - block.firstLine >= block.lines.length - 1) {
      const { firstLine, bytes } = this.log.block(index);
      if (this.blocks.size >= MOST_BLOCKS_KEPT) this.blocks.clear();
      this.blocks.set(index, (block = { firstLine, lines: bytes.toString().split('\n') }));
    }
    return block.lines[number - block.firstLine] ?? '';
  }
}
