import { countChanges } from '../analysis/changes/changed-entries.ts';
import { hostPattern, NO_FILTER, oneHost, type Filter } from '../analysis/filter.ts';
import type { NameMatch } from '../analysis/name-search.ts';
import type { Hit } from '../analysis/output-search.ts';
import { changesQuery } from '../analysis/queries.ts';
import type { Scope } from '../analysis/scope.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { realFailures, statusOf } from '../diagnosis/verdict.ts';
import { isFailure } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import { plural } from '../util/words.ts';
import { sortedResults } from './panes/host-rows.ts';
import { enterPane, withHostList } from './panes/reduce.ts';
import { firstRealFailure, openingSelection, withLocation } from './panes/selection.ts';
import { NO_SEARCH, openRawLog } from './raw-log/reduce.ts';
import { hasOneResult, newFailure, scopeOf, selectedJoined, selectedLocation } from './selectors.ts';
import { NO_FOLDS, say, type Matches, type RunState, type State } from './state.ts';
import { asJump, undoLatest } from './undo.ts';
import { closeAllViews, closeView, openView, queryView, topView } from './views.ts';

// The ways to move the selection to another place in the input: another run, a failure, a match or a filter's rows.

export function withRun(state: State, run: Run): RunState {
  if (state.run === run) return { ...state, run };
  // Forget the closed tables, except the history, which is not about a single run.
  const { history } = state.closedTables;
  return { ...state, run, closedTables: { history }, taskList: { ...NO_FOLDS, opensAll: state.taskList.opensAll } };
}

/** Selects the row that the run should open on, and focuses the pane that shows it. */
export function selectOpeningRow(state: RunState): RunState {
  const selected = { ...state, selection: openingSelection(scopeOf(state), state.selection) };
  // If several hosts failed, a loop stays folded, since its items would push the other hosts out of a small pane.
  const opened = hasSeveralFailures(selected) ? selected : revealSelection(selected);
  const location = selectedLocation(opened);
  const hasFailed = location !== null && isFailure(state.run.entries.outcome(location.entry));
  const otherwise = fatalErrors(state.run).length > 0 ? 'result' : 'tasks';
  const focus = hasFailed ? 'hosts' : otherwise;
  return { ...opened, panes: { ...state.panes, focus: hasOneResult(state.run) ? 'result' : focus } };
}

function hasSeveralFailures(state: RunState): boolean {
  const task = selectedJoined(state);
  const second = task && sortedResults(scopeOf(state), task)[1];
  return Boolean(second && state.run.entries.isFailure(second));
}

/** Unfolds a loop if the selection is one of its items, or if it failed. */
export function revealSelection(state: RunState): RunState {
  const { entries } = state.run;
  const { entry } = state.selection;
  const result = entries.resultOf(entry);
  const isWanted = entries.isLoop(result) && (result !== entry || entries.isFailure(entry));
  if (!isWanted || state.hostList.folds.get(result)) return state;
  return withHostList(state, { folds: new Map(state.hostList.folds).set(result, true) });
}

/**
 * Opens the changes view for a dry run that passed, since a dry run is made to see what would change. Does nothing if
 * another view is open.
 */
export function withChangesOfDryRun(state: RunState): RunState {
  const { run, views, store } = state;
  const isWanted = run.isCheckMode && views.length === 0 && !store.requested && statusOf(run) === 'ok';
  return isWanted && countChanges(scopeOf(state)).tasks > 0 ? openView(state, queryView(changesQuery)) : state;
}

/** Switches to another run. A view that applies to any run, such as the changes, is opened again for the new run. */
export function showRun(state: State, run: Run): RunState {
  const query = state.views.find((view) => view.kind === 'table' && 'query' in view)?.query;
  const shown = selectOpeningRow(withRun(closeAllViews(state), run));
  const isGeneral =
    query?.name === 'changes' || query?.name === 'hosts' || (query?.name === 'field' && !query.choice.tasks);
  return isGeneral ? openView(shown, queryView(query)) : withChangesOfDryRun(shown);
}

/** Closes all views and selects the location, in whichever run it is. `find` is text to show in its result. */
export function goTo(before: RunState, location: Location, find?: string): RunState {
  let state = withRun(closeAllViews(before), location.task.run);
  const isShown = location.entry ? scopeOf(state).hasLocation(location) : scopeOf(state).joined(location.task);
  if (!isShown)
    state = say(
      { ...state, filter: NO_FILTER },
      'The filters were cleared to show this result. Press Esc to restore them.',
    );
  state = revealSelection({ ...state, selection: withLocation(scopeOf(state), state.selection, location) });
  if (find === undefined) {
    const pane = location.entry ? 'hosts' : 'tasks';
    return enterPane(state, state.panes.isZoomed ? state.panes.focus : pane);
  }
  return enterPane(
    { ...state, result: { ...state.result, wanted: find, attempt: state.result.attempt + 1 } },
    'result',
  );
}

/**
 * Changes the filter, and focuses the tasks pane. If the filter selects hosts that failed or were stopped, the
 * selection goes to where that happened instead.
 */
export function setFilter(before: RunState, change: Partial<Filter>): RunState {
  const state = { ...before, filter: { ...before.filter, ...change } };
  if (Object.values(change).every((part) => part === null)) return state;
  const scope = scopeOf(state);
  const selected = selectedLocation(state);
  const isOnFailure = selected && scope.hasLocation(selected) && isFailure(state.run.entries.outcome(selected.entry));
  if (change.hosts && isOnFailure) return state;
  const location = change.hosts && firstFailureOrStop(scope);
  if (!location) return state.panes.isZoomed ? state : enterPane(state, 'tasks');
  return enterPane(revealSelection({ ...state, selection: withLocation(scope, state.selection, location) }), 'hosts');
}

