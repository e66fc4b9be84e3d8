import type { Entry } from '../store/entries.ts';
import type { Names } from '../store/names.ts';
import { outcomeAt, OUTCOMES, SEVERITY, type Outcome } from '../store/outcome.ts';
import type { Play } from '../store/play.ts';
import type { Run } from '../store/run.ts';
import type { Spot, Task } from '../store/task.ts';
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

interface PlayView {
  revision: number;
  tasks: Task[];
  counts: Counts;
  duration: number | null;
}

type TaskCounts = WeakMap<Task, { revision: number; counts: Counts }>;

/** Counting takes a pass over all results, and only a change of hosts needs another. */
const countsByHosts = new WeakMap<object, TaskCounts>();

const scopes = new WeakMap<Filter, WeakMap<Run, Scope>>();

/** One run as seen through a filter. What it works out is kept until that part of the run changes. */
export class Scope {
  /** With a host or a status chosen, a task with no such result is left out. */
  readonly narrowsResults: boolean;
  private readonly severities: number;
  private hosts: { names: Names; matches: (host: string) => boolean; marks: Uint8Array } | undefined;
  private readonly taskCounts: TaskCounts;
  private readonly playViews = new WeakMap<Play, PlayView>();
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

  /** The same scope each time, so that what it has worked out is not lost. */
  static of(run: Run, filter: Filter): Scope {
    const byRun = scopes.get(filter) ?? new WeakMap<Run, Scope>();
    const scope = byRun.get(run) ?? new Scope(run, filter);
    scopes.set(filter, byRun.set(run, scope));
    return scope;
  }

  get isNarrowed(): boolean {
    return this.narrowsResults || this.filter.search !== null;
  }

  hasHost(host: number): boolean {
    return !this.filter.hosts || this.wantedHosts().marks[host] === 1;
  }

  /** Also for a host that only the recap names. */
  hasHostNamed(name: string): boolean {
    return this.wantedHosts().matches(name);
  }

  hasResult(result: Entry): boolean {
    const { entries } = this.run;
    return this.hasHost(entries.host(result)) && (this.severities & (1 << entries.severity(result))) !== 0;
  }

  hasTask(task: Task): boolean {
    return this.hasName(task) && (!this.narrowsResults || totalOf(this.counts(task)) > 0);
  }

  hasSpot({ task, entry }: Spot): boolean {
    return this.hasName(task) && this.hasResult(this.run.entries.resultOf(entry));
  }

  plays(): readonly Play[] {
    return this.isNarrowed ? this.run.plays.filter((play) => this.play(play).tasks.length > 0) : this.run.plays;
  }

  play(play: Play): PlayView {
    let view = this.playViews.get(play);
    if (view?.revision === play.revision) return view;
    view = {
      revision: play.revision,
      tasks: play.tasks.filter((task) => this.hasTask(task)),
      counts: noCounts(),
      duration: null,
    };
    for (const task of view.tasks) {
      for (const [severity, count] of this.counts(task).entries())
        view.counts[severity] = (view.counts[severity] ?? 0) + count;
      if (task.duration !== null) view.duration = (view.duration ?? 0) + task.duration;
    }
    this.playViews.set(play, view);
    return view;
  }

  tasks(): Task[] {
    return this.isNarrowed ? this.run.plays.flatMap((play) => this.play(play).tasks) : this.run.tasks();
  }

  results(task: Task): Entry[] {
    return this.narrowsResults ? task.results().filter((result) => this.hasResult(result)) : task.results();
  }

  /** Ignored and rescued ones too. */
  failures(): Spot[] {
    return this.run.failures().filter((spot) => this.hasSpot(spot));
  }

  counts(task: Task): Counts {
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
    const matches = hostMatcher(this.filter.hosts, names.all);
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
