import { groupBy } from './group-by.ts';

/** One row of the result, as a node in a doubly linked list. */
interface Row<T> {
  members: T[];
  /** The key that came before this row's key in the sequence where it was first seen. */
  after: string | undefined;
  previous: Row<T> | null;
  next: Row<T> | null;
}

/**
 * Lines up several sequences, and returns a row for each set of members with matching keys, in an order that fits them
 * all. For example, `a b d` and `a c d` give the rows `[a a] [b] [c] [d d]`. A key that comes several times in one
 * sequence gets as many rows.
 */
export function align<T>(sequences: Iterable<readonly T[]>, keyOf: (member: T) => string): T[][] {
  const rowsByKey = new Map<string, Row<T>[]>();
  const start: Row<T> = { members: [], after: undefined, previous: null, next: null };
  const end: Row<T> = { members: [], after: undefined, previous: start, next: null };
  start.next = end;

  for (const sequence of sequences) {
    const keys = sequence.map(keyOf);
    const partners = findPartners(keys, rowsByKey);
    const anchors = nextPartners(partners, end);
    for (const [place, member] of sequence.entries()) {
      let row = partners[place];
      if (!row) {
        row = insertBefore(anchors[place] ?? end, keys[place - 1]);
        const key = keys[place] ?? '';
        if (!rowsByKey.get(key)?.push(row)) rowsByKey.set(key, [row]);
      }
      row.members.push(member);
    }
  }

  const rows = [];
  for (let row: Row<T> | null = start.next; row && row !== end; row = row.next) rows.push(row.members);
  return rows;
}

/** For each index in the sequence, the existing row that its member belongs in, if there is one. */
function findPartners<T>(keys: string[], rowsByKey: Map<string, Row<T>[]>): (Row<T> | undefined)[] {
  const partners = keys.map((): Row<T> | undefined => undefined);
  for (const [key, places] of groupBy(keys.keys(), (place) => keys[place] ?? '')) {
    const rows = rowsByKey.get(key) ?? [];
    const unclaimed = new Set(rows);
    // If a key comes more or less often than before, only the preceding key tells which occurrences match.
    if (rows.length !== places.length) {
      const byPredecessor = groupBy(rows, ({ after }) => after);
      for (const place of places) {
        const row = (partners[place] = byPredecessor.get(keys[place - 1])?.shift());
        if (row) unclaimed.delete(row);
      }
    }
    const rest = unclaimed.values();
    for (const place of places) partners[place] ??= rest.next().value;
  }
  return partners;
}

/** For each index, the first existing row at or after it. A new row is inserted in front of that one. */
function nextPartners<T>(partners: (Row<T> | undefined)[], end: Row<T>): Row<T>[] {
  let next = end;
  return partners
    .toReversed()
    .map((partner) => (next = partner ?? next))
    .reverse();
}

function insertBefore<T>(next: Row<T>, after: string | undefined): Row<T> {
  const row: Row<T> = { members: [], after, previous: next.previous, next };
  if (next.previous) next.previous.next = row;
  next.previous = row;
  return row;
}
