// Finds the letters of one query term in a name, in order, at the places that a person most likely meant. Each way of
// placing them has a cost, and the cheapest wins. `instdock` is cheap in "install docker", where it is the starts of
// two words, and expensive in "find stale old locks", where its letters are scattered. Both texts must be in the form
// that `spacedWords` gives.

/**
 * The cost of each way in which a term can differ from a whole word. `ngx` in "nginx" costs `skipsLetters`, while `wrt`
 * in "write" skips only vowels and costs much less.
 */
export const COST = {
  startsInsideWord: 10,
  endsInsideWord: 2,
  skipsVowels: 1,
  skipsLetters: 5,
  /** Going from the end of a word to the start of the next, as `prepull` does in "pre pull". */
  joinsWords: 1,
  toNextWord: 3,
  toLaterWord: 4,
  /**
   * Added to `toNextWord` or `toLaterWord` if only a word's first letter was typed, as initials fit most long names.
   */
  afterInitial: 1,
  toInsideOfOtherWord: 16,
  /** Skipping the zeros at the start of a number, as `web2` does in "web02". */
  skipsLeadingZeros: 1,
  /** Joining two numbers, as `py311` does in "python3.11". This is expensive, as `step 12` seldom means "Step 1.2". */
  joinsNumbers: 8,
  /** The last three costs depend on where a term starts, relative to the term before it. */
  notAdjacent: 1,
  outOfOrder: 2,
  sameWordAgain: 16,
};

/** Where a letter of the term was found, with the cheapest way to get there from the term's first letter. */
export interface Placement {
  at: number;
  cost: number;
  previous: Placement | null;
}

const SPACE = 32;
const VOWELS = 'aeiou';

const startsWord = (text: string, at: number) => at === 0 || text.charCodeAt(at - 1) === SPACE;
export const isDigit = (char: string | undefined) => char !== undefined && char >= '0' && char <= '9';

function endOfWord(text: string, at: number): number {
  const space = text.indexOf(' ', at);
  return space < 0 ? text.length : space;
}

function hasOnlyVowels(text: string, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (!VOWELS.includes(text.charAt(at))) return false;
  return true;
}

/** A quick test that rules out most names before the slower search for the best places. */
function hasLettersInOrder(text: string, term: string): boolean {
  let at = -1;
  for (const letter of term) if (letter !== ' ' && (at = text.indexOf(letter, at + 1)) < 0) return false;
  return true;
}

/** The cost of starting a term at `at`. `earlier` is where the previous term ended, or -1. */
function costOfStart(text: string, at: number, earlier: number): number {
  const own = startsWord(text, at) ? 0 : COST.startsInsideWord;
  if (earlier < 0) return own;
  if (at <= earlier) return own + (endOfWord(text, at) > earlier ? COST.sameWordAgain : COST.outOfOrder);
  return own + (at <= endOfWord(text, earlier) + 1 ? 0 : COST.notAdjacent);
}

/** The cost of going from one found letter to the next. `typedBefore` is what stands before that letter in the term. */
function costOfMove(text: string, from: number, to: number, typedBefore: string | undefined): number {
  // A different number means a different host or task, so only leading zeros may be skipped within a number.
  if (isDigit(typedBefore) && to > from + 1)
    return to === from + 2 && startsWord(text, to) ? COST.joinsNumbers : Infinity;
  if (typedBefore === ' ' && isDigit(text[to]) && !startsWord(text, to)) {
    let start = to;
    while (text[to] !== '0' && text[start - 1] === '0') start--;
    const hasOnlyZerosBefore = start > from && startsWord(text, start);
    return hasOnlyZerosBefore ? COST.skipsLeadingZeros + costOfMove(text, from, start, typedBefore) : Infinity;
  }
  if (to === from + 1) return 0;
  const end = endOfWord(text, from);
  if (to < end) return hasOnlyVowels(text, from + 1, to) ? COST.skipsVowels : COST.skipsLetters;
  if (!startsWord(text, to)) return COST.toInsideOfOtherWord;
  if (to === from + 2) return typedBefore === ' ' ? 0 : COST.joinsWords;
  const isInitial = startsWord(text, from) && !isDigit(text[from]) && !isDigit(text[to]);
  return (to === end + 1 ? COST.toNextWord : COST.toLaterWord) + (isInitial ? COST.afterInitial : 0);
}

function costOfEnd(text: string, at: number): number {
  const end = endOfWord(text, at);
  if (end === at + 1) return 0;
  return hasOnlyVowels(text, at + 1, end) ? COST.skipsVowels : COST.endsInsideWord;
}

/**
 * Finds the cheapest placement of a term, and returns its last letter, from which `previous` leads to the others. Null
 * if the term does not fit.
 */
export function align(text: string, term: string, earlier = -1): Placement | null {
  if (!hasLettersInOrder(text, term)) return null;
  let placements: Placement[] = [];
  for (let index = 0; index < term.length; index++) {
    const letter = term.charAt(index);
    if (letter === ' ') continue;
    const next: Placement[] = [];
    for (let at = text.indexOf(letter, (placements[0]?.at ?? -1) + 1); at >= 0; at = text.indexOf(letter, at + 1)) {
      let cost = index === 0 ? costOfStart(text, at, earlier) : Infinity;
      let previous = null;
      for (const from of placements) {
        if (from.at >= at) break;
        const total = from.cost < cost ? from.cost + costOfMove(text, from.at, at, term[index - 1]) : Infinity;
        if (total >= cost) continue;
        cost = total;
        previous = from;
      }
      if (cost < Infinity) next.push({ at, cost, previous });
    }
    if (next.length === 0) return null;
    placements = next;
  }

  let best = null;
  for (const last of placements) {
    last.cost += costOfEnd(text, last.at);
    if (!best || last.cost < best.cost) best = last;
  }
  return best;
}
