import { endingOf, type StopReason, type UnfinishedHost } from '../diagnosis/ending/ending.ts';
import { type Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';

/** Hosts that stopped in the same way at the same task. */
export interface UnfinishedGroup extends Omit<UnfinishedHost, 'host'> {
  hosts: string[];
}

const REASONS: Record<StopReason, string> = {
  'given-up': 'Ansible marked the host as failed, although the recap counts no failure',
  abort: 'Ansible aborted the play',
  error: 'Ansible stopped with an error',
  platform: 'the job was stopped',
  'run-once': 'a task that failed on one host seems to be run_once, which stops the others too',
  'last-task': 'the run ends at a failed task, where any_errors_fatal would stop the other hosts and print nothing',
  any_errors_fatal: 'another host failed, and the playbook has any_errors_fatal',
  run_once: 'a task that runs once for all hosts failed',
  max_fail_percentage: 'more hosts failed than max_fail_percentage allows',
  'empty-include': 'the log shows no task from an include_role, so its role may be missing',
  'log-ends': 'the log ends before the recap',
};

export const describeReason = (reason: StopReason): string => REASONS[reason];

export const describeCertainty = (isCertain: boolean): string =>
  isCertain ? 'did not finish' : 'may not have finished';

/** Words such as "stopped after", and the task that they lead up to. */
export function placeOfStop({ isCertain, lastTask, hangingIn }: Omit<UnfinishedHost, 'host'>): [string, Task] | null {
  if (hangingIn) return ['had not answered in', hangingIn];
  return lastTask && [isCertain ? 'stopped after' : 'last seen in', lastTask];
}

export function groupUnfinished(run: Run, isWanted = (_host: string) => true): UnfinishedGroup[] {
  const wanted = endingOf(run)
    .unfinishedHosts()
    .filter(({ host }) => isWanted(host));
  const byStop = groupBy(
    wanted,
    (each) => `${each.reason} ${each.isCertain} ${each.lastTask?.name} ${each.hangingIn?.name}`,
  );
  return [...byStop.values()].map((members) => {
    const { host: _, ...stop } = members[0];
    return { ...stop, hosts: members.map(({ host }) => host).sort() };
  });
}
