import { matching } from '../analysis/fuzzy.ts';
import type { NameMatch } from '../analysis/name-search.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import type { Outcome } from '../store/outcome.ts';
import { toggled } from '../util/sets.ts';
import { atOnce } from '../util/incremental.ts';
import { plural } from '../util/words.ts';
import type { FocusAction } from './actions.ts';
import { actOnDocument } from './document/reduce.ts';
import { countOfChoices, matchingStatuses } from './menu-choices.ts';
import { goTo, setFilter, visitMatch } from './navigation.ts';
import { viewSize } from './notices.ts';
import { reduceRawLog } from './raw-log/reduce.ts';
import { reduceRerun } from './rerun-view.ts';
import { reduceFieldFinder } from './result-commands.ts';
import { clamp, scrollTo, rowsMovedBy } from './scroll.ts';
import { nameSearchOf, scopeOf } from './selectors.ts';
import { say, type MenuView, type RunState, type TableView, type View } from './state.ts';
import { targetAtCursor } from './targets.ts';
import { asJump } from './undo.ts';
import { closeAllViews, nameFinder, openView, outputFinder, withTopView } from './views.ts';

/** Applies an action to the top view. Returns null if the action does not apply to it. */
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
      return location ? asJump(state, goTo(state, location)) : say(state, 'This line is outside any task.');
    }
  }
}

function reduceTable(state: RunState, view: TableView, action: FocusAction): RunState | null {
  switch (action.type) {
    case 'moveInTable': {
      const { movement, count, height } = action;
      const from = clamp(view.cursor, 0, count - 1);
      const cursor = clamp(from + rowsMovedBy(movement, height), 0, count - 1);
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
    case 'find':
      return openView(state, { ...view, typed: '', isFindingRow: true, cursor: 0, top: 0 });
    case 'nextOrder':
      return withTopView(state, { ...view, order: view.order + 1, cursor: 0, top: 0 });
    default:
      return null;
  }
}

/** Handles a finder's keys. Tab takes the query between names and output, and Enter keeps the matches for `n`. */
function reduceFinder(state: RunState, view: TableView, action: FocusAction): RunState | null {
  const { type } = action;
  const query = view.typed ?? '';
  if (view.name === 'fieldFinder') return reduceFieldFinder(state, view, action);
  if (view.name === 'nameFinder') {
    if (type === 'nextPane') return withTopView(state, outputFinder(query));
    if (type === 'filterByQuery') return filterByQuery(state, query.trim(), view.matches[view.cursor]);
    if (type !== 'open') return null;
    // Enter can arrive before the search for the last letter has ended, and must not choose an outdated match.
    const names = view.answered === query ? view.matches : atOnce(nameSearchOf(state).find(query));
    const index = clamp(view.cursor, 0, names.length - 1);
    return names.length > 0 ? visitMatch(state, { query, index, names }) : null;
  }
  if (view.name === 'outputFinder') {
    if (type === 'nextPane') return withTopView(state, nameFinder(query));
    if (type === 'toggleRegex') return withTopView(state, { ...view, isRegex: !view.isRegex, cursor: 0 });
    if (type !== 'open' || view.hits.length === 0) return null;
    return visitMatch(state, { query, index: clamp(view.cursor, 0, view.hits.length - 1), hits: view.hits });
  }
  return null;
}

/**
 * Filters the tasks as `--search` does, and goes to the selected match if the filter keeps it. An empty query clears
 * the filter.
 */
function filterByQuery(state: RunState, search: string, selected: NameMatch | undefined): RunState {
  if (search === '') return setFilter(closeAllViews(state), { search: null });
  const filtered = setFilter(closeAllViews(state), { search });
  const scope = scopeOf(filtered);
  const kept = selected?.kind === 'task' && selected.run === state.run && scope.joined(selected.task.first);
  const best = kept || matching(scope.tasks(), nameOf, search)[0];
  if (!best) return say(state, `No task of this run is a close match for "${search}", so the filter was not set.`);
  const counts = `${plural(scope.tasks().length, 'task')} in ${plural(scope.plays().length, 'play')}`;
  return say(goTo(filtered, { task: best.first, entry: 0 }), `The filter keeps ${counts}.`);
}

/** Handles a menu's keys, except Up, Down and Enter, which ink-select-input handles itself. */
function reduceMenu(state: RunState, view: MenuView, action: FocusAction): RunState | null {
  const count = countOfChoices(state.store, view);
  const jumpTo = (index: number) =>
    withTopView(state, { ...view, cursor: clamp(index, 0, count - 1), jumps: view.jumps + 1 });
  switch (action.type) {
    case 'highlight':
      return withTopView(state, { ...view, cursor: action.index });
    case 'move': {
      if (action.movement === 'up' || action.movement === 'down') return state;
      const step = rowsMovedBy(action.movement, viewSize(state).height);
      return jumpTo(view.cursor + (action.movement.startsWith('wheel') ? Math.sign(step) : step));
    }
    case 'toggle': {
      const choice = view.name === 'statusMenu' ? matchingStatuses(view.typed)[view.cursor] : null;
      if (!choice?.outcomes.length) return state;
      const before = view.ticked ?? state.filter.outcomes ?? new Set<Outcome>();
      const isTicked = choice.outcomes.every((outcome) => before.has(outcome));
      const ticked = choice.outcomes.reduce((set, outcome) => toggled(set, outcome, !isTicked), before);
      // Clear the typed text, so that the whole list is back and the next status can be typed.
      const cursor = matchingStatuses('').indexOf(choice);
      return withTopView(state, { ...view, ticked, typed: '', cursor, jumps: view.jumps + 1 });
    }
    default:
      return null;
  }
}
