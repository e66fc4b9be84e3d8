import { perRevision, type RecapRow, type Run } from '../../store/run.ts';

// The rules on which Ansible's versions differ. Most logs do not state their version, and are treated as the oldest
// version that they could be from.

/**
 * The minor version, such as 17 for 2.17. If the log does not state it, this is the lowest possible: 19 if a failure
 * has an `[ERROR]:` block above it, and otherwise 0.
 */
const leastMinor = perRevision((run): number => {
  const stated = /^2\.(\d+)/.exec(run.details.get('Ansible') ?? '');
  const hasBlock = (entry: number) =>
    run.entries.attached(run.entries.culprit(entry)).some(({ kind }) => kind === 'error');
  return stated ? Number(stated[1]) : run.failures().some(({ entry }) => hasBlock(entry)) ? 19 : 0;
});

/** In 2.14 and 2.16, any_errors_fatal does not act on a failure that an `always` section follows. */
export const abortsDespiteAlways = (run: Run): boolean => leastMinor(run) >= 17;

/** Up to 2.16, a role that `include_role` cannot find gives no failed result, only an error on standard error. */
export const reportsMissingRole = (run: Run): boolean => leastMinor(run) >= 17;

/**
 * Up to 2.15, a notification triggers every handler that listens for it. From 2.16, only the last of each name runs.
 */
export const runsOneListenerPerName = (run: Run): boolean => leastMinor(run) >= 16;

/** 2.0 to 2.2 print `TASK [setup]` where later versions print `TASK [Gathering Facts]`. */
export const OLD_GATHERING_FACTS = 'setup';

/** Up to 2.7 a recap has only ok, changed, unreachable and failed. Some later callbacks lack `skipped` or `rescued`. */
export const hasFourCounters = (row: RecapRow): boolean => row.skipped === undefined && row.rescued === undefined;

/** A recap with no `skipped` counter does not count the change of a failure that was ignored. */
export const countsIgnoredChanges = (row: RecapRow | undefined): boolean => row?.skipped !== undefined;

/** From 2.7 to 2.13, an unreachable host that is ignored also counts as skipped. */
export const mostExtraCounts = (ours: RecapRow): RecapRow => ({ skipped: ours.unreachable });
