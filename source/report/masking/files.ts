import { matchesOf } from '../../util/matches.ts';
import { isSecretFile } from './names.ts';
import { groupRanges, shifted, type Range } from './range.ts';
import { isSecret } from './values.ts';

// Finds secrets in files such as .pgpass, where only the file's name shows that the content is secret.

/** Matches a line of one word, or the last field of a line such as `host:5432:db:user:x` or `[relay]:587 user:x`. */
const SURE = /^[ \t]*(?:([^\s:=[#]+=*)|[^#\s][^\n=]*:([^\s:]+))[ \t\r]*$/dgm;

/** Matches any word except the first of a line, unless the word has an `=` in it. */
const LIKELY = /(?<=\S[ \t]{1,80}|:)["']?([^\s"':=]+)(?![^\s"':])/dg;

export function findSecretsOfFile(text: string, file: string | null): Range[] {
  if (file === null || !isSecretFile(file)) return [];
  const valueOf = ({ start, end }: Range) => text.slice(start, end);
  return [
    ...groupRanges(SURE, text).filter((range) => isSecret(valueOf(range), 'sure')),
    ...groupRanges(LIKELY, text).filter((range) => isSecret(valueOf(range), 'likely')),
  ];
}

const HEADING = /^(?:--- before|\+\+\+ after)(?:: (.*))?$|^@@ -\d.*|^\\ No newline.*/gm;

/** Turns a diff into the text of its file, by replacing marks and headings with spaces. Offsets stay the same. */
export const asFileText = (diff: string): string =>
  diff.replace(HEADING, (heading) => ' '.repeat(heading.length)).replace(/^[+-]/gm, ' ');

/**
 * Matches the lines of a private key whose BEGIN line is outside the hunk. The last line can be too short to look
 * random, so it would not be found otherwise.
 */
const KEY_LINES = /^ +((?![\da-f]+$)[A-Za-z\d+/]{60}[A-Za-z\d+/]*=*\r?$(?:\n +[A-Za-z\d+/]+=*\r?$){0,200})/dgm;

/** Finds the secrets in each secret file of a diff. `file` names the file if the diff has no headings. */
export function findSecretsOfFiles(diff: string, file: string | null): Range[] {
  const text = asFileText(diff);
  const ranges = findSecretsOfFile(text, file);
  if (!/-----BEGIN (?:CERTIFICATE|[A-Z ]*PUBLIC)/.test(text))
    for (const range of groupRanges(KEY_LINES, text)) ranges.push(range);
  const headings = matchesOf(HEADING, diff).filter(([heading]) => /^[-+]/.test(heading));
  for (const [at, { index }] of headings.entries()) {
    // For the copy module, the first heading has the destination and the second has the source. Check both.
    const named = [headings[at - 1]?.[0].startsWith('-') ? headings[at - 1] : undefined, headings[at]];
    const path = named
      .map((heading) => heading?.[1]?.replace(/ \(content\)$/, ''))
      .find((each) => each && isSecretFile(each));
    const part = text.slice(index, headings[at + 1]?.index);
    for (const range of findSecretsOfFile(part, path ?? null)) ranges.push(shifted(range, index));
  }
  return ranges;
}

/** Splits a range at line breaks, so that masking leaves a diff its marks and a list its elements. */
export const linesOf = (text: string, { start, end }: Range): Range[] =>
  matchesOf(/\S(?:.*\S)?/g, text.slice(start, end))
    .filter(([line]) => !line.startsWith('-----END '))
    .map(({ index, 0: line }) => ({ start: start + index, end: start + index + line.length }));
