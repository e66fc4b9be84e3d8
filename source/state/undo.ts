import type { Filter } from '../analysis/filter.ts';
import { documentOf } from './document/document.ts';
import type { ResultPane, RunState } from './state.ts';
import { closeView } from './views.ts';

// Esc undoes views, filters and jumps, starting with the most recent.

export type Snapshot = Pick<
  RunState,
  'run' | 'filter' | 'selection' | 'panes' | 'taskList' | 'hostList' | 'result' | 'views'
>;

export interface Jump {
  from: Snapshot;
  /** The filter and the views just after the jump. Any that differ were set later, and so are undone first. */
  filter: Filter;
  views: string;
}

export type Undo = { kind: 'view' } | { kind: 'filter'; part: keyof Filter } | { kind: 'jump'; jump: Jump };

const MOST_JUMPS = 100;

const namesOfViews = ({ views }: Snapshot) => views.map(({ name }) => name).join();

/**
 * Drops a result's content and keeps its cursor and folds, since a hundred large results would fill the memory. The
 * result is loaded again when the jump is undone.
 */
function withoutContent(result: ResultPane): ResultPane {
  const { chosen, cursor } = result.document;
  return { ...result, document: { ...documentOf([], chosen), cursor }, earlier: null, outcome: 'loading' };
}

/** Records the change from `before` to `after` as a jump that Esc can undo, unless nothing moved. */
export function asJump(before: RunState, after: RunState): RunState {
  const { run, filter, selection, panes, taskList, hostList, result, views } = before;
  const isSameRow = selection.task === after.selection.task && selection.entry === after.selection.entry;
  if (isSameRow && run === after.run && namesOfViews(before) === namesOfViews(after)) return after;
  const from = { run, filter, selection, panes, taskList, hostList, result: withoutContent(result), views };
  const jump = { from, filter: after.filter, views: namesOfViews(after) };
  return { ...after, jumps: [...before.jumps.slice(1 - MOST_JUMPS), jump] };
}

export function nextUndo(state: RunState): Undo | null {
  const { filter, store, views } = state;
  // Skip jumps from runs that are gone. As a log grows, it can turn out to have other runs than it first seemed to.
  const jump = state.jumps.findLast(({ from }) => store.runs.includes(from.run));
  if (views.length > 0 && namesOfViews(state) !== jump?.views) return { kind: 'view' };
  const parts = ['search', 'outcomes', 'hosts'] as const;
  const part = parts.find((each) => filter[each] !== null && filter[each] !== jump?.filter[each]);
  if (part) return { kind: 'filter', part };
  return jump ? { kind: 'jump', jump } : null;
}

export function undoLatest(state: RunState): RunState {
  const undo = nextUndo(state);
  switch (undo?.kind) {
    case 'view':
      return closeView(state);
    case 'filter':
      return { ...state, filter: { ...state.filter, [undo.part]: null } };
    case 'jump': {
      const { from } = undo.jump;
      const closedTables = from.run === state.run ? state.closedTables : {};
      const result = { ...from.result, attempt: state.result.attempt + 1 };
      return { ...state, ...from, result, closedTables, jumps: state.jumps.slice(0, state.jumps.indexOf(undo.jump)) };
    }
    default:
      return { ...state, matches: null, marked: null };
  }
}
