import type { SectionName } from './node.ts';

/** A root of a document, as far as sharing the pane goes. `section` is absent if the root must be shown as it is. */
export interface Claim {
  section: SectionName | undefined;
  rows: number;
}

/** Rows are handed out in this order, each line raising a section to at most that many, its label's row included. */
const TURNS: [SectionName, number][] = [
  ['cause', 2],
  ['fields', 2],
  ['cause', 3],
  ['why', 3],
  ['cause', 4],
  ['hint', 3],
  ['diff', 7],
  ['fields', 4],
  ['cause', 8],
  ['hint', Infinity],
  ['why', Infinity],
  ['source', Infinity],
  ['cause', Infinity],
  ['diff', Infinity],
];

/** Fewer rows of a source or a diff than this tell nothing, so the section is folded instead. */
const FEWEST_USEFUL_ROWS: Partial<Record<SectionName, number>> = { source: 4, diff: 3 };

/**
 * How many rows each root gets, so that a result's first screen shows some of its fields. `claims` ends with the
 * fields, whose share only keeps room for them: they are never cut short.
 */
export function shareRows(claims: readonly Claim[], height: number): number[] {
  const shares = claims.map(({ section, rows }) => (section ? Math.min(1, rows) : rows));
  let spare = height - shares.reduce((sum, share) => sum + share, 0);
  for (const [turn, [name, most]] of TURNS.entries()) {
    for (const [index, { section, rows }] of claims.entries()) {
      if (section !== name) continue;
      const share = shares[index] ?? 0;
      // The first line of a cause is shown even where nothing else fits.
      const raised = Math.min(rows, most, turn === 0 ? most : share + spare);
      if (raised <= share || raised < Math.min(rows, FEWEST_USEFUL_ROWS[name] ?? 0)) continue;
      shares[index] = raised;
      spare -= raised - share;
    }
  }
  return shares;
}
