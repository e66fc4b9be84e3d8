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

/** In the first task that has one, the top row. */
export function firstRealFailure(scope: Scope): Location | undefined {
  const task = scope.failures().find(({ entry }) => isFailure(scope.run.entries.outcome(entry)))?.task;
  return task && mostTelling(scope, task, null);
}

/** The first real failure, else where a run that did not pass stopped, else the overview or the first task. */
export function landing(scope: Scope, selection: Selection): Selection {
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

/** Selects the play's first failed task, else its first. */
export function withPlay(scope: Scope, selection: Selection, play: JoinedPlay | null): Selection {
  const tasks = play ? scope.play(play).tasks : [];
  const hasFailed = (task: JoinedTask) => isFailure(worstOf(scope.counts(task)) ?? undefined);
  const task = tasks.find(hasFailed) ?? tasks[0];
  if (task) return withTask(scope, selection, task.first);
  return { ...selection, play: play?.batches[0] ?? null, task: null, entry: 0, section: null };
}

/** The result that it selects may be in another batch. */
export function withTask(scope: Scope, selection: Selection, task: Task): Selection {
  const location = mostTelling(scope, task, selection.host);
  return { ...selection, play: location.task.play, ...location, section: null };
}

/** For a run that is followed: the batch that is running, even if none of its hosts has answered yet. */
export function withBatch(scope: Scope, selection: Selection, task: Task): Selection {
  const own = new Set(scope.resultsOfPart(task));
  const joined = scope.joined(task);
  const results = joined ? sortedResults(scope, joined).filter((result) => own.has(result)) : [];
  return {
    ...selection,
    play: task.play,
    task,
    entry: mostTellingOf(task.run, results, selection.host),
    section: null,
  };
}

/** A failure if the task has one, else the result of the host that was selected before, else the top row's. */
export function mostTelling(scope: Scope, task: Task, host: string | null): Location {
  const joined = scope.joined(task);
  const entry = joined ? mostTellingOf(task.run, sortedResults(scope, joined), host) : 0;
  return joined && entry ? joined.locationOf(entry) : { task, entry: 0 };
}

function mostTellingOf({ entries, hosts }: Run, results: readonly Entry[], host: string | null): Entry {
  const [worst] = results;
  if (!worst) return 0;
  const hostId = host === null ? undefined : hosts.find(host);
  const own = results.find((result) => entries.host(result) === hostId) ?? worst;
  const isOutranked = entries.severity(worst) >= SEVERITY.ignored && entries.severity(worst) > entries.severity(own);
  return isOutranked ? worst : own;
}

/** With entry 0, the task's most telling result. */
export function withLocation(scope: Scope, selection: Selection, { task, entry }: Location): Selection {
  if (!entry) {
    const kept = withTask(scope, selection, task);
    // A jump to a task should show what it did, so it leaves a host that skipped it.
    const isSkipped = task.run.entries.outcome(kept.entry) === 'skipped';
    const chosen = isSkipped ? withTask(scope, { ...selection, host: null }, task) : kept;
    return { ...chosen, host: selection.host, isOnGroup: false };
  }
  return { play: task.play, task, entry, host: task.run.hostName(entry), isOnGroup: false, section: null };
}

/** Moves as little as it takes to be on something that the scope shows. */
export function fitted(scope: Scope, selection: Selection, isFollowing: boolean): Selection {
  const { play, task, entry } = selection;
  if (play?.run !== scope.run) return landing(scope, selection);
  if (!task) {
    const joined = joinedPlayOf(play);
    const isShown = !scope.isNarrowed || scope.play(joined).tasks.length > 0;
    return isShown ? withPlay(scope, selection, joined) : landing(scope, selection);
  }
  if (scope.joined(task)) {
    // A batch that has just started has no result to select, and an earlier batch's must not stand in for it.
    const isShown = entry ? scope.hasLocation({ task, entry }) : isFollowing && !task.firstResult;
    return isShown ? selection : { ...withTask(scope, selection, task), section: selection.section };
  }

  const all = scope.run.tasks();
  // A task that is gone was one banner of a task under the free strategy.
  const at = all.includes(task)
    ? all.indexOf(task)
    : all.findIndex((each) => each.play === play && each.name === task.name);
  const nearest = all.slice(Math.max(0, at)).find((each) => scope.hasTask(each)) ?? scope.tasks().at(-1)?.first;
  return nearest ? withTask(scope, selection, nearest) : selection;
}
