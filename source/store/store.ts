import { LIMITS, refuseBeyond } from '../util/limits.ts';
import { Entries } from './entries.ts';
import type { Origin } from './origin.ts';
import { Run } from './run.ts';
import type { RunSource } from './source.ts';
import type { Location } from './task.ts';
import { inTimeOrder } from './time-order.ts';

/** A file in a folder that gave no run. */
export interface SkippedFile {
  path: string;
  /** It goes on from the name: "is empty". */
  reason: string;
}

/** All runs of all inputs. Readers write to it, and everything else only reads. */
export class Store {
  /** The place that the input's address pointed at. */
  requested: Location | null = null;
  readonly skipped: SkippedFile[] = [];
  /** Of the runs that are added from now on. */
  origin: Origin = { input: 0, workflow: null };
  private readonly list: Run[] = [];
  private readonly entries = new Entries();
  private changesToList = 0;
  private numbers: { changes: number; byRun: Map<Run, number> } | undefined;

  get runs(): readonly Run[] {
    return this.list;
  }

  /** Grows with every change to any run. */
  get revision(): number {
    return this.list.reduce((sum, run) => sum + run.revision, this.changesToList);
  }

  /** Runs of one log stand in the order of their first lines, whichever is recognised first. */
  addRun(source: RunSource, line: number | null, origin = this.origin): Run {
    refuseBeyond(this.list.length, LIMITS.runs, 'runs');
    const run = new Run(this.entries, source, line, origin);
    this.insert(run);
    return run;
  }

  /** The store's own copy of a task's name or an item's label, which it knows again at once. */
  intern(name: string): string {
    return this.entries.intern(name);
  }

  removeRun(run: Run): void {
    this.list.splice(this.list.lastIndexOf(run), 1);
    this.changesToList += run.revision + 1;
  }

  /** Makes a run of their own of the plays before number `index`, and returns it. */
  splitRun(run: Run, index: number): Run {
    const earlier = this.addRun(run.source, run.line, run);
    run.giveStartTo(earlier, index);
    this.reposition(run);
    return earlier;
  }

  /** The same before each of several plays, by halves. Returns the new runs. */
  splitAll(run: Run, indexes: readonly number[]): Run[] {
    const middle = Math.floor(indexes.length / 2);
    const index = indexes[middle];
    if (index === undefined) return [];
    const earlier = this.splitRun(run, index);
    const laterIndexes = indexes.slice(middle + 1).map((each) => each - index);
    return [...this.splitAll(earlier, indexes.slice(0, middle)), earlier, ...this.splitAll(run, laterIndexes)];
  }

  /** `run` turns out to be the rest of `earlier`. */
  joinRuns(earlier: Run, run: Run): void {
    run.takeStartFrom(earlier);
    this.removeRun(earlier);
    this.reposition(run);
  }

  /** The same for any number of earlier runs, in order. A join goes over both its runs, so they are joined by halves. */
  joinAll(earlier: readonly Run[], run: Run): void {
    const middle = Math.floor(earlier.length / 2);
    const endOfFirstHalf = earlier[middle];
    if (!endOfFirstHalf) return;
    this.joinAll(earlier.slice(0, middle), endOfFirstHalf);
    this.joinAll(earlier.slice(middle + 1), run);
    this.joinRuns(endOfFirstHalf, run);
  }

  /** Puts the runs from index `start` on in the order of their start times. */
  sortRuns(start: number): void {
    for (const [index, run] of inTimeOrder(this.list.slice(start)).entries()) this.list[start + index] = run;
    this.changesToList++;
  }

  /** Puts some runs in this order, in the places that they have between them. */
  arrange(runs: readonly Run[]): void {
    const [own, next] = [new Set(runs), runs.values()];
    for (const [index, run] of this.list.entries()) if (own.has(run)) this.list[index] = next.next().value ?? run;
    this.changesToList++;
  }

  /** Counts from 1, as `--run` does. */
  numberOf(run: Run): number {
    if (this.numbers?.changes !== this.changesToList) {
      const byRun = new Map(this.list.map((each, index) => [each, index + 1]));
      this.numbers = { changes: this.changesToList, byRun };
    }
    return this.numbers.byRun.get(run) ?? 0;
  }

  private reposition(run: Run): void {
    this.list.splice(this.list.lastIndexOf(run), 1);
    this.insert(run);
  }

  private insert(run: Run): void {
    const { line, source } = run;
    const isLater = (other: Run) => line !== null && other.source.log === source.log && (other.line ?? 0) > line;
    this.list.splice(this.list.findLastIndex((other) => !isLater(other)) + 1, 0, run);
    this.changesToList++;
  }
}
