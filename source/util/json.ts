import { isInteger, parse as parseLossless, stringify as stringifyLossless } from 'lossless-json';
import { noteKeys, noteNumber } from './json-as-written.ts';
import { endOfString, scanJson } from './json-scan.ts';
import type { Json } from './json-value.ts';
import { LIMITS, refuseBeyond, tooDeep } from './limits.ts';

/** Throws a SyntaxError for what is not JSON, and a UserError for what is past a limit. */
export function parseJson(text: string): Json {
  if (text.length > LIMITS.jsonValues)
    refuseBeyond(countValues(text), LIMITS.jsonValues, 'values in one piece of JSON');
  try {
    return parseExactly(text);
  } catch (error) {
    if (!(error instanceof SyntaxError) || !/NaN|Infinity/.test(text)) throw error;
    return parseExactly(quoteNotFinite(text));
  }
}

/** Python writes NaN and Infinity bare, which JSON does not allow. They become texts, so that no output loses them. */
function quoteNotFinite(text: string): string {
  const token = /"|NaN|-?Infinity/g;
  let quoted = '';
  let done = 0;
  for (let match; (match = token.exec(text));) {
    if (match[0] === '"') token.lastIndex = endOfString(text, match.index) + 1;
    else {
      quoted += `${text.slice(done, match.index)}"${match[0]}"`;
      done = token.lastIndex;
    }
  }
  return quoted + text.slice(done);
}

/** A number that JavaScript would spell otherwise, such as 1.0 or 1e-05, or a key that an object would move to its front. */
const MAY_LOSE_SPELLING = /\.(?:\d*0\s*[,}\]]|\d{17})|[eE][-+]?\d+\s*[,}\]]|"\d+"\s*:/;

function parseExactly(text: string): Json {
  let value = JSON.parse(text) as Json;
  if (hasRoundedInteger(value, 0))
    value = parseLossless(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
  if (MAY_LOSE_SPELLING.test(text))
    scanJson(text, value, { onNumber: noteNumber, onContainer: ({ container, keys }) => noteKeys(container, keys) });
  return value;
}

/** A quick look at a text's ends, for whether it is worth parsing as an object or a list. */
export const looksLikeJson = (text: string): boolean =>
  /^\s*(?:\{\s*"|\[\s*[[{"\d])/.test(text.slice(0, 100)) && /[}\]]\s*$/.test(text.slice(-20));

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function parseNumber(digits: string): number | bigint {
  const number = Number(digits);
  return isInteger(digits) && !Number.isSafeInteger(number) ? BigInt(digits) : number;
}

/** Parsing takes memory by the value, not by the byte, so the count comes first. */
function countValues(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (char === ',' || char === '[') count++;
    else if (char === '"') index = endOfString(text, index);
  }
  return count;
}

/** The nesting limit lets all later code walk values by recursion. */
export function refuseDeepNesting(value: Json, depth = 0): void {
  hasRoundedInteger(value, depth);
}

/** Enforces the nesting limit on its way. */
function hasRoundedInteger(value: Json, depth: number): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  if (depth >= LIMITS.nesting) throw tooDeep();
  let found = false;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    found = hasRoundedInteger(child, depth + 1) || found;
  }
  return found;
}

export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    // It holds a bigint.
    return stringifyLossless(value, null, indent) ?? 'null';
  }
}
