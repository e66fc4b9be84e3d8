import { diffArrays } from 'diff';
import type { Entry } from '../store/entries.ts';
import { groupBy } from '../util/group-by.ts';
import { isFailure, SEVERITY, type Outcome } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { duration } from '../util/words.ts';
import type { Filter } from './filter.ts';
import { Scope } from './scope.ts';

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
}

export interface Comparison {
  before: Run;
  after: Run;
  changes: Change[];
}

const SLOWER = { ratio: 1.5, seconds: 5 };
const MOST_EDITS = 2000;

export function compareRuns(before: Run, after: Run, filter: Filter): Comparison {
  // The status filter applies to either side of a change, so it cannot narrow the runs themselves.
  const scopeOf = (run: Run) => new Scope(run, { ...filter, outcomes: null });
  const [earlier, later] = [scopeOf(before), scopeOf(after)];
  const wanted = ({ from, to }: Change) =>
    !filter.outcomes || [from, to].some((outcome) => outcome && filter.outcomes?.has(outcome));
  const changes = align(before, after).flatMap(([a, b]) =>
    (b && later.hasTask(b)) || (a && earlier.hasTask(a))
      ? changesOf(a, b, worstByHost(earlier, a), worstByHost(later, b))
      : [],
  );
  return {
    before,
    after,
    changes: changes.filter(wanted).sort((a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind)),
  };
}

/** Pairs tasks by the longest common sequence of names; those that moved are then paired by name alone. */
function align(before: Run, after: Run): [Task | null, Task | null][] {
  const tasksOf = (run: Run) => run.tasks().filter((task) => task.firstResult);
  const [olds, news] = [tasksOf(before), tasksOf(after)];
  const keyOf = (task: Task) => `${task.play.name}\n${task.name}`;
  const partners = new Map<Task | undefined, Task | undefined>();
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of diffArrays(olds.map(keyOf), news.map(keyOf), { maxEditLength: MOST_EDITS }) ??
    []) {
    if (!added && !removed)
      for (let step = 0; step < count; step++) partners.set(news[newAt + step], olds[oldAt + step]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  const spare = new Set(olds);
  for (const old of partners.values()) if (old) spare.delete(old);
  for (const nameOf of [keyOf, (task: Task) => task.name]) {
    const byName = groupBy(spare, nameOf);
    for (const task of news) {
      const old = partners.has(task) ? undefined : byName.get(nameOf(task))?.shift();
      if (old && spare.delete(old)) partners.set(task, old);
    }
  }
  return [
    ...news.map((task): [Task | null, Task] => [partners.get(task) ?? null, task]),
    ...[...spare].map((task): [Task, null] => [task, null]),
  ];
}

type ByHost = Map<string, { outcome: Outcome; entry: Entry }>;

function worstByHost(scope: Scope, task: Task | null): ByHost {
  const byHost: ByHost = new Map();
  for (const entry of task ? scope.results(task) : []) {
    const [host, outcome] = [scope.run.hostName(entry), scope.run.entries.outcome(entry)];
    const known = byHost.get(host);
    if (!known || SEVERITY[outcome] > SEVERITY[known.outcome]) byHost.set(host, { outcome, entry });
  }
  return byHost;
}

function changesOf(before: Task | null, after: Task | null, olds: ByHost, news: ByHost): Change[] {
  const changes = new Map<string, Change>();
  for (const [host, { entry }] of new Map([...olds, ...news])) {
    const [from, to] = [olds.get(host)?.outcome ?? null, news.get(host)?.outcome ?? null];
    const kind = kindOf(from, to);
    if (!kind || changes.get(`${from} ${to}`)?.hosts.push(host)) continue;
    changes.set(`${from} ${to}`, { kind, before, after, from, to, hosts: [host], entry });
  }
  const [was, is] = [before?.duration ?? Infinity, after?.duration ?? 0];
  const [first] = news.values();
  if (first && is >= was * SLOWER.ratio && is - was >= SLOWER.seconds) {
    changes.set('slower', {
      kind: 'slower',
      before,
      after,
      from: null,
      to: first.outcome,
      hosts: [...news.keys()],
      entry: first.entry,
    });
  }
  return [...changes.values()];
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
export function describeChange({ kind, from, to, before, after }: Change): string {
  if (kind === 'slower') return `${duration(before?.duration ?? null)} -> ${duration(after?.duration ?? null)}`;
  return from === to ? `${to} in both` : `${from ?? 'not run'} -> ${to ?? 'not run'}`;
}
