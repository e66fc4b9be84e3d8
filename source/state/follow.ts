import { statusCountsQuery } from '../analysis/queries.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import { realFailures, statusOf } from '../diagnosis/verdict.ts';
import type { Run } from '../store/run.ts';
import { withStore } from './last-run.ts';
import { goTo, selectOpeningRow, withChangesOfDryRun, withRun } from './navigation.ts';
import { withBatch } from './panes/selection.ts';
import { isUnderWay, scopeOf } from './selectors.ts';
import { hasRun, say, type InputStatus, type MenuView, type RunState, type State } from './state.ts';
import { openView } from './views.ts';

// Keeping up with an input that is still being read or written.

export function newMenu(state: RunState, name: MenuView['name']): MenuView {
  const menu = { kind: 'menu', name, cursor: 0, jumps: 0, ticked: null, typed: '' } as const;
  if (name === 'statusMenu') return { ...menu, query: statusCountsQuery };
  return { ...menu, cursor: state.store.numberOf(state.run) - 1 };
}

export function inputChanged(before: State, input: InputStatus): State {
  let state = input.store === before.store ? before : withStore(before, input.store);
  state = { ...state, input, seenUpTo: state.seenUpTo ?? backlogOf(state, input) };
  const isRunGone = state.run !== null && !state.store.runs.includes(state.run);
  if (state.isFollowing || isRunGone) state = follow(state);
  const hasJustEnded = input.phase === 'done' && before.input.phase !== 'done';
  return hasJustEnded && hasRun(state) ? { ...openFirstView(state), isFollowing: false } : state;
}

/**
 * The last failure that should not be announced as new. The failures that a followed file already held are not
 * announced, but every failure that comes through a pipe is.
 */
function backlogOf({ store }: State, { phase, isFollowedFile, writer }: InputStatus): number | null {
  const run = store.runs.at(-1);
  if (phase !== 'live' || !run) return null;
  return isFollowedFile && !writer ? (realFailures(run).at(-1)?.entry ?? 0) : 0;
}

/**
 * The run to open: the one that the user asked for, or else the newest run of a live input. Otherwise, the run that
 * decides the verdict of the last job that failed, or of the last job if none failed.
 */
function runToShow({ store, start, input }: State): Run | undefined {
  if (start.run !== null) return store.runs[start.run - 1];
  const isLive = input.phase === 'live' || (input.isFollowedFile && input.phase !== 'done');
  const last = store.runs.at(-1);
  if (!last || isLive || start.query?.name === 'comparison' || start.query?.name === 'dry-run') return last;
  const job = jobOf(store, last);
  if (start.isAtLatest || (job.runs.length > 1 && job.status !== 'ok')) return job.deciding;
  return jobOf(store, store.runs.findLast((run) => statusOf(run) === 'failed') ?? last).deciding;
}

function follow(before: State): State {
  const run = runToShow(before);
  if (!run) return before;
  const state = withRun(before, run);
  const scope = scopeOf(state);
  const newest = isUnderWay(state) && run.tasks().findLast((task) => scope.hasTask(task));
  if (newest) return { ...state, selection: withBatch(scope, state.selection, newest) };
  const { requested } = state.store;
  return requested ? { ...goTo(state, requested), views: state.views } : selectOpeningRow(state);
}

/** Once the input has been read, opens the run menu if the runs are not fetched yet, or else a dry run's changes. */
function openFirstView(state: RunState): RunState {
  const { start, store } = state;
  if (store.runs.at(-1)?.fetch && start.run === null && !start.query?.runs)
    return openView(state, newMenu(state, 'runMenu'));
  return state.isFollowing ? withChangesOfDryRun(state) : state;
}

export function toggleFollowing(state: RunState): State {
  if (state.input.phase !== 'live') {
    return say(
      state,
      'The input has ended, so there is nothing to follow. To follow a growing file, start playbill with -f.',
    );
  }
  return state.isFollowing ? { ...state, isFollowing: false } : follow({ ...state, isFollowing: true });
}
