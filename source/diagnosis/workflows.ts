import type { Run, RunStatus, Workflow } from '../store/run.ts';
import { statusOf } from './verdict.ts';

export const runsOf = (runs: readonly Run[], workflow: Workflow): Run[] =>
  runs.filter((run) => run.workflow === workflow);

/** The run that speaks for this run's workflow: the first that failed, else the first that is incomplete, else itself. */
export function decidingRun(runs: readonly Run[], run: Run): Run {
  const own = run.workflow ? runsOf(runs, run.workflow) : [];
  const firstThatIs = (status: RunStatus) => own.find((each) => statusOf(each) === status);
  return firstThatIs('failed') ?? firstThatIs('incomplete') ?? run;
}

/** A sliced job runs one playbook several times, each on a part of the hosts. */
export const slicesOf = (runs: readonly Run[], run: Run): Run[] =>
  run.workflow ? runsOf(runs, run.workflow).filter(({ playbook }) => playbook === run.playbook) : [run];
