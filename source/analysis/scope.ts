import type { Entry } from '../store/entries.ts';
import { joinedPlayOf, joinedPlays, JoinedTask, totalDuration, type JoinedPlay } from '../store/joined.ts';
import type { Names } from '../store/names.ts';
import { outcomeAt, OUTCOMES, SEVERITY, type Outcome } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { hostMatcher, NO_FILTER, type Filter } from './filter.ts';
import { FuzzyIndex } from './fuzzy.ts';

/** How many results there are of each outcome, indexed by severity. */
export type Counts = number[];

export const noCounts = (): Counts => OUTCOMES.map(() => 0);
export const totalOf = (counts: Counts): number => counts.reduce((sum, count) => sum + count, 0);

export function worstOf(counts: Counts): Outcome | null {
  const severity = counts.findLastIndex((count) => count > 0);
  return severity < 0 ? null : outcomeAt(severity);
}

/** The status of a play or a role. An error that was ignored or rescued does not say how the whole of it went. */
export function overallOutcome(counts: Counts): Outcome | null {
  const worst = worstOf(counts);
  if (worst !== 'ignored' && worst !== 'rescued') return worst;
  return counts[SEVERITY.changed] ? 'changed' : 'ok';
}

interface PlayView {
  /** The play's tasks, each with only the batches that the filter leaves. */
  tasks: readonly JoinedTask[];
  counts: Counts;
  duration: number | null;
  byPart?: Map<Task, JoinedTask>;
}

export function sumOf(all: readonly Counts[]): Counts {
  const sum = noCounts();
  for (const counts of all)
    for (const [severity, count] of counts.entries()) sum[severity] = (sum[severity] ?? 0) + count;
  return sum;
}

type TaskCounts = WeakMap<Task, { revision: number; counts: Counts }>;

/**
 * Caches task counts for each host filter. Counting takes a pass over all results, and other filters do not need a new
 * one.
 */
const countsByHosts = new WeakMap<object, TaskCounts>();

const scopes = new WeakMap<Filter, WeakMap<Run, Scope>>();

/**
 * One run as seen through a filter, with its serial batches joined. Each answer is cached until its part of the run
 * changes.
 */
export class Scope {
  /** True under a host or status filter. A task with no matching result is then left out. */
  readonly narrowsResults: boolean;
  private readonly severities: number;
  private hosts: { names: Names; matches: (host: string) => boolean; marks: Uint8Array } | undefined;
  private readonly taskCounts: TaskCounts;
  private readonly playViews = new WeakMap<JoinedPlay, PlayView>();
  private matching = { revision: -1, names: new Set<string | null>() };

  constructor(
    readonly run: Run,
    readonly filter: Filter,
  ) {
    this.taskCounts = countsByHosts.get(filter.hosts ?? NO_FILTER) ?? new WeakMap();
    countsByHosts.set(filter.hosts ?? NO_FILTER, this.taskCounts);
    this.narrowsResults = Boolean(filter.hosts ?? filter.outcomes);
    this.severities = [...(filter.outcomes ?? OUTCOMES)].reduce((mask, outcome) => mask | (1 << SEVERITY[outcome]), 0);
  }

  /** Returns the same scope for the same run and filter, so that its caches are reused. */
  static of(run: Run, filter: Filter): Scope {
    const known = scopes.get(filter)?.get(run);
    if (known) return known;
    const scope = new Scope(run, filter);
    scopes.set(filter, (scopes.get(filter) ?? new WeakMap<Run, Scope>()).set(run, scope));
    return scope;
  }

  get isNarrowed(): boolean {
    return this.narrowsResults || this.filter.search !== null;
  }

  hasHost(host: number): boolean {
    return !this.filter.hosts || this.wantedHosts().marks[host] === 1;
  }

  /** Whether the filter leaves a host. Unlike `hasHost`, this also works for a host that only the recap names. */
  hasHostNamed(name: string): boolean {
    return this.wantedHosts().matches(name);
  }