function firstFailureOrStop(scope: Scope): Location | undefined {
  const stop = endingOf(scope.run)
    .unfinishedHosts()
    .find(({ host, isCertain }) => isCertain && scope.hasHostNamed(host));
  return firstRealFailure(scope) ?? (stop?.lastTask ? { task: stop.lastTask, entry: 0 } : undefined);
}

function markFailuresSeen(state: RunState, run: Run): RunState {
  return { ...state, seenUpTo: realFailures(run).reduce((latest, { entry }) => Math.max(latest, entry), 0) };
}

/**
 * Handles `e` and `E`. Ignored and rescued failures are skipped, unless there are no others or a status filter is set.
 * A new failure that the header has just announced comes first.
 */
export function nextFailure(state: RunState, direction: 1 | -1): RunState {
  const { run } = state;
  const scope = scopeOf(state);
  const all = scope.failures();
  const real = all.filter(({ entry }) => isFailure(run.entries.outcome(entry)));
  const failures = inScreenOrder(state, real.length > 0 && !scope.filter.outcomes ? real : all);
  const announced = newFailure(state);
  const target = announced ?? neighbourOfSelection(state, failures, direction);
  if (!target) return say(state, scope.isNarrowed ? 'No failure matches the filters.' : 'No task failed in this run.');

  const arrived = asJump(state, goTo(announced ? markFailuresSeen(state, announced.task.run) : state, target));
  const place = failures.findIndex(({ entry }) => entry === target.entry) + 1;
  if (place === 0) return arrived;
  const counted = plural(failures.length, real.length > 0 ? 'failure' : 'ignored or rescued failure');
  const others = all.length - failures.length;
  return say(
    arrived,
    `${place} of ${counted}${others > 0 ? `. Press ! to also see ${others} ignored or rescued.` : ''}`,
  );
}

/** Sorts failures by task, and within a task in the order of the hosts pane. */
function inScreenOrder(state: RunState, failures: Location[]): Location[] {
  const scope = scopeOf(state);
  const wanted = new Set(failures.map(({ entry }) => entry));
  const tasks = new Set(failures.map(({ task }) => scope.joined(task)));
  return scope
    .tasks()
    .filter((task) => tasks.has(task))
    .flatMap((task) =>
      sortedResults(scope, task).flatMap((entry) => (wanted.has(entry) ? [task.locationOf(entry)] : [])),
    );
}

/** The first of `locations` after the selection, or the last before it, wrapping around at the ends. */
function neighbourOfSelection(state: RunState, locations: Location[], direction: 1 | -1): Location | undefined {
  const { run, selection } = state;
  const at = locations.findIndex(({ entry }) => entry === run.entries.resultOf(selection.entry));
  if (at >= 0) return locations.at((at + direction) % locations.length);
  const tasks = scopeOf(state).tasks();
  const selected = selectedJoined(state);
  const earlier = new Set(tasks.slice(0, selected ? tasks.indexOf(selected) : 0).flatMap(({ parts }) => parts));
  if (direction > 0) return locations.find(({ task }) => !earlier.has(task)) ?? locations[0];
  return locations.findLast(({ task }) => earlier.has(task)) ?? locations.at(-1);
}

/** Closes any finder, goes to the match that `matches.index` names, and keeps the rest for `n` and `N`. */
export function visitMatch(before: RunState, matches: Matches): RunState {
  const isInFinder = ['nameFinder', 'outputFinder'].includes(topView(before)?.name ?? '');
  const state = { ...(isInFinder ? closeView(before) : before), matches };
  const name = 'names' in matches ? matches.names[matches.index] : undefined;
  const hit = 'hits' in matches ? matches.hits[matches.index] : undefined;
  if (name?.kind === 'task' || name?.kind === 'play') return asJump(before, visitName(state, name));
  if (!name) return hit ? asJump(before, visitHit(state, hit)) : state;
  const hosts = name.kind === 'host' ? oneHost(name.name) : hostPattern(name.name, name.run.inventory);
  return setFilter(withRun(state, name.run), { hosts });
}

function visitName(state: RunState, match: Extract<NameMatch, { kind: 'task' | 'play' }>): RunState {
  if (match.kind === 'task') return goTo(state, { task: match.task.first, entry: 0 });
  const [task] = scopeOf({ run: match.run, filter: state.filter }).play(match.play).tasks;
  return task ? goTo(state, { task: task.first, entry: 0 }) : say(state, 'No task ran in that play.');
}

function visitHit(state: RunState, { task, entry, line, match }: Hit): RunState {
  // The match is raw log text, with JSON's escapes. The result pane shows the text without them.
  const shown = match.replace(/\\(["\\])/g, '$1').replace(/\\n.*/s, '');
  if (task && entry) return goTo(state, { task, entry }, shown || undefined);
  return openRawLog(topView(state)?.kind === 'rawLog' ? closeView(state) : state, state.run, line, match);
}

export function nextMatch(state: RunState, direction: 1 | -1): RunState {
  const { matches } = state;
  if (!matches) return say(state, NO_SEARCH);
  const count = 'names' in matches ? matches.names.length : matches.hits.length;
  const index = (matches.index + direction + count) % count;
  return visitMatch(say(state, `${index + 1} of ${plural(count, 'match')} for "${matches.query}"`), {
    ...matches,
    index,
  });
}

/** Handles Esc. With no view open, it first dismisses the notice of a new failure. Otherwise it undoes one step. */
export function goBack(state: RunState): RunState {
  const announced = state.views.length === 0 && newFailure(state);
  return announced ? markFailuresSeen(state, announced.task.run) : undoLatest(state);
}
