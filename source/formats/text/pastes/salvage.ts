import { asString, type JsonObject } from '../../../util/json-value.ts';
import { tryParseJson } from '../../../util/json.ts';

const MOST = { characters: 1_000_000, fields: 200, valueCharacters: 20_000 };

const FIELD = /(?<!\\)["“](\w+)["”]: ?(?:["“]|(-?\d+)\b)/g;

/** The quote that ends a value. A field or a bracket must follow, since a paste can unescape the inner quotes. */
const END_OF_VALUE = /(?<!\\)["”](?=\s*(?:,\s*["“]\w+["”]: ?|\}\s*(?:,\s*["“]\w+["”]:|[}\]]|$)|,?\s*$))/;

const ESCAPES: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t' };

/** Recovers what fields it can from a body that is cut off or damaged. If it finds no text, the whole body is `msg`. */
export function salvage(text: string): JsonObject {
  // The module's arguments are removed first, since they can have the same names as the result's fields.
  const head = text.slice(0, MOST.characters).replace(/"invocation": ?\{\s*"module_args": ?\{[^]*?\}\s*\}/, '');
  const fields = new Map<string, string | number>();
  const field = new RegExp(FIELD);
  for (let match; fields.size < MOST.fields && (match = field.exec(head));) {
    const [, name = '', number] = match;
    const rest = number === undefined ? head.slice(field.lastIndex, field.lastIndex + MOST.valueCharacters) : '';
    const value = rest.slice(0, END_OF_VALUE.exec(rest)?.index);
    field.lastIndex += value.length;
    if (!fields.has(name)) fields.set(name, number === undefined ? unescaped(value) : Number(number));
  }
  return [...fields.values()].some((value) => typeof value === 'string' && value !== '')
    ? Object.fromEntries(fields)
    : { msg: head.trim() };
}

const unescaped = (value: string) =>
  value.replace(
    /\\(?:u[\da-f]{4}|[nrt"\\/])/gi,
    (escape) => ESCAPES[escape.slice(1)] ?? asString(tryParseJson(`"${escape}"`)) ?? escape,
  );
