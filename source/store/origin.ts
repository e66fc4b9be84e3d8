import { hasClock, millisecondsOf } from '../util/time.ts';
import type { Run } from './run.ts';

/** Runs that pass or fail together: the jobs of an AWX workflow, the playbooks of a Zuul job, or a console log's runs. */
export interface Workflow {
  /** Null for a console log, in which a playbook may be tried again. */
  readonly name: string | null;
}

/** Where a run stands among all that was read. */
export interface Origin {
  /** Which of the inputs on the command line it came from, counting from 0. */
  readonly input: number;
  readonly workflow: Workflow | null;
  /** It is in a folder or a log_path file, where only the times tell which runs belong together. */
  readonly isInSeries?: boolean;
}

const HOUR_MILLISECONDS = 3_600_000;

const startOf = ({ started }: Run) => (started !== null && hasClock(started) ? millisecondsOf(started) : NaN);

/**
 * The runs that pass or fail with the last run of their input, in order. A folder or a log_path file can span years, so
 * there these are the runs that ended less than an hour before the last one started, such as a deployment before its
 * clean-up.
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

/** What tells two runs of a playbook apart. */
export interface RunArguments {
  /** Null where the input does not tell. Empty if the command names none, so that Ansible took its default. */
  readonly inventories: readonly string[] | null;
  readonly limit: string | null;
  readonly tags: readonly string[];
  readonly skippedTags: readonly string[];
}
