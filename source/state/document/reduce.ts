import type { FocusAction } from '../actions.ts';
import { clamp, scrollTo, rowsMovedBy } from '../scroll.ts';
import { request, say, type RunState, type Size } from '../state.ts';
import { isFoldable, type DocumentFormat, type DocumentRow } from './branch-rows.ts';
import { openedUpTo, ROWS_ON_REQUEST, withFold, type Document } from './document.ts';
import { hasChildren, jqOf, mayHoldJson, type Branch } from './node.ts';
import { withParsed } from './reveal.ts';
import { cursorIndex, rowsOf, withCursorAt } from './rows.ts';
import { goToMatch, showMatches, type SearchOutcome } from './search.ts';

/** The result of an action on a document. The caller stores `document` in the pane or the view that it came from. */
export interface DocumentChange {
  state: RunState;
  document: Document;
}

/** Applies an action to a document that is shown at this size. Returns null if the action does not apply. */
export function actOnDocument(
  state: RunState,
  shown: Document,
  size: Size,
  action: FocusAction,
): DocumentChange | null {
  const document = scrolled(shown, { ...size, wraps: state.wraps });
  const change = act(state, document, size, action);
  if (!change) return null;
  return {
    ...change,
    document: scrolled(change.document, { ...size, wraps: change.state.wraps }),
  };
}

function scrolled(document: Document, format: DocumentFormat): Document {
  const rows = rowsOf(document, format);
  return { ...document, top: scrollTo(cursorIndex(document, rows), document.top, rows.length, format.height) };
}

function act(state: RunState, document: Document, { width, height }: Size, action: FocusAction): DocumentChange | null {
  const format = { width, height, wraps: state.wraps };
  const rows = rowsOf(document, format);
  const cursor = cursorIndex(document, rows);
  const searched = (outcome: SearchOutcome) => ({
    state: say(state, outcome.message ?? state.message),
    document: outcome.document,
  });

  if (state.findPrompt !== null && (action.type === 'open' || action.type === 'back')) {
    const isWanted = action.type === 'open' && state.findPrompt !== '';
    const seeking = isWanted ? { query: state.findPrompt, prefersData: false } : null;
    return { state: { ...state, findPrompt: null }, document: { ...document, seeking } };
  }
  switch (action.type) {
    case 'move': {
      const step = rowsMovedBy(action.movement, height);
      // A move of more than one row scrolls the text along with the cursor.
      const top = Math.abs(step) > 1 ? clamp(document.top + step, 0, Math.max(0, rows.length - height)) : document.top;
      return { state, document: withCursorAt({ ...document, top }, rows[clamp(cursor + step, 0, rows.length - 1)]) };
    }
    case 'clickText': {
      const row = rows[action.index];
      const isHeading = row?.number === 0 && isFoldable(row.branch, document.parsed, format);
      if (row && (isHeading || row.hiddenRows)) return actOnRow({ state, document }, row, format, { type: 'toggle' });
      return { state, document: withCursorAt(document, row) };
    }
    case 'find':
      return { state: { ...state, findPrompt: '', matches: null }, document };
    case 'documentSearched':
      return searched(showMatches(document, format, action.found));
    case 'nextMatch':
      return document.query === null ? null : searched(goToMatch(document, format, action.direction, cursor));
    case 'back':
      return (document.query ?? document.seeking)
        ? { state, document: { ...document, query: null, seeking: null } }
        : null;
    case 'wrap':
      return { state: { ...state, wraps: !state.wraps }, document };
    case 'foldAll':
      return { state, document: foldAll(document, rows[cursor]?.branch) };
    case 'unfoldAll':
      return unfoldAll(state, document, format);
    default: {
      const row = rows[cursor];
      return row ? actOnRow({ state, document }, row, format, action) : null;
    }
  }
}

