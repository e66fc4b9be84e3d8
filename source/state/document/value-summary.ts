import { isContainer, membersOf, sizeOf, type Container, type Member } from '../../util/json-as-written.ts';
import { bracketsOf, scalarJson } from '../../util/json-text.ts';
import { asString } from '../../util/json-value.ts';
import { countLines, plural } from '../../util/words.ts';

// Short summaries of JSON values, for a folded row and for the field finder.

type Valued = Pick<Member, 'value'> & Partial<Member>;

const MOST_MEMBERS = 12;
const MOST_CHARACTERS = 300;

/** A scalar as text. A string has no quotes unless it would be ambiguous, as `"true"`, `"42"` and `""` would. */
export function scalarText(scalar: Valued): string {
  if (typeof scalar.value !== 'string') return scalarJson(scalar);
  const text = scalar.value.replace(/\r?\n$/, '');
  const isAmbiguous = /^(?:|true|false|null|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|\[\]|\{\})$|^\s|\s$/.test(text);
  return isAmbiguous ? `"${text}"` : text;
}

export const countOf = (container: Container): string =>
  plural(sizeOf(container), Array.isArray(container) ? 'item' : 'key');

/** A text's size in lines or characters. A huge text gets characters, since counting its lines would delay a key. */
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

/** Lists members as `a: 1, b: {…}`. A member with no key is shown as its value alone. */
export function listBriefly(members: readonly Valued[]): string {
  const texts = members
    .slice(0, MOST_MEMBERS)
    .map((member) => (typeof member.key === 'string' ? `${member.key}: ` : '') + briefly(member));
  return texts.join(', ') + (members.length > MOST_MEMBERS ? ', …' : '');
}

/** Any value on one line: `3 keys {a: 1, b: {…}, c: x}`, or `20 lines: the first of them…`. */
export function summariseValue(member: Valued): string {
  const { value } = member;
  const text = asString(value) ?? '';
  if (text.length > MOST_CHARACTERS || text.trimEnd().includes('\n'))
    return `${sizeOfText(text)}: ${text.slice(0, MOST_CHARACTERS).trim()}`;
  if (!isContainer(value) || sizeOf(value) === 0) return scalarText(member);
  return `${countOf(value)} ${bracketsOf(value).join(listBriefly([...membersOf(value, 0, MOST_MEMBERS + 1)]))}`;
}
