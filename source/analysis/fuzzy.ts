import Fuse from 'fuse.js/basic';

export interface FuzzyMatch {
  name: string;
  /** Its place among the names that were given. */
  index: number;
  /** Lower is better, and equal matches have equal costs. */
  cost: number;
}

/** Letters and digits are separate words, so that numbered names add little to the vocabulary. */
const WORD = /[\p{L}\p{M}]+|\p{N}+/gu;
const MOST_NAME_CHARACTERS = 1000;

/** With fewer matches than this by words, or with a word that had to be corrected, whole names are tried too. */
const FEW_MATCHES = 5;

/** Fuse takes a few milliseconds over this many whole names. */
const NAMES_PER_BATCH = 250;

/** The share of the query's letters that may be wrong in a whole name. */
const WHOLE_NAME_THRESHOLD = { besideOthers: 0.15, alone: 0.3 };

const COST = { prefix: 2, inside: 6, error: 8, notAdjacent: 1, outOfOrder: 3, wholeName: 7 };

/** With these, Fuse's score is the share of the pattern's letters that are wrong. */
const BY_ERRORS_ALONE = { includeScore: true, ignoreLocation: true, ignoreFieldNorm: true, shouldSort: false } as const;

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
const isNumber = (word: string) => /^\p{N}/u.test(word);

function errorsAllowed(term: string): number {
  if (term.length < 4 || term.length > 32 || isNumber(term)) return 0;
  return term.length < 8 ? 1 : 2;
}

/** The commonest slip of the fingers, which Fuse counts as two errors. */
function hasSwappedPair(term: string, word: string): boolean {
  for (let at = 1; at < term.length; at++) {
    if (word.includes(term.slice(0, at - 1) + term.charAt(at) + term.charAt(at - 1) + term.slice(at + 1))) return true;
  }
  return false;
}

interface SimilarWord {
  word: string;
  errors: number;
  cost: number;
}

/** The words that are like `term`, as Fuse finds and scores them. */
function similarWords(words: readonly string[], term: string): SimilarWord[] {
  const allowed = errorsAllowed(term);
  // A number or a short term must stand in a word as it is, which leaves Fuse nothing to weigh.
  if (allowed === 0)
    return words
      .filter((word) => word.includes(term))
      .map((word) => ({ word, errors: 0, cost: costOfFit(term, word) }));
  const threshold = Math.max(allowed, 2) / term.length;
  const longEnough = words.filter((word) => word.length >= term.length - allowed);
  return new Fuse(longEnough, { ...BY_ERRORS_ALONE, threshold }).search(term).flatMap(({ item: word, score = 0 }) => {
    const edits = Math.round(score * term.length);
    const errors = edits > 0 && hasSwappedPair(term, word) ? 1 : edits;
    return errors > allowed ? [] : [{ word, errors, cost: errors * COST.error + costOfFit(term, word) }];
  });
}

/** A whole word is a better match than its start, and that better than its middle. */
function costOfFit(term: string, word: string): number {
  if (word.length === term.length) return 0;
  return word.startsWith(term.slice(0, 2)) ? COST.prefix : COST.inside;
}

/** Where a word stands: in which name, and as its how-manyth word. */
interface Occurrence {
  name: number;
  position: number;
}

/** By name: the cost of the terms so far, which is Infinity if it lacks one, and where the latest of them stands. */
interface Fits {
  costs: Float32Array;
  positions: Uint16Array;
}

const noFits = (count: number): Fits => ({
  costs: new Float32Array(count).fill(Infinity),
  positions: new Uint16Array(count),
});

/**
 * Finds names by their words, in any order and despite typing errors. Fuse looks first at the distinct words, which
 * are few however many names there are, and only then at whole names, which finds `prepull` in "pre-pull".
 */
export class FuzzyIndex {
  private readonly occurrences = new Map<string, Occurrence[]>();
  private readonly vocabulary: { words: string[]; numbers: string[] } = { words: [], numbers: [] };
  private readonly knownTerms = new Map<string, SimilarWord[]>();

  /** `names` are distinct. */
  constructor(private readonly names: readonly string[]) {
    for (const [name, text] of names.entries()) {
      for (const [position, word] of wordsOf(text.slice(0, MOST_NAME_CHARACTERS)).entries()) {
        const known = this.occurrences.get(word);
        if (known) known.push({ name, position });
        else {
          this.occurrences.set(word, [{ name, position }]);
          this.vocabulary[isNumber(word) ? 'numbers' : 'words'].push(word);
        }
      }
    }
  }

  /** The names that match, in no particular order. */
  search(query: string): FuzzyMatch[] {
    return bestOfEach([...this.searchInBatches(query)].flat());
  }

