import type { Entry } from '../store/entries.ts';
import type { JoinedTask } from '../store/joined.ts';
import { isFailure, SEVERITY, type Outcome } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { mapInSteps, type Steps } from '../util/steps.ts';
import { duration } from '../util/words.ts';
import type { Filter } from './filter.ts';
import { Scope } from './scope.ts';
import { pairTasks } from './task-pairs.ts';
import { isSlower } from './timings.ts';

/** In the order of their importance. */
export const CHANGE_KINDS = [
  'new-failure',
  'still-failing',
  'fixed',
  'status',
  'changed-twice',
  'slower',
  'added',
  'not-run',
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export const CHANGE_TITLES: Record<ChangeKind, string> = {
  'new-failure': 'New failures',
  'still-failing': 'Still failing',
  fixed: 'Fixed',
  status: 'Changed status',
  'changed-twice': 'Changed in both runs (not idempotent)',
  slower: 'Slower',
  added: 'Only in the later run',
  'not-run': 'Only in the earlier run',
};

/** What happened to one task, on the hosts where it was the same. */
export interface Change {
  kind: ChangeKind;
  before: Task | null;
  after: Task | null;
  from: Outcome | null;
  to: Outcome | null;
  hosts: string[];
  /** The first host's result: in the later run, if it has one. */
  entry: Entry;
  /** The task's time in each run, over all its batches. */
  seconds: { before: number | null; after: number | null };
}

export interface Comparison {
  before: Run;
  after: Run;
  changes: Change[];
}

export function* compareRuns(before: Run, after: Run, filter: Filter): Steps<Comparison> {
  // The status filter applies to either side of a change, so it cannot narrow the runs themselves.
  const scopeOf = (run: Run) => new Scope(run, { ...filter, outcomes: null });
  const [earlier, later] = [scopeOf(before), scopeOf(after)];
  const wanted = ({ from, to }: Change) =>
    !filter.outcomes || [from, to].some((outcome) => outcome && filter.outcomes?.has(outcome));
  const byTask = yield* mapInSteps(pairTasks(before, after), ([old, current]) => {
    const isInScope =
      current?.parts.some((task) => later.hasTask(task)) || old?.parts.some((task) => earlier.hasTask(task));
    return isInScope ? changesOf(sideOf(earlier, old), sideOf(later, current)) : [];
  });
  return {
    before,
    after,
    changes: byTask
      .flat()
      .filter(wanted)
      .sort((a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind)),
  };
}

/** One run's side of a pair of tasks. */
interface Side {
  /** Stands for the task where a host has no result. */
  slowest: Task | null;
  joined: JoinedTask | null;
  /** Each host's worst result. */
  byHost: Map<string, Location & { outcome: Outcome }>;
}

function sideOf(scope: Scope, joined: JoinedTask | null): Side {
  const side: Side = { slowest: null, joined, byHost: new Map() };
  for (const task of joined?.parts ?? []) {
    if (!side.slowest || (task.duration ?? 0) > (side.slowest.duration ?? 0)) side.slowest = task;
    for (const entry of scope.resultsOfPart(task)) {
      const [host, outcome] = [scope.run.hostName(entry), scope.run.entries.outcome(entry)];
      const known = side.byHost.get(host);
      if (!known || SEVERITY[outcome] > SEVERITY[known.outcome]) side.byHost.set(host, { task, entry, outcome });
    }
  }
  return side;
}

function changesOf(earlier: Side, later: Side): Change[] {
  const changes = new Map<string, Change>();
  const seconds = { before: earlier.joined?.duration ?? null, after: later.joined?.duration ?? null };
  for (const [host, { entry }] of new Map([...earlier.byHost, ...later.byHost])) {
    const [old, current] = [earlier.byHost.get(host), later.byHost.get(host)];
    const [from, to] = [old?.outcome ?? null, current?.outcome ?? null];
    const kind = kindOf(from, to);
    if (!kind) continue;
    const known = changes.get(`${from} ${to}`);
    const [before, after] = [old?.task ?? earlier.slowest, current?.task ?? later.slowest];
    if (known) known.hosts.push(host);
    else changes.set(`${from} ${to}`, { kind, before, after, from, to, hosts: [host], entry, seconds });
  }
  return [...changes.values(), ...slowerChange(earlier, later, seconds)];
}

function slowerChange(earlier: Side, later: Side, seconds: Change['seconds']): Change[] {
  const { slowest: after, byHost } = later;
  const first = [...byHost.values()].find(({ task }) => task === after);
  // More batches take longer, though the task itself is no slower.
  const moreBatches = Math.max(1, (later.joined?.parts.length ?? 1) / (earlier.joined?.parts.length ?? 1));
  if (!first || !isSlower((seconds.before ?? Infinity) * moreBatches, seconds.after ?? 0)) return [];
  const { outcome: to, entry } = first;
  return [
    { kind: 'slower', before: earlier.slowest, after, from: null, to, hosts: [...byHost.keys()], entry, seconds },
  ];
}

function kindOf(from: Outcome | null, to: Outcome | null): ChangeKind | null {
  if (to === null) return 'not-run';
  if (isFailure(to)) return from && isFailure(from) ? 'still-failing' : 'new-failure';
  if (from === null) return 'added';
  // A failure that is now skipped or ignored has been put aside, not mended.
  if (isFailure(from) && (to === 'ok' || to === 'changed')) return 'fixed';
  if (from !== to) return 'status';
  return to === 'changed' ? 'changed-twice' : null;
}

/** The task that a change's `entry` is in. */
export const taskOfChange = (change: Change): Task | null => (change.to === null ? change.before : change.after);

/** "ok -> failed", or "12s -> 1m05s". */
export function describeChange({ kind, from, to, seconds }: Change): string {
  if (kind === 'slower') return `${duration(seconds.before)} -> ${duration(seconds.after)}`;
  return from === to ? `${to} in both` : `${from ?? 'not run'} -> ${to ?? 'not run'}`;
}
