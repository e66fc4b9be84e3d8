import { Chunk } from '../../../input/chunk.ts';
import { byteOf, isDigit, SPACE } from './bytes.ts';

const ESCAPE = 0x1b;
const OPENING = Chunk.of('\x1b[');
const RESET = Chunk.of('\x1b[0m');
const SEMICOLON = byteOf(';');
const LAST_LETTER = byteOf('m');
const RETURN = byteOf('\r');

/** Where a line's text starts, after the colour that Ansible gives it, if it has one. */
export function afterColour(chunk: Chunk, from: number): number {
  const { bytes } = chunk;
  if (bytes[from] !== ESCAPE || !chunk.has(OPENING, from)) return from;
  let at = from + OPENING.length;
  while (isDigit(bytes[at]) || bytes[at] === SEMICOLON) at++;
  return bytes[at] === LAST_LETTER ? at + 1 : from;
}

/** Where a line's text ends, before trailing blanks and the end of its colour. */
export function endOfText(chunk: Chunk, from: number, to: number): number {
  let end = to;
  while (end > from) {
    const last = chunk.bytes[end - 1];
    if (last === SPACE || last === RETURN) end--;
    else if (last === LAST_LETTER && end - RESET.length >= from && chunk.has(RESET, end - RESET.length))
      end -= RESET.length;
    else break;
  }
  return end;
}

/** Finds escape characters with one search per escape, rather than one per line. Ranges must be asked in order. */
export class Escapes {
  private chunk: Chunk | undefined;
  private next = -1;

  hasAny(chunk: Chunk, from: number, to: number): boolean {
    if (chunk !== this.chunk || this.next < from) {
      this.chunk = chunk;
      this.next = chunk.find(ESCAPE, from);
    }
    return this.next < to;
  }
}