  /**
   * The same a little at a time, so that a caller can pause or give up. The first batch is the matches by words, which
   * are quick on any number of names. A name can come twice.
   */
  *searchInBatches(query: string): Generator<FuzzyMatch[]> {
    const terms = wordsOf(query);
    if (terms.length === 0) {
      yield this.names.flatMap((name, index) => (name.includes(query.trim()) ? [{ name, index, cost: 0 }] : []));
      return;
    }
    // A term that is found as typed is taken to be spelt right, unless that finds nothing.
    let matches = this.byWords(terms, true);
    if (matches.length === 0) matches = this.byWords(terms, false);
    yield matches;
    if (matches.length >= FEW_MATCHES && terms.every((term) => this.isSpeltRight(term))) return;
    const threshold = WHOLE_NAME_THRESHOLD[matches.length > 0 ? 'besideOthers' : 'alone'];
    for (let start = 0; start < this.names.length; start += NAMES_PER_BATCH) {
      yield this.byWholeNames(start, query, threshold);
    }
  }

  private byWords(terms: string[], trustsSpelling: boolean): FuzzyMatch[] {
    let best: Fits | undefined;
    for (const term of terms) {
      const next = noFits(this.names.length);
      for (const similar of this.wordsLike(term, trustsSpelling)) {
        for (const { name, position } of this.occurrences.get(similar.word) ?? []) {
          const before = best ? (best.costs[name] ?? Infinity) + costOfGap(position - (best.positions[name] ?? 0)) : 0;
          if (before + similar.cost >= (next.costs[name] ?? Infinity)) continue;
          next.costs[name] = before + similar.cost;
          next.positions[name] = position;
        }
      }
      best = next;
    }
    const matches = [];
    for (let index = 0; index < this.names.length; index++) {
      const cost = best?.costs[index] ?? Infinity;
      if (cost < Infinity) matches.push({ name: this.names[index] ?? '', index, cost });
    }
    return matches;
  }

  private byWholeNames(start: number, query: string, threshold: number): FuzzyMatch[] {
    // Another number is another task or host, not a slip.
    const numbers = wordsOf(query).filter(isNumber);
    const isCandidate = (name: string) =>
      name.length <= MOST_NAME_CHARACTERS && numbers.every((number) => name.includes(number));
    // Fuse passes over an empty text, and the others keep their places.
    const candidates = this.names.slice(start, start + NAMES_PER_BATCH).map((name) => (isCandidate(name) ? name : ''));
    const pattern = query.trim();
    const found = new Fuse(candidates, { ...BY_ERRORS_ALONE, threshold }).search(pattern);
    return found.map(({ item: name, refIndex, score = 0 }) => ({
      name,
      index: start + refIndex,
      cost: COST.wholeName + Math.round(score * pattern.length) * COST.error,
    }));
  }

  private isSpeltRight(term: string): boolean {
    return this.wordsLike(term, true).some(({ errors }) => errors === 0);
  }

  private wordsLike(term: string, trustsSpelling: boolean): SimilarWord[] {
    const all = this.knownTerms.get(term) ?? similarWords(this.vocabulary[isNumber(term) ? 'numbers' : 'words'], term);
    this.knownTerms.set(term, all);
    const asTyped = all.filter(({ errors }) => errors === 0);
    return trustsSpelling && asTyped.length > 0 ? asTyped : all;
  }
}

/** Each name once, at its lowest cost. */
function bestOfEach(matches: FuzzyMatch[]): FuzzyMatch[] {
  const best = new Map<number, FuzzyMatch>();
  for (const match of matches) if (match.cost < (best.get(match.index)?.cost ?? Infinity)) best.set(match.index, match);
  return [...best.values()];
}

function costOfGap(words: number): number {
  if (words === 1) return 0;
  return words > 1 ? COST.notAdjacent : COST.outOfOrder;
}

/** The stretches of `name` that the query matched, each as its start and end. */
export function matchedRanges(name: string, query: string): [number, number][] {
  const words = [...name.matchAll(WORD)].map((match) => ({ text: match[0].toLowerCase(), start: match.index }));
  const ranges: [number, number][] = [];
  for (const term of wordsOf(query)) {
    const [best] = similarWords(
      words.map(({ text }) => text),
      term,
    ).sort((a, b) => a.cost - b.cost);
    // Of equal words, the last that no other term has taken, since a role's name comes first.
    const equal = words.filter(({ text }) => text === best?.word);
    const word = equal.findLast(({ start }) => !ranges.some(([taken]) => taken === start)) ?? equal[0];
    if (!word) return wholeNameRanges(name, query);
    const at = word.text.indexOf(term);
    ranges.push(
      at < 0 ? [word.start, word.start + word.text.length] : [word.start + at, word.start + at + term.length],
    );
  }
  return ranges;
}

function wholeNameRanges(name: string, query: string): [number, number][] {
  const options = {
    ...BY_ERRORS_ALONE,
    threshold: WHOLE_NAME_THRESHOLD.alone,
    includeMatches: true,
    minMatchCharLength: 3,
  };
  const indices = new Fuse([name], options).search(query.trim())[0]?.matches?.[0]?.indices ?? [];
  return indices.map(([first, last]) => [first, last + 1]);
}
