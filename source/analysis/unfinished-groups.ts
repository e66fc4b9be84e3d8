import { fatalErrors } from '../diagnosis/errors.ts';
import { unfinishedHosts, type StopReason, type UnfinishedHost } from '../diagnosis/unfinished.ts';
import { failedHosts } from '../diagnosis/verdict.ts';
import { perRevision, type Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';

/** Hosts that stopped in the same way at the same task. */
export interface UnfinishedGroup extends Omit<UnfinishedHost, 'host'> {
  hosts: string[];
}

const REASONS: Record<StopReason, string> = {
  abort: 'Ansible aborted the play',
  error: 'Ansible stopped with an error',
  platform: 'the job was stopped',
  'run-once': 'a task that failed on one host seems to be run_once, which stops the others too',
  'last-task': 'the run ends at a failed task, and any_errors_fatal stops the other hosts without a word',
  'log-ends': 'the log ends before the recap',
};

export const NEVER_STARTED = 'If the playbook has more batches or plays, they never started.';

export const describeReason = (reason: StopReason): string => REASONS[reason];

export const describeCertainty = (isCertain: boolean): string =>
  isCertain ? 'did not finish' : 'may not have finished';

export function groupUnfinished(run: Run, isWanted = (_host: string) => true): UnfinishedGroup[] {
  const wanted = unfinishedHosts(run).filter(({ host }) => isWanted(host));
  const byStop = groupBy(wanted, ({ reason, isCertain, lastTask }) => `${reason} ${isCertain} ${lastTask?.name}`);
  return [...byStop.values()].map((members) => {
    const { reason, isCertain, lastTask } = members[0];
    return { reason, isCertain, lastTask, hosts: members.map(({ host }) => host).sort() };
  });
}

/** Whether Ansible gave up on the playbook, so that hosts which the log never names may be waiting too. */
export const wasCutShort = perRevision((run): boolean => {
  const last = run.plays.at(-1);
  if (!last || run.isAdHoc) return false;
  if (last.wasAborted || (!run.recap && fatalErrors(run).length > 0)) return true;
  // It also does so when no host of a batch is left, which is news only if the run has other hosts.
  const stopped = unfinishedHosts(run).flatMap(({ host, isCertain }) => (isCertain ? [host] : []));
  const lost = new Set([...failedHosts(run), ...stopped]);
  if (!run.recap || lost.size === 0) return false;
  const hosts = [...last.hostIds()].map((host) => run.hosts.at(host));
  const hasOthers = stopped.length > 0 || run.hosts.all.some((host) => !lost.has(host));
  return hosts.length > 0 && hasOthers && hosts.every((host) => lost.has(host));
});