function actOnRow(
  same: DocumentChange,
  { branch, shortened, hiddenRows, number }: DocumentRow,
  format: DocumentFormat,
  { type }: FocusAction,
): DocumentChange | null {
  const { state, document } = same;
  const canFold = isFoldable(branch, document.parsed, format);
  const looksFolded = shortened === branch && hiddenRows === undefined;
  const isOpen = !looksFolded && (document.isOpen.get(branch.id) ?? false);
  const isParsed = document.parsed.has(branch.id);
  if (type === 'copyPath') {
    const path = jqOf(branch);
    if (!path) return { document, state: say(state, 'This line is not a field of the result, so it has no path.') };
    return { document, state: request(state, { type: 'copy', text: path, what: `the path ${path}` }) };
  }
  if (shortened && (type === 'toggle' || type === 'open' || type === 'unfold'))
    return { state, document: { ...withFold(document, shortened, true), cursor: { id: branch.id, row: number } } };
  const switchesForm = type === 'open' || (type === 'unfold' && !isParsed);
  if (switchesForm && mayHoldJson(branch) && (isOpen || !canFold)) return toggleParsed(same, branch);
  if (type === 'toggle' || type === 'open' || type === 'unfold') {
    if (canFold) return { state, document: withFold(document, branch, type === 'unfold' || !isOpen) };
    // A paragraph has no label of its own, so the key folds its section.
    const isInSection = branch.key === undefined && branch.parent?.section !== undefined && type !== 'unfold';
    return isInSection && branch.parent ? { state, document: withFold(document, branch.parent, false) } : same;
  }
  if (type !== 'fold') return null;
  // Until the cursor has been moved, Left goes back to the previous pane and folds nothing.
  if (document.cursor.id === '' && (branch.section || branch.isJson)) return null;
  if (canFold && isOpen) return { state, document: withFold(document, branch, false) };
  return branch.parent && { state, document: { ...document, cursor: { id: branch.parent.id, row: 0 } } };
}

/** Switches a string that holds JSON between its text and a tree. */
function toggleParsed({ state, document }: DocumentChange, branch: Branch): DocumentChange {
  const parsed = new Map(document.parsed);
  if (parsed.delete(branch.id)) return { state, document: withFold({ ...document, parsed }, branch, true) };
  const opened = withParsed(document, branch.id);
  if (!opened.parsed.has(branch.id)) return { document, state: say(state, 'This string is not valid JSON.') };
  return { state, document: withFold(opened, branch, true) };
}

/** Folds everything except the list of a result's fields, so that there is still something to choose from. */
function foldAll(document: Document, atCursor: Branch | undefined): Document {
  const staysOpen = ({ section, isJson, parent }: Branch) => section === 'fields' || (isJson === true && !parent);
  // The folds carry over between the tree and JSON text, so the other form's outermost row must not be folded either.
  const open = new Set(['fields', '.', ...document.roots.filter(staysOpen).map(({ id }) => id)]);
  const isOpen = new Map([...document.isOpen.keys()].map((id) => [id, open.has(id)]));
  let outermost = atCursor;
  while (outermost?.parent && !staysOpen(outermost.parent)) outermost = outermost.parent;
  return { ...document, isOpen, chosen: isOpen, cursor: { id: outermost?.id ?? '', row: 0 } };
}

function unfoldAll(state: RunState, folded: Document, format: DocumentFormat): DocumentChange {
  const isRepeat = ({ sameAs }: Branch) => sameAs !== undefined;
  const opened = openedUpTo({ ...folded, isOpen: new Map() }, folded.roots, ROWS_ON_REQUEST, isRepeat);
  const document = { ...opened, chosen: new Map([...opened.isOpen].filter(([, isOpen]) => isOpen)) };
  const isLeftFolded = (branch: Branch) =>
    !document.isOpen.get(branch.id) && !isRepeat(branch) && hasChildren(branch, document.parsed);
  const isCut = rowsOf(document, format).some(({ branch }) => isLeftFolded(branch));
  return {
    document,
    state: isCut
      ? say(state, 'This is too large to unfold at once. You can unfold the rest one part at a time.')
      : state,
  };
}
