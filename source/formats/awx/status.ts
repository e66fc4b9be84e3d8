import type { Run, RunStatus } from '../../store/run.ts';
import { asString, type JsonObject } from '../../util/json-value.ts';
import { noteEnding } from '../../ingest/endings.ts';

const NOT_STARTED = ['new', 'pending', 'waiting'];

export const isQueued = ({ status }: JsonObject): boolean => NOT_STARTED.includes(asString(status) ?? '');

export const isUnderWay = (job: JsonObject): boolean => isQueued(job) || job.status === 'running';

/** The status to show for a job whose events have not been read yet. */
export function listedStatus({ status }: JsonObject): RunStatus {
  if (status === 'successful') return 'ok';
  return status === 'failed' || status === 'error' ? 'failed' : 'incomplete';
}

/** Records how AWX says that a job ended. Call it after the job's events have been read. */
export function noteStatus(run: Run, job: JsonObject): void {
  const status = asString(job.status) ?? '';
  const explanation = asString(job.job_explanation)?.trim() ?? '';
  if (status === 'canceled') return noteEnding(run, 'cancelled', explanation);
  if (isQueued(job)) return noteEnding(run, 'not started', explanation);
  if (status === 'running' && !run.recap) return noteEnding(run, 'still running', '--follow follows its address.');
  if (listedStatus(job) !== 'failed') return;

  // AWX has no separate status for a timeout.
  if (job.timed_out === true || /due to timeout/i.test(explanation)) noteEnding(run, 'timed out');
  else if (status === 'error') noteEnding(run, 'errored');
  else run.update({ reported: 'failed' });
  const text = [explanation, asString(job.result_traceback)?.trim()].filter(Boolean).join('\n');
  const task = run.recap ? null : (run.plays.at(-1)?.tasks.at(-1) ?? null);
  if (text) run.addError({ text, line: null, task, isFatal: true, doubt: null });
}
