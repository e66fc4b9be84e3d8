import { eastAsianWidth } from 'get-east-asian-width';
import { isSimple } from './printable.ts';

// Measures, cuts and wraps text by its width in terminal cells. The text must be `printable` already, so that a code
// point's width does not depend on its neighbours.

const COMBINING = /[\p{Mn}\p{Me}\u1160-\u11ff]/u;

export function codePointWidth(code: number): number {
  if (code < 0x300 || code === 0x2026 || code === 0x203a || (code >= 0x2500 && code <= 0x25fc)) return 1;
  return COMBINING.test(String.fromCodePoint(code)) ? 0 : eastAsianWidth(code);
}

export function widthOf(text: string): number {
  if (isSimple(text)) return text.length;
  let width = 0;
  for (const char of text) width += codePointWidth(char.codePointAt(0) ?? 0);
  return width;
}

/** The index at which the text from `start` on stops fitting in `width` cells. */
function endOfFit(text: string, start: number, width: number): number {
  // Combining marks have no width, and a row must not take a megabyte of them.
  const furthest = Math.min(text.length, start + width * 4);
  let used = 0;
  let index = start;
  while (index < furthest) {
    const code = text.codePointAt(index) ?? 0;
    used += codePointWidth(code);
    if (used > width) break;
    index += code > 0xffff ? 2 : 1;
  }
  return index;
}

export function cut(text: string, width: number): string {
  if (endOfFit(text, 0, width) === text.length) return text;
  return width < 1 ? '' : `${text.slice(0, endOfFit(text, 0, width - 1))}…`;
}

/** Shortens a text to `width` by dropping its start, which suits paths. */
export function cutStart(text: string, width: number): string {
  const excess = widthOf(text) - width;
  return excess <= 0 ? text : `…${skip(text, excess + 1)}`;
}

/** The text without its first `width` cells. */
export function skip(text: string, width: number): string {
  return text.slice(endOfFit(text, 0, width));
}

export function pad(text: string, width: number): string {
  const fitting = cut(text, width);
  return fitting + ' '.repeat(Math.max(0, width - widthOf(fitting)));
}

/** The index after which to break a row, or -1. Breaking at a comma or a slash keeps hosts and file names whole. */
function breakIn(row: string): number {
  const space = row.lastIndexOf(' ');
  if (space >= row.length * 0.6) return space;
  const mark = Math.max(row.lastIndexOf(','), row.lastIndexOf('/'));
  return mark >= row.length * 0.4 ? mark : -1;
}

/** Wraps text into rows that join to exactly `text`. A row breaks after a space, comma or slash near its end. */
export function wrap(text: string, width: number, firstWidth = width): string[] {
  const rows = [];
  let start = 0;
  do {
    const room = Math.max(2, start === 0 ? firstWidth : width);
    let end = endOfFit(text, start, room);
    if (end < text.length) {
      const at = breakIn(text.slice(start, end));
      if (at >= 0) end = start + at + 1;
    }
    rows.push(text.slice(start, end));
    start = end;
  } while (start < text.length);
  return rows;
}
