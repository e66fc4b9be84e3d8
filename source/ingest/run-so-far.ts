import { checkRecap, hasFailed } from '../diagnosis/recap-check.ts';
import { failedHosts, statusOf } from '../diagnosis/verdict.ts';
import { perRevision, type RecapRow, type Run, type RunStatus } from '../store/run.ts';

// The few things that a format must know of what it has written so far, to decide what to write next.

/** Whether these runs already show the status that their platform gives them, so that no empty run is needed to. */
export const alreadyShow = (runs: readonly Run[], status: RunStatus): boolean =>
  runs.some((run) => [status, 'failed'].includes(statusOf(run)));

export const differsFromRecap = (run: Run): boolean => Boolean(checkRecap(run)?.mismatches.length);

const setOfFailedHosts = perRevision((run) => new Set(failedHosts(run)));

/** With no banner, a row after a run's recap is taken for a quotation, unless it tells of a failure that is news. */
export const isQuotedRow = (run: Run, host: string, row: RecapRow): boolean =>
  !hasFailed(row) || setOfFailedHosts(run).has(host);
