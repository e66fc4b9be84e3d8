import { parsePath } from '../analysis/field/path.ts';
import type { FieldQuery } from '../analysis/field/tables.ts';
import type { Subject } from '../analysis/subject.ts';
import type { Spot, Task } from '../store/task.ts';
import type { Target } from './actions.ts';
import { jqOf } from './document/node.ts';
import { scopeOf } from './selectors.ts';
import { say, type RunState } from './state.ts';
import { closeView, toggleSurvey, topView } from './views.ts';

/** What a task is usually run for, where no field is under the cursor. */
const USUAL_FIELDS = ['stdout', 'msg'];

/** `f`: the field under the cursor, on every host. */
export function openField(state: RunState, { spot, path }: Target): RunState {
  if (topView(state)?.name === 'field') return closeView(state);
  const last = lastSubject(state, spot);
  if (!path && last) return toggleSurvey(state, last);
  const text = path ?? usualPath(state, spot);
  if (!text) return say(state, 'Put the cursor on a field in the result pane (4), and f shows it on every host.');
  const query = queryOf(text.replace(/ \| \.$/, ''), spot);
  const isSame = last?.query.path.text === query.path.text && last.query.label === query.label;
  return toggleSurvey(state, isSame ? last : { kind: 'field', query });
}

/** The field that was last asked of this task, so that `f` goes back to it after a visit to a result. */
function lastSubject(state: RunState, spot: Spot | null): Extract<Subject, { kind: 'field' }> | null {
  const view = state.closedTables.field;
  if (!spot || !view || !('subject' in view) || view.subject.kind !== 'field') return null;
  const { tasks } = view.subject.query;
  const parts: readonly Task[] = scopeOf(state).joined(spot.task)?.parts ?? [];
  return !tasks || tasks.some((task) => parts.includes(task)) ? view.subject : null;
}

function usualPath({ result }: RunState, spot: Spot | null): string | null {
  if (!spot || result.spot?.entry !== spot.entry) return null;
  const fields = USUAL_FIELDS.flatMap((key) => result.document.roots.filter((root) => root.path && root.key === key));
  return fields[0] ? jqOf(fields[0]) : null;
}

/** Hosts may loop in different orders, so an item is asked for by its label and not by its place. */
function queryOf(text: string, spot: Spot | null): FieldQuery {
  if (!spot) return { path: parsePath(text), tasks: null };
  const { entries } = spot.task.run;
  const [prefix, index] = /^\.results\[(\d+)\]/.exec(text) ?? [];
  const item = entries.items(entries.resultOf(spot.entry))[Number(index)];
  if (prefix === undefined || item === undefined) return { path: parsePath(text), tasks: [spot.task] };
  return { path: parsePath(text.slice(prefix.length)), tasks: [spot.task], label: entries.label(item) ?? '' };
}
