/** A JSON value. Integers past 2^53 are bigints, so that they keep their digits. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
export const asArray = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const asObjects = (value: Json | undefined): JsonObject[] => asArray(value).filter(isObject);
export const asString = (value: Json | undefined): string | null => (typeof value === 'string' ? value : null);
export const asStrings = (value: Json | undefined): string[] =>
  asArray(value).filter((each) => typeof each === 'string');
export const asNumber = (value: Json | undefined): number | null => (typeof value === 'number' ? value : null);

export type JsonPath = readonly (string | number)[];

export function jqPath(path: JsonPath): string {
  const segments = path.map((segment) =>
    typeof segment === 'string' && /^[A-Za-z_]\w*$/.test(segment) ? `.${segment}` : `[${JSON.stringify(segment)}]`,
  );
  return segments.join('').replace(/^(?!\.)/, '.');
}

/** Copies a value with the keys of every object sorted, so that equal values give equal JSON text. */
export function withSortedKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const fields = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(fields.map(([key, child]) => [key, withSortedKeys(child)]));
}

/** Copies an object with its values, and optionally its keys, mapped. Object.fromEntries is several times slower. */
export function mapFields(
  object: JsonObject,
  valueOf: (value: Json, key: string) => Json,
  keyOf = (key: string) => key,
): JsonObject {
  let copy: JsonObject = {};
  for (const key of Object.keys(object)) {
    const value = valueOf(object[key] ?? null, key);
    // A plain assignment to `__proto__` would set the prototype.
    if (key === '__proto__') copy = { ...copy, [key]: value };
    else copy[keyOf(key)] = value;
  }
  return copy;
}
