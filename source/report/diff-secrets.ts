import { isOrdinaryWord, isPlaceholder, kindOfName } from './secret-names.ts';
import { findSecrets, type Range } from './secrets.ts';

// A diff shows configuration files, whose secrets have forms that a message's do not.

/** `requirepass x` or `auth_pass "x y";`: a setting with only a space before its value. */
const SETTING = /^[ \t]+(?:#[ \t]*)?([\w.-]+)[ \t]+("[^"\n]*"|'[^'\n]*'|[^\s=:]\S*?);?[ \t\r]*$/dgm;

/** A line of one word, which is no assignment and no heading. */
const LONE_WORD = /^ ([^\s:=[#]+=*)\r?$/dgm;

/** A stretch of a key whose first line is outside the hunk. */
const KEY_LINES = /^ +[A-Za-z\d+/]{60,}=*\r?$(?:\n +[A-Za-z\d+/]+=*\r?$)*/gm;

const isSecretFile = (file: string) => {
  const name = file.replace(/.*\//, '');
  return kindOfName(name) !== null || /\.key$|^id_\w+$|_key$/.test(name);
};

/** The likely secrets in a diff of `file`. Each range lies within a line, and leaves the line's mark. */
export function findSecretsInDiff(diff: string, file: string | null): Range[] {
  // With its marks blanked it reads as the file does, and every place in it stays the same.
  const text = diff.replace(/^[+-]/gm, ' ');
  const ranges = [...findSecrets(text), ...settings(text)];
  if (file !== null && isSecretFile(file))
    ranges.push(...[...text.matchAll(LONE_WORD)].flatMap((match) => rangeOf(match, 1)));
  if (!text.includes('-----BEGIN CERTIFICATE')) {
    for (const { index, 0: lines } of text.matchAll(KEY_LINES))
      ranges.push({ start: index, end: index + lines.length });
  }
  return ranges.flatMap((range) => linesOf(text, range));
}

function settings(text: string): Range[] {
  return [...text.matchAll(SETTING)].flatMap((match) => {
    const [, name = '', quoted = ''] = match;
    const value = quoted.replace(/^(["'])(.*)\1$/, '$2');
    if (kindOfName(name) === null || isOrdinaryWord(value) || isPlaceholder(value) || value === '{') return [];
    const quote = (quoted.length - value.length) / 2;
    return rangeOf(match, 2).map(({ start, end }) => ({ start: start + quote, end: end - quote }));
  });
}

function rangeOf(match: RegExpExecArray, group: number): Range[] {
  const [start, end] = match.indices?.[group] ?? [];
  return start === undefined || end === undefined ? [] : [{ start, end }];
}

function linesOf(text: string, { start, end }: Range): Range[] {
  const lines = [...text.slice(start, end).matchAll(/\S.*/g)];
  return lines
    .filter(([line]) => !/^(?:@@ -\d|-----END |\\ No newline)/.test(line))
    .map(({ index, 0: line }) => ({ start: start + index, end: start + index + line.length }));
}
