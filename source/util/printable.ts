/** Jenkins hides notes between "conceal" and "reset"; the rest is any control sequence that starts with ESC [. */
const COLOUR = /\x1b\[8mha:[^\x1b]*|\x1b\[[0-?]*[ -/]*[@-~]/g;

/** Controls, invisible format characters (which can reorder text), line separators and halves of a pair. */
const UNSAFE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\p{Variation_Selector}\p{Emoji_Modifier}]/gu;

/** These only restyle their neighbours, and terminals disagree on how wide the outcome is. */
const DECORATION = /\u200c|\u200d|\ufeff|\p{Emoji_Modifier}|\p{Variation_Selector}/u;

/** Latin letters and our own marks: printable, and one cell each. */
export const isSimple = (text: string): boolean => !/[^ -~\xae-\u02ff\u2026\u203a\u2500-\u25fc]/.test(text);

export const withoutColour = (text: string): string => (text.includes('\x1b') ? text.replace(COLOUR, '') : text);

/** A copy from a terminal can have each line filled with blanks to its edge. */
export const withoutPadding = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');

/** One line of a log's text that a terminal will show and never obey. Everything that is printed passes through here. */
export function printable(text: string): string {
  return isSimple(text) ? text : withoutColour(text).replace(UNSAFE, visible);
}

/** The same for text that keeps its line breaks. */
export function printableLines(text: string): string[] {
  return text.split(/\r{0,3}\n/).map(printable);
}

function visible(char: string): string {
  if (char === '\t') return '    ';
  if (char === '\n') return ' ';
  if (DECORATION.test(char)) return '';
  const code = char.codePointAt(0) ?? 0;
  if (code < 0x20 || code === 0x7f) return `^${String.fromCharCode(code ^ 0x40)}`;
  return `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** JSON escapes the C0 controls itself; this does the ones that it leaves raw. */
export function printableJson(json: string): string {
  return json.replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
