import type { Chunk } from '../../../input/chunk.ts';
import { byteOf, isDigit, SPACE, STAR, ZERO } from './bytes.ts';

/** How profile_tasks writes a time of less than ten hours. Each 0 stands for a digit. */
const TIME = Buffer.from('0:00:00.000');

const OPENING = byteOf('(');
const CLOSING = byteOf(')');
const QUOTE = byteOf('"');
const BRACE = byteOf('{');
const MOST_BYTES = 200;

/** The time at `at` in seconds, or NaN if there is none. */
function timeAt(bytes: Buffer, at: number): number {
  let digits = 0;
  for (let index = 0; index < TIME.length; index++) {
    const byte = bytes[at + index] ?? 0;
    if (TIME[index] === ZERO && isDigit(byte)) digits = digits * 10 + byte - ZERO;
    else if (TIME[index] !== byte) return NaN;
  }
  const hours = Math.floor(digits / 10_000_000);
  const minutes = Math.floor(digits / 100_000) % 100;
  return hours * 3600 + minutes * 60 + (digits % 100_000) / 1000;
}

/** The two times in a line such as `Monday 02 March 2026  09:15:01 +0000 (0:00:00.050)  0:00:10.724 *****`. */
export function stampAt({ bytes }: Chunk, start: number, end: number): { previous: number; total: number } | null {
  if (end - start > MOST_BYTES) return null;
  let at = start;
  for (; bytes[at] !== OPENING; at++) if (at === end || bytes[at] === QUOTE || bytes[at] === BRACE) return null;
  const previous = timeAt(bytes, at + 1);
  at += 1 + TIME.length;
  if (Number.isNaN(previous) || bytes[at++] !== CLOSING || bytes[at] !== SPACE) return null;
  while (bytes[at] === SPACE) at++;
  const total = timeAt(bytes, at);
  at += TIME.length;
  if (at < end && bytes[at++] !== SPACE) return null;
  while (at < end && bytes[at] === STAR) at++;
  return at === end && !Number.isNaN(total) ? { previous, total } : null;
}
