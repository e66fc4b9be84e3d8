import type { Row, Tone } from '../explorer/row.ts';

export interface Theme {
  hasColour: boolean;
  isAscii: boolean;
}

const [BOLD, DIM, UNDERLINE, INVERSE] = [1, 2, 4, 7];
const [RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN] = [31, 32, 33, 34, 35, 36];

/** Only the terminal's own colours, and never white or black, so that light and dark themes both work. */
const STYLES: Record<Tone, number[]> = {
  plain: [],
  dim: [DIM],
  strong: [BOLD],
  accent: [BOLD, CYAN],
  match: [BOLD, UNDERLINE, MAGENTA],
  warning: [YELLOW],
  error: [RED],
  key: [CYAN],
  string: [],
  constant: [MAGENTA],
  added: [GREEN],
  removed: [RED],
  ok: [GREEN],
  changed: [YELLOW],
  skipped: [DIM],
  ignored: [BLUE],
  rescued: [MAGENTA],
  unreachable: [BOLD, MAGENTA],
  failed: [BOLD, RED],
};

/** Each takes one cell, as what it stands for does. */
const ASCII: Record<string, string> = {
  '─': '-',
  '│': '|',
  '╭': '+',
  '╮': '+',
  '╰': '+',
  '╯': '+',
  '›': '>',
  '▸': '+',
  '▾': 'v',
  '…': '~',
  '·': '-',
  '█': '#',
  '░': '.',
};
const MARKS = new RegExp(`[${Object.keys(ASCII).join('')}]`, 'g');

const endOf = (style: number) => (style >= RED ? 39 : style <= DIM ? 22 : style + 20);

/** A row as text with escape sequences, which Ink lays out and passes on. */
export function paint(row: Row, { hasColour, isAscii }: Theme): string {
  let line = '';
  for (const { text, tone, isInverse } of row) {
    const styles = text === '' ? [] : STYLES[tone].filter((style) => hasColour || style < RED);
    if (isInverse) styles.push(INVERSE);
    line +=
      styles.map((style) => `\x1b[${style}m`).join('') + text + styles.map((style) => `\x1b[${endOf(style)}m`).join('');
  }
  return isAscii ? line.replace(MARKS, (mark) => ASCII[mark] ?? mark) : line;
}
