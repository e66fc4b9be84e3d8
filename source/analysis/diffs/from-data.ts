import { structuredPatch } from 'diff';
import { asObjects, asString, isObject, withSortedKeys, type Json, type JsonObject } from '../../util/json-value.ts';
import { stringifyJson } from '../../util/json.ts';
import { memoLast } from '../../util/memo.ts';

// Structured results hold the `before` and `after` sides of a diff. This file formats them as Ansible's own callback
// does, so that every input format gives the same text.

const CONTEXT_LINES = 3;

/** Past this many edits, the search for the shortest diff takes seconds. */
const MOST_EDITS = 1000;

/** The diff in a result's data, as text. Null if there is none, or if its two sides are equal. */
export function diffOfData({ diff }: JsonObject): string | null {
  const lines = (isObject(diff) ? [diff] : asObjects(diff)).flatMap(linesOf);
  return lines.length > 0 ? lines.join('\n') : null;
}

function linesOf(diff: JsonObject): string[] {
  const prepared = asString(diff.prepared)?.trimEnd();
  const hunks = 'before' in diff && 'after' in diff ? hunksOf(sideText(diff.before), sideText(diff.after)) : [];
  const header = (side: string) => [side, asString(diff[`${side}_header`]) ?? []].flat().join(': ');
  return [
    ...skippedLines(diff),
    ...(hunks.length > 0 ? [`--- ${header('before')}`, `+++ ${header('after')}`, ...hunks] : []),
    ...(prepared ? [prepared] : []),
  ];
}

function skippedLines(diff: JsonObject): string[] {
  const reasons = [
    'dst_binary' in diff && 'destination file appears to be binary',
    'src_binary' in diff && 'source file appears to be binary',
    'dst_larger' in diff && `destination file size is greater than ${stringifyJson(diff.dst_larger)}`,
    'src_larger' in diff && `source file size is greater than ${stringifyJson(diff.src_larger)}`,
  ];
  return reasons.flatMap((reason) => (reason ? [`diff skipped: ${reason}`] : []));
}

function sideText(side: Json | undefined): string {
  if (side === null || side === undefined) return '';
  return typeof side === 'string' ? side : `${stringifyJson(withSortedKeys(side), 4)}\n`;
}

/** The hunks of a diff. The last answer is cached, because many hosts in a row usually have the same two sides. */
const hunksOf = memoLast((before: string, after: string): string[] => {
  const patch = structuredPatch('', '', before, after, '', '', { context: CONTEXT_LINES, maxEditLength: MOST_EDITS });
  return (patch?.hunks ?? [wholeReplacement(before, after)]).flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
});

function wholeReplacement(before: string, after: string) {
  const marked = (mark: string, text: string) =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => mark + line.replace(/\n$/, ''));
  const endOf = (text: string) => (text === '' || text.endsWith('\n') ? [] : ['\\ No newline at end of file']);
  const [removed, added] = [marked('-', before), marked('+', after)];
  const lines = [...removed, ...endOf(before), ...added, ...endOf(after)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}

function range(start: number, length: number): string {
  if (length === 1) return String(start);
  return `${length === 0 ? start - 1 : start},${length}`;
}
