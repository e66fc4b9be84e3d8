import chalk from 'chalk';
import { createContext } from 'react';
import type { Tone } from '../state/tone.ts';

// Force colour support. chalk would guess it from TERM and CI, and if it guessed none, Ink would draw no cursor.
chalk.level = 1;

export interface Theme {
  hasColour: boolean;
  isAscii: boolean;
}

export const ThemeContext = createContext<Theme>({ hasColour: true, isAscii: false });

/** Props for Ink's `<Text>`. */
export interface Style {
  color?: 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';
  bold?: boolean;
  dimColor?: boolean;
  underline?: boolean;
  inverse?: boolean;
}

/**
 * The style of each tone. Only the terminal's own colours are used, and never white or black, so that light and dark
 * themes both work.
 */
const STYLES: Record<Tone, Style> = {
  plain: {},
  dim: { dimColor: true },
  strong: { bold: true },
  accent: { bold: true, color: 'cyan' },
  match: { bold: true, underline: true, color: 'magenta' },
  warning: { color: 'yellow' },
  error: { color: 'red' },
  key: { color: 'cyan' },
  constant: { color: 'magenta' },
  string: { color: 'green' },
  added: { color: 'green' },
  removed: { color: 'red' },
  addedWord: { bold: true, underline: true, color: 'green' },
  removedWord: { bold: true, underline: true, color: 'red' },
  odd: { bold: true, color: 'magenta' },
  ok: { color: 'green' },
  changed: { color: 'yellow' },
  skipped: { dimColor: true },
  ignored: { color: 'blue' },
  rescued: { color: 'magenta' },
  unreachable: { bold: true, color: 'red' },
  failed: { bold: true, color: 'red' },
};

/** The tones that keep their colour in the cursor's bar, where a colour turns into a patch of background. */
const KEPT_IN_BAR = new Set<Tone>(['failed', 'unreachable', 'match', 'addedWord', 'removedWord']);

export function styleOf(tone: Tone, { hasColour }: Theme, isInBar = false): Style {
  if (isInBar && !KEPT_IN_BAR.has(tone)) return { bold: STYLES[tone].bold };
  return hasColour ? STYLES[tone] : { ...STYLES[tone], color: undefined };
}

/** The ASCII replacements for our marks. Each is one cell wide, like the mark that it replaces. */
const ASCII: Record<string, string> = {
  '›': '>',
  '▸': '+',
  '▾': 'v',
  '…': '~',
  '·': '-',
  '█': '#',
  '░': '.',
  '▒': 'c',
  '◆': '*',
  '─': '-',
  '┬': '+',
  '▁': '_',
  '▂': '_',
  '▃': '-',
  '▄': '-',
  '▅': '=',
  '▆': '=',
  '▇': '#',
};
const MARKS = new RegExp(`[${Object.keys(ASCII).join('')}]`, 'g');

/** Replaces our own marks where the terminal has only ASCII. */
export function withMarksOf({ isAscii }: Theme, text: string): string {
  return isAscii ? text.replace(MARKS, (mark) => ASCII[mark] ?? mark) : text;
}

/** Applies a style as `<Text>` would, for text that goes through `<Transform>` instead. */
export function paint(text: string, { color, bold, dimColor, underline, inverse }: Style): string {
  let brush = color ? chalk[color] : chalk;
  if (bold) brush = brush.bold;
  if (dimColor) brush = brush.dim;
  if (inverse) brush = brush.inverse;
  return underline ? brush.underline(text) : brush(text);
}
