import type { Field } from '../analysis/field/field-search.ts';
import { hostLabel } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import type { FocusAction, ResultCommand } from './actions.ts';
import { withFold } from './document/document.ts';
import { pathOfId } from './document/node.ts';
import { revealed } from './document/reveal.ts';
import { revealSelection } from './navigation.ts';
import { sortedResults } from './panes/host-rows.ts';
import { enterPane } from './panes/reduce.ts';
import { itemOfPath, sameItemIn, withResult } from './panes/result.ts';
import { withLocation } from './panes/selection.ts';
import { clamp } from './scroll.ts';
import { scopeOf, selectedJoined, selectedLocation } from './selectors.ts';
import { say, type FieldFinderView, type RunState } from './state.ts';
import { closeView, NEW_TABLE, openView, withTopView } from './views.ts';

// The keys that act on the result pane from any pane: `J`, `.`, `[` and `]`.

export function actOnResult(state: RunState, action: ResultCommand): RunState {
  if (state.views.length > 0)
    return say(state, 'This key acts on the result pane. Press Enter to go to a result first.');
  const location = selectedLocation(state);
  if (action.type === 'toggleJson' && (location || state.result.isJson))
    return enterPane(withResult(state, { isJson: !state.result.isJson }), 'result');
  if (!location) return say(state, 'No result is selected.');
  if (action.type === 'nextHost') return nextHost(state, location, action.direction);
  const view = { ...NEW_TABLE, name: 'fieldFinder', typed: '', location } as const;
  return openView(state, { ...view, search: null, remark: null, fields: [], answered: null, isEntered: false });
}

const select = (state: RunState, location: Location): RunState =>
  revealSelection({ ...state, selection: withLocation(scopeOf(state), state.selection, location) });

/** Selects the next or the previous host in the hosts pane. From a loop item, it selects the item of the same label. */
function nextHost(state: RunState, { entry }: Location, direction: 1 | -1): RunState {
  const { entries } = state.run;
  const task = selectedJoined(state);
  const results = task ? sortedResults(scopeOf(state), task) : [];
  const own = entries.resultOf(entry);
  const next = results[results.indexOf(own) + direction];
  if (!task || !next) {
    const place = results.length === 1 ? 'only' : direction > 0 ? 'last' : 'first';
    return say(state, `${hostLabel(state.run.hostName(entry))} is the ${place} host in the hosts pane.`);
  }
  const item = entry === own ? undefined : sameItemIn(entries, next, entry);
  const selection = withLocation(scopeOf(state), state.selection, task.locationOf(item ?? next));
  return item ? revealSelection({ ...state, selection }) : { ...state, selection };
}

export function reduceFieldFinder(state: RunState, view: FieldFinderView, { type }: FocusAction): RunState | null {
  if (type !== 'open' && type !== 'nextPane') return null;
  if (view.answered !== view.typed) return withTopView(state, { ...view, isEntered: type === 'open' });
  const field = view.fields[clamp(view.cursor, 0, view.fields.length - 1)];
  if (!field) return state;
  const path = pathOfId(field.path);
  if (type === 'nextPane') return withTopView(state, { ...view, typed: path.slice(1), cursor: 0, top: 0 });
  return goToField(enterPane(closeView(state), 'result'), view.location, path);
}

export function fieldsFound(
  state: RunState,
  asking: FieldFinderView,
  answered: string,
  fields: readonly Field[],
): RunState {
  const view = { ...asking, fields, answered, isEntered: false };
  const found = withTopView(state, view);
  return (asking.isEntered && reduceFieldFinder(found, view, { type: 'open' })) || found;
}

function goToField(state: RunState, { task, entry }: Location, path: string): RunState {
  const { entries } = task.run;
  const { document, branch } = revealed(state.result.document, { id: path, row: 0 });
  if (branch) return withResult(state, { document: withFold(document, branch, true) });
  // The field belongs to another item, or to the loop itself. Select that, and the cursor follows once it has loaded.
  const owner = itemOfPath(entries, entry, path) ?? entries.resultOf(entry);
  if (owner !== entry) return select(withResult(state, { document }), { task, entry: owner });
  // The tree has no node for this field, such as a loop's `results`, so switch to JSON text, which has every field.
  return withResult(state, { document, isJson: true });
}
