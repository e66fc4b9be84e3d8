import { SEVERITY } from '../store/outcome.ts';
import { perRevision, type Run } from '../store/run.ts';
import { hasFourCounters } from './ending/versions.ts';
import { checkRecap } from './recap-check.ts';

/**
 * Which hosts may have results missing from the log, as happens with `display_ok_hosts` or `display_skipped_hosts` off.
 */
export interface HiddenResults {
  any: boolean;
  ok(host: string): boolean;
  skipped(host: string): boolean;
}

export const hiddenResults = perRevision((run): HiddenResults => {
  const check = checkRecap(run);
  if (!check) {
    // Without a recap to compare with, assume that a status is hidden unless the log shows a result with that status.
    const [ok, skipped] = [!shows(run, SEVERITY.ok), !shows(run, SEVERITY.skipped)];
    return { any: ok || skipped, ok: () => ok, skipped: () => skipped };
  }
  const gaps = new Map(check.mismatches.map((each) => [each.host, each.gaps]));
  const mayHideSkips = [...(run.recap?.values() ?? [])].some(hasFourCounters) && !shows(run, SEVERITY.skipped);
  return {
    any: gaps.size > 0,
    ok: (host) => (gaps.get(host)?.ok ?? 0) > 0,
    skipped: (host) => mayHideSkips || (gaps.get(host)?.skipped ?? 0) > 0,
  };
});

const shows = (run: Run, severity: number) =>
  run.tasks().some((task) => task.results().some((result) => run.entries.severity(result) === severity));
