import { isContainer, membersOf, sizeOf, type Container, type Member } from './json-as-written.ts';
import type { Json } from './json-value.ts';
import { printableJson } from './printable.ts';
import type { Incremental } from './incremental.ts';

const PIECES_PER_YIELD = 4000;
const CHARACTERS_PER_YIELD = 1_000_000;

/** The JSON text of a scalar, or of an empty object or list. */
export function scalarJson({ value, written }: Partial<Member>): string {
  if (typeof value === 'string') return printableJson(JSON.stringify(value));
  if (isContainer(value)) return Array.isArray(value) ? '[]' : '{}';
  return written ?? String(value);
}

export const bracketsOf = (container: Container): [string, string] =>
  Array.isArray(container) ? ['[', ']'] : ['{', '}'];

/**
 * Writes indented JSON with numbers and keys as the log has them, and with no control characters except newlines. The
 * text comes in pieces, since making one string of 100 MB would stop everything for a full garbage collection.
 */
export function* jsonText(root: Json): Incremental<string[]> {
  const done: string[] = [];
  let pieces: string[] = [];
  const open: { members: Iterator<Member>; closing: string; isEmpty: boolean }[] = [];
  const write = (member: Omit<Member, 'key'>) => {
    const { value } = member;
    if (!isContainer(value) || sizeOf(value) === 0) return pieces.push(scalarJson(member));
    const [opening, closing] = bracketsOf(value);
    open.push({ members: membersOf(value), closing, isEmpty: true });
    return pieces.push(opening);
  };

  write({ value: root, written: undefined });
  for (let last; (last = open.at(-1));) {
    const next = last.members.next();
    if (next.done) {
      open.pop();
      pieces.push(`\n${'  '.repeat(open.length)}${last.closing}`);
      continue;
    }
    const { key } = next.value;
    const name = typeof key === 'string' ? `${scalarJson({ value: key })}: ` : '';
    pieces.push(`${last.isEmpty ? '' : ','}\n${'  '.repeat(open.length)}${name}`);
    last.isEmpty = false;
    write(next.value);
    if (pieces.length < PIECES_PER_YIELD && (pieces.at(-1)?.length ?? 0) < CHARACTERS_PER_YIELD) continue;
    done.push(pieces.join(''));
    pieces = [];
    yield 0;
  }
  return [...done, pieces.join('')];
}
