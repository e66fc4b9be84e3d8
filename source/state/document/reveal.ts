import { INTO_JSON, parsePath } from '../../analysis/field/path.ts';
import { isContainer, keysOf } from '../../util/json-as-written.ts';
import { tryParseJson } from '../../util/json.ts';
import type { Json } from '../../util/json-value.ts';
import { openedUpTo, ROWS_AT_FIRST, withChosen, type Document } from './document.ts';
import { childrenOf, isFieldId, isWithin, mayHoldJson, pathOfId, type Branch } from './node.ts';

// Finds a node by its id, and unfolds the nodes above it.

function partHolds({ range, value, path = [], jqPrefix }: Branch, id: string): boolean {
  if (!range || !isContainer(value) || !isFieldId(id) || !id.startsWith(jqPrefix)) return false;
  const step = parsePath(pathOfId(id.slice(jqPrefix.length))).segments[path.length];
  if (typeof step !== 'object') return false;
  if ('index' in step) return step.index >= range.from && step.index < range.to;
  return !Array.isArray(value) && keysOf(value).slice(range.from, range.to).includes(step.key);
}

/**
 * The nodes from a root down to the one with this id, as far as they exist. If the id leads into a string that holds
 * JSON, that string is parsed and added to `parsed`.
 */
function nodesDownTo(id: string, branches: readonly Branch[], parsed: Map<string, Json>): Branch[] {
  for (const branch of branches) {
    if (branch.id === id) return [branch];
    const isAround = isWithin(id, branch.id);
    if (!isAround && !branch.section && !partHolds(branch, id)) continue;
    if (id.startsWith(branch.id + INTO_JSON) && mayHoldJson(branch) && !parsed.has(branch.id)) {
      const json = tryParseJson(branch.value as string);
      if (json !== undefined) parsed.set(branch.id, json);
    }
    const rest = nodesDownTo(id, childrenOf(branch, parsed), parsed);
    if (isAround || rest.length > 0) return [branch, ...rest];
  }
  return [];
}

/** Shows the JSON in the string that has this id as a tree, if there is such a string. */
export function withParsed(document: Document, id: string): Document {
  const parsed = new Map(document.parsed);
  const chain = nodesDownTo(`${id}${INTO_JSON}.`, document.roots, parsed);
  return openedUpTo({ ...document, parsed }, chain.slice(-1), ROWS_AT_FIRST);
}

/**
 * Unfolds a node's ancestors and puts the cursor on it. If the document lacks the node, `branch` is null. The cursor
 * then keeps its id, and is drawn on the nearest ancestor that exists.
 */
export function revealed(before: Document, cursor: Document['cursor']): { document: Document; branch: Branch | null } {
  const parsed = new Map(before.parsed);
  const chain = nodesDownTo(cursor.id, before.roots, parsed);
  const around = chain.filter(({ id }) => id !== cursor.id);
  const folded = around.flatMap(({ id }) => (before.isOpen.get(id) ? [] : [id]));
  const opened = withChosen({ ...before, parsed, cursor }, folded, true);
  return {
    document: openedUpTo(opened, chain.slice(0, 1), ROWS_AT_FIRST),
    branch: chain.find(({ id }) => id === cursor.id) ?? null,
  };
}
