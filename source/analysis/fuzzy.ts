import Fuse from 'fuse.js/basic';

/** Letters and digits are separate words, so that numbered names add little to the vocabulary. */
const WORD = /[\p{L}\p{M}]+|\p{N}+/gu;

const COST = { exact: 0, prefix: 2, inside: 6, typo: 8, outOfOrder: 3, notAdjacent: 1 };

/** Room for a name's length below the cost, so that the shorter of two equal matches wins. */
const LENGTH_RANKS = 256;

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** Which letters a word has, one bit each. */
function lettersOf(word: string): number {
  let letters = 0;
  for (let index = 0; index < word.length; index++) letters |= 1 << (word.charCodeAt(index) & 31);
  return letters;
}

const countBits = (bits: number): number => (bits === 0 ? 0 : 1 + countBits(bits & (bits - 1)));

/**
 * Finds names by their words, in any order and despite typing errors. Fuse looks only at the distinct words, which are
 * few however many names there are, and its candidates are ranked again so that a swapped pair counts as one error.
 */
export class FuzzyIndex {
  private readonly words: { text: string; letters: number; places: number[] }[] = [];

  constructor(private readonly names: readonly string[]) {
    const byText = new Map<string, number[]>();
    for (const [index, name] of names.entries()) {
      for (const [position, text] of wordsOf(name.slice(0, 1000)).entries()) {
        let places = byText.get(text);
        if (!places) {
          byText.set(text, (places = []));
          this.words.push({ text, letters: lettersOf(text), places });
        }
        places.push(index, position);
      }
    }
  }

  /** Indexes of the names that match every word of the query, best first. */
  search(query: string): number[] {
    const terms = wordsOf(query);
    if (terms.length === 0) return [...this.names.keys()].filter((index) => this.names[index]?.includes(query.trim()));
    const found = this.rank(terms, false);
    return found.length > 0 ? found : this.rank(terms, true);
  }

  /** A term that is found as typed is taken to be spelt right, unless `doubtsAll`. */
  private rank(terms: string[], doubtsAll: boolean): number[] {
    const count = this.names.length;
    let totals = new Float64Array(count);
    let positions = new Int32Array(count).fill(-1);
    for (const term of terms) {
      const nextTotals = new Float64Array(count).fill(Infinity);
      const nextPositions = new Int32Array(count);
      for (const { places, cost } of this.wordsLike(term, doubtsAll)) {
        for (let at = 0; at < places.length; at += 2) {
          const index = places[at] ?? 0;
          const position = places[at + 1] ?? 0;
          const previous = positions[index] ?? -1;
          const gap =
            previous < 0 || position === previous + 1 ? 0 : position > previous ? COST.notAdjacent : COST.outOfOrder;
          const total = (totals[index] ?? 0) + cost + gap;
          if (total >= (nextTotals[index] ?? 0)) continue;
          nextTotals[index] = total;
          nextPositions[index] = position;
        }
      }
      [totals, positions] = [nextTotals, nextPositions];
    }
    // One number per match sorts many times faster than objects do.
    const keys = [];
    for (let index = 0; index < count; index++) {
      const total = totals[index] ?? Infinity;
      const length = Math.min(this.names[index]?.length ?? 0, LENGTH_RANKS - 1);
      if (total < Infinity) keys.push((total * LENGTH_RANKS + length) * count + index);
    }
    const ranked = new Float64Array(keys).sort();
    return keys.map((_, rank) => (ranked[rank] ?? 0) % count);
  }

  private wordsLike(term: string, doubtsAll: boolean): { places: number[]; cost: number }[] {
    const literal = this.words
      .filter(({ text }) => text.includes(term))
      .map(({ text, places }) => ({ places, cost: literalCost(term, text) }));
    if ((literal.length > 0 && !doubtsAll) || errorsAllowed(term) === 0) return literal;
    const letters = lettersOf(term);
    const errors = errorsAllowed(term);
    const candidates = this.words.filter(
      (word) => word.text.length >= term.length - errors && countBits(letters & ~word.letters) <= errors,
    );
    const fuse = new Fuse(candidates, { keys: ['text'], ignoreLocation: true, threshold: 0.5, shouldSort: false });
    const misspelt = fuse.search(term).map(({ item }) => ({ places: item.places, cost: typoCost(term, item.text) }));
    return [...literal, ...misspelt.filter(({ cost }) => cost < Infinity)];
  }
}

function literalCost(term: string, word: string): number {
  if (word === term) return COST.exact;
  return word.startsWith(term) ? COST.prefix : COST.inside;
}

function errorsAllowed(term: string): number {
  if (term.length < 4 || term.length > 32 || /\d/.test(term)) return 0;
  return term.length < 8 ? 1 : 2;
}

/** Edits from `term` to the word, or to a start of it, where swapping two neighbours is one edit. */
function typoCost(term: string, word: string): number {
  if (countBits(lettersOf(term) & ~lettersOf(word)) > errorsAllowed(term)) return Infinity;
  const target = word.slice(0, term.length + 2);
  let older: number[] = [];
  let previous = Array.from({ length: target.length + 1 }, (_, index) => index);
  for (let row = 1; row <= term.length; row++) {
    const current = [row];
    for (let column = 1; column <= target.length; column++) {
      const isSwap = term[row - 1] === target[column - 2] && term[row - 2] === target[column - 1];
      current[column] = Math.min(
        (previous[column] ?? 0) + 1,
        (current[column - 1] ?? 0) + 1,
        (previous[column - 1] ?? 0) + Number(term[row - 1] !== target[column - 1]),
        isSwap ? (older[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [older, previous] = [previous, current];
  }
  const errors = Math.min(...previous);
  if (errors > errorsAllowed(term)) return Infinity;
  return errors * COST.typo + (target === word && previous.at(-1) === errors ? 0 : COST.prefix);
}

/** The indexes of the characters of `name` that the query matched. */
export function matchedLetters(name: string, query: string): Set<number> {
  const words = [...name.matchAll(WORD)].map((match) => ({ text: match[0].toLowerCase(), start: match.index }));
  const letters = new Set<number>();
  for (const term of wordsOf(query)) {
    // A word that has the term as typed is preferred, and one that no other term has taken.
    const literal = words.filter(({ text }) => text.includes(term));
    const costOf = literal.length > 0 ? literalCost : typoCost;
    const [best] = (literal.length > 0 || errorsAllowed(term) === 0 ? literal : words)
      .map((word) => ({ ...word, cost: costOf(term, word.text) + Number(letters.has(word.start)) }))
      .filter(({ cost }) => cost < Infinity)
      .sort((a, b) => a.cost - b.cost);
    if (!best) continue;
    const at = best.text.indexOf(term);
    const [from, to] = at < 0 ? [0, Math.min(best.text.length, term.length + 1)] : [at, at + term.length];
    for (let index = from; index < to; index++)
      if (term.includes(best.text.charAt(index))) letters.add(best.start + index);
  }
  return letters;
}
