import { structuredPatch } from 'diff';
import { isObject, type Json, type JsonPath } from '../util/json-value.ts';
import { stringifyJson } from '../util/json.ts';
import type { Incremental } from '../util/incremental.ts';
import { grouped } from '../util/words.ts';
import { isVolatile } from './result-content.ts';

export interface FieldDiff {
  path: JsonPath;
  /** The difference, as lines of a unified diff. */
  lines: string[];
  isVolatile: boolean;
}

const MOST_FIELDS = 2000;
const MOST_DIFF_MILLISECONDS = 80;
const ELEMENTS_PER_SLICE = 1000;

/** At most this many characters of a long text are compared, starting near the first difference. */
const MOST_CHARACTERS = 500_000;

/** The fields in which two results differ. `isCut` is set if there are more than MOST_FIELDS. */
export function* diffFields(first: Json, second: Json): Incremental<{ fields: FieldDiff[]; isCut: boolean }> {
  const fields: FieldDiff[] = [];
  function* walk(a: Json | undefined, b: Json | undefined, path: JsonPath): Incremental<void> {
    if (a === b || fields.length > MOST_FIELDS) return;
    if (isObject(a) && isObject(b)) {
      for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
        const twin = key.replace(/_lines$/, '');
        // `stdout_lines` only repeats a difference in `stdout`.
        const isRepeat = twin !== key && typeof a[twin] === 'string' && a[twin] !== b[twin];
        if (!isRepeat) yield* walk(a[key], b[key], [...path, key]);
      }
    } else if (Array.isArray(a) && Array.isArray(b)) {
      for (let index = 0; index < Math.max(a.length, b.length); index++) {
        if (index % ELEMENTS_PER_SLICE === 0) yield fields.length / MOST_FIELDS;
        yield* walk(a[index], b[index], [...path, index]);
      }
    } else {
      yield fields.length / MOST_FIELDS;
      const varies = [a, b].every((value) => value !== undefined && isVolatile(String(path.at(-1)), value));
      fields.push({ path, lines: diffValues(a, b), isVolatile: varies });
    }
  }
  yield* walk(first, second, []);
  return { fields: fields.slice(0, MOST_FIELDS), isCut: fields.length > MOST_FIELDS };
}

function diffValues(a: Json | undefined, b: Json | undefined): string[] {
  if (typeof a === 'string' && typeof b === 'string' && (a.includes('\n') || b.includes('\n'))) return diffTexts(a, b);
  const show = (mark: string, value: Json | undefined) =>
    value === undefined
      ? [`${mark}(absent)`]
      : stringifyJson(value, 2)
          .split('\n')
          .map((line) => mark + line);
  return [...show('-', a), ...show('+', b)];
}

function diffTexts(before: string, after: string): string[] {
  if (Math.max(before.length, after.length) <= MOST_CHARACTERS) return diffLines(before, after, 0);
  const start = lengthOfSameLines(before, after);
  const [head, otherHead] = [before.slice(start, start + MOST_CHARACTERS), after.slice(start, start + MOST_CHARACTERS)];
  const lines = diffLines(head, otherHead, before.slice(0, start).split('\n').length - 1);
  if (Math.max(before.length, after.length) <= start + MOST_CHARACTERS) return lines;
  // A last hunk that runs to the end is an effect of the cut, which falls at a different place in each text.
  const lastHunk = lines.findLastIndex((line) => line.startsWith('@@'));
  if (lastHunk > 0 && !lines.at(-1)?.startsWith(' ')) {
    const [heading = ''] = lines.splice(lastHunk);
    lines.push(heading.replace(/ @@$/, ' and all after it are left out @@'));
  }
  return [
    `@@ too long: only characters ${grouped(start + 1)} to ${grouped(start + MOST_CHARACTERS)} are compared @@`,
    ...lines,
  ];
}

/**
 * The length of the texts' common start, up to a line that begins shortly before their first difference. They must
 * differ.
 */
function lengthOfSameLines(before: string, after: string): number {
  const stride = MOST_CHARACTERS / 100;
  let same = 0;
  while (before.slice(same, same + stride) === after.slice(same, same + stride)) same += stride;
  const lineStart = same === 0 ? 0 : before.lastIndexOf('\n', same - 1) + 1;
  // One very long line must not push the difference out of what is compared.
  return Math.max(lineStart, same - MOST_CHARACTERS / 2);
}

function diffLines(before: string, after: string, linesAbove: number): string[] {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', {
    context: 2,
    timeout: MOST_DIFF_MILLISECONDS,
  });
  if (!patch) return [...before.split('\n').map((line) => `-${line}`), ...after.split('\n').map((line) => `+${line}`)];
  return patch.hunks.flatMap((hunk) => [`@@ line ${linesAbove + hunk.oldStart} @@`, ...hunk.lines]);
}
