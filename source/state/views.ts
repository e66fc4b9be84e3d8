import type { Subject } from '../analysis/subject.ts';
import type { Run } from '../store/run.ts';
import { documentOf } from './document/document.ts';
import { paragraph } from './document/node.ts';
import type {
  ComparisonView,
  NameFinderView,
  OutputFinderView,
  State,
  SurveyView,
  TableName,
  TableState,
  View,
} from './state.ts';

// The stack of views that lies over the panes.

export const NEW_TABLE: TableState & { kind: 'table' } = {
  kind: 'table',
  cursor: 0,
  top: 0,
  order: 0,
  unfolded: new Set(),
  typed: null,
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
  const isKept = view?.kind === 'table' && view.typed === null && view.name !== 'comparison' && view.name !== 'places';
  const closedTables = isKept ? { ...state.closedTables, [view.name]: view } : state.closedTables;
  return { ...state, views: state.views.slice(0, -1), closedTables, findPrompt: null };
}

export function closeAllViews<S extends State>(state: S): S {
  let closed = state;
  while (closed.views.length > 0) closed = closeView(closed);
  return closed;
}

/** A table replaces any view that is open, and comes back as it was left. Its key also closes it. */
export function toggleTable<S extends State>(state: S, name: TableName): S {
  if (topView(state)?.name === name) return closeView(state);
  const closed = closeAllViews(state);
  return openView(closed, closed.closedTables[name] ?? { ...NEW_TABLE, name });
}

/** That of the survey which is open, also below another view. */
export const openSubject = ({ views }: State): Subject | undefined => views.find((view) => 'subject' in view)?.subject;

export const surveyView = (subject: Subject): SurveyView => ({
  ...NEW_TABLE,
  name: subject.kind,
  subject,
  picked: null,
});

/** Like any table it comes back as it was left, if it is about the same thing. */
export function toggleSurvey<S extends State>(state: S, subject: Subject): S {
  if (topView(state)?.name === subject.kind) return closeView(state);
  const closed = closeAllViews(state);
  const kept = closed.closedTables[subject.kind];
  const isSame = kept && 'subject' in kept && (kept.subject === subject || subject.kind === 'history');
  return openView(closed, isSame ? kept : surveyView(subject));
}

/** The help lies over whatever is open. */
export function toggleDocument<S extends State>(state: S, name: 'help' | 'details'): S {
  if (topView(state)?.name === name) return closeView(state);
  return openView(name === 'help' ? state : closeAllViews(state), { kind: 'document', name, document: LOADING });
}

export const comparisonView = (before: Run, after: Run): ComparisonView => ({
  ...NEW_TABLE,
  name: 'comparison',
  before,
  after,
});

export function openComparison<S extends State>(state: S, before: Run, after: Run): S {
  return openView(closeAllViews(state), comparisonView(before, after));
}

export const nameFinder = (typed: string): NameFinderView => ({ ...NEW_TABLE, name: 'nameFinder', typed, matches: [] });

export const outputFinder = (typed: string): OutputFinderView => ({
  ...NEW_TABLE,
  name: 'outputFinder',
  typed,
  isRegex: false,
  hits: [],
  progress: null,
  problem: null,
});
