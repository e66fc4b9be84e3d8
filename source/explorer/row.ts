import type { Outcome } from '../store/outcome.ts';
import { printable } from '../util/printable.ts';
import { cut, widthOf } from '../util/width.ts';

/** What a piece of text is. The theme decides how that looks. */
export type Tone =
  | Outcome
  | 'plain'
  | 'dim'
  | 'strong'
  | 'accent'
  | 'match'
  | 'warning'
  | 'error'
  | 'key'
  | 'string'
  | 'constant'
  | 'added'
  | 'removed';

export interface Span {
  text: string;
  tone: Tone;
  isInverse?: boolean;
}

/** One line of the screen, or of a pane. */
export type Row = Span[];

/** Wider than any terminal. */
const MOST_CHARACTERS = 4000;

/** The only way that text gets on the screen, so nothing on it can act on the terminal. */
export const span = (text: string, tone: Tone = 'plain'): Span => ({
  text: printable(text.slice(0, MOST_CHARACTERS)),
  tone,
});

export const rowWidth = (row: Row): number => row.reduce((sum, { text }) => sum + widthOf(text), 0);

export const rowText = (row: Row): string => row.map(({ text }) => text).join('');

export function cutRow(row: Row, width: number): Row {
  if (rowWidth(row) <= width) return row;
  const kept = [];
  let room = width;
  for (const piece of row) {
    const used = widthOf(piece.text);
    if (used >= room) return [...kept, { ...piece, text: cut(`${piece.text}  `, room) }];
    kept.push(piece);
    room -= used;
  }
  return kept;
}

/** Exactly `width` cells. */
export function fitRow(row: Row, width: number, filler = span(' ')): Row {
  const kept = cutRow(row, width);
  const room = width - rowWidth(kept);
  return room > 0 ? [...kept, { ...filler, text: filler.text.repeat(room) }] : kept;
}

/** `middle` takes the room that the sides leave; `right` gives way where too little would be left. */
export function spread(width: number, left: Row, middle: (room: number) => Row, right: Row = []): Row {
  const rest = width - rowWidth(left);
  const isKept = rowWidth(right) > 0 && rest - rowWidth(right) > 12;
  const room = isKept ? rest - rowWidth(right) - 1 : rest;
  return [...left, ...fitRow(middle(room), room), ...(isKept ? [span(' '), ...right] : [])];
}

/** Gives the characters at some indexes of the row's text the look of a match. */
export function marked(row: Row, isMatch: (index: number) => boolean): Row {
  const pieces: Row = [];
  let index = 0;
  for (const { text, tone: own } of row) {
    for (const char of text) {
      const tone = isMatch(index) ? 'match' : own;
      const last = pieces.at(-1);
      if (last?.tone === tone) last.text += char;
      else pieces.push({ text: char, tone });
      index += char.length;
    }
  }
  return pieces;
}

/** The part of `line` from `start` to `end`, with matches marked, also those that cross its ends. */
export function markedSlice(line: string, start: number, end: number, tone: Tone, pattern: RegExp | null): Row {
  const row = [span(line.slice(start, end), tone)];
  if (!pattern) return row;
  const from = Math.max(0, start - pattern.source.length);
  const matches = [
    ...line.slice(from, Math.min(end, start + MOST_CHARACTERS) + pattern.source.length).matchAll(pattern),
  ];
  if (matches.length === 0) return row;
  const offset = start - from;
  return marked(row, (index) =>
    matches.some((match) => index + offset >= match.index && index + offset < match.index + match[0].length),
  );
}

/** The cursor is a mark in every pane, and a bar too in the one that has the keys. */
export function withCursor(row: Row, isSelected: boolean, isFocused: boolean): Row {
  if (!isSelected) return [span(' '), ...row];
  const styled = row.map(({ text, tone }): Span => {
    if (isFocused) return { text, tone: tone === 'dim' || tone === 'skipped' ? 'plain' : tone, isInverse: true };
    return { text, tone: tone === 'plain' ? 'strong' : tone };
  });
  return [span('›', 'accent'), ...styled];
}
