import { isObject, type Json, type JsonPath } from '../util/json-value.ts';
import { describePath } from './result-content.ts';

// Finds the field that best shows how groups of results differ, such as `stdout: 5.10.0`.

/**
 * One group's content. `normalise` removes from a text what does not count as a difference, such as the host's name.
 */
export interface Sample {
  value: Json;
  normalise: (text: string) => string;
}

interface Field {
  path: JsonPath;
  text: string;
}

const MOST_FIELDS = 2000;
const MOST_CHARACTERS = 20_000;

/** The fields to prefer among those that tell the groups apart equally well, since people look at these first. */
const PREFERRED_KEYS = ['(diff)', 'msg', 'stdout', 'stderr', 'rc'];

/** Describes each sample by the one field that best tells the samples apart, with that sample's value. */
export function distinguish(samples: Sample[]): string[] {
  const fields = samples.map(({ value }) => fieldsOf(value));
  let best = { name: '', variants: 1, rank: 0 };
  for (const name of new Set(fields.flatMap((each) => [...each.keys()]))) {
    const texts = samples.map(({ normalise }, index) => {
      const field = fields[index]?.get(name);
      return field && normalise(field.text);
    });
    const variants = new Set(texts).size;
    const key = fields
      .find((each) => each.has(name))
      ?.get(name)
      ?.path.at(-1);
    const rank = PREFERRED_KEYS.toReversed().indexOf(String(key));
    if (variants > best.variants || (variants > 1 && variants === best.variants && rank > best.rank))
      best = { name, variants, rank };
  }
  if (best.variants === 1) return samples.map(() => '');

  const lines = fields.map((each) => each.get(best.name)?.text.split('\n'));
  const lineSets = samples.map(({ normalise }, index) => new Set(lines[index]?.map(normalise)));
  const unshared = samples.map(({ normalise }, index) =>
    (lines[index] ?? []).filter((line) => line.trim() !== '' && !lineSets.every((set) => set.has(normalise(line)))),
  );
  const isDiff = fields.some((each) => each.get(best.name)?.path.at(-1) === '(diff)');
  const anyEdit = isDiff ? editAmong(unshared.flat()) : undefined;
  return unshared.map((different, index) => {
    const own = lines[index];
    if (!own) return `no ${best.name}`;
    if (isDiff)
      return `${best.name}: ${editAmong(different) ?? (anyEdit ? `without ${anyEdit}` : placeAmong(different))}`;
    // For a text with many lines, show the first line that not all groups have.
    return `${best.name}: ${(different[0] ?? (own.length > 1 ? 'fewer lines' : own[0]))?.trim() || '""'}`;
  });
}

/** The first added line, or else the first removed one. Hunk headers differ too, but do not show what changed. */
const editAmong = (lines: string[]) =>
  (lines.find((line) => /^\+(?!\+\+ )/.test(line)) ?? lines.find((line) => /^-(?!-- )/.test(line)))?.trim();

/** Describes where an edit is, for diffs that make the same edit in different places. */
function placeAmong(lines: string[]): string {
  const file = lines.find((line) => /^(?:---|\+\+\+) /.test(line))?.replace(/^\S+ (?:before: |after: )?/, 'in ');
  const context = lines.find((line) => line.startsWith(' '))?.replace(/^\s+/, 'beside ');
  const line = /^@@ -(\d+)/m.exec(lines.join('\n'))?.[1];
  return `the same edit ${file ?? context ?? (line ? `from line ${line}` : 'with fewer context lines')}`;
}

/**
 * The leaf values of a result, by path. Leaves out the status, which has its own column, and the repeats in `*_lines`.
 */
function fieldsOf(root: Json): Map<string, Field> {
  const fields = new Map<string, Field>();
  const visit = (value: Json, path: JsonPath): void => {
    if (fields.size >= MOST_FIELDS) return;
    if (Array.isArray(value)) for (const [index, child] of value.entries()) visit(child, [...path, index]);
    else if (!isObject(value)) fields.set(describePath(path), { path, text: String(value).slice(0, MOST_CHARACTERS) });
    else {
      for (const [key, child] of Object.entries(value)) {
        const isShownElsewhere = (key === '(status)' && path.length === 0) || key.endsWith('_lines');
        if (!isShownElsewhere) visit(child, [...path, key]);
      }
    }
  };
  visit(root, []);
  return fields;
}
