// Removes colour codes whose escape character has become text, such as `^[[0;31m` or `ESC[0m`. The escape character can
// be spelt in many ways, but the code after it always looks the same.

/** A colour code such as `[0;31m` or `[0m`. It does not match the `[1m` in `rate(x[1m])`. */
const CODE = /\[(?:(?:\d{1,3};)*(?:0?[01]|[349]\d)|[\d;]{0,9}38;[25];[\d;]+)m(?!\])/;

const MOST_SPELLING_CHARACTERS = 12;

/** The common spellings of the escape character, for a line that has too few codes to show its own. */
const USUAL_SPELLING = /(?:\^\[|ESC|[#\\]0?33|\\e|\\(?:x|u00)1b|<(?:ESC|0x1b|U\+001B)>|[\ufffd\u241b\u2190])$/i;

export const hasVisibleColour = (text: string): boolean => CODE.test(text);

export function withoutVisibleColour(text: string): string {
  const pieces = text.split(CODE);
  const beforeCodes = pieces.slice(0, -1);
  const spelling = beforeCodes.length > 1 ? sharedEnd(beforeCodes) : '';
  const cut = (piece: string) => piece.slice(0, piece.length - (spelling || usualSpellingIn(piece)).length);
  return beforeCodes.map(cut).join('') + pieces.at(-1);
}

const usualSpellingIn = (piece: string) => USUAL_SPELLING.exec(piece.slice(-MOST_SPELLING_CHARACTERS))?.[0] ?? '';

/**
 * The text that all the pieces end with, which is how the escape character is spelt. This works because a colour is set
 * and reset on the same line.
 */
function sharedEnd([first = '', ...others]: string[]): string {
  let end = /\S*$/.exec(first.slice(-MOST_SPELLING_CHARACTERS))?.[0] ?? '';
  while (!others.every((piece) => piece.endsWith(end))) end = end.slice(1);
  return end;
}