  hasResult(result: Entry): boolean {
    const { entries } = this.run;
    return this.hasHost(entries.host(result)) && (this.severities & (1 << entries.severity(result))) !== 0;
  }

  hasTask(task: Task): boolean {
    return this.hasName(task) && (!this.narrowsResults || totalOf(this.countsOfPart(task)) > 0);
  }

  hasLocation({ task, entry }: Location): boolean {
    return this.hasName(task) && this.hasResult(this.run.entries.resultOf(entry));
  }

  plays(): readonly JoinedPlay[] {
    const plays = joinedPlays(this.run);
    return this.isNarrowed ? plays.filter((play) => this.play(play).tasks.length > 0) : plays;
  }

  play(play: JoinedPlay): PlayView {
    let view = this.playViews.get(play);
    if (view) return view;
    const narrowed = ({ parts }: JoinedTask) => JoinedTask.of(parts.filter((part) => this.hasTask(part))) ?? [];
    const tasks = this.isNarrowed ? play.tasks.flatMap(narrowed) : play.tasks;
    view = { tasks, counts: sumOf(tasks.map((task) => this.counts(task))), duration: totalDuration(tasks) };
    this.playViews.set(play, view);
    return view;
  }

  tasks(): JoinedTask[] {
    return joinedPlays(this.run).flatMap((play) => (this.isNarrowed ? this.play(play).tasks : play.tasks));
  }

  /** Joins a task with its counterparts in the other batches. Null if the filter leaves none of them. */
  joined(task: Task): JoinedTask | null {
    const play = joinedPlayOf(task.play);
    const view = this.play(play);
    view.byPart ??= new Map(view.tasks.flatMap((joined) => joined.parts.map((part) => [part, joined])));
    const known = view.byPart.get(task);
    if (known) return known;
    const sibling = play.tasks.find(({ parts }) => parts.includes(task))?.parts.find((part) => this.hasTask(part));
    return (sibling && view.byPart.get(sibling)) ?? null;
  }

  results({ parts }: JoinedTask): Entry[] {
    return parts.flatMap((part) => this.resultsOfPart(part));
  }

  resultsOfPart(task: Task): Entry[] {
    return this.narrowsResults ? task.results().filter((result) => this.hasResult(result)) : task.results();
  }

  /** The failures that the filter leaves, including ignored and rescued ones. */
  failures(): Location[] {
    return this.run.failures().filter((location) => this.hasLocation(location));
  }

  counts({ parts }: JoinedTask): Counts {
    return parts.length === 1 ? this.countsOfPart(parts[0]) : sumOf(parts.map((part) => this.countsOfPart(part)));
  }

  countsOfPart(task: Task): Counts {
    const counts = this.countsOfHosts(task);
    return this.filter.outcomes
      ? counts.map((count, severity) => (this.severities & (1 << severity) ? count : 0))
      : counts;
  }

  private countsOfHosts(task: Task): Counts {
    const known = this.taskCounts.get(task);
    if (known?.revision === task.revision) return known.counts;
    const counts = noCounts();
    this.run.entries.countSeverities(task.firstResult, this.wantedHosts().marks, counts);
    this.taskCounts.set(task, { revision: task.revision, counts });
    return counts;
  }

  private wantedHosts(): NonNullable<Scope['hosts']> {
    const names = this.run.hosts;
    if (this.hosts?.names === names && this.hosts.marks.length === names.all.length) return this.hosts;
    const matches = hostMatcher(this.filter.hosts, names.all, this.run.inventory);
    return (this.hosts = { names, matches, marks: Uint8Array.from(names.all, (name) => Number(matches(name))) });
  }

  private hasName(task: Task): boolean {
    const { search } = this.filter;
    if (search === null) return true;
    if (this.matching.revision !== this.run.revision) {
      const names = [...new Set(this.run.tasks().map(({ name }) => name ?? ''))];
      const found = new FuzzyIndex(names).search(search).map(({ name }) => name);
      this.matching = { revision: this.run.revision, names: new Set(found) };
    }
    return this.matching.names.has(task.name);
  }
}
