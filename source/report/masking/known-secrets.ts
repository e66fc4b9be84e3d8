import { tryParseJson } from '../../util/json.ts';
import type { Range } from './range.ts';

/** A shorter value would be met by chance in other words, and a longer one is known by its shape or its lines. */
const SHORTEST = 5;
const LONGEST = 500;

const FILTER_BITS = 20;

function hashOfOpening(text: string, start: number): number {
  let hash = 0;
  for (let at = start; at < start + SHORTEST; at++) hash = Math.imul(hash + text.charCodeAt(at), 0x9e3779b1);
  return hash >>> (32 - FILTER_BITS);
}

const isWordCharacter = (char = '') => /\w/.test(char);

/** Finds values that are known to be secrets wherever they stand, in time that hardly grows with their number. */
export class KnownSecrets {
  private readonly all = new Set<string>();
  /** Whether any of them starts with the characters that have this hash. */
  private readonly openings = new Uint8Array(1 << FILTER_BITS);
  private sorted: string[] = [];

  /** Takes each form that it can have: as it is, as JSON's escapes mean it or write it, and a line at a time. */
  add(secret: string): void {
    if (this.all.has(secret)) return;
    const unescaped = secret.includes('\\') ? tryParseJson(`"${secret}"`) : undefined;
    const plain = (typeof unescaped === 'string' ? [secret, unescaped] : [secret]).flatMap((each) => each.split('\n'));
    for (const line of plain.map((each) => each.trim())) {
      if (line.length < SHORTEST || line.length > LONGEST || line.startsWith('-----')) continue;
      const escaped = /[^\w.-]/.test(line)
        ? [JSON.stringify(line).slice(1, -1), encodeURIComponent(wellFormed(line))]
        : [];
      for (const form of [line, ...escaped]) {
        this.all.add(form);
        this.openings[hashOfOpening(form, 0)] = 1;
      }
    }
  }

  find(text: string): Range[] {
    if (this.sorted.length !== this.all.size) this.sorted = [...this.all].sort();
    const ranges = [];
    for (let start = 0; this.all.size > 0 && start + SHORTEST <= text.length; start++) {
      const end = this.openings[hashOfOpening(text, start)] ? this.endOfLongest(text, start) : start;
      if (end === start) continue;
      ranges.push({ start, end });
      start = Math.max(start, end - SHORTEST);
    }
    return ranges;
  }

  /** Narrows the sorted list a character at a time, as a trie would. Returns `start` if none stands there. */
  private endOfLongest(text: string, start: number): number {
    const { sorted } = this;
    let low = 0;
    let high = sorted.length;
    let longest = start;
    for (let end = start + 1; end <= text.length; end++) {
      const at = end - start - 1;
      const code = text.charCodeAt(end - 1);
      // Where those that are left all go on alike, as after a common prefix, there is nothing to search for.
      if (sorted[low]?.charCodeAt(at) !== code) low = this.firstFrom(low, high, at, code);
      if (sorted[high - 1]?.charCodeAt(at) !== code) high = this.firstFrom(low, high, at, code + 1);
      const first = sorted[low];
      if (low === high || first === undefined) break;
      if (first.length > at + 1) continue;
      // A password that is a word or a number is not hidden inside a longer one.
      const isInsideWord = isWordCharacter(text[start - 1]) || isWordCharacter(text[end]);
      if (!(isInsideWord && /^(?:[A-Za-z][a-z]*|\d+)$/.test(first))) longest = end;
    }
    return longest;
  }

  /** The first of those from `low` to `high` whose character number `at` is `code` or above. */
  private firstFrom(low: number, high: number, at: number, code: number): number {
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.sorted[middle]?.charCodeAt(at) ?? NaN) >= code) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

/** Half of a surrogate pair cannot be put in an address. */
const wellFormed = (text: string) => Buffer.from(text).toString();
