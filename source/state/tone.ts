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
