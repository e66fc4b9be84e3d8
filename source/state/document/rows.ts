import { isSameList } from '../../util/memo.ts';
import { closingRow, rowsOfBranch, type DocumentFormat, type DocumentRow } from './branch-rows.ts';
import type { Document } from './document.ts';
import { shareRows } from './fit.ts';
import { childrenOf, isWithin, type Branch } from './node.ts';

const knownRows = new WeakMap<Document['isOpen'], { key: unknown[]; rows: DocumentRow[] }>();

/** All rows that are not folded away. */
export function rowsOf(document: Document, format: DocumentFormat): DocumentRow[] {
  // Sections are not shortened during a search, since that could hide a match.
  const isFitted = document.query === null;
  const key = [format.width, format.height, format.wraps, isFitted];
  const known = knownRows.get(document.isOpen);
  if (known && isSameList(known.key, key)) return known.rows;
  const blocks = document.roots.map((root) => rowsFrom(root, document, format));
  const rows: DocumentRow[] = [];
  for (const block of isFitted ? fitted(blocks, document, format) : blocks) for (const row of block) rows.push(row);
  knownRows.set(document.isOpen, { key, rows });
  return rows;
}

function rowsFrom(root: Branch, { isOpen, parsed }: Document, format: DocumentFormat): DocumentRow[] {
  const rows: DocumentRow[] = [];
  const visit = (branch: Branch) => {
    const isUnfolded = isOpen.get(branch.id) ?? false;
    for (const row of rowsOfBranch(branch, isUnfolded, parsed, format)) rows.push(row);
    if (!isUnfolded) return;
    childrenOf(branch, parsed).forEach(visit);
    rows.push(...closingRow(branch, parsed, format));
  };
  visit(root);
  return rows;
}

/** Shortens the sections that would push a result's fields off its first screen, unless the user has opened them. */
function fitted(blocks: DocumentRow[][], { roots, chosen, parsed }: Document, format: DocumentFormat): DocumentRow[][] {
  const fieldsAt = roots.findIndex(
    ({ section, children }) => section === 'fields' && children?.some(({ path }) => path),
  );
  const requests = roots.slice(0, fieldsAt + 1).map(({ section, id }, index) => ({
    section: chosen.has(id) && index < fieldsAt ? undefined : section,
    rows: blocks[index]?.length ?? 0,
  }));
  const shares = shareRows(requests, format.height);
  return blocks.map((rows, index) => {
    const [root, share = Infinity] = [roots[index], shares[index]];
    if (!root || index >= fieldsAt || share >= rows.length) return rows;
    if (share === 1) return rowsOfBranch(root, false, parsed, format).map((row) => ({ ...row, shortened: root }));
    const kept = rows.slice(0, share);
    return kept.map((row, at) => ({ ...row, shortened: root, hiddenRows: at === share - 1 ? rows.length - share : 0 }));
  });
}

/** The index of the cursor's row. If its node is folded away or missing, the row of the nearest visible ancestor. */
export function cursorIndex({ cursor }: Document, rows: readonly DocumentRow[]): number {
  if (cursor.id === '') return 0;
  const own = rows.findLastIndex(({ branch, number }) => branch.id === cursor.id && number <= cursor.row);
  if (own >= 0) return own;
  return Math.max(
    0,
    rows.findLastIndex(({ branch, number }) => number === 0 && isWithin(cursor.id, branch.id)),
  );
}

export function rowAtCursor(document: Document, format: DocumentFormat): DocumentRow | undefined {
  const rows = rowsOf(document, format);
  return rows[cursorIndex(document, rows)];
}

export function withCursorAt(document: Document, row: DocumentRow | undefined): Document {
  return row ? { ...document, cursor: { id: row.branch.id, row: row.number } } : document;
}
