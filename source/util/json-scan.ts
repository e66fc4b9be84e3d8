import { childAt, isContainer, type Container, type Key } from './json-as-written.ts';
import type { Json } from './json-value.ts';
import { matchAt } from './matches.ts';

/** A parsed object or list, with its place in the JSON text. */
export interface Scanned {
  container: Container;
  /** An object's keys, in the order of the text. */
  keys: readonly string[];
  depth: number;
  /** `start` is the offset of the key, or of the opening bracket if there is no key. `end` is the closing bracket's. */
  start: number;
  end: number;
}

interface Listeners {
  onContainer(scanned: Scanned): void;
  onNumber?(container: Container, key: Key, text: string): void;
}

interface OpenBracket {
  value: Json | undefined;
  start: number;
  keys: string[];
  /** The key or index of the member that the scan is in. Null in an object before the next key. */
  key: Key | null;
  keyStart: number;
}

const NUMBER = /-?[\d.]+(?:[eE][-+]?\d+)?|-/y;

/** The index of the quote that closes the string which opens at `start`, or the text's length. */
export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/**
 * Walks through valid JSON text together with the value that was parsed from it. The listeners are told what JSON.parse
 * loses: offsets, the order of keys and the spelling of numbers.
 */
export function scanJson(text: string, root: Json, listeners: Listeners): void {
  const stack: OpenBracket[] = [];
  let open: OpenBracket | undefined;
  for (let at = 0; at < text.length; at++) {
    if (text.charCodeAt(at) <= 32) continue;
    const char = text.charAt(at);
    if (char === '{' || char === '[') {
      const value = open ? childAt(open.value, open.key ?? '') : root;
      const start = open && typeof open.key === 'string' ? open.keyStart : at;
      stack.push((open = { value, start, keys: [], key: char === '[' ? 0 : null, keyStart: at }));
    } else if (!open) return;
    else if (char === '"') {
      const end = endOfString(text, at);
      if (open.key === null) {
        const key = text.slice(at + 1, end);
        open.keys.push((open.key = key.includes('\\') ? (JSON.parse(`"${key}"`) as string) : key));
        open.keyStart = at;
      }
      at = end;
    } else if (char === ',') open.key = typeof open.key === 'number' ? open.key + 1 : null;
    else if (char === '}' || char === ']') {
      const { value, keys, start } = open;
      stack.pop();
      if (isContainer(value)) listeners.onContainer({ container: value, keys, depth: stack.length, start, end: at });
      open = stack.at(-1);
    } else if (listeners.onNumber && (char === '-' || (char >= '0' && char <= '9'))) {
      const number = matchAt(NUMBER, text, at)?.[0] ?? char;
      if (isContainer(open.value)) listeners.onNumber(open.value, open.key ?? '', number);
      at += number.length - 1;
    }
  }
}
