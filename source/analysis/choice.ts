import { JobVerdict, jobOf } from '../diagnosis/jobs.ts';
import { UserError } from '../util/limits.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { plural } from '../util/words.ts';

// Chooses which runs a command line refers to. `number` is the value of `--run`, or null if it was not given.

/**
 * The job that decides the exit status: run `number` alone if one was chosen, and otherwise the last run's job. With
 * `spansTime`, as for `--history` and `--compare`, only the last run and its platform workflow count.
 */
export function chosenJob(store: Store, number: number | null, spansTime = false): JobVerdict {
  const run = runAt(store, number);
  if (number !== null) return new JobVerdict([run]);
  if (!spansTime) return jobOf(store, run);
  const earlier = store.runs.filter((each) => each !== run && each.workflow?.name && each.workflow === run.workflow);
  return new JobVerdict([...earlier, run]);
}

/** Run number `number`, or the last. */
export function runAt({ runs }: Store, number: number | null): Run {
  const run = runs.at(number === null ? -1 : number - 1);
  if (!run) throw new UserError(`there is no run ${number ?? 1}: the input has ${plural(runs.length, 'run')}`);
  return run;
}

/**
 * The earlier and the later run for `--compare`. The later is run `number`, or the last run. The earlier is the last
 * run of the first input if there are two inputs, and otherwise the run before the later one.
 */
export function runsToCompare(store: Store, number: number | null): [Run, Run] {
  const runsOfFirstInput = store.runs.findLastIndex(({ input }) => input === 0) + 1;
  const after = runAt(store, number);
  const before = lastStarted(store.runs.slice(0, Math.min(runsOfFirstInput, store.numberOf(after) - 1)));
  if (!before) throw new UserError('--compare needs two runs: give two inputs, or one that holds an earlier run');
  return [before, after];
}

/** The last of these runs that Ansible had any part in. A command that could not be started leaves an empty run. */
export const lastStarted = (runs: readonly Run[]): Run | undefined =>
  runs.findLast((run) => run.fetch || run.record || run.recap || run.plays.length + run.errors.length > 0);
