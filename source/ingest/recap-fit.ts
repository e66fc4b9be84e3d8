import { Flag, type Entry } from '../store/entries.ts';
import type { Play } from '../store/play.ts';
import type { Recap, RecapRow } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { mayBeMeta } from '../diagnosis/recap-check.ts';

/** Totals that do not depend on which failures were ignored or rescued. `done` counts every result not skipped. */
const MEASURES = ['done', 'changed', 'failures', 'skipped'] as const;
type Measure = (typeof MEASURES)[number];
type Sums = Record<Measure, number>;

/** Versions of Ansible count some results differently, so each sum has two bounds. */
interface Tally {
  least: Sums;
  most: Sums;
}

const noSums = (): Sums => ({ done: 0, changed: 0, failures: 0, skipped: 0 });

function printedSums(row: RecapRow): Partial<Sums> {
  const { ok = 0, changed, unreachable = 0, failed = 0, skipped, rescued, ignored = 0 } = row;
  const notIgnored = unreachable + failed + (rescued ?? 0);
  return {
    done: ok + notIgnored,
    changed,
    skipped,
    failures: rescued === undefined ? undefined : notIgnored + ignored,
  };
}

/** Checks whether a recap's counts match the results of some plays, which can be added one at a time. */
export class RecapFit {
  /** Some host has more results than its row counts. */
  hasExcess = false;
  readonly hostsWithoutRow = new Set<string>();
  private readonly tallies = new Map<string, Tally>();

  constructor(
    private readonly recap: Recap,
    plays: readonly Play[] = [],
  ) {
    for (const play of plays) this.add(play);
  }

  /** The recap counts every result. */
  get isCovered(): boolean {
    return !this.hasExcess && this.hostsWithoutRow.size === 0;
  }

  get isExact(): boolean {
    return this.isCovered && !this.lacksAny(MEASURES);
  }

  /** The counts match, except for results that `display_ok_hosts` and `display_skipped_hosts` can hide. */
  get isExactButForHidden(): boolean {
    return this.isCovered && !this.lacksAny(['changed', 'failures']);
  }

  add(play: Play): void {
    for (const task of play.tasks) for (const result of task.results()) this.count(task, result);
  }

  private count(task: Task, result: Entry): void {
    const { entries } = task.run;
    const host = task.run.hostName(result);
    const row = this.recap.get(host);
    const tally = this.tallies.get(host) ?? { least: noSums(), most: noSums() };
    this.tallies.set(host, tally);
    const add = (measure: Measure, isCertain: boolean) => {
      tally.most[measure]++;
      if (!isCertain) return;
      tally.least[measure]++;
      if (!row) this.hostsWithoutRow.add(host);
      else if (tally.least[measure] > (printedSums(row)[measure] ?? Infinity)) this.hasExcess = true;
    };

    const status = entries.status(result);
    if (status === 'skipped') {
      add('skipped', !mayBeMeta(task));
    } else if (entries.isFailure(result)) {
      // Old recaps, which have no `rescued` counter, do not count a rescued failure.
      add('done', row?.rescued !== undefined);
      add('failures', true);
      if (entries.has(result, Flag.changed)) add('changed', false);
    } else {
      add('done', !entries.has(result, Flag.maybeUncounted));
      if (status === 'changed') add('changed', true);
    }
  }

  private lacksAny(measures: readonly Measure[]): boolean {
    for (const [host, row] of this.recap) {
      const printed = printedSums(row);
      const most = this.tallies.get(host)?.most ?? noSums();
      if (measures.some((measure) => (printed[measure] ?? 0) > most[measure])) return true;
    }
    return false;
  }
}
