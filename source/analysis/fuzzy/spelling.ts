import Fuse from 'fuse.js/basic';

/** A way to read a term of the query: as it was typed, or with one of its words corrected. */
export interface Spelling {
  text: string;
  /** The corrected word, which a matching name must contain. Empty for the term as it was typed. */
  correction: string;
  cost: number;
  /**
   * True if a short word was corrected to part of another, which happens by chance: `cron` is one error away from the
   * start of "config", and `redis` from that of "register".
   */
  isWeak: boolean;
}

const COST = { error: 9, longerWord: 2, insideWord: 8 };

/** A word of at least this many letters may have two errors, and may match part of another word without being weak. */
const LONG_WORD = 8;

/** Each correction is looked for in every name, so only the likeliest are kept. */
const MOST_CORRECTIONS = 12;

/** With these options, Fuse's score is the share of the pattern's letters that are wrong. */
const BY_ERRORS_ALONE = { includeScore: true, ignoreLocation: true, ignoreFieldNorm: true, shouldSort: false } as const;

function errorsAllowed(word: string): number {
  if (word.length < 4 || word.length > 32 || /^\p{N}/u.test(word)) return 0;
  return word.length < LONG_WORD ? 1 : 2;
}

/**
 * Whether swapping two adjacent letters gives part of `word`. Fuse counts this commonest typing error as two errors.
 */
function hasSwappedPair(typed: string, word: string): boolean {
  for (let at = 1; at < typed.length; at++) {
    if (word.includes(typed.slice(0, at - 1) + typed.charAt(at) + typed.charAt(at - 1) + typed.slice(at + 1)))
      return true;
  }
  return false;
}

/** A quick test to run before Fuse, which is slow. A word that lacks too many of the typed letters cannot be close. */
function mayBeClose(typed: string, word: string, allowed: number): boolean {
  if (word.length < typed.length - allowed) return false;
  let missing = 0;
  for (const letter of typed) if (!word.includes(letter) && ++missing > allowed) return false;
  return true;
}

/** The texts that hold `pattern` with few enough errors, as Fuse finds and counts them. */
function closeTo(pattern: string, texts: readonly string[], allowed: number): { word: string; errors: number }[] {
  const threshold = (allowed + 1) / pattern.length;
  return new Fuse(texts, { ...BY_ERRORS_ALONE, threshold }).search(pattern).flatMap(({ item: word, score = 0 }) => {
    const edits = Math.round(score * pattern.length);
    const errors = edits > 0 && hasSwappedPair(pattern, word) ? 1 : edits;
    return errors <= allowed ? [{ word, errors }] : [];
  });
}

/** The known words that `typed` may be a misspelling of, in whole or in part. */
function corrections(typed: string, vocabulary: readonly string[]): Omit<Spelling, 'text'>[] {
  const allowed = errorsAllowed(typed);
  if (allowed === 0) return [];
  const candidates = vocabulary.filter((word) => mayBeClose(typed, word, allowed) && !word.includes(typed));
  return closeTo(typed, candidates, allowed).map(({ word, errors }) => {
    const isPart = word.length > typed.length + errors || closeTo(word, [typed], errors).length === 0;
    const costOfPart = word[0] === typed[0] ? COST.longerWord : COST.insideWord;
    const cost = errors * COST.error + (isPart ? costOfPart : 0);
    return { correction: word, cost, isWeak: isPart && typed.length < LONG_WORD };
  });
}

/** The term as typed, and then its corrections. With `trustsKnownWords`, a word that some name has is left as it is. */
export function spellingsOf(term: string, vocabulary: readonly string[], trustsKnownWords: boolean): Spelling[] {
  const words = term.split(' ');
  const corrected = words.flatMap((typed, index) => {
    if (trustsKnownWords && vocabulary.some((word) => word.includes(typed))) return [];
    return corrections(typed, vocabulary).map((each) => ({
      ...each,
      text: words.with(index, each.correction).join(' '),
    }));
  });
  const likeliest = corrected.sort((a, b) => a.cost - b.cost).slice(0, MOST_CORRECTIONS);
  return [{ text: term, correction: '', cost: 0, isWeak: false }, ...likeliest];
}
