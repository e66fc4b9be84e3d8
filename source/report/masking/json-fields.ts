import { asString, isObject, mapFields, type Json, type JsonObject } from '../../util/json-value.ts';
import type { Redactor } from './redactor.ts';

/** The fields that are never masked: playbill's own words, times, and the names of hosts. */
const KEPT = new Set(
  'status kind hint started since time reason source recap recap_check host hosts delegate retry_hosts unsure_hosts state'.split(
    ' ',
  ),
);
const NAMES = new Set(
  'name play task last_task unanswered_task playbook action path file tags handler playbooks groups group changed_tasks pending_handlers notifies missed_play'.split(
    ' ',
  ),
);
const DIFFS = new Set(['diff', 'extra', 'missing', 'promised', 'made']);

/** What the enclosing objects tell about a field. */
interface Outer {
  file: string | null;
  /** The keys of `--field`'s path. */
  keys: readonly string[];
}

/** The context for an object's fields. If the object has `keys`, they are the path of its `value`. */
const within = ({ file, keys }: JsonObject, outer: Outer): Outer => ({
  file: asString(file) ?? outer.file,
  keys: Array.isArray(keys) ? keys.flatMap((key) => asString(key) ?? []) : outer.keys,
});

/** Masks the fields of `--json`. A field that is not listed here is masked as text, so that a new one cannot leak. */
export function maskedFields(fields: object, redactor: Redactor, keys: readonly string[] = []): object {
  const visit = (value: Json, field: string, outer: Outer): Json => {
    if (value === null || KEPT.has(field)) return value;
    if (field === 'data') return redactor.data(value);
    if (field === 'value') return redactor.data(value, outer.keys);
    if (Array.isArray(value)) return value.map((each) => visit(each, field, outer));
    if (isObject(value)) return ofObject(value, within(value, outer));
    if (typeof value !== 'string') return value;
    if (DIFFS.has(field)) return redactor.diff(value, outer.file);
    return NAMES.has(field) ? redactor.name(value) : redactor.text(value);
  };
  const ofObject = (object: JsonObject, outer: Outer) =>
    mapFields(object, (value, field) => visit(value, field, outer));
  return ofObject(fields as JsonObject, { file: null, keys });
}
