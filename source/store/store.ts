import { LIMITS, refuseBeyond } from '../util/limits.ts';
import { Entries } from './entries.ts';
import { Run } from './run.ts';
import type { Source } from './source.ts';
import type { Spot } from './task.ts';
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
  requested: Spot | null = null;
  readonly skipped: SkippedFile[] = [];
  private readonly list: Run[] = [];
  private readonly entries = new Entries();
  private changesToList = 0;

  get runs(): readonly Run[] {
    return this.list;
  }

  /** Grows with every change to any run. */
  get revision(): number {
    return this.list.reduce((sum, run) => sum + run.revision, this.changesToList);
  }

  /** Runs of one log stand in the order of their first lines, whichever is recognised first. */
  addRun(source: Source, line: number | null): Run {
    refuseBeyond(this.list.length, LIMITS.runs, 'runs');
    const run = new Run(this.entries, source, line);
    this.insert(run);
    return run;
  }

  removeRun(run: Run): void {
    this.list.splice(this.list.indexOf(run), 1);
    this.changesToList += run.revision + 1;
  }

  /** Makes a run of their own of the plays before number `index`, and returns it. */
  splitRun(run: Run, index: number): Run {
    const earlier = this.addRun(run.source, run.line);
    run.giveStartTo(earlier, index);
    this.reposition(run);
    return earlier;
  }

  /** `run` turns out to be the rest of `earlier`. */
  joinRuns(earlier: Run, run: Run): void {
    run.takeStartFrom(earlier);
    this.removeRun(earlier);
    this.reposition(run);
  }

  /** Puts the runs from index `start` on in the order of their start times. */
  sortRuns(start: number): void {
    for (const [index, run] of inTimeOrder(this.list.slice(start)).entries()) this.list[start + index] = run;
    this.changesToList++;
  }

  /** Counts from 1, as `--run` does. */
  numberOf(run: Run): number {
    return this.list.indexOf(run) + 1;
  }

  private reposition(run: Run): void {
    this.list.splice(this.list.indexOf(run), 1);
    this.insert(run);
  }

  private insert(run: Run): void {
    const { line, source } = run;
    const isLater = (other: Run) => line !== null && other.source.log === source.log && (other.line ?? 0) > line;
    this.list.splice(this.list.findLastIndex((other) => !isLater(other)) + 1, 0, run);
    this.changesToList++;
  }
}
