import type { Outcome } from '../store/outcome.ts';

/** What a piece of text is. The theme decides how that looks. */
export type Tone =
  | Outcome
  | 'plain'
  | 'dim'
  | 'strong'
  | 'accent'
  | 'match'
  | 'warning'
  | 'error'
  | 'key'
  | 'constant'
  | 'string'
  | 'added'
  | 'removed'
  | 'addedWord'
  | 'removedWord'
  | 'odd';

export interface TonedText {
  text: string;
  tone: Tone;
}

/** Colour is for a paragraph's label, such as "Hint:". A whole paragraph in colour is hard to read. */
export interface Paragraph extends TonedText {
  label?: TonedText;
}

export const labelledText = (label: string, tone: Tone, text: string): Paragraph => ({
  label: { text: `${label}: `, tone },
  text,
  tone: 'plain',
});

/** Neighbours of one tone share a piece, since each piece costs Ink time. */
export function joinedByTone(marks: readonly TonedText[]): TonedText[] {
  const pieces: TonedText[] = [];
  for (const { text, tone } of marks) {
    const last = pieces.at(-1);
    if (last?.tone === tone) last.text += text;
    else pieces.push({ text, tone });
  }
  return pieces;
}

export type Stretch = [start: number, end: number];

/** Splits a text into pieces, with those in `ranges` (which are in order) in the tone `marked`. */
export function markRanges(text: string, tone: Tone, ranges: Stretch[], marked: Tone = 'match'): TonedText[] {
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
