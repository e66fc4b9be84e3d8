import { atOnce, eachIncrementally, type Incremental } from '../util/incremental.ts';
import { align, COST, isDigit, type Placement } from './fuzzy/align.ts';
import { spellingsOf, type Spelling } from './fuzzy/spelling.ts';
import { MOST_CHARACTERS, spacedWords, WORD } from './fuzzy/words.ts';

// The fuzzy matcher behind every list and filter that the user types into. A name matches if it has every term of the
// query, in any order. `fuzzy/align.ts` finds a term's letters in a name, and `fuzzy/spelling.ts` corrects typing
// errors with Fuse.

export interface FuzzyMatch {
  /** The name's index in the list that was searched. */
  index: number;
  /** How loosely the name matches. Lower is better, and equally good matches have equal costs. */
  cost: number;
  /** How many terms matched only as an abbreviation or after a correction. */
  guesses: number;
  /** True if some term fits so loosely that it may match by chance. */
  isWeak: boolean;
}

export interface MatchedWord {
  word: string;
  start: number;
  letters: number[];
}

/** A guess that costs this much more than the best match is dropped as noise. */
const MOST_EXTRA_COST = 8;

/**
 * The highest cost at which an abbreviation is not weak. Longer terms may skip more, and the terms' order is not
 * counted.
 */
const mostCostOf = (term: string, isFirst: boolean) => term.length + 2 + (isFirst ? 0 : COST.outOfOrder);

const termsOf = (query: string) => query.split(/\s+/).map(spacedWords).filter(Boolean);

const hasWord = (text: string, word: string) => text.includes(word) && ` ${text} `.includes(` ${word} `);

/**
 * Whether a term is in the text as typed. `prepull` is in "pre pull", but `node` is not in "no default", nor `12` in
 * "1.2".
 */
function isAsTyped(text: string, term: string, { at: last }: Placement): boolean {
  if (text.includes(term)) return true;
  if ((text[last + 1] ?? ' ') !== ' ') return false;
  let at = last;
  for (let index = term.length - 1; index >= 0; index--, at--) {
    if (text[at] === ' ' && term[index] !== ' ' && !isDigit(term[index])) at--;
    if (text[at] !== term[index]) return false;
  }
  return (text[at] ?? ' ') === ' ';
}

/** Matches each term in turn, in its cheapest spelling. `onPlaced` is called with the last letter of each term. */
function matchOf(
  text: string,
  index: number,
  terms: readonly Spelling[][],
  onPlaced?: (last: Placement) => void,
): FuzzyMatch | null {
  const match = { index, cost: 0, guesses: 0, isWeak: false };
  let earlier = -1;
  for (const spellings of terms) {
    let best: { spelling: Spelling; last: Placement; cost: number } | undefined;
    for (const spelling of spellings) {
      if (best && best.cost <= spelling.cost) break;
      const last =
        spelling.correction === '' || hasWord(text, spelling.correction) ? align(text, spelling.text, earlier) : null;
      const cost = spelling.cost + (last?.cost ?? Infinity);
      if (last && cost < (best?.cost ?? Infinity)) best = { spelling, last, cost };
    }
    if (!best) return null;
    const { spelling, last, cost } = best;
    const isGuess = spelling.correction !== '' || !isAsTyped(text, spelling.text, last);
    match.cost += cost;
    match.guesses += Number(isGuess);
    match.isWeak ||= spelling.isWeak || (isGuess && last.cost > mostCostOf(spelling.text, earlier < 0));
    earlier = last.at;
    onPlaced?.(last);
  }
  return match;
}

/** The words of a text that can serve as corrections. Numbers are left out, since they are never corrected. */
const wordsIn = (text: string) => text.split(' ').filter((word) => word.charAt(0) > '9');

/** Finds names by words, starts of words and abbreviations, in any order and despite typing errors. */
export class FuzzyIndex {
  private readonly texts: string[] = [];
  private readonly vocabulary = new Set<string>();

  constructor(private readonly names: readonly string[]) {}

