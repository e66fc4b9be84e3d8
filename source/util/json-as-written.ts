import { isObject, type Json, type JsonObject } from './json-value.ts';

// A parsed value forgets two things about its text. `1.0` and `1e-05` become the numbers 1 and 0.00001, and an object
// puts keys such as "80" and "443" first, in numeric order. The parser notes both on the object or list concerned, so
// that the viewer can show and copy a result as the log has it. All other code sees ordinary values.

export type Container = Json[] | JsonObject;
export type Key = string | number;

interface Notes {
  keys?: readonly string[];
  numbers?: Map<Key, string>;
}

/** JSON.stringify and Object.keys pass over a symbol, and a copy that is made with `...` keeps it. */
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

/** Listing the keys of a huge object takes a tenth of a second, so it is done once. */
const knownKeys = new WeakMap<JsonObject, readonly string[]>();
const MANY_KEYS = 100;

/** For a parser that has all of an object's keys at hand, each once. */
export function noteAllKeys(object: JsonObject, keys: readonly string[]): void {
  noteKeys(object, keys);
  knownKeys.set(object, keys);
}

/** In the order of the log. */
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
  /** For a number that the log spells otherwise than JavaScript would. */
  written: string | undefined;
}

export function memberOf(container: Noted, key: Key): Member {
  const [value, text] = [childAt(container, key) ?? null, container[NOTES]?.numbers?.get(key)];
  return { key, value, written: Number(text) === value ? text : undefined };
}

/** The fields of an object or the elements of a list, from the `from`th up to the `to`th. */
export function* membersOf(container: Container, from = 0, to = Infinity): Generator<Member> {
  const keys = Array.isArray(container) ? null : keysOf(container);
  const end = Math.min(to, keys?.length ?? sizeOf(container));
  for (let index = from; index < end; index++) yield memberOf(container, keys?.[index] ?? index);
}

/** An object of `fields` that keeps the notes on those which `original` has too. */
export function withFields(original: JsonObject & Noted, fields: [string, Json][]): JsonObject {
  const [copy, notes] = [Object.fromEntries(fields), original[NOTES]];
  return notes ? Object.assign(copy, { [NOTES]: notes }) : copy;
}

/** A copy that lacks some fields, and keeps the notes on the others. */
export function withoutFields(object: JsonObject, isLeftOut: (key: string) => boolean): JsonObject {
  const kept = Object.entries(object).filter(([key]) => !isLeftOut(key));
  return withFields(object, kept);
}
