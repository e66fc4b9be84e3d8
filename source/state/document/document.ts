import type { Json } from '../../util/json-value.ts';
import { countLines } from '../../util/words.ts';
import { asBranch, childrenOf, type Branch, type Node, type ParsedStrings } from './node.ts';

/** A tree of nodes, with what is folded and where the cursor is. */
export interface Document {
  roots: readonly Branch[];
  /** By id. A node that is not here has never been in view. */
  isOpen: ReadonlyMap<string, boolean>;
  /** The folds that the user has set, which carry over to the next host's result. */
  chosen: ReadonlyMap<string, boolean>;
  parsed: ParsedStrings;
  /** A node and one of its rows, so that the cursor stays in place when the width changes. No id is the first row. */
  cursor: { id: string; row: number };
  top: number;
  /** The text whose matches are marked. */
  query: string | null;
  /** The search that is under way. With `prefersData`, a match in a field comes before one in the cause. */
  seeking: { query: string; prefersData: boolean } | null;
}

/** Past about this many rows nodes start out folded, so that any result opens at once. */
export const ROWS_AT_FIRST = 1500;
/** The same for unfolding everything, or every match. */
export const ROWS_ON_REQUEST = 5000;

const USUAL_WIDTH = 70;

/** The first section of each name is known by that name alone. */
function rootsOf(nodes: Node[], prefix = ''): Branch[] {
  return nodes.map((node, index) => {
    const isNamed = node.section && nodes.findIndex(({ section }) => section === node.section) === index;
    return asBranch(node, prefix + (isNamed ? node.section : index), null);
  });
}

export function documentOf(nodes: Node[], chosen: Document['chosen'] = new Map()): Document {
  const roots = rootsOf(nodes);
  const empty: Document = {
    roots,
    isOpen: chosen,
    chosen,
    parsed: new Map<string, Json>(),
    cursor: { id: '', row: 0 },
    top: 0,
    query: null,
    seeking: null,
  };
  return openedUpTo(empty, roots, ROWS_AT_FIRST);
}

/** Puts nodes below one of the roots, in place of any that were put there before. Folds and the cursor stay. */
export function withInserted(document: Document, below: string, nodes: Node[]): Document {
  const added = rootsOf(nodes, '+').map((root) => ({ ...root, id: below + root.id }));
  const roots = document.roots
    .filter(({ id }) => !id.startsWith(`${below}+`))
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
    const hasRoom = rows < mostRows || branch.section !== undefined;
    if (!isOpen.has(branch.id)) isOpen.set(branch.id, hasRoom && !staysFolded(branch));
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
  return typeof value === 'string' ? countLines(value) - 1 + value.length / USUAL_WIDTH : 0;
}

/** Folds or unfolds nodes at the user's wish. */
export function withChosen(document: Document, ids: readonly string[], isOpen: boolean): Document {
  const changes = ids.map((id) => [id, isOpen] as const);
  return {
    ...document,
    isOpen: new Map([...document.isOpen, ...changes]),
    chosen: new Map([...document.chosen, ...changes]),
  };
}

/** Opening a node also opens what it holds, as far as is cheap. */
export function withFold(document: Document, branch: Branch, isOpen: boolean): Document {
  const folded = { ...withChosen(document, [branch.id], isOpen), cursor: { id: branch.id, row: 0 } };
  return isOpen ? openedUpTo(folded, [branch], ROWS_AT_FIRST) : folded;
}
