import type { JoinedPlay, JoinedTask } from '../store/joined.ts';
import { Names } from '../store/names.ts';
import { isFailure, type Outcome } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { sortedByFewKeys } from '../util/group-by.ts';
import { eachIncrementally, type Incremental } from '../util/incremental.ts';
import type { Filter } from './filter.ts';
import { FuzzyIndex } from './fuzzy.ts';
import { nameOf } from './outcome-words.ts';
import { Scope, worstOf } from './scope.ts';

export type NameMatch = { name: string; run: Run } & (
  { kind: 'task'; task: JoinedTask } | { kind: 'play'; play: JoinedPlay } | { kind: 'host' } | { kind: 'group' }
);

/** The number of ranks: four groups of outcomes, each in the current run or in another. */
const RANKS = 8;

/** Among equal matches, failures come first and skipped tasks last. */
function rankOf(outcome: Outcome | null): number {
  if (outcome === 'skipped') return 3;
  if (outcome === 'ignored' || outcome === 'rescued') return 1;
  return outcome && isFailure(outcome) ? 0 : 2;
}

/** Finds tasks, plays, hosts and groups by name, in every run that has been read. */
export class NameSearch {
  /** Everything that can be found: first from the current run, then from the other runs, the latest first. */
  private readonly all: NameMatch[] = [];
  private readonly names = new Names();
  /** The id of each name, by index in `all`. */
  private readonly nameIds: number[];
  /** The indexes of `all`, sorted by the length of the name. */
  private readonly shortestFirst: number[];
  private readonly ranks: (number | undefined)[] = [];
  private readonly index: FuzzyIndex;

  constructor(
    store: Store,
    private readonly current: Run,
    private readonly filter: Filter,
  ) {
    const hosts = new Set<string>();
    for (const run of [current, ...store.runs.filter((other) => other !== current).reverse()]) {
      const scope = Scope.of(run, filter);
      for (const task of scope.tasks()) this.all.push({ kind: 'task', name: nameOf(task), run, task });
      for (const play of scope.plays()) this.all.push({ kind: 'play', name: nameOf(play), run, play });
      for (const name of run.hosts.all) {
        if (!hosts.has(name)) this.all.push({ kind: 'host', name, run });
        hosts.add(name);
      }
    }
    for (const name of current.inventory?.members.keys() ?? [])
      if (name !== 'all' && current.inventory?.members.get(name)?.length)
        this.all.push({ kind: 'group', name, run: current });
    this.nameIds = this.all.map(({ name }) => this.names.idOf(name));
    this.shortestFirst = sortedByFewKeys(this.all.keys(), (at) => this.all[at]?.name.length ?? 0);
    this.index = new FuzzyIndex(this.names.all);
  }

  /** Ranks every name before the user types, since the first letter matches most of them and would have to wait. */
  *prepare(): Incremental<void> {
    yield* eachIncrementally(this.all, ({ run }, at) => run === this.current && this.rankAt(at));
    // A first search also makes V8 compile the matcher, so that the user's first letters do not wait for that.
    yield* this.find('re');
  }

  /**
   * The matches, sorted by cost, then rank, then length of name. An empty query gives everything in the current run.
   */
  *find(query: string): Incremental<NameMatch[]> {
    if (query.trim() === '') return this.all.filter(({ run }) => run === this.current);
    const costs = new Float32Array(this.names.all.length).fill(Infinity);
    for (const { index, cost } of yield* this.index.suggest(query)) costs[index] = cost;
    const costAt = (at: number) => costs[this.nameIds[at] ?? 0] ?? Infinity;
    const found = this.shortestFirst.filter((at) => costAt(at) < Infinity);
    const ranked = sortedByFewKeys(found, (at) => costAt(at) * RANKS + this.rankAt(at));
    return ranked.map((at) => this.all[at]).filter((match) => match !== undefined);
  }

  /** The rank of `all[at]` among equal matches: by outcome, and then the current run before the others. */
  private rankAt(at: number): number {
    const match = this.all[at];
    if (!match) return 0;
    const outcome = () => (match.kind === 'task' ? worstOf(Scope.of(match.run, this.filter).counts(match.task)) : null);
    return (this.ranks[at] ??= rankOf(outcome()) * 2 + Number(match.run !== this.current));
  }
}
