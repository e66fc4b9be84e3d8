import type { Filter } from '../analysis/filter.ts';
import { NameSearch } from '../analysis/name-search.ts';
import type { Query, QueryContext } from '../analysis/query.ts';
import { Scope } from '../analysis/scope.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { realFailures, statusOf } from '../diagnosis/verdict.ts';
import { Flag } from '../store/entries.ts';
import type { JoinedTask } from '../store/joined.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Location, Task } from '../store/task.ts';
import { isSameList, memoLast } from '../util/memo.ts';
import { hasInserted } from './document/document.ts';
import type { Answer, RunState, State } from './state.ts';

// Small functions of the state, which both the reducers and the components use.

/** The run on the screen, with the filters applied. */
export const scopeOf = ({ run, filter }: Pick<RunState, 'run' | 'filter'>): Scope => Scope.of(run, filter);

const nameSearchFor = memoLast(
  (store: Store, run: Run, filter: Filter, _revision: number) => new NameSearch(store, run, filter),
);

export const nameSearchOf = ({ store, run, filter }: RunState): NameSearch =>
  nameSearchFor(store, run, filter, store.revision);

/** The selected task, unless the filters leave nothing to select. */
export function selectedTask(state: RunState): Task | null {
  const { task } = state.selection;
  return task && scopeOf(state).hasTask(task) ? task : null;
}

/** The selected task, joined across all its serial batches. */
export function selectedJoined(state: RunState): JoinedTask | null {
  const task = selectedTask(state);
  return task && scopeOf(state).joined(task);
}

export function selectedLocation(state: RunState): Location | null {
  const task = selectedTask(state);
  return task && state.selection.entry ? { task, entry: state.selection.entry } : null;
}

/** Whether a run has exactly one result, as a page copied from ARA or an ad-hoc command on one host does. */
export function hasOneResult({ plays, entries }: Run): boolean {
  const [task, other] = plays.length === 1 ? (plays[0]?.tasks ?? []) : [];
  return task !== undefined && !other && task.firstResult !== 0 && entries.next(task.firstResult) === 0;
}

/** Whether the tasks pane starts with an Overview row. A run that passed has one, as it has no failure to open at. */
export const hasOverview = ({ run, isNarrowed }: Scope): boolean =>
  !isNarrowed && Boolean(run.recap?.size) && !run.isAdHoc && !hasOneResult(run) && statusOf(run) === 'ok';

export const isOnOverview = (state: RunState): boolean => state.selection.play === null && hasOverview(scopeOf(state));

export const contextOf = (state: RunState): QueryContext => ({
  store: state.store,
  runs: [state.run],
  width: state.size.width,
});

export function answerKey(state: RunState, query: Query<unknown>): unknown[] {
  return [query, state.filter, query.runs ? null : state.run, ...(query.key?.(contextOf(state)) ?? [])];
}

/** The value, progress or error of a query, for the current run and filters. */
export function answerOf<Value>(state: RunState, query: Query<Value>): Answer<Value> | undefined {
  const key = answerKey(state, query);
  return Object.values(state.answers).find((answer) => isSameList(answer.key, key)) as Answer<Value> | undefined;
}

/** Whether the result pane has a Source or a Why section. */
export const showsSource = ({ result }: State): boolean => hasInserted(result.document);

/** Whether the run's outcome can be shown. Until its end has been read, a run is neither passed nor incomplete. */
export function isOutcomeKnown({ run, store, input }: RunState): boolean {
  return input.phase === 'done' || endingOf(run).isOver() || run !== store.runs.at(-1);
}

export const isUnderWay = ({ run, input }: RunState): boolean =>
  input.phase === 'live' && !endingOf(run).isOver() && !run.isAdHoc;

/** The task that a live run is in. Null if the run is not live, or is between two plays. */
export function runningTask(state: RunState): Task | null {
  if (!isUnderWay(state)) return null;
  // Under the free strategy, use the task of the host that has been running longest, which may be far behind.
  const [slowest] = state.run.record?.running.values() ?? [];
  return slowest ?? state.run.plays.at(-1)?.tasks.at(-1) ?? null;
}

/** All tasks that hosts are in. There can be several under the free strategy, but only a recording tells of them. */
export function runningTasks(state: RunState): ReadonlySet<Task> {
  const task = runningTask(state);
  return new Set(task ? [task, ...(state.run.record?.running.values() ?? [])] : []);
}

export const isCommandRunning = ({ input: { writer } }: State): boolean => writer !== null && writer !== 'pipe';

/** Whether this is a loop of the running task that has neither ended nor failed. Such a loop is not shown as ok yet. */
export function isLooping({ task, entry }: Location, running: Task | null): boolean {
  const { entries } = task.run;
  return task === running && entries.has(entry, Flag.open) && !entries.isFailure(entry);
}

/** The first failure in a live input's latest run that the user has neither visited nor dismissed. */
export function newFailure({ store, input, isFollowing, seenUpTo }: State): Location | null {
  const run = store.runs.at(-1);
  if (input.phase !== 'live' || !run || seenUpTo === null || (isFollowing && run.recap)) return null;
  return realFailures(run).find(({ entry }) => entry > seenUpTo) ?? null;
}
