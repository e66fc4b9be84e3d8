import { structuredPatch } from 'diff';
import { isObject, type Json, type JsonPath } from '../util/json-value.ts';
import { stringifyJson } from '../util/json.ts';
import { isVolatile } from './result-content.ts';

export interface FieldDiff {
  path: JsonPath;
  /** In the form of a unified diff. */
  lines: string[];
  isVolatile: boolean;
}

const MOST_FIELDS = 2000;
const MOST_DIFF_MILLISECONDS = 300;

/** The fields in which two results differ; past the most that anyone reads, `isCut`. */
export function diffFields(first: Json, second: Json): { fields: FieldDiff[]; isCut: boolean } {
  const fields: FieldDiff[] = [];
  const walk = (a: Json | undefined, b: Json | undefined, path: JsonPath): void => {
    if (a === b || fields.length > MOST_FIELDS) return;
    if (isObject(a) && isObject(b)) {
      for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
        const twin = key.replace(/_lines$/, '');
        // `stdout_lines` only repeats a difference in `stdout`.
        const isRepeat = twin !== key && typeof a[twin] === 'string' && a[twin] !== b[twin];
        if (!isRepeat) walk(a[key], b[key], [...path, key]);
      }
    } else if (Array.isArray(a) && Array.isArray(b)) {
      for (let index = 0; index < Math.max(a.length, b.length); index++) walk(a[index], b[index], [...path, index]);
    } else {
      const varies = [a, b].every((value) => value !== undefined && isVolatile(String(path.at(-1)), value));
      fields.push({ path, lines: diffValues(a, b), isVolatile: varies });
    }
  };
  walk(first, second, []);
  return { fields: fields.slice(0, MOST_FIELDS), isCut: fields.length > MOST_FIELDS };
}

function diffValues(a: Json | undefined, b: Json | undefined): string[] {
  if (typeof a === 'string' && typeof b === 'string' && (a + b).includes('\n')) return diffLines(a, b);
  const show = (mark: string, value: Json | undefined) =>
    value === undefined
      ? [`${mark}(absent)`]
      : stringifyJson(value, 2)
          .split('\n')
          .map((line) => mark + line);
  return [...show('-', a), ...show('+', b)];
}

function diffLines(before: string, after: string): string[] {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', {
    context: 2,
    timeout: MOST_DIFF_MILLISECONDS,
  });
  if (!patch) return [...before.split('\n').map((line) => `-${line}`), ...after.split('\n').map((line) => `+${line}`)];
  return patch.hunks.flatMap((hunk) => [`@@ line ${hunk.oldStart} @@`, ...hunk.lines]);
}
