import { runsOnce } from '../diagnosis/planned.ts';
import { joinedPlays } from '../store/joined.ts';
import { isLocalhost } from '../store/plan.ts';
import type { Play } from '../store/play.ts';
import { perRevision, type Run } from '../store/run.ts';
import { nameOf } from './outcome-words.ts';

// The side effects of a narrower `--limit`. Ansible skips a play that the limit leaves with no host, so any facts that
// the play sets for other hosts are missing. It also runs every `run_once` task again.

const playsOf = perRevision((run) =>
  joinedPlays(run).map(({ batches }) => {
    const hostsOf = (batch: Play) => run.record?.batches.get(batch)?.hosts ?? batch.hostNames();
    return { batches, hosts: [...new Set(batches.flatMap(hostsOf))] };
  }),
);

/**
 * The hosts to add to a limit, so that it skips no play that other plays may depend on. For a recording, playbill
 * offers a whole command, so every play is kept. For a log, only localhost is added, since playbooks often work out
 * there what to deploy.
 */
export function hostsThatPlaysNeed(run: Run, limited: readonly string[]): string[] {
  // Finding a log's hosts for each play takes a pass over all its results.
  if (limited.length === 0 || !(run.record ?? run.hosts.all.some(isLocalhost))) return [];
  const chosen = new Set(limited);
  const skipped = playsOf(run).filter(({ hosts }) => !hosts.some((host) => chosen.has(host)));
  return [...new Set(skipped.flatMap(({ hosts }) => (run.record || hosts.every(isLocalhost) ? hosts : [])))];
}

/** The hosts among these that `add_host` created. They do not exist yet when Ansible reads the limit. */
export function addedHosts({ record, plan, inventory }: Run, hosts: readonly string[]): string[] {
  const addsHosts = () => [...(plan?.steps.values() ?? [])].some(([step]) => step.fills.includes('all'));
  const first = record ? record.firstHosts : inventory && addsHosts() ? inventory.hosts : null;
  const known = new Set(first);
  return first ? hosts.filter((host) => !known.has(host) && !isLocalhost(host)) : [];
}

/** The names of the run_once tasks that have run, and would run again for these hosts. Null stands for all hosts. */
export function repeatedTasks(run: Run, limited: readonly string[] | null): string[] {
  if (!run.record && !run.plan) return [];
  const chosen = new Set(limited);
  const plays = playsOf(run).filter(({ hosts }) => limited === null || hosts.some((host) => chosen.has(host)));
  const tasks = plays.flatMap(({ batches }) => batches.flatMap((batch) => batch.tasks));
  const repeated = tasks.filter(
    (task) =>
      !task.isHandler &&
      (run.record ? run.record.tasks.get(task)?.stopsOthers === 'run_once' : runsOnce(task)) &&
      task.results().some((entry) => ['ok', 'changed'].includes(run.entries.outcome(entry))),
  );
  return [...new Set(repeated.map(nameOf))];
}
