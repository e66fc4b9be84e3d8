import { tryParseJson } from '../../util/json.ts';
import type { Range } from './range.ts';

/**
 * The lengths of the secrets that are remembered. A shorter one would match other words by chance, and a longer one is
 * recognised by its shape or line by line.
 */
const SHORTEST = 5;
const LONGEST = 500;

const FILTER_BITS = 20;

function hashOfOpening(text: string, start: number): number {
  let hash = 0;
  for (let at = start; at < start + SHORTEST; at++) hash = Math.imul(hash + text.charCodeAt(at), 0x9e3779b1);
  return hash >>> (32 - FILTER_BITS);
}

const isWordCharacter = (char = '') => /\w/.test(char);

/** A set of known secrets, which finds them anywhere in a text. The time hardly grows with the number of secrets. */
export class KnownSecrets {
  private readonly all = new Set<string>();
  /** A quick filter, with a 1 at the hash of each secret's first characters. */
  private readonly openings = new Uint8Array(1 << FILTER_BITS);
  private sorted: string[] = [];

  /** Remembers each line of a secret in every form that it can take: plain, JSON-escaped or not, and URL-encoded. */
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

  /**
   * The end of the longest known secret that begins at `start`, or `start` if there is none. The sorted list is
   * narrowed one character at a time, as a trie would be.
   */
  private endOfLongest(text: string, start: number): number {
    const { sorted } = this;
    let low = 0;
    let high = sorted.length;
    let longest = start;
    for (let end = start + 1; end <= text.length; end++) {
      const at = end - start - 1;
      const code = text.charCodeAt(end - 1);
      // Skip the binary search if the candidate at that end already matches, as it does within a common prefix.
      if (sorted[low]?.charCodeAt(at) !== code) low = this.firstFrom(low, high, at, code);
      if (sorted[high - 1]?.charCodeAt(at) !== code) high = this.firstFrom(low, high, at, code + 1);
      const first = sorted[low];
      if (low === high || first === undefined) break;
      if (first.length > at + 1) continue;
      // A password that is a plain word or a number is not masked inside a longer word.
      const isInsideWord = isWordCharacter(text[start - 1]) || isWordCharacter(text[end]);
      if (!(isInsideWord && /^(?:[A-Za-z][a-z]*|\d+)$/.test(first))) longest = end;
    }
    return longest;
  }

  /** The index of the first secret from `low` to `high` whose character at index `at` is `code` or above. */
  private firstFrom(low: number, high: number, at: number, code: number): number {
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.sorted[middle]?.charCodeAt(at) ?? NaN) >= code) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

/** Replaces half of a surrogate pair, on which `encodeURIComponent` would throw. */
const wellFormed = (text: string) => Buffer.from(text).toString();
