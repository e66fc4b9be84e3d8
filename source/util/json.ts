import { isInteger, parse as parseLossless, stringify as stringifyLossless } from 'lossless-json';
import { noteKeys, noteNumber } from './json-as-written.ts';
import { endOfString, scanJson } from './json-scan.ts';
import type { Json } from './json-value.ts';
import { LIMITS, refuseBeyond, tooDeep } from './limits.ts';

/**
 * Parses JSON without losing large integers, the spelling of numbers or the order of keys. Throws a SyntaxError if the
 * text is not JSON, and a UserError if it is past a limit.
 */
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

/** Python writes bare NaN and Infinity, which JSON does not allow. This quotes them, so that no output loses them. */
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

/** Matches a number that JavaScript would respell, such as 1.0 or 1e-05, or a numeric key, which it would reorder. */
const MAY_LOSE_SPELLING = /\.(?:\d*0\s*[,}\]]|\d{17})|[eE][-+]?\d+\s*[,}\]]|"\d+"\s*:/;

function parseExactly(text: string): Json {
  let value = JSON.parse(text) as Json;
  if (hasRoundedInteger(value, 0))
    value = parseLossless(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
  if (MAY_LOSE_SPELLING.test(text))
    scanJson(text, value, { onNumber: noteNumber, onContainer: ({ container, keys }) => noteKeys(container, keys) });
  return value;
}

/** Guesses from a text's two ends whether it is worth parsing as an object or a list. */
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

/** Estimates how many values a text has. This is checked before parsing, whose memory use depends on that number. */
function countValues(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (char === ',' || char === '[') count++;
    else if (char === '"') index = endOfString(text, index);
  }
  return count;
}

/** Throws if a value is nested past the limit. The limit lets all later code walk values by recursion. */
export function refuseDeepNesting(value: Json, depth = 0): void {
  hasRoundedInteger(value, depth);
}

/** Whether JSON.parse may have rounded an integer in this value. Also throws if the value is nested past the limit. */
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
    // JSON.stringify throws if the value holds a bigint.
    return stringifyLossless(value, null, indent) ?? 'null';
  }
}
