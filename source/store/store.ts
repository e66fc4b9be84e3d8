import { Entries } from './entries.ts';
import { LIMITS, refuseBeyond } from '../util/limits.ts';
import { Run } from './run.ts';
import type { Source } from './source.ts';
import type { Spot } from './task.ts';

/** All runs of all inputs. Readers write to it, and everything else only reads. */
export class Store {
  readonly runs: Run[] = [];
  /** The place that the input's address pointed at. */
  requested: Spot | null = null;
  private readonly entries = new Entries();

  /** Runs of one log stand in the order of their first lines, whichever is recognised first. */
  addRun(source: Source, line: number | null): Run {
    refuseBeyond(this.runs.length, LIMITS.runs, 'runs');
    const run = new Run(this.entries, source, line);
    const isLater = (other: Run) => line !== null && other.source.log === source.log && (other.line ?? 0) > line;
    this.runs.splice(this.runs.findLastIndex((other) => !isLater(other)) + 1, 0, run);
    return run;
  }

  removeRun(run: Run): void {
    this.runs.splice(this.runs.indexOf(run), 1);
  }

  /** Counts from 1, as `--run` does. */
  numberOf(run: Run): number {
    return this.runs.indexOf(run) + 1;
  }
}
