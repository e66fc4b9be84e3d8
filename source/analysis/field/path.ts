import { asString, isObject, type Json } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { UserError } from '../../util/limits.ts';

export type Step = { key: string } | { index: number } | 'each' | 'fromjson';

/** A jq path, as typed and as steps. */
export interface FieldPath {
  text: string;
  steps: readonly Step[];
}

/** What stands in a path between a string and the path within the JSON that it holds. */
export const INTO_JSON = ' | fromjson | ';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const STEP = new RegExp(
  String.raw`\s*\|\s*(?<parses>fromjson)\b|(?:\s*\|\s*(?=\.))?(?:\.(?<word>[\p{L}_][\p{L}\d_-]*)|\.(?<quoted>${QUOTED})|\.?\[(?<inside>${QUOTED}|-?\d+|)\])`,
  'uy',
);

/** Takes keys, indexes, `[]` and `| fromjson`, which is all that `y p` copies. The first dot may be left out. */
export function parsePath(typed: string): FieldPath {
  const text = typed.trim().replace(/^(?!\.)/, '.');
  const steps: Step[] = [];
  for (STEP.lastIndex = 0; text !== '.' && STEP.lastIndex < text.length;) {
    const rest = text.slice(STEP.lastIndex);
    const step = stepOf(STEP.exec(text)?.groups);
    if (!step)
      throw new UserError(`--field takes a jq path such as .stdout or .msg.queue[0], and "${rest}" is no part of one`);
    steps.push(step);
  }
  return { text, steps };
}

function stepOf(parts: Record<string, string | undefined> | undefined): Step | null {
  if (!parts) return null;
  const { parses, word, quoted, inside } = parts;
  if (parses) return 'fromjson';
  if (inside === '') return 'each';
  const value = word ?? tryParseJson(quoted ?? inside ?? '');
  if (typeof value === 'number') return { index: value };
  return typeof value === 'string' ? { key: value } : null;
}

/** Undefined where the value has nothing there. `[]` gives the list of what the rest of the path finds. */
export function valueAt(value: Json | undefined, [step, ...rest]: readonly Step[]): Json | undefined {
  if (step === undefined || value === undefined) return value;
  if (step === 'fromjson') return valueAt(tryParseJson(asString(value) ?? ''), rest);
  if (step === 'each') {
    const members = isObject(value) ? Object.values(value) : value;
    return Array.isArray(members) ? members.map((member) => valueAt(member, rest) ?? null) : undefined;
  }
  if ('index' in step) return valueAt(Array.isArray(value) ? value.at(step.index) : undefined, rest);
  return valueAt(isObject(value) && Object.hasOwn(value, step.key) ? value[step.key] : undefined, rest);
}
