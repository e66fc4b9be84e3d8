import { lastStarted } from '../analysis/choice.ts';
import { comparisonQuery, dryRunQuery, type TableQuery } from '../analysis/queries.ts';
import { UserError } from '../util/limits.ts';
import type { Action, Command, FocusAction, JobAction } from './actions.ts';
import { fileChangeNodes } from './content/diffs.ts';
import { documentOf, withInserted } from './document/document.ts';
import { openField } from './field.ts';
import { copyLimit, editPlace, placesFound, startEdit } from './fix.ts';
import { inputChanged, newMenu, toggleFollowing } from './follow.ts';
import { isLastRunOnly, NEEDS_WHOLE_LOG, needsWholeLog } from './last-run.ts';
import { goBack, goTo, selectOpeningRow, nextFailure, nextMatch, setFilter, showRun, withRun } from './navigation.ts';
import { reducePanes, settlePanes, withHostList } from './panes/reduce.ts';
import { resultLoaded, withResult } from './panes/result.ts';
import { lineFound } from './raw-log/reduce.ts';
import { reduceView } from './reduce-view.ts';
import { actOnResult, fieldsFound } from './result-commands.ts';
import { isCommandRunning } from './selectors.ts';
import { answerSettling, askToSettle } from './settle.ts';
import { hasRun, request, say, type RunState, type State } from './state.ts';
import { copyResultAt, copyTarget, markTarget, rawLogAtTarget, targetAtCursor } from './targets.ts';
import { editText, INTERRUPT_CHORD } from './typing.ts';
import { asJump } from './undo.ts';
import {
  closeView,
  nameFinder,
  NEW_TABLE,
  openView,
  queryView,
  toggleDocument,
  toggleTable,
  topView,
  withTopView,
} from './views.ts';

/** Makes the next state, and is the only way to change it. No work starts here: the jobs look at the new state. */
export function reduce(state: State, action: Action): State {
  try {
    const next = reduceBasic(state, action);
    return hasRun(next) ? settlePanes(next) : next;
  } catch (error) {
    // For example, the file was overwritten while the raw log was showing it.
    if (error instanceof UserError) return say(state, error.message);
    throw error;
  }
}

function reduceBasic(state: State, action: Action): State {
  const { writer } = state.input;
  switch (action.type) {
    case 'keyPressed':
      return { ...state, lastKey: action.key, chord: action.chord, message: '' };
    case 'editText':
      return editText(state, action);
    case 'inputChanged':
      return inputChanged(state, action.input);
    case 'resized':
      return { ...state, size: action.size };
    case 'say':
      return say(state, action.message);
    case 'close':
      return state.views.length > 0 ? closeView(state) : request(state, { type: 'quit' });
    case 'quit':
      return isCommandRunning(state) ? { ...state, chord: INTERRUPT_CHORD } : request(state, { type: 'quit' });
    case 'interrupt':
      return request(say(state, 'The command has been sent Ctrl-c.'), { type: 'interrupt' });
    case 'redraw':
      return request(state, { type: action.type });
    case 'suspend':
      if (writer === 'pipe')
        return say(state, 'Ctrl-z is off while playbill reads a pipe, because it would stop the playbook too.');
      if (writer) return say(state, 'To suspend the command, press q to go back to its output, and then Ctrl-z.');
      return request(state, { type: 'suspend' });
    case 'lendTerminal':
      if (!writer) return say(state, 'No playbook is running, so there is no prompt to answer.');
      return request(state, { type: 'lendTerminal' });
    case 'toggleMouse': {
      const isOn = !state.hasMouse;
      const message = isOn ? 'The mouse is on. In most terminals, hold Shift to select text.' : 'The mouse is off.';
      return request({ ...state, hasMouse: isOn, message }, { type: 'setMouse', isOn });
    }
    case 'onScreen':
      return { ...state, isOnScreen: true };
    case 'dequeue':
      return { ...state, queuedAction: null };
    case 'requestsTaken':
      return { ...state, requests: [] };
    default:
      return hasRun(state) ? reduceJob(state, action) : state;
  }
}

function reduceJob(state: RunState, action: JobAction | Command | FocusAction): State {
  const view = topView(state);
  switch (action.type) {
    case 'resultLoaded':
      return resultLoaded(state, action);
    case 'documentLoaded': {
      const document = documentOf(action.nodes);
      return {
        ...state,
        views: state.views.map((each) =>
          each.kind === 'document' && each.name === action.name ? { ...each, document } : each,
        ),
      };
    }
    case 'sourceFound':
      return withResult(state, { document: withInserted(state.result.document, action.below, action.nodes) });
    case 'placesFound':
      return placesFound(state, action.places);
    case 'consulted':
      return { ...state, projectProblem: action.problem };
    case 'ledgerRead':
      return { ...state };
    case 'edited':
      return say({ ...state, edits: state.edits + 1 }, action.message);
    case 'grouped':
      return withHostList(state, { grouping: action.grouping, isGrouped: action.grouping !== null, progress: null });
    case 'groupingProgressed':
      return withHostList(state, { progress: action.progress });
    case 'answered':
      return { ...state, answers: { ...state.answers, [action.name]: action.answer } };
    case 'runFetched':
      return action.run === state.run ? selectOpeningRow(state) : state;
    case 'namesFound':
      if (view?.name !== 'nameFinder') return state;
      return withTopView(state, { ...view, matches: action.matches, answered: action.query });
    case 'previewLoaded':
      if (view?.name !== 'nameFinder') return state;
      return withTopView(state, { ...view, preview: { match: action.match, document: documentOf(action.nodes) } });
    case 'fieldsListed':
      if (view?.name !== 'fieldFinder') return state;
      return withTopView(state, { ...view, search: action.search, remark: action.remark });
    case 'fieldsFound':
      return view?.name === 'fieldFinder' ? fieldsFound(state, view, action.query, action.fields) : state;
    case 'outputSearched':
      return view?.name === 'outputFinder' ? withTopView(state, { ...view, ...action.search }) : state;
    case 'lineFound':
      return view?.kind === 'rawLog' ? lineFound(state, view, action.line) : state;
    default:
      return reduceCommand(keepsFollowing(action) ? state : { ...state, isFollowing: false }, action);
  }
}

