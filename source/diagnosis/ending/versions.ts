import { perRevision, type RecapRow, type Run } from '../../store/run.ts';

// Where Ansible's versions behave differently. Most logs do not give their version, so each rule says what holds then.

/** The 17 of 2.17, or the least that it can be: only 2.19 and later print an `[ERROR]:` block above a failure. */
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

/** Up to 2.15, a topic wakes every handler that listens for it. From 2.16 it wakes only the last of each name. */
export const wakesOneListenerPerName = (run: Run): boolean => leastMinor(run) >= 16;

/** 2.0 to 2.2 print `TASK [setup]` where later versions print `TASK [Gathering Facts]`. */
export const OLD_GATHERING_FACTS = 'setup';

/** Up to 2.7 a recap has only ok, changed, unreachable and failed. Some later callbacks lack `skipped` or `rescued`. */
export const hasFourCounters = (row: RecapRow): boolean => row.skipped === undefined && row.rescued === undefined;

/** A recap with no `skipped` counter does not count the change of a failure that was ignored. */
export const countsIgnoredChanges = (row: RecapRow | undefined): boolean => row?.skipped !== undefined;

/** From 2.7 to 2.13, an unreachable host that is ignored also counts as skipped. */
export const mostExtraCounts = (ours: RecapRow): RecapRow => ({ skipped: ours.unreachable });
