// Checks what playbill says about each host's state, and about the handlers that were notified and never ran.
import type { Disagreement, ReportedRun } from './compare.ts';
import type { AnsibleRun } from './ansible-run.ts';

/** The fields of a host in playbill's `--by-host --json` that the judge checks. */
export interface ReportedHost {
  host: string;
  state: string;
  named: boolean;
}

/** Works out each host's real state from Ansible's counters, its retry file, and the batches that it started. */
export function trueStates({ events, retryHosts }: AnsibleRun): Map<string, string> {
  const states = new Map<string, string>();
  const started = new Set(
    events.flatMap((event) => (event.kind === 'batch' ? event.hosts.map((host) => `${event.play} ${host}`) : [])),
  );
  for (const event of events)
    for (const host of event.kind === 'planned' ? event.hosts : []) {
      const isReached = 'play' in event && started.has(`${event.play} ${host}`);
      states.set(host, isReached ? (states.get(host) ?? 'finished') : 'not-reached');
    }
  for (const host of retryHosts) states.set(host, 'stopped');
  for (const event of events) {
    if (event.kind === 'failure' && event.counted === 'failures') states.set(event.host, 'failed');
    if (event.kind === 'failure' && event.counted === 'dark') states.set(event.host, 'unreachable');
  }
  return states;
}

export const truePending = ({ events }: AnsibleRun): string[] =>
  [...new Set(events.flatMap((event) => (event.kind === 'pending' ? `${event.handler} on ${event.host}` : [])))].sort();

/**
 * Lists where playbill's host states and pending handlers differ from the real ones. "Unknown" is not a disagreement.
 * Each answer is also passed to `count` as right, unknown or wrong, for the closing totals.
 */
export function compareRecovery(
  ansibleRun: AnsibleRun,
  run: ReportedRun,
  hosts: ReportedHost[],
  hasInventory: boolean,
  count: (what: string) => void,
): Disagreement[] {
  const found = new Set<Disagreement>();
  const truth = trueStates(ansibleRun);
  const reported = new Map(hosts.map(({ host, state }) => [host, state]));
  for (const [host, state] of truth) {
    // A host with no counted result is missing from both the log and the recap, so only the inventory can name it.
    // If playbill has the inventory and still leaves the host out, it is saying that the host has nothing left to do.
    const said = reported.get(host) ?? (hasInventory ? 'finished' : 'unknown');
    if (said !== state && said !== 'unknown') found.add('state wrong');
    count(`hosts that were ${state}: ${said === state ? 'right' : said === 'unknown' ? 'unknown' : 'wrong'}`);
  }
  // playbill may list a host that was outside the run's `--limit`, but only with `named` set to false.
  if (hosts.some(({ host, named }) => named && !truth.has(host))) found.add('state wrong');

  const pending = run.pending_handlers?.flatMap(({ handler, hosts: own }) =>
    own.map((host) => `${handler} on ${host}`),
  );
  const expected = truePending(ansibleRun);
  const isRight = pending?.sort().join() === expected.join();
  if (pending && !isRight) found.add('pending handlers wrong');
  count(
    `runs with ${expected.length > 0 ? '' : 'no '}pending handlers: ${isRight ? 'right' : pending ? 'wrong' : 'unknown'}`,
  );
  return [...found];
}

/**
 * Maps each question, such as "status" or "state of web1", to whether the report answers it correctly. Questions that
 * the report leaves open are not in the map.
 */
export function gradeAnswers(ansibleRun: AnsibleRun, run: ReportedRun, hosts: ReportedHost[]): Map<string, boolean> {
  const truth = trueStates(ansibleRun);
  const grades = new Map<string, boolean>();
  if (run.status !== 'incomplete') grades.set('status', (run.status === 'ok') === (ansibleRun.exitStatus === 0));
  for (const { host, state, named } of hosts) {
    if (state !== 'unknown' && (named || truth.has(host))) grades.set(`state of ${host}`, state === truth.get(host));
    const isListed = run.retry_hosts.includes(host);
    if (isListed || state !== 'unknown')
      grades.set(`retry of ${host}`, isListed === ansibleRun.retryHosts.includes(host));
  }
  // Leaving a healthy host out of the retry list is a right answer, even if playbill does not know the host's state.
  for (const host of truth.keys())
    if (!run.retry_hosts.includes(host) && !ansibleRun.retryHosts.includes(host)) grades.set(`retry of ${host}`, true);
  return grades;
}
