import { useMemo, type ReactNode } from 'react';
import { matchedLetters } from '../../analysis/fuzzy.ts';
import { MatchedLettersContext } from './span.tsx';

interface Props {
  /** All that the row is found by. Its columns may show only parts of it, and in another order. */
  text: string;
  query: string | null;
  children: ReactNode;
}

/** Underlines the letters that a query matched, in whichever `<Span>` below it their words stand. */
export function Matched({ text, query, children }: Props): ReactNode {
  const letters = useMemo(() => (query ? matchedLetters(text, query) : null), [text, query]);
  return <MatchedLettersContext value={letters}>{children}</MatchedLettersContext>;
}
