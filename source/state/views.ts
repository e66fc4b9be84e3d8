import type { TableQuery } from '../analysis/queries.ts';
import { documentOf } from './document/document.ts';
import { paragraph } from './document/node.ts';
import type { NameFinderView, OutputFinderView, QueryView, State, TableState, View } from './state.ts';

// The stack of views that lies over the panes.

export const NEW_TABLE: TableState & { kind: 'table' } = {
  kind: 'table',
  cursor: 0,
  top: 0,
  order: 0,
  unfolded: new Set(),
  typed: null,
  isFindingRow: false,
};

export const LOADING = documentOf([paragraph('Loading…', 'dim')]);

export const topView = (state: State): View | undefined => state.views.at(-1);

export function withTopView<S extends State>(state: S, view: View): S {
  return { ...state, views: [...state.views.slice(0, -1), view] };
}

export function openView<S extends State>(state: S, view: View): S {
  return { ...state, views: [...state.views, view], findPrompt: null };
}

export function closeView<S extends State>(state: S): S {
  const view = topView(state);
  const isKept = view?.kind === 'table' && view.typed === null && 'query' in view;
  const closedTables = isKept ? { ...state.closedTables, [view.name]: view } : state.closedTables;
  return { ...state, views: state.views.slice(0, -1), closedTables, findPrompt: null };
}

export function closeAllViews<S extends State>(state: S): S {
  let closed = state;
  while (closed.views.length > 0) closed = closeView(closed);
  return closed;
}

export function queryView(query: TableQuery): QueryView {
  return {
    ...NEW_TABLE,
    name: query.name,
    query,
    picked: null,
    moment: null,
    zoom: 0,
    typed: query.name === 'hostPicker' ? '' : null,
  };
}

/** Opens a table in place of any open view, or closes it if it is on top. The same query reopens as it was left. */
export function toggleTable<S extends State>(state: S, query: TableQuery): S {
  if (topView(state)?.name === query.name) return closeView(state);
  const closed = closeAllViews(state);
  const kept = closed.closedTables[query.name];
  return openView(closed, kept && (kept.query === query || query.name === 'history') ? kept : queryView(query));
}

/** Opens or closes the help or the details. The help opens on top of other views, and the details replace them. */
export function toggleDocument<S extends State>(state: S, name: 'help' | 'details'): S {
  if (topView(state)?.name === name) return closeView(state);
  return openView(name === 'help' ? state : closeAllViews(state), { kind: 'document', name, document: LOADING });
}

export const nameFinder = (typed: string): NameFinderView => ({
  ...NEW_TABLE,
  name: 'nameFinder',
  typed,
  matches: [],
  answered: null,
  preview: null,
});

export const outputFinder = (typed: string): OutputFinderView => ({
  ...NEW_TABLE,
  name: 'outputFinder',
  typed,
  isRegex: false,
  hits: [],
  progress: null,
  problem: null,
});
