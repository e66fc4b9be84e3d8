import { checkRecap, hasFailed } from '../diagnosis/recap-check.ts';
import { failedHosts, statusOf } from '../diagnosis/verdict.ts';
import { perRevision, type RecapRow, type Run, type RunStatus } from '../store/run.ts';

// The few things that a format must know of what it has written so far, to decide what to write next.

/** Whether one of these runs already has `status` or has failed, so that nothing need be added to show it. */
export const alreadyShow = (runs: readonly Run[], status: RunStatus): boolean =>
  runs.some((run) => [status, 'failed'].includes(statusOf(run)));

export const differsFromRecap = (run: Run): boolean => Boolean(checkRecap(run)?.mismatches.length);

const setOfFailedHosts = perRevision((run) => new Set(failedHosts(run)));

/**
 * Whether a recap row that comes after a run's recap, with no banner, is only a quotation. It is, unless it shows a
 * failure of a host that had not failed in that run.
 */
export const isQuotedRow = (run: Run, host: string, row: RecapRow): boolean =>
  !hasFailed(row) || setOfFailedHosts(run).has(host);
