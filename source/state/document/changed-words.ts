import { diffWordsWithSpace } from 'diff';
import type { Stretch } from '../tone.ts';

const MOST_CHARACTERS = 1000;
const MOST_EDITS = 40;

/** How many unpaired removed lines are compared with an added line, to find the one that it replaces. */
const REACH = 8;

/**
 * Finds the words that differ between each removed line of a diff and the added line that replaces it. The result is
 * keyed by the line's index.
 */
export function changedWords(lines: readonly string[]): Map<number, Stretch[]> {
  const marks = new Map<number, Stretch[]>();
  let removed: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('-')) {
      if (!lines[index - 1]?.startsWith('-')) removed = [];
      removed.push(index);
    } else if (line.startsWith('+')) {
      const at = removed.slice(0, REACH).findIndex((each) => isAlike(lines[each] ?? '', line));
      const twin = removed.splice(0, at + 1).at(-1);
      if (twin === undefined) continue;
      const [before, after] = differences(lines[twin] ?? '', line);
      marks.set(twin, before).set(index, after);
    } else if (!line.startsWith('\\')) removed = [];
  }
  return marks;
}

/** Whether two lines share enough of their start and end. Marking the words of unrelated lines would be noise. */
function isAlike(removed: string, added: string): boolean {
  if (Math.max(removed.length, added.length) > MOST_CHARACTERS) return false;
  const [a, b] = [removed.slice(1).trim(), added.slice(1).trim()];
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return shorter > 0 && start + end >= shorter / 3;
}

function differences(removed: string, added: string): [Stretch[], Stretch[]] {
  const [before, after]: [Stretch[], Stretch[]] = [[], []];
  // Both offsets start after the line's `-` or `+`.
  let [inBefore, inAfter] = [1, 1];
  for (const part of diffWordsWithSpace(removed.slice(1), added.slice(1), { maxEditLength: MOST_EDITS }) ?? []) {
    const { length } = part.value;
    if (part.removed) before.push([inBefore, inBefore + length]);
    if (part.added) after.push([inAfter, inAfter + length]);
    if (!part.added) inBefore += length;
    if (!part.removed) inAfter += length;
  }
  return [before, after];
}
