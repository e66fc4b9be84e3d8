import type { AnsibleRun } from './ansible-run.ts';

interface ReportedResult {
  host: string;
  status: string;
  ignored: boolean;
  rescued: boolean;
}

/** The fields of a run in playbill's `--json` that the judge checks. */
export interface ReportedRun {
  status: string;
  exit_status: number | null;
  recap_check: { agrees: boolean } | null;
  retry_hosts: string[];
  pending_handlers: { handler: string; hosts: string[] }[] | null;
  plays: { tasks: { results: ReportedResult[] }[] }[];
}

/** A way in which playbill's answer differs from what Ansible did. */
export type Disagreement =
  | 'several runs'
  | 'exit status wrong'
  /** The report on a recording leaves something unknown, or its results do not add up to the recap. */
  | 'not exact'
  | 'failed run not called failed'
  | 'passed run not called ok'
  /** The retry list lacks a host, but `--retry` warned of that by exiting with 3. */
  | 'retry host missing, with a caution'
  | 'retry host missing'
  | 'retry host too many'
  | 'failure marked wrongly'
  | 'state wrong'
  | 'right from the log alone, wrong with the project'
  | 'pending handlers wrong';

/**
 * Lists where playbill's report differs from Ansible's exit status, retry file and counters. `claimsWholeList` tells
 * whether playbill presents its retry list as complete.
 */
export async function compare(
  { exitStatus, retryHosts, events }: AnsibleRun,
  runs: ReportedRun[],
  claimsWholeList: () => Promise<boolean>,
  hasFailed = exitStatus !== 0,
): Promise<Disagreement[]> {
  const [run, ...others] = runs;
  if (!run || others.length > 0) return ['several runs'];
  const found: Disagreement[] = [];
  if (hasFailed && run.status !== 'failed') found.push('failed run not called failed');
  if (!hasFailed && run.status !== 'ok') found.push('passed run not called ok');

  const missing = retryHosts.filter((host) => !run.retry_hosts.includes(host));
  if (missing.length > 0)
    found.push((await claimsWholeList()) ? 'retry host missing' : 'retry host missing, with a caution');
  if (run.retry_hosts.some((host) => !retryHosts.includes(host))) found.push('retry host too many');

  const counted = events
    .filter((event) => event.kind === 'failure')
    .map(({ host, counted: counter }) => ({ host, ignored: counter === 'ignored', rescued: counter === 'rescued' }));
  const reported = run.plays
    .flatMap(({ tasks }) => tasks.flatMap(({ results }) => results))
    .filter(({ status }) => status === 'failed' || status === 'unreachable');
  if (describeMarks(counted) !== describeMarks(reported)) found.push('failure marked wrongly');
  return found;
}

/** Whether Ansible counted a host as failed or unreachable with no `meta: clear_host_errors` afterwards. */
export const hasUnclearedFailure = ({ events }: AnsibleRun): boolean =>
  events
    .slice(events.findLastIndex((event) => event.kind === 'meta' && event.action === 'clear_host_errors') + 1)
    .some((event) => event.kind === 'failure' && (event.counted === 'failures' || event.counted === 'dark'));

/**
 * Says of each host's failures, in order, whether they were ignored or rescued, as one string that can be compared.
 * Task names are left out, because Ansible can print a failure under the wrong task.
 */
function describeMarks(failures: Omit<ReportedResult, 'status'>[]): string {
  const byHost = failures.toSorted((a, b) => a.host.localeCompare(b.host));
  return byHost.map(({ host, ignored, rescued }) => `${host} ${ignored} ${rescued}`).join();
}
