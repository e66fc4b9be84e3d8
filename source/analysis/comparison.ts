import type { Entry } from '../store/entries.ts';
import type { JoinedTask } from '../store/joined.ts';
import { isFailure, SEVERITY, type Outcome } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { inSlices, mapIncrementally } from '../util/incremental.ts';
import type { Pace } from '../util/pace.ts';
import { duration } from '../util/words.ts';
import { startFromSameContent } from './changes/dry-run-differences.ts';
import { stillPending } from './owed.ts';
import type { Filter } from './filter.ts';
import { nameOf } from './outcome-words.ts';
import { Scope } from './scope.ts';
import { pairTasks } from './task-pairs.ts';
import { isSlower } from './timings.ts';

/** The ways in which a task can differ between two runs, the most important first. */
export const CHANGE_KINDS = [
  'new-failure',
  'still-failing',
  'handler-pending',
  'fixed',
  'status',
  'changed-twice',
  'slower',
  'added',
  'not-run',
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

const CHANGE_TITLES: Record<ChangeKind, string> = {
  'new-failure': 'New failures',
  'still-failing': 'Still failing',
  'handler-pending': 'Handlers that have still not run',
  fixed: 'Fixed',
  status: 'Changed status',
  'changed-twice': 'Changed in both runs (not idempotent)',
  slower: 'Slower',
  added: 'Only in the later run',
  'not-run': 'Only in the earlier run',
};

/** How one task differs between two runs, with all the hosts that have the same difference. */
export interface Change {
  kind: ChangeKind;
  before: Task | null;
  after: Task | null;
  from: Outcome | null;
  to: Outcome | null;
  hosts: string[];
  /** The first host's result, from the later run if that run has one. */
  entry: Entry;
  /** The task's time in each run, over all its batches. */
  seconds: { before: number | null; after: number | null };
  /** The handler's name, for `handler-pending`. The change's task is then the one that notified the handler. */
  handler?: string;
}

export interface Comparison {
  before: Run;
  after: Run;
  changes: Change[];
  /** True if the diffs of both runs start from the same content, as they do when the first was a dry run. */
  startsAlike: boolean;
}

export const titleOfKind = (kind: ChangeKind, { startsAlike }: Comparison): string =>
  kind === 'changed-twice' && startsAlike
    ? 'Changed in both runs, starting from the same content (as after a dry run)'
    : CHANGE_TITLES[kind];

export async function compareRuns(before: Run, after: Run, filter: Filter, pace: Pace): Promise<Comparison> {
  // The status filter applies to either side of a change, so it cannot narrow the runs themselves.
  const scopeOf = (run: Run) => new Scope(run, { ...filter, outcomes: null });
  const [earlier, later] = [scopeOf(before), scopeOf(after)];
  const wanted = ({ from, to }: Change) =>
    !filter.outcomes || [from, to].some((outcome) => outcome && filter.outcomes?.has(outcome));
  const pairs = pairTasks(before, after);
  const perPair = mapIncrementally(pairs, ([old, current]) => {
    const isInScope =
      current?.parts.some((task) => later.hasTask(task)) || old?.parts.some((task) => earlier.hasTask(task));
    return isInScope ? changesOf(sideOf(earlier, old), sideOf(later, current)) : [];
  });
  // A dry run changes nothing, so the same change after it says nothing of idempotence.
  const isMeaningful = ({ kind }: Change) => kind !== 'changed-twice' || !before.isCheckMode;
  const changes = [...(await inSlices(perPair, pace)).flat().filter(isMeaningful), ...pendingChanges(earlier, later)]
    .filter(wanted)
    .sort((a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind));
  const startsAlike = changes.some(({ kind }) => kind === 'changed-twice') && (await startFromSameContent(pairs, pace));
  return { before, after, changes, startsAlike };
}

/** The handlers that either run notified and that were never run afterwards. */
function pendingChanges(earlier: Scope, later: Scope): Change[] {
  const seconds = { before: null, after: null };
  return [...stillPending(earlier.run, [later.run]), ...stillPending(later.run, [])].flatMap((lost): Change[] => {
    const isEarlier = lost.run === earlier.run;
    const hosts = lost.hosts.filter((host) => (isEarlier ? earlier : later).hasHostNamed(host));
    const by = lost.notifiedBy.get(hosts[0] ?? '');
    if (!by) return [];
    const sides = isEarlier
      ? ({ before: by.task, after: null, from: 'changed', to: null } as const)
      : ({ before: null, after: by.task, from: null, to: 'changed' } as const);
    return [{ kind: 'handler-pending', handler: lost.name, hosts, entry: by.entry, seconds, ...sides }];
  });
}

/** One run's side of a pair of tasks. */
interface Side {
  /** The task's slowest batch, which represents the task for a host that has no result. */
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
  // A failure that is skipped or ignored in the later run has been avoided, not fixed.
  if (isFailure(from) && (to === 'ok' || to === 'changed')) return 'fixed';
  if (from !== to) return 'status';
  return to === 'changed' ? 'changed-twice' : null;
}

/** The task that a change's `entry` is in. */
export const taskOfChange = (change: Change): Task | null => (change.to === null ? change.before : change.after);

export const nameOfChange = (change: Change): string =>
  change.handler ?? nameOf(taskOfChange(change) ?? { name: null });

/** Describes a difference, such as "ok -> failed" or "12s -> 1m05s". */
export function describeChange({ kind, from, to, seconds }: Change): string {
  if (kind === 'handler-pending') return `notified in the ${to === null ? 'earlier' : 'later'} run, and never run`;
  if (kind === 'slower') return `${duration(seconds.before)} -> ${duration(seconds.after)}`;
  return from === to ? `${to} in both` : `${from ?? 'not run'} -> ${to ?? 'not run'}`;
}