  /** Splits the names into words. A search calls this itself, but calling it earlier makes the first search quicker. */
  *prepare(): Incremental<void> {
    yield* eachIncrementally(this.names.slice(this.texts.length), () => {
      // A search can start while an earlier call is paused, so each step takes the next name that is not yet done.
      const name = this.names[this.texts.length];
      if (name === undefined) return;
      const text = spacedWords(name);
      this.texts.push(text);
      for (const word of wordsIn(text)) this.vocabulary.add(word);
    });
  }

  /**
   * The matches for a list that the user chooses from, in the order of the names. Guesses far worse than the best match
   * are left out.
   */
  *suggest(query: string): Incremental<FuzzyMatch[]> {
    const matches = yield* this.allMatches(query);
    const least = matches.reduce((lowest, { cost }) => Math.min(lowest, cost), Infinity);
    return matches.filter(({ cost, guesses }) => guesses === 0 || cost <= least + MOST_EXTRA_COST);
  }

  /** The indexes of the names that `suggest` finds, the best first. */
  ranked(query: string): number[] {
    const matches = atOnce(this.suggest(query)).sort((a, b) => a.cost - b.cost);
    return matches.map(({ index }) => index);
  }

  /**
   * The matches for a filter such as `--search`. Nobody picks from these, so it is stricter than `suggest`: weak
   * matches are left out, and only the matches with the fewest guesses are kept.
   */
  search(query: string): { index: number; name: string }[] {
    const matches = atOnce(this.allMatches(query)).filter((match) => !match.isWeak);
    const fewest = matches.reduce((least, { guesses }) => Math.min(least, guesses), Infinity);
    return matches
      .filter(({ guesses }) => guesses === fewest)
      .map(({ index }) => ({ index, name: this.names[index] ?? '' }));
  }

  private *allMatches(query: string): Incremental<FuzzyMatch[]> {
    const terms = termsOf(query);
    if (terms.length === 0) {
      const found = [...this.names.keys()].filter((index) => this.names[index]?.includes(query.trim()));
      return found.map((index) => ({ index, cost: 0, guesses: 0, isWeak: false }));
    }
    yield* this.prepare();
    const vocabulary = [...this.vocabulary];
    const trusted = terms.map((term) => spellingsOf(term, vocabulary, true));
    const matches = yield* this.matchAll(trusted);
    if (matches.some((match) => !match.isWeak)) return matches;
    // A typing error can give a word that another name has, such as `form` for "from", so try correcting known words
    // too.
    const doubted = terms.map((term) => spellingsOf(term, vocabulary, false));
    return doubted.flat().length > trusted.flat().length ? yield* this.matchAll(doubted) : matches;
  }

  private *matchAll(terms: readonly Spelling[][]): Incremental<FuzzyMatch[]> {
    const matches: FuzzyMatch[] = [];
    yield* eachIncrementally(this.texts, (text, index) => {
      const match = matchOf(text, index, terms);
      if (match) matches.push(match);
    });
    return matches;
  }
}

/** The items whose text matches, the best first. An empty query gives all the items in their original order. */
export function matching<Item>(items: readonly Item[], textOf: (item: Item) => string, query: string): Item[] {
  return new FuzzyIndex(items.map(textOf)).ranked(query).map((index) => items[index] as Item);
}

/**
 * The words of `name` that the query matched, each with its offset in the name and the offsets of its matched letters.
 */
export function matchedWords(name: string, query: string): MatchedWord[] {
  const text = spacedWords(name);
  const places: number[] = [];
  const terms = termsOf(query).map((term) => spellingsOf(term, wordsIn(text), true));
  matchOf(text, 0, terms, (last) => {
    for (let letter: Placement | null = last; letter; letter = letter.previous) places.push(letter.at);
  });

  let spacedStart = 0;
  return [...name.slice(0, MOST_CHARACTERS).matchAll(WORD)].flatMap(({ 0: word, index: start }) => {
    const letters = places.map((at) => at - spacedStart).filter((at) => at >= 0 && at < word.length);
    spacedStart += word.length + 1;
    return letters.length > 0 ? [{ word, start, letters }] : [];
  });
}
