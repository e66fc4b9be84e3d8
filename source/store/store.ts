import { LIMITS, refuseBeyond } from '../util/limits.ts';
import { Entries } from './entries.ts';
import type { Origin } from './origin.ts';
import { Run } from './run.ts';
import type { RunSource } from './source.ts';
import type { Location } from './task.ts';
import { inTimeOrder } from './time-order.ts';

// The store holds everything that was read, whatever its format was:
//
//     Store → Run → Play → Task → result → loop item
//
// Results and loop items are too many to be objects, so they are rows in typed columns (entries.ts). What a module
// returned is not kept at all, and is loaded from the input when it is needed (source.ts).
//
// Each change to a task, a play or a run raises its `revision` and that of everything above it. Derived values are
// cached by revision (see `perRevision` in run.ts), so they stay correct while a log is still being read.

/** A file in a folder that gave no run. */
export interface SkippedFile {
  path: string;
  /** Why the file was skipped, worded to follow its name: "is empty". */
  reason: string;
}

/** All runs of all inputs. The code that reads the inputs writes to the store, while views and reports only read it. */
export class Store {
  /** The result that the user's address pointed at, as the address of a result's page in ARA does. */
  requested: Location | null = null;
  readonly skipped: SkippedFile[] = [];
  /** The origin that `addRun` gives to new runs by default. */
  origin: Origin = { input: 0, workflow: null };
  private readonly list: Run[] = [];
  private readonly entries = new Entries();
  private changesToList = 0;
  private numbers: { changes: number; byRun: Map<Run, number> } | undefined;

  get runs(): readonly Run[] {
    return this.list;
  }

  /** A number that grows with every change to any run, or to the list of runs. */
  get revision(): number {
    return this.list.reduce((sum, run) => sum + run.revision, this.changesToList);
  }

  /** Adds an empty run. The runs of one log are kept in the order of their first lines, whichever is added first. */
  addRun(source: RunSource, line: number | null, origin = this.origin): Run {
    refuseBeyond(this.list.length, LIMITS.runs, 'runs');
    const run = new Run(this.entries, source, line, origin);
    this.insert(run);
    return run;
  }

  /** Returns the store's shared copy of a task's name or an item's label, which is quicker to look up again. */
  intern(name: string): string {
    return this.entries.intern(name);
  }

  removeRun(run: Run): void {
    this.list.splice(this.list.lastIndexOf(run), 1);
    this.changesToList += run.revision + 1;
  }

  /** Moves the plays before `index` into a new run, and returns the new run. */
  splitRun(run: Run, index: number): Run {
    const earlier = this.addRun(run.source, run.line, run);
    run.giveStartTo(earlier, index);
    this.reposition(run);
    return earlier;
  }

  /**
   * Splits a run before each of the plays at `indexes`, and returns the new runs. A split goes over the whole run, so
   * the middle split is made first.
   */
  splitAll(run: Run, indexes: readonly number[]): Run[] {
    const middle = Math.floor(indexes.length / 2);
    const index = indexes[middle];
    if (index === undefined) return [];
    const earlier = this.splitRun(run, index);
    const laterIndexes = indexes.slice(middle + 1).map((each) => each - index);
    return [...this.splitAll(earlier, indexes.slice(0, middle)), earlier, ...this.splitAll(run, laterIndexes)];
  }

  /** Merges `earlier` into `run`, for when the two turn out to be parts of one run. */
  joinRuns(earlier: Run, run: Run): void {
    run.takeStartFrom(earlier);
    this.removeRun(earlier);
    this.reposition(run);
  }

  /**
   * Merges several earlier runs, given in order, into `run`. A merge goes over both of its runs, so each half of the
   * list is merged first.
   */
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

  /** Reorders `runs` among the positions that they already hold in the list. Other runs do not move. */
  arrange(runs: readonly Run[]): void {
    const [own, next] = [new Set(runs), runs.values()];
    for (const [index, run] of this.list.entries()) if (own.has(run)) this.list[index] = next.next().value ?? run;
    this.changesToList++;
  }

  /** The run's number as `--run` takes it, counting from 1. 0 if the run is not in the store. */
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
