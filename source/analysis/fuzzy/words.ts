/** Letters and digits are separate words, so `web12` has the words `web` and `12`. `g++` and `c#` keep their signs. */
export const WORD = /[\p{L}\p{M}]+(?:\+\+|#)?|\p{N}+/gu;

const ASCII_WORD = /[a-z]+(?:\+\+|#)?|\d+/g;

/** Only the start of a longer name is searched. */
export const MOST_CHARACTERS = 1000;

/**
 * The form in which names and queries are compared: words in lower case and without accents, with one space between
 * them. `nginx : Déployer site_1` becomes `nginx deployer site 1`. Each word keeps its length.
 */
export function spacedWords(text: string): string {
  const start = text.slice(0, MOST_CHARACTERS);
  // The pattern with Unicode classes takes several times as long, and few names need it.
  if (!/[^\0-\x7f]/.test(start)) return start.toLowerCase().match(ASCII_WORD)?.join(' ') ?? '';
  const plain = start.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize('NFD').charAt(0));
  return plain.toLowerCase().match(WORD)?.join(' ') ?? '';
}
