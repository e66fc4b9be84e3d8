import { worstOf, type Scope } from '../../analysis/scope.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { statusOf } from '../../diagnosis/verdict.ts';
import type { Entry } from '../../store/entries.ts';
import { joinedPlayOf, type JoinedPlay, type JoinedTask } from '../../store/joined.ts';
import { isFailure, SEVERITY } from '../../store/outcome.ts';
import type { Run } from '../../store/run.ts';
import type { Location, Task } from '../../store/task.ts';
import { hasOverview } from '../selectors.ts';
import type { Selection } from '../state.ts';
import { sortedResults } from './host-rows.ts';

export const NO_SELECTION: Selection = {
  play: null,
  task: null,
  entry: 0,
  host: null,
  isOnGroup: false,
  section: null,
};

/** The top failed result of the first task that has a failure that was neither ignored nor rescued. */
export function firstRealFailure(scope: Scope): Location | undefined {
  const task = scope.failures().find(({ entry }) => isFailure(scope.run.entries.outcome(entry)))?.task;
  return task && mostRelevantResult(scope, task, null);
}

/**
 * The selection that a run opens on. A run with an overview opens there. Any other opens on its first real failure, or
 * else on the task of a fatal error. With neither, a run that passed or an ad-hoc command opens on its first task, and
 * any other run on its last.
 */
export function openingSelection(scope: Scope, selection: Selection): Selection {
  const { run } = scope;
  if (hasOverview(scope)) return withPlay(scope, selection, null);
  const failure = firstRealFailure(scope);
  if (failure) return withLocation(scope, selection, failure);
  const tasks = scope.tasks();
  const atError = fatalErrors(run)[0]?.task;
  if (atError && scope.joined(atError)) return withTask(scope, selection, atError);
  const isAtStart = run.isAdHoc || (run.recap !== null && statusOf(run) === 'ok');
  const task = isAtStart ? tasks[0] : tasks.at(-1);
  return task ? withTask(scope, selection, task.first) : withPlay(scope, selection, scope.plays()[0] ?? null);
}

/** Selects the play's first failed task, or its first task if none failed. */
export function withPlay(scope: Scope, selection: Selection, play: JoinedPlay | null): Selection {
  const tasks = play ? scope.play(play).tasks : [];
  const hasFailed = (task: JoinedTask) => isFailure(worstOf(scope.counts(task)) ?? undefined);
  const task = tasks.find(hasFailed) ?? tasks[0];
  if (task) return withTask(scope, selection, task.first);
  return { ...selection, play: play?.batches[0] ?? null, task: null, entry: 0, section: null };
}

/** Selects a task and its most relevant result, which may be in another serial batch. */
export function withTask(scope: Scope, selection: Selection, task: Task): Selection {
  const location = mostRelevantResult(scope, task, selection.host);
  return { ...selection, play: location.task.play, ...location, section: null };
}

/** Selects the task in this serial batch, even if none of its hosts has a result yet. Used to follow a live run. */
export function withBatch(scope: Scope, selection: Selection, task: Task): Selection {
  const own = new Set(scope.resultsOfPart(task));
  const joined = scope.joined(task);
  const results = joined ? sortedResults(scope, joined).filter((result) => own.has(result)) : [];
  return {
    ...selection,
    play: task.play,
    task,
    entry: mostRelevantOf(task.run, results, selection.host),
    section: null,
  };
}

/**
 * The result to show for a task: that of `host`, unless another host has a worse failure. If `host` has no result, the
 * top row of the hosts pane.
 */
export function mostRelevantResult(scope: Scope, task: Task, host: string | null): Location {
  const joined = scope.joined(task);
  const entry = joined ? mostRelevantOf(task.run, sortedResults(scope, joined), host) : 0;
  return joined && entry ? joined.locationOf(entry) : { task, entry: 0 };
}

function mostRelevantOf({ entries, hosts }: Run, results: readonly Entry[], host: string | null): Entry {
  const [worst] = results;
  if (!worst) return 0;
  const hostId = host === null ? undefined : hosts.find(host);
  const own = results.find((result) => entries.host(result) === hostId) ?? worst;
  const isOutranked = entries.severity(worst) >= SEVERITY.ignored && entries.severity(worst) > entries.severity(own);
  return isOutranked ? worst : own;
}

/** Selects a result. With entry 0, selects the task's most relevant result. */
export function withLocation(scope: Scope, selection: Selection, { task, entry }: Location): Selection {
  if (!entry) {
    const kept = withTask(scope, selection, task);
    // A jump to a task should show what the task did, so it does not stay on a host that skipped it.
    const isSkipped = task.run.entries.outcome(kept.entry) === 'skipped';
    const chosen = isSkipped ? withTask(scope, { ...selection, host: null }, task) : kept;
    return { ...chosen, host: selection.host, isOnGroup: false };
  }
  return { play: task.play, task, entry, host: task.run.hostName(entry), isOnGroup: false, section: null };
}

/** Moves the selection as little as possible, so that it is on something that the filters show. */
export function keptVisible(scope: Scope, selection: Selection, isFollowing: boolean): Selection {
  const { play, task, entry } = selection;
  if (play?.run !== scope.run) return openingSelection(scope, selection);
  if (!task) {
    const joined = joinedPlayOf(play);
    const isShown = !scope.isNarrowed || scope.play(joined).tasks.length > 0;
    return isShown ? withPlay(scope, selection, joined) : openingSelection(scope, selection);
  }
  if (scope.joined(task)) {
    // A batch that has just started has no result yet. Do not select an earlier batch's result in its place.
    const isShown = entry ? scope.hasLocation({ task, entry }) : isFollowing && !task.firstResult;
    return isShown ? selection : { ...withTask(scope, selection, task), section: selection.section };
  }

  const all = scope.run.tasks();
  // A task can disappear when it turns out to be a repeated banner of another task, under the free strategy.
  const at = all.includes(task)
    ? all.indexOf(task)
    : all.findIndex((each) => each.play === play && each.name === task.name);
  const nearest = all.slice(Math.max(0, at)).find((each) => scope.hasTask(each)) ?? scope.tasks().at(-1)?.first;
  return nearest ? withTask(scope, selection, nearest) : selection;
}
