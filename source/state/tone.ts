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
  | 'hint'
  | 'key'
  | 'constant'
  | 'added'
  | 'removed'
  | 'addedWord'
  | 'removedWord'
  | 'odd';

export interface TonedText {
  text: string;
  tone: Tone;
}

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
