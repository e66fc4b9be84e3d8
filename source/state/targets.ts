import { nameOf } from '../analysis/outcome-words.ts';
import { locationAtLine } from '../analysis/output-search.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import type { Locatable } from '../project/places.ts';
import type { Location } from '../store/task.ts';
import type { Target } from './actions.ts';
import { describeLocation } from './content/result-diff.ts';
import type { Document } from './document/document.ts';
import { jqOf, wholeOf } from './document/node.ts';
import { rowAtCursor } from './document/rows.ts';
import { viewSize } from './notices.ts';
import { paneSize } from './panes/layout.ts';
import { hostList } from './panes/lists.ts';
import { mostRelevantResult } from './panes/selection.ts';
import { selectedNode } from './panes/task-rows.ts';
import { openRawLog, openRawLogAt } from './raw-log/reduce.ts';
import { logLinesOf } from './raw-log/rows.ts';
import { scopeOf, selectedLocation, selectedTask } from './selectors.ts';
import { request, say, type RawLogView, type RunState, type Size } from './state.ts';
import { LOADING, openView, topView } from './views.ts';

// `r`, `y`, `d`, `f` and `v` act on the row under the cursor, which a `Target` describes. Tables and menus supply their
// own targets. This file makes those of the panes, the documents and the raw log.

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

/** What `v` looks for, in order: the selected failure, the fatal errors shown above the result, the selected task. */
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
    return {
      location,
      place: location && !task?.line ? undefined : at(task?.line),
      copy: task && { text: nameOf(task), what: "the task's name" },
    };
  const place = location ? undefined : at(fatalErrors(run)[0]?.line ?? task?.line);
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

function fieldAtCursor({ wraps }: RunState, document: Document, size: Size): Pick<Target, 'copy' | 'path'> {
  const branch = rowAtCursor(document, { ...size, wraps })?.branch;
  if (!branch) return { copy: null };
  const { value, written, section, key } = wholeOf(branch);
  const path = jqOf(branch);
  const what = path ?? (section ? `the section "${key}"` : 'the text');
  if (section && value === null) return { path, copy: null };
  const text = typeof value === 'string' ? value : written;
  return { path, copy: text === undefined ? { json: value, what } : { text, what } };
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
  return location ? openRawLogAt(state, location) : openRawLog(state, state.run, lineOfRun(state));
}

/** The result that a row refers to. For a task, that is its most relevant result. Null if there is none. */
function resultOf({ filter }: RunState, { location }: Target): Location | null {
  const result =
    location?.entry === 0
      ? mostRelevantResult(scopeOf({ run: location.task.run, filter }), location.task, null)
      : location;
  return result?.entry ? result : null;
}

export function copyResultAt(state: RunState, target: Target): RunState {
  const location = resultOf(state, target);
  if (!location) return say(state, 'This row is not a result, so there is nothing to copy.');
  return request(state, { type: 'copyResult', location });
}

/** Handles `d`. The first press marks a result, and the second compares another result with the marked one. */
export function markTarget(state: RunState, target: Target): RunState {
  const location = resultOf(state, target);
  if (!location) return say(state, 'This row is not a result, so there is nothing to compare.');
  const { marked } = state;
  if (!marked)
    return say(
      { ...state, marked: location },
      `Marked ${describeLocation(location)}. Press d on another result to compare.`,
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
