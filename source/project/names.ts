import { isTemplate } from '../store/plan.ts';

// Matches the names in a playbook, which may contain templates, against the names that a log shows. For example,
// `Install {{ package }}` fits "Install nginx".

const TEMPLATE = /\{%.*%\}|\{\{.*?\}\}/s;

export const collapseSpaces = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const isSameName = (written: string, shown: string): boolean =>
  collapseSpaces(written) === collapseSpaces(shown);

/** Whether a log could show the name `written` as `shown`. Each `{{ }}` stands for any text. */
export const fitsName = (written: string, shown: string): boolean => nameMatcher(written)(collapseSpaces(shown));

/** Prepares `fitsName` for testing many shown names, which must have been through `collapseSpaces` already. */
export function nameMatcher(written: string): (shown: string) => boolean {
  // A template that comes out empty leaves its spaces side by side, or at an end.
  const [first = '', ...others] = collapseSpaces(written)
    .split(TEMPLATE)
    .map((piece) => piece.trim());
  const last = others.pop();
  return (shown) => {
    if (last === undefined || !shown.startsWith(first)) return first === shown;
    let at = first.length;
    for (const piece of others) {
      const found = shown.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return shown.slice(at).endsWith(last);
  };
}

/** Whether a name has any word outside its templates. One that has none fits every name, and so proves nothing. */
export const hasOwnWords = (written: string): boolean => /\p{L}{2}/u.test(written.split(TEMPLATE).join(' '));

const wordsOf = (text: string): string[] => text.match(/[A-Za-z\d]+/g) ?? [];

/** Matches the first line of each `name:` value in a file. */
const NAME_LINE = /\bname: *(?:[>|]\S*)?\s*(.{1,300})/g;

/** What can stand between two words of a name: spaces, line breaks, punctuation, other alphabets and YAML's escapes. */
const GAP = String.raw`(?:\\(?:U\w{8}|u\w{4}|x\w{2}|[A-Za-z])|[^A-Za-z\d])+`;

/** How many words of a name to search for. This many in a row are rare enough to narrow the search. */
const MOST_WORDS = 12;

/** Makes a quick test of whether a file's text has this name. It may accept too many files, but never too few. */
export function mayHoldName(shown: string): (text: string) => boolean {
  const wordsInOrder = new RegExp(wordsOf(shown).slice(0, MOST_WORDS).join(GAP));
  const isTemplateOfName = ([, line = '']: RegExpExecArray) => {
    if (!isTemplate(line)) return false;
    // What follows may be a comment, or in a flow mapping the next key.
    const [name = ''] = line
      .split(TEMPLATE)
      .join(' ')
      .split(/ #|["'],|\{/, 1);
    const own = wordsOf(name);
    return own.length > 0 && own.every((word) => shown.includes(word));
  };
  return (text) =>
    wordsInOrder.test(text) || (isTemplate(text) && [...text.matchAll(NAME_LINE)].some(isTemplateOfName));
}
