/** Matches the notes that Jenkins hides between "conceal" and "reset", and any control sequence after ESC [. */
const COLOUR = /\x1b\[8mha:[^\x1b]*|\x1b\[[0-?]*[ -/]*[@-~]/g;

/** Control characters, invisible format characters (which can reorder text), line separators and lone surrogates. */
const UNSAFE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\p{Variation_Selector}\p{Emoji_Modifier}]/gu;

/** Characters that only restyle their neighbours. They are dropped, since terminals disagree on the resulting width. */
const DECORATION = /\u200c|\u200d|\ufeff|\p{Emoji_Modifier}|\p{Variation_Selector}/u;

/** Whether a text has only Latin characters and playbill's own symbols, which are printable and one cell wide. */
export const isSimple = (text: string): boolean => !/[^ -~\xae-\u02ff\u2026\u203a\u2500-\u25fc]/.test(text);

export const withoutColour = (text: string): string => (text.includes('\x1b') ? text.replace(COLOUR, '') : text);

/** Removes the blanks at the end of each line. Text that was copied from a terminal can be padded to its width. */
export const withoutPadding = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');

/**
 * Makes a log's text into one line that a terminal will show and never treat as a command. Colours are removed, and
 * other control characters become visible, as `^G` or `<U+202E>`. All printed text must pass through here.
 */
export function printable(text: string): string {
  return isSimple(text) ? text : withoutColour(text).replace(UNSAFE, visible);
}

/** Splits a text into lines, and makes each of them `printable`. */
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

/** Escapes the unsafe characters that JSON.stringify leaves as they are. It escapes the C0 controls itself. */
export function printableJson(json: string): string {
  return json.replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