/** Whether the selection keeps following new input after this action. */
function keepsFollowing(action: Command | FocusAction): boolean {
  if (action.type === 'toggleDocument') return action.name === 'help';
  return ['toggleFollowing', 'back', 'zoom', 'collapse', 'wrap'].includes(action.type);
}

function reduceCommand(state: RunState, action: Command | FocusAction): State {
  if (isLastRunOnly(state) && needsWholeLog(action)) return say(state, NEEDS_WHOLE_LOG);
  switch (action.type) {
    case 'toggleTable':
      return toggleChangesOfComparison(state, action.query) ?? toggleTable(state, action.query);
    case 'openTable': {
      // A table about several runs, such as a comparison, also switches the panes to the last of those runs.
      const last = action.query.runs?.(state.store).at(-1);
      const view = queryView(action.query);
      return last ? asJump(state, openView(selectOpeningRow(withRun(state, last)), view)) : openView(state, view);
    }
    case 'showVariants':
      return openView(state, {
        kind: 'document',
        name: 'variants',
        document: documentOf(fileChangeNodes(action.change)),
      });
    case 'openField':
      return openField(state, action.target ?? targetAtCursor(state));
    case 'toggleDocument':
      return toggleDocument(state, action.name);
    case 'openCommands':
      return openView(state, { ...NEW_TABLE, name: 'commands', typed: '' });
    case 'openMenu':
      return topView(state)?.name === action.name ? closeView(state) : openView(state, newMenu(state, action.name));
    case 'compareWithPrevious':
      return compareWithPrevious(state);
    case 'closeView':
      return closeView(state);
    case 'toggleFollowing':
      return toggleFollowing(state);
    case 'openRawLog':
      if (topView(state)?.kind === 'rawLog') return closeView(state);
      return rawLogAtTarget(state, action.target ?? targetAtCursor(state));
    case 'copyValue':
      return copyTarget(state, action.target ?? targetAtCursor(state));
    case 'copyResult':
      return copyResultAt(state, action.target ?? targetAtCursor(state));
    case 'toggleJson':
    case 'findField':
    case 'nextHost':
      return actOnResult(state, action);
    case 'mark':
      return markTarget(state, action.target ?? targetAtCursor(state));
    case 'edit':
      return startEdit(state, action.target ?? targetAtCursor(state));
    case 'editPlace':
      return editPlace(state, action.place);
    case 'copyLimit':
      return copyLimit(state, action.target ?? targetAtCursor(state));
    case 'settle':
      return askToSettle(state, action.target ?? targetAtCursor(state));
    case 'answerSettling':
      return answerSettling(state, action.key);
    case 'nextFailure':
      return nextFailure(state, action.direction);
    case 'goTo':
      return asJump(state, goTo(state, action.location));
    case 'showRun':
      return asJump(state, showRun(state, action.run));
    case 'showHosts':
      return asJump(state, setFilter(closeView(state), { hosts: action.hosts }));
    case 'setFilter':
      return setFilter(state, action.change);
    case 'queue':
      return { ...state, queuedAction: action.action };
    default:
      return reduceFocused(state, action);
  }
}

/** Passes an action to the top view, or to the panes if no view is open. If they ignore it, a default applies. */
function reduceFocused(state: RunState, action: FocusAction): RunState {
  const view = topView(state);
  const next = view ? reduceView(state, view, action) : reducePanes(state, action);
  if (next) return next;
  if (action.type === 'find') return openView(state, nameFinder(''));
  if (action.type === 'filterByQuery')
    return say(state, 'Press / and type a name first. Ctrl-f then keeps only the tasks that match.');
  if (action.type === 'nextMatch') return nextMatch(state, action.direction);
  if (action.type === 'copyPath') return say(state, 'Only a field of a result has a path.');
  return action.type === 'back' ? goBack(state) : state;
}

/** In a comparison of two runs, `D` compares their changes. Returns null where `D` has its usual meaning. */
function toggleChangesOfComparison(state: RunState, asked: TableQuery): RunState | null {
  const view = topView(state);
  if (asked.name !== 'changes' || view?.kind !== 'table' || !('query' in view)) return null;
  if (view.name === 'dry-run') return closeView(state);
  const [before, after] = view.name === 'comparison' ? (view.query.runs?.(state.store) ?? []) : [];
  return before && after ? openView(state, queryView(dryRunQuery(() => [before, after]))) : null;
}

function compareWithPrevious(state: RunState): RunState {
  const { store, run } = state;
  const before = lastStarted(store.runs.slice(0, store.numberOf(run) - 1));
  if (topView(state)?.name === 'comparison') return closeView(state);
  if (!before) return say(state, 'There is no earlier run to compare this one with.');
  return toggleTable(
    state,
    comparisonQuery(() => [before, run]),
  );
}
