// Whether a name as a file has it can be the one that a log shows.

const TEMPLATE = /\{%.*%\}|\{\{.*?\}\}/s;

const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();

export const isSameName = (written: string, shown: string): boolean => squeezed(written) === squeezed(shown);

/** Each `{{ }}` stands for any text. */
export function fitsName(written: string, shown: string): boolean {
  const [first = '', ...others] = squeezed(written).split(TEMPLATE);
  const text = squeezed(shown);
  if (others.length === 0) return first === text;
  // A template that comes out empty leaves its spaces side by side, or at an end.
  const last = others.pop()?.trim() ?? '';
  if (!text.startsWith(first.trim())) return false;
  let at = first.trim().length;
  for (const piece of others.map((each) => each.trim())) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.slice(at).endsWith(last);
}

/** A name that is all template fits every name, and so is no evidence. */
export const hasOwnWords = (written: string): boolean => /\p{L}{2}/u.test(written.split(TEMPLATE).join(' '));

const wordsOf = (text: string): string[] => text.match(/[A-Za-z\d]+/g) ?? [];

/** The first line of each name in a file. */
const NAME_LINE = /\bname: *(?:[>|]\S*)?\s*(.{1,300})/g;

/** A quick test of a file's text, which may pass a file that lacks the name but must not fail one that has it. */
export function mayHoldName(shown: string): (text: string) => boolean {
  const words = wordsOf(shown);
  const isTemplateOfName = ([, line = '']: RegExpExecArray) => {
    if (!/\{[{%]/.test(line)) return false;
    // What follows may be a comment, or in a flow mapping the next key.
    const [name = ''] = line
      .split(TEMPLATE)
      .join(' ')
      .split(/ #|["'],|\{/, 1);
    const own = wordsOf(name);
    return own.length > 0 && own.every((word) => shown.includes(word));
  };
  return (text) => words.every((word) => text.includes(word)) || [...text.matchAll(NAME_LINE)].some(isTemplateOfName);
}
