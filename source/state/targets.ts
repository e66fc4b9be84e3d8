import { lineOf } from '../analysis/bodies.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import { locationAtLine } from '../analysis/output-search.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import type { Locatable } from '../project/places.ts';
import { stringifyJson } from '../util/json.ts';
import type { Target } from './actions.ts';
import { describeLocation } from './content/result-diff.ts';
import type { Document } from './document/document.ts';
import { jqOf, wholeValueOf } from './document/node.ts';
import { cursorIndex, rowsOf } from './document/rows.ts';
import { viewSize } from './notices.ts';
import { paneSize } from './panes/layout.ts';
import { hostList } from './panes/lists.ts';
import { mostTelling } from './panes/selection.ts';
import { selectedNode } from './panes/task-rows.ts';
import { openRawLog } from './raw-log/reduce.ts';
import { logLinesOf } from './raw-log/rows.ts';
import { scopeOf, selectedLocation, selectedTask } from './selectors.ts';
import { request, say, type RawLogView, type RunState, type Size } from './state.ts';
import { LOADING, openView, topView } from './views.ts';

// `r`, `y`, `d`, `f` and `v` act on the row under the cursor. A table or a menu says what its row stands for; here the others do.

export function targetAtCursor(state: RunState): Target {
  const view = topView(state);
  if (view?.kind === 'rawLog') return rawLogTarget(state, view);
  if (view?.kind === 'document') {
    const place = view.name === 'resultDiff' ? undefined : { run: state.run, line: lineOfRun(state) };
    const location = view.name === 'resultDiff' ? view.second : null;
    const sources = view.name === 'details' ? fatalErrors(state.run) : undefined;
    return { ...fieldAtCursor(state, view.document, viewSize(state)), location, place, sources };
  }
  return view
    ? { copy: null, location: null, place: { run: state.run, line: lineOfRun(state) } }
    : { ...paneTarget(state), sources: paneSources(state) };
}

/** The selected failure, else an error that stands above the result, else the selected task. */
function paneSources(state: RunState): Locatable[] {
  const task = selectedTask(state);
  const shown = state.result.document.roots.flatMap(({ sourceOf }) => sourceOf ?? []);
  const errors = shown.filter((each) => !('entry' in each));
  if (!task) return errors;
  const location = { task, entry: state.selection.entry };
  return state.run.entries.isFailure(location.entry) ? [location, ...errors] : [...errors, location];
}

const lineOfRun = ({ run }: RunState) => fatalErrors(run)[0]?.line ?? run.line;

function paneTarget(state: RunState): Target {
  const { run, selection, panes } = state;
  const { play, task } = selection;
  const location = selectedLocation(state);
  const at = (line: number | null | undefined) => ({ run, line: line ?? lineOfRun(state) });
  if (panes.focus === 'plays')
    return { location, place: at(play?.line), copy: play && { text: nameOf(play), what: "the play's name" } };
  const node = selectedNode(state);
  if (panes.focus === 'tasks' && node && node.kind !== 'task') {
    const copy = node.name ? { text: node.name, what: `the ${node.kind}'s name` } : null;
    return { location, place: at(node.tasks[0].first.line), copy };
  }
  if (panes.focus === 'tasks')
    return { location, place: at(task?.line), copy: task && { text: nameOf(task), what: "the task's name" } };
  const place = at(location ? (lineOf(run, location.entry) ?? task?.line) : (fatalErrors(run)[0]?.line ?? task?.line));
  if (panes.focus === 'hosts') return { location, place, copy: hostRowText(state) };
  return { location, place, ...fieldAtCursor(state, state.result.document, paneSize(state, 'result')) };
}

function hostRowText(state: RunState): Target['copy'] {
  const { run } = state;
  const { items, cursor } = hostList(state);
  const row = items[cursor];
  if (!row) return null;
  const cause = run.entries.cause(row.entry);
  if (cause !== null) return { text: cause, what: 'the cause' };
  if (row.kind === 'item') return { text: run.entries.label(row.entry) ?? '', what: "the item's label" };
  if (row.kind !== 'group') return { text: run.hostName(row.entry), what: "the host's name" };
  return { text: row.group.members.map((member) => run.hostName(member)).join(','), what: "the hosts' names" };
}

function fieldAtCursor({ wraps }: RunState, document: Document, { width }: Size): Pick<Target, 'copy' | 'path'> {
  const rows = rowsOf(document, { width, wraps });
  const branch = rows[cursorIndex(document, rows)]?.branch;
  if (!branch) return { copy: null };
  const value = wholeValueOf(branch);
  const path = jqOf(branch);
  return {
    path,
    copy: { text: typeof value === 'string' ? value : stringifyJson(value, 2), what: path ?? 'the text' },
  };
}

function rawLogTarget(state: RunState, view: RawLogView): Target {
  const { line } = view.cursor;
  const runs = state.store.runs.filter(({ source }) => source.log === view.log);
  const { text } = logLinesOf(view, viewSize(state)).line(line);
  return { copy: { text, what: `line ${line}` }, location: locationAtLine(runs, line) };
}

export function copyTarget(state: RunState, { copy }: Target): RunState {
  return copy ? request(state, { type: 'copy', ...copy }) : say(state, 'There is nothing here to copy.');
}

export function rawLogAtTarget(state: RunState, { location, place }: Target): RunState {
  if (place) return openRawLog(state, place.run, place.line);
  if (!location) return openRawLog(state, state.run, lineOfRun(state));
  const { task, entry } = location;
  return openRawLog(state, task.run, (entry ? lineOf(task.run, entry) : null) ?? task.line);
}

/** The first time marks a result, and the second compares another with it. */
export function markTarget(state: RunState, target: Target): RunState {
  let { location } = target;
  if (location?.entry === 0)
    location = mostTelling(scopeOf({ run: location.task.run, filter: state.filter }), location.task, null);
  if (!location?.entry) return say(state, 'This row is not a result, so there is nothing to compare.');
  const { marked } = state;
  if (!marked)
    return say(
      { ...state, marked: location },
      `Marked; d on another result compares it with ${describeLocation(location)}`,
    );
  const unmarked = { ...state, marked: null };
  if (marked.entry === location.entry) return say(unmarked, 'The mark is cleared.');
  return openView(unmarked, {
    kind: 'document',
    name: 'resultDiff',
    first: marked,
    second: location,
    document: LOADING,
  });
}
