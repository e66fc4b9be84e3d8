import { OUTCOMES } from '../store/outcome.ts';
import { toggled } from '../util/sets.ts';
import type { FocusAction } from './actions.ts';
import { actOnDocument } from './document/reduce.ts';
import { goTo, visitMatch } from './navigation.ts';
import { viewSize } from './notices.ts';
import { reduceRawLog } from './raw-log/reduce.ts';
import { reduceRerun } from './rerun-view.ts';
import { matchingRuns } from './run-choices.ts';
import { clamp, scrollTo, stepOf } from './scroll.ts';
import { say, type MenuView, type RunState, type TableView, type View } from './state.ts';
import { targetAtCursor } from './targets.ts';
import { closeView, nameFinder, outputFinder, withTopView } from './views.ts';

/** The rows of the status menu. Null is every status. */
export const STATUS_CHOICES = [null, ...OUTCOMES.toReversed()];

/** What an action does to the view on top; null if it means nothing to it. */
export function reduceView(state: RunState, view: View, action: FocusAction): RunState | null {
  switch (view.kind) {
    case 'table':
      return reduceFinder(state, view, action) ?? reduceTable(state, view, action);
    case 'menu':
      return reduceMenu(state, view, action);
    case 'document': {
      const own = view.name === 'rerun' && reduceRerun(state, view, action);
      if (own) return own;
      const change = actOnDocument(state, view.document, viewSize(state), action);
      return change && withTopView(change.state, { ...view, document: change.document });
    }
    case 'rawLog': {
      const next = reduceRawLog(state, view, action);
      if (next || action.type !== 'open') return next;
      const { location } = targetAtCursor(state);
      return location ? goTo(state, location) : say(state, 'This line is outside any task.');
    }
  }
}

function reduceTable(state: RunState, view: TableView, action: FocusAction): RunState | null {
  switch (action.type) {
    case 'moveInTable': {
      const { movement, count, height } = action;
      const from = clamp(view.cursor, 0, count - 1);
      const cursor = clamp(from + stepOf(movement, height), 0, count - 1);
      const shownTop = scrollTo(from, view.top, count, height);
      return withTopView(state, { ...view, cursor, top: scrollTo(cursor, shownTop, count, height) });
    }
    case 'selectInTable':
      return withTopView(state, { ...view, cursor: action.cursor, top: action.top });
    case 'foldInTable':
      return withTopView(state, {
        ...view,
        cursor: action.cursor,
        unfolded: toggled(view.unfolded, action.id, action.isOpen),
      });
    case 'pickRun':
      return 'picked' in view ? withTopView(state, { ...view, picked: action.run }) : null;
    case 'moveInTime':
      return 'moment' in view ? withTopView(state, { ...view, moment: action.moment, zoom: action.zoom }) : null;
    case 'nextOrder':
      return withTopView(state, { ...view, order: view.order + 1, cursor: 0, top: 0 });
    default:
      return null;
  }
}

/** The two finders share their query, and leave their matches for `n` and `N`. */
function reduceFinder(state: RunState, view: TableView, { type }: FocusAction): RunState | null {
  const query = view.typed ?? '';
  if (view.name === 'nameFinder') {
    if (type === 'nextPane') return withTopView(state, outputFinder(query));
    if (type !== 'open' || view.matches.length === 0) return null;
    return visitMatch(closeView(state), {
      query,
      index: clamp(view.cursor, 0, view.matches.length - 1),
      names: view.matches,
    });
  }
  if (view.name === 'outputFinder') {
    if (type === 'nextPane') return withTopView(state, nameFinder(query));
    if (type === 'toggleRegex') return withTopView(state, { ...view, isRegex: !view.isRegex, cursor: 0 });
    if (type !== 'open' || view.hits.length === 0) return null;
    return visitMatch(closeView(state), { query, index: clamp(view.cursor, 0, view.hits.length - 1), hits: view.hits });
  }
  return null;
}

/** ink-select-input takes the keys that move by a row, and Enter. */
function reduceMenu(state: RunState, view: MenuView, action: FocusAction): RunState | null {
  const count = view.name === 'runMenu' ? matchingRuns(state.store, view.typed).length : STATUS_CHOICES.length;
  const jumpTo = (index: number) =>
    withTopView(state, { ...view, cursor: clamp(index, 0, count - 1), jumps: view.jumps + 1 });
  switch (action.type) {
    case 'highlight':
      return withTopView(state, { ...view, cursor: action.index });
    case 'move': {
      if (action.movement === 'up' || action.movement === 'down') return state;
      const step = stepOf(action.movement, viewSize(state).height);
      return jumpTo(view.cursor + (action.movement.startsWith('wheel') ? Math.sign(step) : step));
    }
    case 'toggle': {
      const outcome = view.name === 'statusMenu' ? STATUS_CHOICES[view.cursor] : null;
      if (!outcome) return state;
      return withTopView(state, {
        ...view,
        ticked: toggled(view.ticked ?? state.filter.outcomes ?? new Set(), outcome),
      });
    }
    default:
      return null;
  }
}
