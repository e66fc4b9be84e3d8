import { Text } from 'ink';
import { createContext, use, type ReactNode } from 'react';
import type { Tone } from '../../state/tone.ts';
import { printable } from '../../util/printable.ts';
import { cut, pad } from '../../util/width.ts';
import { styleOf, ThemeContext, withMarksOf } from '../theme.ts';
import { MatchContext, withLettersMarked } from './matched.tsx';

/** Wider than any terminal. */
const MOST_CHARACTERS = 4000;

/** True within the bar of the cursor. */
export const HighlightContext = createContext(false);

/** A log's text as it will stand on the screen, for measuring it. */
export const shownText = (text: string): string => printable(text.slice(0, MOST_CHARACTERS));

interface Props {
  tone?: Tone;
  /** Cuts or pads it to exactly this many cells. */
  width?: number;
  /** Only cuts it. */
  maxWidth?: number;
  children: string;
}

/**
 * A piece of text in one tone. All text from a log goes through this or `<StyledLine>`, so none can act on the terminal.
 * It is cut here because Ink takes seconds to truncate a long line.
 */
export function Span({ tone = 'plain', width, maxWidth = Infinity, children }: Props): ReactNode {
  const theme = use(ThemeContext);
  const isHighlighted = use(HighlightContext);
  const matched = use(MatchContext);
  const whole = shownText(children);
  const text = width === undefined ? cut(whole, maxWidth) : pad(whole, width);
  if (text === '') return null;
  const pieces = matched ? withLettersMarked({ text, tone }, matched) : [{ text, tone }];
  return pieces.map((piece, index) => {
    const style = styleOf(isHighlighted && piece.text.trim() === '' ? 'plain' : piece.tone, theme, isHighlighted);
    return (
      <Text key={index} {...style}>
        {withMarksOf(theme, piece.text)}
      </Text>
    );
  });
}
