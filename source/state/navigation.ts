import { hostPattern, NO_FILTER, oneHost, type Filter } from '../analysis/filter.ts';
import type { NameMatch } from '../analysis/name-search.ts';
import type { Hit } from '../analysis/output-search.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { unfinishedHosts } from '../diagnosis/unfinished.ts';
import { realFailures } from '../diagnosis/verdict.ts';
import { isFailure } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import { plural } from '../util/words.ts';
import { sortedResults } from './panes/host-rows.ts';
import { enterPane, withHostList } from './panes/reduce.ts';
import { firstRealFailure, landing, withLocation } from './panes/selection.ts';
import { NO_SEARCH, openRawLog } from './raw-log/reduce.ts';
import { newFailure, scopeOf, selectedJoined, selectedLocation } from './selectors.ts';
import { NO_FOLDS, say, type Matches, type RunState, type State } from './state.ts';
import { closeAllViews, closeView, openView, queryView, topView } from './views.ts';

// Ways to get from one place in the input to another.

export function withRun(state: State, run: Run): RunState {
  if (state.run === run) return { ...state, run };
  // Only the history is about more than one run.
  const { history } = state.closedTables;
  return { ...state, run, closedTables: { history }, taskList: { ...NO_FOLDS, opensAll: state.taskList.opensAll } };
}

/** Selects what the run should open on, and gives the keys to the pane that shows it. */
export function land(state: RunState): RunState {
  const selected = { ...state, selection: landing(scopeOf(state), state.selection) };
  // A loop's items would push the other failed hosts out of a small pane.
  const landed = hasSeveralFailures(selected) ? selected : revealSelection(selected);
  const location = selectedLocation(landed);
  const hasFailed = location !== null && isFailure(state.run.entries.outcome(location.entry));
  const otherwise = fatalErrors(state.run).length > 0 ? 'result' : 'tasks';
  return { ...landed, panes: { ...state.panes, focus: hasFailed ? 'hosts' : otherwise } };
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

/** A question that can be asked of any run stays open, and is asked of this one. */
export function showRun(state: State, run: Run): RunState {
  const query = state.views.find((view) => view.kind === 'table' && 'query' in view)?.query;
  const shown = land(withRun(closeAllViews(state), run));
  const isGeneral =
    query?.name === 'changes' || query?.name === 'hosts' || (query?.name === 'field' && !query.choice.tasks);
  return isGeneral ? openView(shown, queryView(query)) : shown;
}

/** Closes all views and selects the location, in whichever run it is. `find` is text to show in its result. */
export function goTo(before: RunState, location: Location, find?: string): RunState {
  let state = withRun(closeAllViews(before), location.task.run);
  const isShown = location.entry ? scopeOf(state).hasLocation(location) : scopeOf(state).joined(location.task);
  if (!isShown) state = say({ ...state, filter: NO_FILTER }, 'The filters are cleared, since they hid this.');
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

/** Narrowing to hosts that failed, or were stopped, goes to where that happened. */
export function setFilter(before: RunState, change: Partial<Filter>): RunState {
  const state = { ...before, filter: { ...before.filter, ...change } };
  if (!change.hosts) return state;
  const scope = scopeOf(state);
  const selected = selectedLocation(state);
  if (selected && scope.hasLocation(selected) && isFailure(state.run.entries.outcome(selected.entry))) return state;
  const stopped = unfinishedHosts(state.run).find(
    ({ host, isCertain }) => isCertain && scope.hasHostNamed(host),
  )?.lastTask;
  const location = firstRealFailure(scope) ?? (stopped && { task: stopped, entry: 0 });
  if (!location) return state;
  return enterPane(revealSelection({ ...state, selection: withLocation(scope, state.selection, location) }), 'hosts');
}

function markFailuresSeen(state: RunState, run: Run): RunState {
  return { ...state, seenUpTo: realFailures(run).reduce((latest, { entry }) => Math.max(latest, entry), 0) };
}

/** Real failures, unless there are none or the status filter asks for others. One that was just announced comes first. */
export function nextFailure(state: RunState, direction: 1 | -1): RunState {
  const { run } = state;
  const scope = scopeOf(state);
  const all = scope.failures();
  const real = all.filter(({ entry }) => isFailure(run.entries.outcome(entry)));
  const failures = inScreenOrder(state, real.length > 0 && !scope.filter.outcomes ? real : all);
  const announced = newFailure(state);
  const target = announced ?? neighbourOfSelection(state, failures, direction);
  if (!target) return say(state, scope.isNarrowed ? 'No failure matches the filters.' : 'No task failed in this run.');

  const arrived = goTo(announced ? markFailuresSeen(state, announced.task.run) : state, target);
  const place = failures.findIndex(({ entry }) => entry === target.entry) + 1;
  if (place === 0) return arrived;
  const counted = plural(failures.length, real.length > 0 ? 'failure' : 'ignored or rescued failure');
  const others = all.length - failures.length;
  return say(arrived, `${place} of ${counted}${others > 0 ? ` (! also lists ${others} ignored or rescued)` : ''}`);
}

/** By task, and within a task as the hosts pane has them. */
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

/** The first of `locations` after the selection, or the last before it, going round the end. */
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

/** Goes to the match that `matches.index` names, and keeps the rest for `n` and `N`. */
export function visitMatch(before: RunState, matches: Matches): RunState {
  const state = { ...before, matches };
  const name = 'names' in matches ? matches.names[matches.index] : undefined;
  const hit = 'hits' in matches ? matches.hits[matches.index] : undefined;
  if (name) return visitName(state, name);
  return hit ? visitHit(state, hit) : state;
}

function visitName(state: RunState, match: NameMatch): RunState {
  if (match.kind === 'task') return goTo(state, { task: match.task.first, entry: 0 });
  if (match.kind !== 'play') {
    const hosts = match.kind === 'host' ? oneHost(match.name) : hostPattern(match.name, match.run.inventory);
    return setFilter(withRun(state, match.run), { hosts });
  }
  const [task] = scopeOf({ run: match.run, filter: state.filter }).play(match.play).tasks;
  return task ? goTo(state, { task: task.first, entry: 0 }) : say(state, 'No task ran in that play.');
}

function visitHit(state: RunState, { task, entry, line, match }: Hit): RunState {
  // The result pane shows text as it reads, not as JSON escapes it.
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

export function undoOneLayer(state: RunState): RunState {
  const { search, outcomes, hosts } = state.filter;
  const announced = newFailure(state);
  if (state.views.length > 0) return closeView(state);
  if (announced) return markFailuresSeen(state, announced.task.run);
  if (search !== null) return setFilter(state, { search: null });
  if (outcomes) return setFilter(state, { outcomes: null });
  if (hosts) return setFilter(state, { hosts: null });
  return { ...state, matches: null, marked: null };
}
