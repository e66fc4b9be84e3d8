import { Chunk } from '../../../input/chunk.ts';
import type { Status } from '../../../store/outcome.ts';
import { byteOf } from './bytes.ts';

const ARROW_HEAD = byteOf('>');
const ARROW = Chunk.of(') =>');
/** Some versions of Ansible print a skipped item with two spaces. */
const WIDE_ARROW = Chunk.of(')  =>');

/** Finds the `) =>` that ends an item's label. Returns -1 unless the rest of the line has exactly one. */
export function findOnlyArrow(chunk: Chunk, from: number, end: number, status: Status): number {
  let found = -1;
  for (let head = chunk.find(ARROW_HEAD, from); head < end; head = chunk.find(ARROW_HEAD, head + 1)) {
    const isWide = status === 'skipped' && chunk.has(WIDE_ARROW, head + 1 - WIDE_ARROW.length);
    if (!isWide && !chunk.has(ARROW, head + 1 - ARROW.length)) continue;
    if (found >= 0) return -1;
    found = head + 1 - (isWide ? WIDE_ARROW : ARROW).length;
  }
  return found;
}

/** Where the body starts, after the arrow at `at` and one space. */
export const afterArrow = (chunk: Chunk, at: number): number =>
  at + (chunk.has(ARROW, at) ? ARROW : WIDE_ARROW).length + 1;
