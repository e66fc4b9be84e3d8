import { parsePath } from '../analysis/field/path.ts';
import type { FieldChoice } from '../analysis/field/tables.ts';
import { fieldQuery, type FieldQuery } from '../analysis/queries.ts';
import type { Location, Task } from '../store/task.ts';
import type { Target } from './actions.ts';
import { childrenOf, jqOf } from './document/node.ts';
import { scopeOf } from './selectors.ts';
import { say, type RunState } from './state.ts';
import { closeView, toggleTable, topView } from './views.ts';

/** The fields that `f` tries when the cursor is not on a field. */
const USUAL_FIELDS = ['stdout', 'msg'];

/** Handles `f`, which shows the field under the cursor on every host. */
export function openField(state: RunState, { location, path }: Target): RunState {
  if (topView(state)?.name === 'field') return closeView(state);
  const last = lastQuery(state, location);
  if (!path && last) return toggleTable(state, last);
  const text = path ?? usualPath(state, location);
  if (!text) return say(state, 'Select a field in the result pane (4), then press f to see it on every host.');
  const choice = choiceOf(text, location);
  const isSame = last?.choice.path.text === choice.path.text && last.choice.label === choice.label;
  return toggleTable(state, isSame ? last : fieldQuery(choice));
}

/** The last field query, if it was for this task, so that `f` returns to it after a visit to a result. */
function lastQuery(state: RunState, location: Location | null): FieldQuery | null {
  const query = state.closedTables.field?.query;
  if (!location || query?.name !== 'field') return null;
  const { tasks } = query.choice;
  const parts: readonly Task[] = scopeOf(state).joined(location.task)?.parts ?? [];
  return !tasks || tasks.some((task) => parts.includes(task)) ? query : null;
}

function usualPath({ result }: RunState, location: Location | null): string | null {
  if (!location || result.location?.entry !== location.entry) return null;
  const { roots, parsed } = result.document;
  const own = roots
    .filter(({ section, isJson }) => section === 'fields' || isJson)
    .flatMap((root) => childrenOf(root, parsed));
  const [field] = USUAL_FIELDS.flatMap((key) => own.filter((each) => each.path && each.key === key));
  return field ? jqOf(field) : null;
}

/** The field to show on every host. A loop item is chosen by its label, since hosts may loop in different orders. */
function choiceOf(text: string, location: Location | null): FieldChoice {
  if (!location) return { path: parsePath(text), tasks: null };
  const { entries } = location.task.run;
  const [prefix, index] = /^\.results\[(\d+)\]/.exec(text) ?? [];
  const item = entries.items(entries.resultOf(location.entry))[Number(index)];
  if (prefix === undefined || item === undefined) return { path: parsePath(text), tasks: [location.task] };
  return { path: parsePath(text.slice(prefix.length)), tasks: [location.task], label: entries.label(item) ?? '' };
}
