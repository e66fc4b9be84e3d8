import { setImmediate as nextTurn } from 'node:timers/promises';
import { membersOf, noteAllKeys, noteNumber, type Container, type Key, type Member } from './json-as-written.ts';
import { endOfString } from './json-scan.ts';
import type { Json } from './json-value.ts';
import { parseJson, refuseDeepNesting } from './json.ts';
import { LIMITS, UserError } from './limits.ts';
import { matchAt } from './matches.ts';
import { inSlices, type Incremental } from './incremental.ts';

// Parsing 50 MB at once blocks the explorer for a second. Here a large object or list is cut between its members, and
// each slice of members is parsed by itself. A member that is too large for a slice is cut in the same way.

const SLICE_CHARACTERS = 500_000;

const KEY = /\s*("(?:[^"\\]|\\.){0,1000}")\s*:/y;
const OPENING = /\s*[[{"]/y;
const SEPARATOR = /\s*[,\]}]/y;

/** Thrown if the text is invalid, past a limit, or not worth cutting. `parseJson` then takes over, and tells which. */
class NotSliced extends Error {}

function expect(pattern: RegExp, text: string, at: number): { found: string; end: number } {
  const match = matchAt(pattern, text, at);
  if (!match) throw new NotSliced();
  return { found: match[1] ?? match[0].trim(), end: pattern.lastIndex };
}

class SlicedParser {
  private at = 0;
  private values = 0;

  constructor(
    private readonly text: string,
    private readonly sliceSize: number,
  ) {}

  *parse(): Incremental<Json> {
    const value = yield* this.largeValue(0);
    if (this.text.slice(this.at).trim() !== '') throw new NotSliced();
    return value;
  }

  private *largeValue(depth: number): Incremental<Json> {
    const { found: opening, end } = expect(OPENING, this.text, this.at);
    this.at = end;
    if (depth >= LIMITS.nesting) throw new NotSliced();
    if (opening !== '"') return yield* this.members(opening === '[' ? [] : {}, depth);
    this.at = endOfString(this.text, end - 1) + 1;
    yield this.at / this.text.length;
    return JSON.parse(this.text.slice(end - 1, this.at)) as string;
  }

  private *members(container: Container, depth: number): Incremental<Container> {
    const [opening, closing] = Array.isArray(container) ? ['[', ']'] : ['{', '}'];
    const keys: string[] = [];
    for (let isFirst = true; ; isFirst = false) {
      const cut = this.endOfSlice();
      if (cut < 0) {
        const key = Array.isArray(container) ? 0 : this.key();
        add(container, keys, { key, value: yield* this.largeValue(depth + 1), written: undefined });
      } else {
        const slice = this.text.slice(this.at, cut);
        if (slice.trim() === '' && (!isFirst || this.text[cut] === ',')) throw new NotSliced();
        const part = parseJson(opening + slice + closing) as Container;
        refuseDeepNesting(part, depth);
        for (const member of membersOf(part)) add(container, keys, member);
        this.at = cut;
      }
      const { found, end } = expect(SEPARATOR, this.text, this.at);
      this.at = end;
      if (found === closing) break;
      if (found !== ',' || this.values > LIMITS.jsonValues) throw new NotSliced();
      yield this.at / this.text.length;
    }
    if (!Array.isArray(container)) noteAllKeys(container, keys);
    return container;
  }

  private key(): string {
    const { found, end } = expect(KEY, this.text, this.at);
    this.at = end;
    return JSON.parse(found) as string;
  }

  /**
   * The offset at which to end the next slice: the container's closing bracket, or its last comma within a slice's
   * length. Returns -1 if the next member is longer than a slice.
   */
  private endOfSlice(): number {
    const { text } = this;
    const limit = Math.min(text.length, this.at + this.sliceSize);
    let [cut, depth, values] = [-1, 0, this.values];
    for (let at = this.at; at < limit && depth >= 0; at++) {
      const char = text[at];
      if (char === '"') at = endOfString(text, at);
      else if (char === '[' || char === '{') depth++;
      else if (char === ']' || char === '}') depth--;
      if (char === ',' || char === '[') values++;
      if (depth < 0 || (depth === 0 && char === ',')) [cut, this.values] = [at, values];
    }
    return cut;
  }
}

function add(container: Container, keys: string[], { key, value, written }: Member): void {
  let place: Key = key;
  if (Array.isArray(container)) place = container.push(value) - 1;
  else {
    if (!Object.hasOwn(container, key)) keys.push(String(key));
    // A plain assignment to `__proto__` would set the prototype.
    Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
  }
  if (written !== undefined) noteNumber(container, place, written);
}

/** An incremental `parseJson`. Returns undefined if the text is left to `parseJson`, as a short or invalid one is. */
export function* tryParseIncrementally(text: string, sliceSize = SLICE_CHARACTERS): Incremental<Json | undefined> {
  if (text.length <= sliceSize) return undefined;
  try {
    return yield* new SlicedParser(text, sliceSize).parse();
  } catch (error) {
    if (error instanceof NotSliced || error instanceof SyntaxError || error instanceof UserError) return undefined;
    throw error;
  }
}

/** Parses like `parseJson`, but lets the explorer handle key presses between the slices of a large text. */
export async function parseJsonInSlices(text: string): Promise<Json> {
  return (await inSlices(tryParseIncrementally(text), () => nextTurn())) ?? parseJson(text);
}
