import { hasTimeOfDay, millisecondsOf } from '../util/time.ts';
import type { Run } from './run.ts';

/** Runs that pass or fail together: an AWX workflow's jobs, a Zuul job's playbooks, or the runs of a console log. */
export interface Workflow {
  /** The workflow's name. Null for a console log, in which a later run may be a retry of an earlier one. */
  readonly name: string | null;
}

/** Which input a run came from, and how it is grouped with other runs. */
export interface Origin {
  /** The index of the run's input on the command line, counting from 0. */
  readonly input: number;
  readonly workflow: Workflow | null;
  /** Whether the run is from a folder or a `log_path` file, where only the times tell which runs belong together. */
  readonly isInSeries?: boolean;
}

const HOUR_MILLISECONDS = 3_600_000;

const startOf = ({ started }: Run) => (started !== null && hasTimeOfDay(started) ? millisecondsOf(started) : NaN);

/**
 * The last run of each input and the runs that pass or fail with it, in order. A folder or a `log_path` file can span
 * years, so there the last run is grouped with those that ended less than an hour before it started. An example is a
 * deployment that is followed by its clean-up.
 */
export function runsOfLastJobs(runs: readonly Run[]): Run[] {
  const keyOf = (run: Run) => run.workflow ?? run;
  const lastOfInputs = new Map(runs.map((run) => [run.input, run]));
  const keys = new Set([...lastOfInputs.values()].map(keyOf));
  const starts = new Map<number, number>();
  for (const run of runs)
    if (keys.has(keyOf(run)) && !Number.isNaN(startOf(run)) && !starts.has(run.input))
      starts.set(run.input, startOf(run));
  for (const run of runs) {
    const end = startOf(run) + (run.duration ?? 0) * 1000;
    if (run.isInSeries && (starts.get(run.input) ?? NaN) - end < HOUR_MILLISECONDS) keys.add(keyOf(run));
  }
  return runs.filter((run) => keys.has(keyOf(run)));
}

/** The options that tell two runs of the same playbook apart. */
export interface RunArguments {
  /** The inventories that the command names. Empty if Ansible used its default, and null if the input does not tell. */
  readonly inventories: readonly string[] | null;
  readonly limit: string | null;
  readonly tags: readonly string[];
  readonly skippedTags: readonly string[];
}
