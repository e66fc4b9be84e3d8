import { Text } from 'ink';
import { createContext, use, type ReactNode } from 'react';
import type { Tone } from '../../state/tone.ts';
import { printable } from '../../util/printable.ts';
import { cut, pad } from '../../util/width.ts';
import { styleOf, ThemeContext, withMarksOf } from '../theme.ts';
import { MatchContext, withLettersMarked } from './matched.tsx';

/** Text is cut to this length before it is measured. No terminal is that wide. */
const MOST_CHARACTERS = 4000;

/** True inside the inverse bar that marks the cursor's row. */
export const HighlightContext = createContext(false);

/** A log's text as it will appear on the screen. Use this to measure it. */
export const shownText = (text: string): string => printable(text.slice(0, MOST_CHARACTERS));

interface Props {
  tone?: Tone;
  /** Cuts or pads the text to exactly this many cells. */
  width?: number;
  /** Cuts the text to this many cells, and does not pad it. */
  maxWidth?: number;
  children: string;
}

/**
 * A piece of text in one tone. All text from a log goes through this or `<StyledLine>`, so that its escape sequences
 * cannot reach the terminal. The text is cut here because Ink takes seconds to truncate a long line.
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
