import { createContext, useMemo, type ReactNode } from 'react';
import { matchedWords, type MatchedWord } from '../../analysis/fuzzy.ts';
import { WORD } from '../../analysis/fuzzy/words.ts';
import { joinedByTone, markRanges, type Stretch, type TonedText } from '../../state/tone.ts';

interface Match {
  text: string;
  words: MatchedWord[];
}

/** The letters to underline. Null outside a row that a query matched, and in a column that is not searched. */
export const MatchContext = createContext<Match | null>(null);

interface Props {
  /** The whole text that the query was matched against. The columns may show only parts of it, in any order. */
  text: string;
  query: string | null;
  children: ReactNode;
}

/** Underlines the letters that a query matched, in every `<Span>` inside this component. */
export function Matched({ text, query, children }: Props): ReactNode {
  const match = useMemo(() => (query ? { text, words: matchedWords(text, query) } : null), [text, query]);
  return <MatchContext value={match}>{children}</MatchContext>;
}

/**
 * The offsets of the matched letters in one column. If the column is a substring of the row's text, the offsets are
 * shifted to suit. Otherwise its words are looked up one by one.
 */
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
