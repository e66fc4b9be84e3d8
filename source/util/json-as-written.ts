import { isObject, type Json, type JsonObject } from './json-value.ts';

// Parsing loses two things about a JSON text. `1.0` and `1e-05` become the numbers 1 and 0.00001, and an object puts
// keys such as "80" and "443" first, in numeric order. The parser notes both on the object or list concerned, so that
// the viewer can show and copy a result as the log has it. All other code sees ordinary values.

export type Container = Json[] | JsonObject;
export type Key = string | number;

interface Notes {
  keys?: readonly string[];
  numbers?: Map<Key, string>;
}

/** The key of the notes. JSON.stringify and Object.keys ignore a symbol, while a copy made with `...` keeps it. */
const NOTES = Symbol('as written');

type Noted = Container & { [NOTES]?: Notes };

export const isContainer = (value: Json | undefined): value is Container => typeof value === 'object' && value !== null;

export function childAt(container: Json | undefined, key: Key): Json | undefined {
  return isContainer(container) && Object.hasOwn(container, key) ? (container as JsonObject)[key] : undefined;
}

export function noteNumber(container: Noted, key: Key, text: string): void {
  const value = childAt(container, key);
  if (typeof value === 'number' && String(value) !== text)
    ((container[NOTES] ??= {}).numbers ??= new Map()).set(key, text);
}

export function noteKeys(object: Noted, keys: readonly string[]): void {
  if (isObject(object) && keys.some((key) => /^\d+$/.test(key))) (object[NOTES] ??= {}).keys = keys;
}

/** A cache of the keys of large objects. Listing the keys of a huge object takes a tenth of a second. */
const knownKeys = new WeakMap<JsonObject, readonly string[]>();
const MANY_KEYS = 100;

/** Notes and caches the order of an object's keys. `keys` must have every key of the object exactly once. */
export function noteAllKeys(object: JsonObject, keys: readonly string[]): void {
  noteKeys(object, keys);
  knownKeys.set(object, keys);
}

/** An object's keys, in the order in which the log has them. */
export function keysOf(object: JsonObject & Noted): readonly string[] {
  const known = knownKeys.get(object);
  if (known) return known;
  const [own, written] = [Object.keys(object), object[NOTES]?.keys];
  const keys = written ? [...new Set([...written.filter((key) => Object.hasOwn(object, key)), ...own])] : own;
  if (keys.length > MANY_KEYS) knownKeys.set(object, keys);
  return keys;
}

export const sizeOf = (container: Container): number =>
  (Array.isArray(container) ? container : keysOf(container)).length;

export interface Member {
  key: Key;
  value: Json;
  /** A number's spelling in the log, if JavaScript would spell it differently. */
  written: string | undefined;
}

export function memberOf(container: Noted, key: Key): Member {
  const [value, text] = [childAt(container, key) ?? null, container[NOTES]?.numbers?.get(key)];
  return { key, value, written: Number(text) === value ? text : undefined };
}

/** The fields of an object or the elements of a list, from index `from` up to, but not including, index `to`. */
export function* membersOf(container: Container, from = 0, to = Infinity): Generator<Member> {
  const keys = Array.isArray(container) ? null : keysOf(container);
  const end = Math.min(to, keys?.length ?? sizeOf(container));
  for (let index = from; index < end; index++) yield memberOf(container, keys?.[index] ?? index);
}

/** Makes an object from `fields`, keeping the notes on spelling and order from `original`. */
export function withFields(original: JsonObject & Noted, fields: [string, Json][]): JsonObject {
  const [copy, notes] = [Object.fromEntries(fields), original[NOTES]];
  return notes ? Object.assign(copy, { [NOTES]: notes }) : copy;
}

/** Copies an object without some of its fields, keeping the notes on the others. */
export function withoutFields(object: JsonObject, isLeftOut: (key: string) => boolean): JsonObject {
  const kept = Object.entries(object).filter(([key]) => !isLeftOut(key));
  return withFields(object, kept);
}
