import { isContainer, membersOf, sizeOf, type Container, type Member } from '../../util/json-as-written.ts';
import { bracketsOf, scalarJson } from '../../util/json-text.ts';
import { asString } from '../../util/json-value.ts';
import { countLines, plural } from '../../util/words.ts';

// Values in a few words, for a folded row and for the list of fields.

type Valued = Pick<Member, 'value'> & Partial<Member>;

const MOST_MEMBERS = 12;
const MOST_CHARACTERS = 300;

/** Strings go without quotes, unless they could be taken for something else. */
export function scalarText(scalar: Valued): string {
  if (typeof scalar.value !== 'string') return scalarJson(scalar);
  const text = scalar.value.replace(/\r?\n$/, '');
  const isAmbiguous = /^(?:|true|false|null|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|\[\]|\{\})$|^\s|\s$/.test(text);
  return isAmbiguous ? `"${text}"` : text;
}

export const countOf = (container: Container): string =>
  plural(sizeOf(container), Array.isArray(container) ? 'item' : 'key');

/** Counting the lines of a huge text would hold up a key. */
export const sizeOfText = (text: string): string =>
  text.length > 1_000_000 || !text.trimEnd().includes('\n')
    ? plural(text.length, 'character')
    : plural(countLines(text), 'line');

function briefly(member: Valued): string {
  const { value } = member;
  const text = asString(value) ?? '';
  if (text.length > 60) return `${text.slice(0, 60)}…`;
  return isContainer(value) && sizeOf(value) > 0 ? bracketsOf(value).join('…') : scalarText(member);
}

/** `a: 1, b: {…}`. Members that have no name stand alone. */
export function listBriefly(members: readonly Valued[]): string {
  const texts = members
    .slice(0, MOST_MEMBERS)
    .map((member) => (typeof member.key === 'string' ? `${member.key}: ` : '') + briefly(member));
  return texts.join(', ') + (members.length > MOST_MEMBERS ? ', …' : '');
}

/** Any value on one line: `3 keys {a: 1, b: {…}, c: x}`, or `20 lines: the first of them…`. */
export function glimpseOf(member: Valued): string {
  const { value } = member;
  const text = asString(value) ?? '';
  if (text.length > MOST_CHARACTERS || text.trimEnd().includes('\n'))
    return `${sizeOfText(text)}: ${text.slice(0, MOST_CHARACTERS).trim()}`;
  if (!isContainer(value) || sizeOf(value) === 0) return scalarText(member);
  return `${countOf(value)} ${bracketsOf(value).join(listBriefly([...membersOf(value, 0, MOST_MEMBERS + 1)]))}`;
}
