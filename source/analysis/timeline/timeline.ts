import { joinedPlayOf, type JoinedPlay } from '../../store/joined.ts';
import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { addTo } from '../../util/group-by.ts';
import { between, mapIncrementally, type Incremental } from '../../util/incremental.ts';
import { hostRanks } from '../host-names.ts';
import { nameOf } from '../outcome-words.ts';
import type { Scope } from '../scope.ts';
import { expectedEnd, expectedEndOfAnswers } from './delays.ts';
import { hostTimesOf, type HostTimes } from './host-times.ts';
import {
  lengthOf,
  milliseconds,
  RESULTS_PER_SLICE,
  type Bar,
  type BarsByTask,
  type Lane,
  type Timeline,
} from './model.ts';
import { findWaits } from './waits.ts';

/** Hosts get lanes only if at least this share of the results have times. With fewer, the lanes would mislead. */
const LEAST_TIMED_SHARE = 0.9;

/**
 * A run's timeline, or null if the input has no times. Filters choose which bars are shown, but do not affect the times
 * or the delays.
 */
export function* timelineOf(scope: Scope): Incremental<Timeline | null> {
  const times = hostTimesOf(scope.run);
  const bars = times && (yield* between(0, 0.6, barsOf(scope.run, times)));
  const byHost = bars && (yield* between(0.6, 1, hostTimeline(scope, bars, times.basis)));
  return byHost?.length ? byHost : playTimeline(scope);
}

function* barsOf(run: Run, times: HostTimes): Incremental<BarsByTask | null> {
  const tasks = run.tasks();
  const byTask = new Map<Task, [Bar, ...Bar[]]>();
  let [results, timed] = [0, 0];
  for (const [index, task] of tasks.entries()) {
    for (const entry of task.results()) {
      if (++results % RESULTS_PER_SLICE === 0) yield index / tasks.length;
      const interval = times.of(task, entry);
      if (!interval) continue;
      const { start, end } = interval;
      addTo(byTask, task, { task, entry, start, end, severity: run.entries.severity(entry), late: 0 });
      timed++;
    }
  }
  return timed >= results * LEAST_TIMED_SHARE ? byTask : null;
}

function* hostTimeline(scope: Scope, barsByTask: BarsByTask, basis: HostTimes['basis']): Incremental<Timeline> {
  const { run } = scope;
  const { delays, waits } = yield* between(
    0,
    0.4,
    findWaits(run, barsByTask, basis === 'hosts' ? expectedEnd : expectedEndOfAnswers),
  );
  const byHost = new Map<number, [Bar, ...Bar[]]>();
  let [length, count] = [0, 0];
  for (const bars of barsByTask.values()) {
    for (const bar of bars) {
      if (++count % RESULTS_PER_SLICE === 0) yield 0.4;
      length = Math.max(length, bar.end);
      if (scope.hasLocation(bar)) addTo(byHost, run.entries.host(bar.entry), bar);
    }
  }
  const ranks = hostRanks(run);
  const hosts = [...byHost].sort(([a], [b]) => (ranks[a] ?? 0) - (ranks[b] ?? 0));
  const lanes = mapIncrementally(hosts, ([host, bars]) => laneOf(run.hosts.at(host), bars, delays.get(host) ?? 0));
  return { basis, length, waits, lanes: yield* between(0.7, 1, lanes) };
}

/** A timeline with one lane for each play, in which the tasks are laid end to end. */
function playTimeline(scope: Scope): Timeline | null {
  const { run } = scope;
  const byPlay = new Map<JoinedPlay, [Bar, ...Bar[]]>();
  let length = 0;
  for (const task of run.tasks()) {
    const start = length;
    length += milliseconds(task.duration ?? 0);
    if (!scope.hasTask(task)) continue;
    const severity = Math.max(0, scope.countsOfPart(task).findLastIndex(Boolean));
    addTo(byPlay, joinedPlayOf(task.play), { task, entry: 0, start, end: length, severity, late: 0 });
  }
  const lanes = Array.from(byPlay, ([play, bars]) => laneOf(nameOf(play), bars, 0));
  return length > 0 ? { basis: 'tasks', length, lanes, waits: new Map() } : null;
}

function laneOf(name: string, bars: Lane['bars'], delay: number): Lane {
  bars.sort((a, b) => a.start - b.start);
  return { name, bars, delay, busy: bars.reduce((sum, bar) => sum + lengthOf(bar), 0) };
}
