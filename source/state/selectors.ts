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

// Small questions about the state that both the reducers and the screen ask.

/** The run as the filters leave it. */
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

/** The same with its other batches. */
export function selectedJoined(state: RunState): JoinedTask | null {
  const task = selectedTask(state);
  return task && scopeOf(state).joined(task);
}

export function selectedLocation(state: RunState): Location | null {
  const task = selectedTask(state);
  return task && state.selection.entry ? { task, entry: state.selection.entry } : null;
}

/** Such as a page that was copied from ARA, or an ad-hoc command on one host. */
export function hasOneResult({ plays, entries }: Run): boolean {
  const [task, other] = plays.length === 1 ? (plays[0]?.tasks ?? []) : [];
  return task !== undefined && !other && task.firstResult !== 0 && entries.next(task.firstResult) === 0;
}

/** A run that passed has no failure to open at, so its tasks start with a row that shows the run as a whole. */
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

/** What is known of a query's value, for the run and the filters that are on the screen. */
export function answerOf<Value>(state: RunState, query: Query<Value>): Answer<Value> | undefined {
  const key = answerKey(state, query);
  return Object.values(state.answers).find((answer) => isSameList(answer.key, key)) as Answer<Value> | undefined;
}

/** Whether the result pane has the place of a failure in it. */
export const showsSource = ({ result }: State): boolean => hasInserted(result.document);

/** Until a run's end has been read, it is neither passed nor incomplete. */
export function isSettled({ run, store, input }: RunState): boolean {
  return input.phase === 'done' || endingOf(run).isOver() || run !== store.runs.at(-1);
}

export const isUnderWay = ({ run, input }: RunState): boolean =>
  input.phase === 'live' && !endingOf(run).isOver() && !run.isAdHoc;

/** The task that a live run is at. Null between two plays too. */
export function runningTask(state: RunState): Task | null {
  if (!isUnderWay(state)) return null;
  // Under the free strategy, the host that has been in its task longest may be far behind.
  const [slowest] = state.run.record?.running.values() ?? [];
  return slowest ?? state.run.plays.at(-1)?.tasks.at(-1) ?? null;
}

/** A recording also knows the other tasks that hosts are in, under the free strategy. */
export function runningTasks(state: RunState): ReadonlySet<Task> {
  const task = runningTask(state);
  return new Set(task ? [task, ...(state.run.record?.running.values() ?? [])] : []);
}

export const isCommandRunning = ({ input: { writer } }: State): boolean => writer !== null && writer !== 'pipe';

/** A loop that has not closed may still fail, so it is not yet ok. `running` is the running task. */
export function isLooping({ task, entry }: Location, running: Task | null): boolean {
  const { entries } = task.run;
  return task === running && entries.has(entry, Flag.open) && !entries.isFailure(entry);
}

/** The first failure of a live input's latest run that the user has not been to. */
export function newFailure({ store, input, isFollowing, seenUpTo }: State): Location | null {
  const run = store.runs.at(-1);
  if (input.phase !== 'live' || !run || seenUpTo === null || (isFollowing && run.recap)) return null;
  return realFailures(run).find(({ entry }) => entry > seenUpTo) ?? null;
}
