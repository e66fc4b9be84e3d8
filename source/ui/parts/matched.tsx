import { createContext, useMemo, type ReactNode } from 'react';
import { matchedWords, type MatchedWord } from '../../analysis/fuzzy.ts';
import { WORD } from '../../analysis/fuzzy/words.ts';
import { joinedByTone, markRanges, type Stretch, type TonedText } from '../../state/tone.ts';

interface Match {
  text: string;
  words: MatchedWord[];
}

/** Null outside a row that a query has found, and in a column that the query does not look at. */
export const MatchContext = createContext<Match | null>(null);

interface Props {
  /** All that the row is found by. Its columns may show only parts of it, and in another order. */
  text: string;
  query: string | null;
  children: ReactNode;
}

/** Underlines the letters that a query matched, in whichever `<Span>` below it they stand. */
export function Matched({ text, query, children }: Props): ReactNode {
  const match = useMemo(() => (query ? { text, words: matchedWords(text, query) } : null), [text, query]);
  return <MatchContext value={match}>{children}</MatchContext>;
}

/** Where the matched letters are in one column. It is often a stretch of the row's text, and else has some of its words. */
function placesIn(column: string, { text, words }: Match): number[] {
  const [, lead = '', stretch = ''] = /^([…\s]*)(.*?)[…\s]*$/s.exec(column) ?? [];
  const offset = lead.includes('…') ? text.lastIndexOf(stretch) : text.indexOf(stretch);
  if (offset >= 0) {
    const places = words.flatMap(({ start, letters }) => letters.map((at) => start + at - offset));
    return places.filter((at) => at >= 0 && at < stretch.length).map((at) => at + lead.length);
  }
  return [...column.matchAll(WORD)].flatMap(
    ({ 0: own, index }) => words.find(({ word }) => word === own)?.letters.map((at) => index + at) ?? [],
  );
}

export function withLettersMarked({ text, tone }: TonedText, match: Match): TonedText[] {
  const ranges = placesIn(text, match).map((at): Stretch => [at, at + 1]);
  const pieces = markRanges(
    text,
    tone,
    ranges.sort(([a], [b]) => a - b),
  );
  return joinedByTone(pieces.filter((piece) => piece.text !== ''));
}
