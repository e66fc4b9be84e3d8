import { asRoot, childrenOf, type Branch, type Node, type ParsedStrings } from './node.ts';

/** A tree of nodes, with what is folded and where the cursor is. */
export interface Document {
  roots: readonly Branch[];
  /** By id. A node that is not here has never been in view. */
  isOpen: ReadonlyMap<string, boolean>;
  parsed: ParsedStrings;
  /** A node and one of its rows, so that the cursor stays in place when the width changes. */
  cursor: { id: string; row: number };
  top: number;
  /** The text that is being searched for. */
  query: string | null;
}

/** Past about this many rows nodes start out folded, so that any result opens at once. */
export const ROWS_AT_FIRST = 1500;
/** The same for unfolding everything, or every match. */
export const ROWS_ON_REQUEST = 30_000;

const USUAL_WIDTH = 70;

export function documentOf(nodes: Node[]): Document {
  const roots = nodes.map(asRoot);
  const empty: Document = {
    roots,
    isOpen: new Map(),
    parsed: new Map(),
    cursor: { id: '0', row: 0 },
    top: 0,
    query: null,
  };
  return openedUpTo(empty, roots, ROWS_AT_FIRST);
}

/** Puts nodes below one of the roots, in place of any that were put there before. Folds and the cursor stay. */
export function withInserted(document: Document, below: string, nodes: Node[]): Document {
  const prefix = `${below}+`;
  const added = nodes.map((node, index) => ({ ...asRoot(node, index), id: prefix + index }));
  const roots = document.roots
    .filter(({ id }) => !id.startsWith(prefix))
    .flatMap((root) => (root.id === below ? [root, ...added] : [root]));
  return openedUpTo({ ...document, roots }, added, ROWS_AT_FIRST);
}

export const hasInserted = ({ roots }: Document): boolean => roots.some(({ id }) => id.includes('+'));

/** Decides, for each node from `branches` down that has no fold yet, whether it is open: they are until the rows run out. */
export function openedUpTo(
  document: Document,
  branches: readonly Branch[],
  mostRows: number,
  staysFolded = (branch: Branch) => branch.startsFolded === true || branch.sameAs !== undefined,
): Document {
  const isOpen = new Map(document.isOpen);
  let rows = 0;
  const visit = (branch: Branch) => {
    if (!isOpen.has(branch.id)) isOpen.set(branch.id, rows < mostRows && !staysFolded(branch));
    rows++;
    if (!isOpen.get(branch.id)) return;
    const children = childrenOf(branch, document.parsed);
    if (children.length === 0) rows += roughRows(branch);
    children.forEach(visit);
  };
  branches.forEach(visit);
  return { ...document, isOpen };
}

export function roughRows({ value }: Node): number {
  return typeof value === 'string' ? value.split('\n').length - 1 + value.length / USUAL_WIDTH : 0;
}

/** Opening a node also opens what it holds, as far as is cheap. */
export function withFold(document: Document, branch: Branch, isOpen: boolean): Document {
  const folded = {
    ...document,
    isOpen: new Map(document.isOpen).set(branch.id, isOpen),
    cursor: { id: branch.id, row: 0 },
  };
  return isOpen ? openedUpTo(folded, [branch], ROWS_AT_FIRST) : folded;
}
