import type { SectionName } from './node.ts';

/** How many rows a top-level node would like. `section` is undefined if the node must not be shortened. */
export interface RowRequest {
  section: SectionName | undefined;
  rows: number;
}

/** The order in which sections are given rows. Each entry lets a section grow to that many rows, with its label. */
const PRIORITIES: [SectionName, number][] = [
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

/** A Source or Diff section that would get fewer rows than this is of no use, and is folded instead. */
const FEWEST_USEFUL_ROWS: Partial<Record<SectionName, number>> = { source: 4, diff: 3 };

/**
 * How many rows each top-level node gets, so that a result's first screen shows some of its fields. The last of
 * `requests` is the Fields section. Its share only reserves room, since that section is never shortened.
 */
export function shareRows(requests: readonly RowRequest[], height: number): number[] {
  const shares = requests.map(({ section, rows }) => (section ? Math.min(1, rows) : rows));
  let spare = height - shares.reduce((sum, share) => sum + share, 0);
  for (const [turn, [name, most]] of PRIORITIES.entries()) {
    for (const [index, { section, rows }] of requests.entries()) {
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
