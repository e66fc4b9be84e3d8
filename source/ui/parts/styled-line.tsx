import { Transform } from 'ink';
import { memo, use, type ReactNode } from 'react';
import type { Tone, TonedText } from '../../state/tone.ts';
import { cut, widthOf } from '../../util/width.ts';
import { paint, styleOf, ThemeContext, withMarksOf } from '../theme.ts';
import { shownText } from './span.tsx';

/**
 * One line of a result or of the raw log. Ink measures each `<Text>` and remembers it for ever, and these lines are of
 * endless variety, so Ink is given one blank and gets the line itself only as it is written.
 */
export function StyledLine({ pieces, width }: { pieces: TonedText[]; width: number }): ReactNode {
  const theme = use(ThemeContext);
  const painted = fitPieces(pieces, width).map(({ text, tone }) =>
    paint(withMarksOf(theme, text), styleOf(tone, theme)),
  );
  return <Painted text={painted.join('')} />;
}

const Painted = memo(function Painted({ text }: { text: string }) {
  return <Transform transform={() => text}> </Transform>;
});

function fitPieces(pieces: TonedText[], width: number): TonedText[] {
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

/** Splits a text into pieces, with those in `ranges` (each a start and an end, in order) in the tone `marked`. */
export function markRanges(text: string, tone: Tone, ranges: [number, number][], marked: Tone = 'match'): TonedText[] {
  const pieces: TonedText[] = [];
  let done = 0;
  for (const [start, end] of ranges) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    pieces.push({ text: text.slice(done, from), tone }, { text: text.slice(from, end), tone: marked });
    done = end;
  }
  return [...pieces, { text: text.slice(done), tone }];
}

/** Wider than any terminal. */
const MOST_MARKED = 1000;

/** The stretch of `line` from `start` to `end`, with the matches of `pattern` marked, also those that cross its ends. */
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
