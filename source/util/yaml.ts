import { isMap, isScalar, isSeq, Lexer, parseDocument } from 'yaml';
import { childAt, isContainer, noteKeys, noteNumber, type Key } from './json-as-written.ts';
import type { Json } from './json-value.ts';
import { LIMITS } from './limits.ts';

/**
 * Whether YAML may be nested past the limit. The parser recurses, and V8 does not always survive a stack overflow, so
 * this is checked before parsing.
 */
export function isDeepYaml(text: string): boolean {
  if (new RegExp(`(?:[-?] +){${LIMITS.nesting}}|^ {${LIMITS.nesting * 4}}`, 'm').test(text)) return true;
  if (text.split(/[[{]/, LIMITS.nesting).length < LIMITS.nesting) return false;
  let depth = 0;
  for (const token of new Lexer().lex(text)) {
    if (token === ']' || token === '}') depth = Math.max(0, depth - 1);
    else if ((token === '[' || token === '{') && ++depth > LIMITS.nesting) return true;
  }
  return false;
}

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;

/** Parses YAML, and notes how numbers and keys were written, as `parseJson` does. */
export function parseYamlAsWritten(text: string, options: Parameters<typeof parseDocument>[1]): Json {
  const document = parseDocument(text, options);
  if (document.errors[0]) throw document.errors[0];
  const value = document.toJS() as Json;
  noteSpelling(document.contents, value);
  return value;
}

function noteSpelling(node: unknown, value: Json | undefined): void {
  if (!isContainer(value)) return;
  let members: [Key, unknown][] = isSeq(node) ? [...node.items.entries()] : [];
  if (isMap(node)) members = node.items.map((pair) => [String(pair.key), pair.value]);
  noteKeys(
    value,
    members.map(([key]) => String(key)),
  );
  for (const [key, child] of members) {
    if (isScalar(child) && child.source && JSON_NUMBER.test(child.source)) noteNumber(value, key, child.source);
    else noteSpelling(child, childAt(value, key));
  }
}
