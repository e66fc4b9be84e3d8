import { asString } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import type { FocusAction } from '../actions.ts';
import { clamp, scrollTo, stepOf } from '../scroll.ts';
import { request, say, type RunState, type Size } from '../state.ts';
import { openedUpTo, ROWS_ON_REQUEST, withFold, type Document } from './document.ts';
import { hasChildren, jqOf, mayHoldJson, type Branch } from './node.ts';
import { cursorIndex, isFoldable, rowsOf, withCursorAt, type DocumentFormat } from './rows.ts';
import { goToMatch, searchDocument, type SearchOutcome } from './search.ts';

/** The caller puts `document` back where it came from. */
export interface DocumentChange {
  state: RunState;
  document: Document;
}

/** What an action does to a document that is shown in this much room; null if it means nothing to it. */
export function actOnDocument(
  state: RunState,
  shown: Document,
  size: Size,
  action: FocusAction,
): DocumentChange | null {
  const document = scrolled(shown, { width: size.width, wraps: state.wraps }, size.height);
  const change = act(state, document, size, action);
  if (!change) return null;
  return {
    ...change,
    document: scrolled(change.document, { width: size.width, wraps: change.state.wraps }, size.height),
  };
}

function scrolled(document: Document, format: DocumentFormat, height: number): Document {
  const rows = rowsOf(document, format);
  return { ...document, top: scrollTo(cursorIndex(document, rows), document.top, rows.length, height) };
}

function act(state: RunState, document: Document, { width, height }: Size, action: FocusAction): DocumentChange | null {
  const format = { width, wraps: state.wraps };
  const rows = rowsOf(document, format);
  const cursor = cursorIndex(document, rows);
  const searched = (outcome: SearchOutcome) => ({ state: say(state, outcome.message), document: outcome.document });

  if (state.findPrompt !== null && (action.type === 'open' || action.type === 'back')) {
    const isWanted = action.type === 'open' && state.findPrompt !== '';
    const change = isWanted ? searched(searchDocument(document, format, state.findPrompt)) : { state, document };
    return { ...change, state: { ...change.state, findPrompt: null } };
  }
  switch (action.type) {
    case 'move': {
      const step = stepOf(action.movement, height);
      // By more than a row, the text moves with the cursor.
      const top = Math.abs(step) > 1 ? clamp(document.top + step, 0, Math.max(0, rows.length - height)) : document.top;
      return { state, document: withCursorAt({ ...document, top }, rows[clamp(cursor + step, 0, rows.length - 1)]) };
    }
    case 'clickText': {
      const row = rows[action.index];
      const isHeading = row?.number === 0 && isFoldable(document, row.branch, format);
      if (isHeading) return { state, document: withFold(document, row.branch, !document.isOpen.get(row.branch.id)) };
      return { state, document: withCursorAt(document, row) };
    }
    case 'find':
      return { state: { ...state, findPrompt: '', matches: null }, document };
    case 'nextMatch':
      return document.query === null ? null : searched(goToMatch(document, format, action.direction, cursor));
    case 'back':
      return document.query === null ? null : { state, document: { ...document, query: null } };
    case 'wrap':
      return { state: { ...state, wraps: !state.wraps }, document };
    case 'foldAll':
      return { state, document: foldAll(document) };
    case 'unfoldAll':
      return unfoldAll(state, document, format);
    default: {
      const branch = rows[cursor]?.branch;
      return branch ? actOnBranch({ state, document }, branch, format, action) : null;
    }
  }
}

function actOnBranch(
  same: DocumentChange,
  branch: Branch,
  format: DocumentFormat,
  { type }: FocusAction,
): DocumentChange | null {
  const { state, document } = same;
  const canFold = isFoldable(document, branch, format);
  const isOpen = document.isOpen.get(branch.id) ?? false;
  const isParsed = document.parsed.has(branch.id);
  if (type === 'copyPath') {
    const path = jqOf(branch);
    if (!path) return { document, state: say(state, 'This line is not a field of the result, so it has no path.') };
    return { document, state: request(state, { type: 'copy', text: path, what: `the path ${path}` }) };
  }
  const switchesForm = type === 'open' || (type === 'unfold' && !isParsed);
  if (switchesForm && mayHoldJson(branch) && (isOpen || !canFold)) return toggleParsed(same, branch);
  if (type === 'toggle' || type === 'open' || type === 'unfold') {
    return canFold ? { state, document: withFold(document, branch, type === 'unfold' || !isOpen) } : same;
  }
  if (type !== 'fold') return null;
  if (canFold && isOpen) return { state, document: withFold(document, branch, false) };
  return branch.parent && { state, document: { ...document, cursor: { id: branch.parent.id, row: 0 } } };
}

/** Shows the JSON in a string as a tree, or the string again. */
function toggleParsed({ state, document }: DocumentChange, branch: Branch): DocumentChange {
  const parsed = new Map(document.parsed);
  if (!parsed.delete(branch.id)) {
    const json = tryParseJson(asString(branch.value) ?? '');
    if (json === undefined) return { document, state: say(state, 'This string is not valid JSON.') };
    parsed.set(branch.id, json);
  }
  return { state, document: withFold({ ...document, parsed }, branch, true) };
}

function foldAll(document: Document): Document {
  const isOpen = new Map([...document.isOpen.keys()].map((id) => [id, false]));
  const [rootId = '0'] = document.cursor.id.split('/');
  return { ...document, isOpen, cursor: { id: rootId, row: 0 } };
}

function unfoldAll(state: RunState, folded: Document, format: DocumentFormat): DocumentChange {
  const isRepeat = ({ sameAs }: Branch) => sameAs !== undefined;
  const document = openedUpTo({ ...folded, isOpen: new Map() }, folded.roots, ROWS_ON_REQUEST, isRepeat);
  const isLeftFolded = (branch: Branch) =>
    !document.isOpen.get(branch.id) && !isRepeat(branch) && hasChildren(branch, document.parsed);
  const isCut = rowsOf(document, format).some(({ branch }) => isLeftFolded(branch));
  return {
    document,
    state: isCut ? say(state, 'This is too large to unfold at once; the rest unfolds part by part.') : state,
  };
}
