import { Transform } from 'ink';
import { memo, use, type ReactNode } from 'react';
import { markRanges, type TonedText } from '../../state/tone.ts';
import { cut, widthOf } from '../../util/width.ts';
import { paint, styleOf, ThemeContext, withMarksOf } from '../theme.ts';
import { shownText } from './span.tsx';

interface Props {
  pieces: TonedText[];
  width: number;
  /** Whether to draw the line as the cursor's bar. The first piece is the cursor's mark, and stays outside the bar. */
  isHighlighted?: boolean;
}

/**
 * One line of a result or of the raw log. Ink measures each `<Text>` and caches it for ever, and there is no end to the
 * variety of these lines. So Ink lays out a single space, which `<Transform>` replaces with the line on output.
 */
export function StyledLine({ pieces, width, isHighlighted = false }: Props): ReactNode {
  const theme = use(ThemeContext);
  const fitted = fitPieces(pieces, width);
  const painted = fitted.map(({ text, tone }, index) =>
    paint(withMarksOf(theme, text), styleOf(tone, theme, isHighlighted && index > 0)),
  );
  if (!isHighlighted) return <Painted text={painted.join('')} />;
  const [mark, ...rest] = painted;
  const room = width - 1 - widthOf(fitted.map(({ text }) => text).join(''));
  return <Painted text={mark + paint(rest.join('') + ' '.repeat(Math.max(0, room)), { inverse: true })} />;
}

const Painted = memo(function Painted({ text }: { text: string }) {
  return <Transform transform={() => text}> </Transform>;
});

export function fitPieces(pieces: TonedText[], width: number): TonedText[] {
  const shown = pieces.map(({ text, tone }) => ({ text: shownText(text), tone }));
  const whole = shown.map(({ text }) => text).join('');
  if (widthOf(whole) <= width) return shown;
  let rest = cut(whole, width);
  return shown.map(({ text, tone }) => {
    const own = rest.slice(0, text.length);
    rest = rest.slice(text.length);
    return { text: own, tone };
  });
}

/** How many characters of a line are searched for matches to mark. No terminal is that wide. */
const MOST_MARKED = 1000;

/** The part of `line` from `start` to `end`, with the matches of `pattern` marked, even those that cross its ends. */
export function markMatches(
  { text: line, tone }: TonedText,
  pattern: RegExp | null,
  start = 0,
  end = line.length,
): TonedText[] {
  const text = line.slice(start, Math.min(end, start + MOST_MARKED));
  if (!pattern) return [{ text, tone }];
  const reach = pattern.source.length;
  const from = Math.max(0, start - reach);
  const matches = [...line.slice(from, start + text.length + reach).matchAll(pattern)];
  const ranges = matches.map(({ index, 0: match }): [number, number] => [
    from + index - start,
    from + index - start + match.length,
  ]);
  return markRanges(text, tone, ranges);
}
