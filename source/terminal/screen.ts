import { codePointWidth } from '../util/width.ts';
import { findScroll, type Scroll } from './scroll.ts';

interface Cell {
  /** The cell's character, or an empty string for the right half of a wide character. */
  char: string;
  /** The cell's SGR parameters, such as `1;31` for bold red. */
  style: string;
}

const BLANK: Cell = { char: ' ', style: '' };

/** Writing this many unchanged cells again is no longer than moving the cursor over them. */
const SHORT_GAP = 5;

/** Turns whole frames into the few bytes that change one into the next, which is what keeps a slow link quick. */
export class Screen {
  private lines: string[] = [];
  private style = '';
  /** The parsed cells of the lines that the last frame changed. The next frame is likely to change those rows again. */
  private cellsByLine = new Map<string, Cell[]>();

  constructor(private size: { width: number; height: number }) {}

  /** Forgets what is on the terminal, and returns the bytes that clear it. */
  reset(size = this.size): string {
    [this.size, this.lines, this.style] = [size, [], ''];
    this.cellsByLine.clear();
    return '\x1b[0m\x1b[2J';
  }

  /** The bytes that make the terminal show `frame`. Empty if it already does. */
  update(frame: string): string {
    const lines = frame.split('\n', this.size.height);
    const [known, style] = [this.cellsByLine, this.style];
    this.cellsByLine = new Map();
    const cellsFor = (line = '') => {
      const cells = this.cellsByLine.get(line) ?? known.get(line) ?? cellsOf(line, this.size.width);
      this.cellsByLine.set(line, cells);
      return cells;
    };
    const write = (scroll: Scroll | null) => {
      this.style = style;
      let bytes = scroll ? this.setStyle('') + scroll.bytes : '';
      const shown = scroll?.lines ?? this.lines;
      for (let row = 0; row < this.size.height; row++)
        if (shown[row] !== lines[row]) bytes += this.updateRow(row, cellsFor(shown[row]), cellsFor(lines[row]));
      return { bytes, style: this.style };
    };
    // Try both with and without a scroll. A scroll also moves the pane beside the list, and repairing that may cost
    // more bytes than the scroll saves.
    const scroll = findScroll(this.lines, lines);
    const [plain, scrolled] = [write(null), scroll && write(scroll)];
    const best = scrolled && scrolled.bytes.length < plain.bytes.length ? scrolled : plain;
    [this.lines, this.style] = [lines, best.style];
    return best.bytes;
  }

  private updateRow(row: number, before: Cell[], after: Cell[]): string {
    const differs = (column: number) => {
      const [a = BLANK, b = BLANK] = [before[column], after[column]];
      return a.char !== b.char || a.style !== b.style;
    };
    let bytes = '';
    let cursor = -Infinity;
    const moveTo = (column: number) => {
      const gap = after.slice(Math.max(0, cursor), column);
      if (
        column - cursor <= SHORT_GAP &&
        gap.every(({ char, style }) => style === this.style && char.length === 1 && char < '\x7f')
      )
        return gap.map(({ char }) => char).join('');
      return cursor < 0 ? `\x1b[${row + 1};${column + 1}H` : `\x1b[${column + 1}G`;
    };
    for (let column = 0; column < after.length; column++) {
      const { char, style } = after[column] ?? BLANK;
      if (char === '' || !differs(column)) continue;
      let blanks = 0;
      while (after[column + blanks] === BLANK) blanks++;
      if (blanks > SHORT_GAP * 2) {
        bytes += `${moveTo(column)}${this.setStyle('')}\x1b[${blanks}X`;
        [cursor, column] = [column, column + blanks - 1];
        continue;
      }
      bytes +=
        moveTo(column) + (char === ' ' && style === '' && !paintsBlanks(this.style) ? '' : this.setStyle(style)) + char;
      // Terminals disagree on the width of some characters, so set the cursor's position again after a wide one.
      cursor = after[column + 1]?.char === '' ? -Infinity : column + 1;
    }
    return before.length > after.length ? `${bytes}${moveTo(after.length)}${this.setStyle('')}\x1b[K` : bytes;
  }

  private setStyle(style: string): string {
    if (style === this.style) return '';
    const reset = this.style === '' ? '' : '0;';
    this.style = style;
    return style === '' ? '\x1b[m' : `\x1b[${reset}${style}m`;
  }
}

function cellsOf(line: string, width: number): Cell[] {
  const cells: Cell[] = [];
  let styles: number[] = [];
  for (const [index, part] of line.split(/\x1b\[([\d;]*)m/).entries()) {
    if (index % 2 === 1) {
      for (const code of part.split(';').map(Number)) styles = applyCode(styles, code);
      continue;
    }
    const style = styles.join(';');
    const blank = paintsBlanks(style) ? { char: ' ', style } : BLANK;
    for (const char of part) {
      const cellCount = codePointWidth(char.codePointAt(0) ?? 0);
      const base = cellCount === 0 ? cells.findLastIndex((cell) => cell.char !== '') : -1;
      if (base >= 0) cells[base] = { char: cells[base]?.char + char, style };
      if (cellCount === 0 || char < ' ' || cells.length + cellCount > width) continue;
      cells.push(char === ' ' ? blank : { char, style });
      if (cellCount === 2) cells.push({ char: '', style });
    }
  }
  while (cells.at(-1) === BLANK) cells.pop();
  return cells;
}

/** Whether a style is visible on a space. Only underline and inverse are. */
const paintsBlanks = (style: string) => /\b[47]\b/.test(style);

const isColour = (code: number) => code >= 30 && code <= 39;

/** Applies one SGR code. 22 ends bold and dim, 23 to 29 end the styles 3 to 9, and 39 ends the colour. */
function applyCode(styles: number[], code: number): number[] {
  if (code === 0) return [];
  if (code === 22) return styles.filter((each) => each > 2);
  if (code > 22 && code < 30) return styles.filter((each) => each !== code - 20);
  const kept = styles.filter((each) => each !== code && !(isColour(each) && isColour(code)));
  return code === 39 ? kept : [...kept, code].sort((a, b) => a - b);
}
