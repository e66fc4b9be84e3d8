import { matchesOf } from '../../util/matches.ts';

/** The position of a secret in a text. `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** The range of the first capture group that matched. The pattern must have the `d` flag. */
export function groupRange(match: RegExpExecArray | null): Range | null {
  const [start, end] = match?.indices?.slice(1).find(Boolean) ?? [];
  return start === undefined || end === undefined ? null : { start, end };
}

export const groupRanges = (pattern: RegExp, text: string): Range[] =>
  matchesOf(pattern, text).flatMap((match) => groupRange(match) ?? []);

export const shifted = ({ start, end }: Range, by: number): Range => ({ start: start + by, end: end + by });

/** Sorts ranges, and merges those that overlap. */
export function merged(ranges: readonly Range[]): Range[] {
  const all: Range[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else if (end > start) all.push({ start, end });
  }
  return all;
}
