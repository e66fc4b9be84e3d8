import { matchesOf } from '../../util/matches.ts';
import { isSecretFile } from './names.ts';
import { groupRanges, shifted, type Range } from './range.ts';
import { isSecret } from './values.ts';

// In a file whose name says that it holds secrets, they have no names of their own.

/** A line of one word; or the last field of a line such as `host:5432:db:user:x` or `[relay]:587 user:x`. */
const SURE = /^[ \t]*(?:([^\s:=[#]+=*)|[^#\s][^\n=]*:([^\s:]+))[ \t\r]*$/dgm;

/** Any word but a line's first, unless it is a setting. */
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

/** A diff as its file reads: its marks and headings are blanked, and every place in it stays the same. */
export const asFileText = (diff: string): string =>
  diff.replace(HEADING, (heading) => ' '.repeat(heading.length)).replace(/^[+-]/gm, ' ');

/** A stretch of a key whose first line is outside the hunk. Its last line can be too short to look random. */
const KEY_LINES = /^ +((?![\da-f]+$)[A-Za-z\d+/]{60}[A-Za-z\d+/]*=*\r?$(?:\n +[A-Za-z\d+/]+=*\r?$){0,200})/dgm;

/** The same for each of a diff's files. `file` is its file, if the diff has no headings. */
export function findSecretsOfFiles(diff: string, file: string | null): Range[] {
  const text = asFileText(diff);
  const ranges = findSecretsOfFile(text, file);
  if (!/-----BEGIN (?:CERTIFICATE|[A-Z ]*PUBLIC)/.test(text))
    for (const range of groupRanges(KEY_LINES, text)) ranges.push(range);
  const headings = matchesOf(HEADING, diff).filter(([heading]) => /^[-+]/.test(heading));
  for (const [at, { index }] of headings.entries()) {
    // A copy's own path is in the first heading, and its source's in the second.
    const named = [headings[at - 1]?.[0].startsWith('-') ? headings[at - 1] : undefined, headings[at]];
    const path = named
      .map((heading) => heading?.[1]?.replace(/ \(content\)$/, ''))
      .find((each) => each && isSecretFile(each));
    const part = text.slice(index, headings[at + 1]?.index);
    for (const range of findSecretsOfFile(part, path ?? null)) ranges.push(shifted(range, index));
  }
  return ranges;
}

/** The parts of a range on each of its lines, so that a diff keeps its marks and a list its elements. */
export const linesOf = (text: string, { start, end }: Range): Range[] =>
  matchesOf(/\S(?:.*\S)?/g, text.slice(start, end))
    .filter(([line]) => !line.startsWith('-----END '))
    .map(({ index, 0: line }) => ({ start: start + index, end: start + index + line.length }));
