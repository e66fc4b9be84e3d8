import type { Filter } from '../analysis/filter.ts';
import { documentOf } from './document/document.ts';
import type { ResultPane, RunState } from './state.ts';
import { closeView } from './views.ts';

// What Esc undoes: views, filters and jumps, in the reverse of the order in which the user came by them.

export type Place = Pick<
  RunState,
  'run' | 'filter' | 'selection' | 'panes' | 'taskList' | 'hostList' | 'result' | 'views'
>;

export interface Jump {
  from: Place;
  /** The filter and the views that the jump led to. Any others came later, and so are undone before the jump is. */
  filter: Filter;
  views: string;
}

export type Undo = { kind: 'view' } | { kind: 'filter'; part: keyof Filter } | { kind: 'jump'; jump: Jump };

const MOST_JUMPS = 100;

const namesOfViews = ({ views }: Place) => views.map(({ name }) => name).join();

/** A hundred large results would fill the memory, so a jump keeps only the cursor and the folds, and the result is loaded again. */
function withoutContent(result: ResultPane): ResultPane {
  const { chosen, cursor } = result.document;
  return { ...result, document: { ...documentOf([], chosen), cursor }, earlier: null, outcome: 'loading' };
}

/** Lets Esc lead back from `after` to `before`, if the step between them went anywhere. */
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
  // A growing log can turn out to have other runs than it seemed to.
  const jump = state.jumps.findLast(({ from }) => store.runs.includes(from.run));
  if (views.length > 0 && namesOfViews(state) !== jump?.views) return { kind: 'view' };
  const parts = ['search', 'outcomes', 'hosts'] as const;
  const part = parts.find((each) => filter[each] !== null && filter[each] !== jump?.filter[each]);
  if (part) return { kind: 'filter', part };
  return jump ? { kind: 'jump', jump } : null;
}

export function undoOneStep(state: RunState): RunState {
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
