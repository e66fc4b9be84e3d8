import type { Json } from '../../util/json-value.ts';
import { countLines } from '../../util/words.ts';
import { asBranch, childrenOf, type Branch, type Node, type ParsedStrings } from './node.ts';

/**
 * A tree of nodes that can be folded and searched, with its folds and its cursor. The result pane shows a document, as
 * do the help, the details and the other views of text.
 */
export interface Document {
  roots: readonly Branch[];
  /** Whether each node is unfolded, by id. A node that is missing here has never been visible. */
  isOpen: ReadonlyMap<string, boolean>;
  /** The folds that the user has set, which carry over to the next host's result. */
  chosen: ReadonlyMap<string, boolean>;
  parsed: ParsedStrings;
  /**
   * The cursor, as a node and one of its rows, so that it stays in place when the width changes. An empty id means the
   * document's first row.
   */
  cursor: { id: string; row: number };
  top: number;
  /** The search text whose matches are highlighted. */
  query: string | null;
  /** The search that is under way. With `prefersData`, a match in a field comes before one in the cause. */
  seeking: { query: string; prefersData: boolean } | null;
}

/** After about this many rows the remaining nodes start folded, so that even a huge result opens quickly. */
export const ROWS_AT_FIRST = 1500;
/** The limit on rows when the user unfolds everything, or when a search unfolds its matches. */
export const ROWS_ON_REQUEST = 5000;

const USUAL_WIDTH = 70;

/** Gives the top-level nodes their ids: a section's name if it is the first of that name, and otherwise the index. */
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

/** Inserts nodes after the root with the id `below`, replacing any inserted there before. Folds and the cursor stay. */
export function withInserted(document: Document, below: string, nodes: Node[]): Document {
  const added = rootsOf(nodes, '+').map((root) => ({ ...root, id: below + root.id }));
  const roots = document.roots
    .filter(({ id }) => !id.startsWith(`${below}+`))
    .flatMap((root) => (root.id === below ? [root, ...added] : [root]));
  return openedUpTo({ ...document, roots }, added, ROWS_AT_FIRST);
}

export const hasInserted = ({ roots }: Document): boolean => roots.some(({ id }) => id.includes('+'));

/**
 * Sets the initial fold of each node in and below `branches` that has none yet. Nodes are unfolded until about
 * `mostRows` rows are used, and folded after that.
 */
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

/** Folds or unfolds nodes, and records that as the user's choice. */
export function withChosen(document: Document, ids: readonly string[], isOpen: boolean): Document {
  const changes = ids.map((id) => [id, isOpen] as const);
  return {
    ...document,
    isOpen: new Map([...document.isOpen, ...changes]),
    chosen: new Map([...document.chosen, ...changes]),
  };
}

/** Folds or unfolds a node and puts the cursor on it. Unfolding also opens its descendants, up to `ROWS_AT_FIRST`. */
export function withFold(document: Document, branch: Branch, isOpen: boolean): Document {
  const folded = { ...withChosen(document, [branch.id], isOpen), cursor: { id: branch.id, row: 0 } };
  return isOpen ? openedUpTo(folded, [branch], ROWS_AT_FIRST) : folded;
}
