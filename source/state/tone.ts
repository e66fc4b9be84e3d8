import type { Outcome } from '../store/outcome.ts';

/** The meaning of a piece of text, such as a warning or a key. The theme maps each tone to a style. */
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

/** A paragraph with an optional label, such as "Hint:". Colour the label only, as coloured prose is hard to read. */
export interface Paragraph extends TonedText {
  label?: TonedText;
}

export const labelledText = (label: string, tone: Tone, text: string): Paragraph => ({
  label: { text: `${label}: `, tone },
  text,
  tone: 'plain',
});

/** Merges neighbouring pieces that have the same tone, since each piece costs Ink time. */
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

/** Splits a text into pieces, and gives those in `ranges` the tone `marked`. The ranges must be in order. */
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
