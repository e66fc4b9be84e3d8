import { asString, isObject, type Json } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { UserError } from '../../util/limits.ts';

export type PathSegment = { key: string } | { index: number } | 'each' | 'fromjson';

/** A jq path, as it was typed and split into segments. */
export interface FieldPath {
  text: string;
  segments: readonly PathSegment[];
}

/** The part of a path that steps from a string into the JSON that the string holds. */
export const INTO_JSON = ' | fromjson | ';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const SEGMENT = new RegExp(
  String.raw`\s*\|\s*(?<parses>fromjson)\b|(?:\s*\|\s*(?=\.))?(?:\.(?<word>[\p{L}_][\p{L}\d_-]*)|\.(?<quoted>${QUOTED})|\.?\[(?<inside>${QUOTED}|-?\d+|)\])`,
  'uy',
);

/**
 * Parses a jq path made of keys, indexes, `[]` and `| fromjson`, which covers all that `y p` copies. The first dot is
 * optional.
 */
export function parsePath(typed: string): FieldPath {
  const text = typed.trim().replace(/^(?!\.)/, '.');
  const segments: PathSegment[] = [];
  for (SEGMENT.lastIndex = 0; text !== '.' && SEGMENT.lastIndex < text.length;) {
    const rest = text.slice(SEGMENT.lastIndex);
    const segment = segmentOf(SEGMENT.exec(text)?.groups);
    if (!segment)
      throw new UserError(
        `--field takes a jq path such as .stdout or .msg.queue[0], but "${rest}" is not valid in a path`,
      );
    segments.push(segment);
  }
  return { text, segments };
}

function segmentOf(parts: Record<string, string | undefined> | undefined): PathSegment | null {
  if (!parts) return null;
  const { parses, word, quoted, inside } = parts;
  if (parses) return 'fromjson';
  if (inside === '') return 'each';
  const value = word ?? tryParseJson(quoted ?? inside ?? '');
  if (typeof value === 'number') return { index: value };
  return typeof value === 'string' ? { key: value } : null;
}

/**
 * The value at a path, or undefined if there is none. `[]` gives a list of what the rest of the path finds in each
 * member.
 */
export function valueAt(value: Json | undefined, [segment, ...rest]: readonly PathSegment[]): Json | undefined {
  if (segment === undefined || value === undefined) return value;
  if (segment === 'fromjson') return valueAt(tryParseJson(asString(value) ?? ''), rest);
  if (segment === 'each') {
    const members = isObject(value) ? Object.values(value) : value;
    return Array.isArray(members) ? members.map((member) => valueAt(member, rest) ?? null) : undefined;
  }
  if ('index' in segment) return valueAt(Array.isArray(value) ? value.at(segment.index) : undefined, rest);
  return valueAt(isObject(value) && Object.hasOwn(value, segment.key) ? value[segment.key] : undefined, rest);
}
