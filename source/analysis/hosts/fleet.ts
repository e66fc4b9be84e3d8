import { posix } from 'node:path';
import { deploymentOf } from '../../diagnosis/deployment.ts';
import { HOST_STATES, type HostState } from '../../diagnosis/ending/ending.ts';
import { choosesTasks, unresolvedFailures } from '../../diagnosis/reruns.ts';
import { statusOf } from '../../diagnosis/verdict.ts';
import type { Run } from '../../store/run.ts';
import type { Store } from '../../store/store.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import type { Pace } from '../../util/pace.ts';
import { inSlices } from '../../util/incremental.ts';
import { NO_FILTER } from '../filter.ts';
import { owedAt, owedByHost, type Owed } from '../owed.ts';
import { argumentsOf } from '../run-arguments.ts';
import { Scope } from '../scope.ts';
import { summariseHosts, type HostSummary } from './overview.ts';

/** Where one host stands after all the runs of a deployment. */
export interface FleetHost {
  host: string;
  state: HostState;
  /** The host's last run that was not a dry run. Null if only the ledger knows the host, as its run is not an input. */
  latest: { run: Run; summary: HostSummary } | null;
  /** When the host failed or had its last result, or else when its run started, in ISO 8601. */
  time: string | null;
  owed: Owed[];
}

export interface Fleet {
  /** The latest run and those before it, back to one that passed on every host. Oldest first, and without dry runs. */
  runs: { run: Run; hosts: HostSummary[] }[];
  /** The hosts, with the worst state first. */
  hosts: FleetHost[];
}

/** Each host's latest outcome in the recordings of this run's deployment. */
export async function findFleet(store: Store, scope: Scope, pace: Pace): Promise<Fleet> {
  const all = await recentRuns(store, scope.run, pace);
  const runs = [];
  for (const run of all.filter(({ isCheckMode }) => !isCheckMode)) {
    const own = new Scope(run, { ...NO_FILTER, hosts: scope.filter.hosts });
    runs.push({ run, hosts: await inSlices(summariseHosts(own, 0, []), pace) });
  }
  const failures = unresolvedFailures(runs.map(({ run }) => run));
  const latest = new Map<string, FleetHost['latest']>();
  for (const { run, hosts } of runs)
    for (const summary of hosts) {
      const before = latest.get(summary.host);
      const isBroken = before && before.summary.state !== 'not-reached' && failures.get(before.run)?.has(summary.host);
      // A run that never reached the host, or whose --tags left out the task that failed, has not mended the host.
      const isUntried = summary.state === 'not-reached' || (summary.state === 'finished' && choosesTasks(run));
      if (!(isBroken && isUntried)) latest.set(summary.host, { run, summary });
    }
  const owed = owedByHost(owedAt(store, all.at(-1) ?? scope.run));
  for (const host of owed.keys()) if (!latest.has(host) && scope.hasHostNamed(host)) latest.set(host, null);
  const hosts = sortNaturally([...latest], ([host]) => host).map(([host, own]): FleetHost => {
    const last = own?.summary.failure ?? own?.summary.last;
    const time = (last && own?.run.entries.timing(last.entry)?.started) ?? own?.run.started ?? null;
    const state = own?.summary.state ?? 'unknown';
    return { host, state, latest: own, time, owed: owed.get(host) ?? [] };
  });
  const rankOf = (each: FleetHost) => 2 * HOST_STATES.indexOf(each.state) - Number(each.owed.length > 0);
  return { runs, hosts: hosts.sort((a, b) => rankOf(a) - rankOf(b)) };
}

/**
 * The deployment's recent runs. A folder can hold years of recordings, so they are read newest first, and only as
 * needed.
 */
async function recentRuns(store: Store, sample: Run, pace: Pace): Promise<Run[]> {
  const deployment = deploymentOf(sample);
  const candidates = store.runs.filter((run) => mayBeSameDeployment(run, sample)).reverse();
  const found: Run[] = [];
  for (const [index, run] of candidates.entries()) {
    await run.fetch?.();
    await pace(index / candidates.length);
    if (deploymentOf(run) !== deployment) continue;
    const hasLaterRun = found.some(({ isCheckMode }) => !isCheckMode);
    found.unshift(run);
    const isWhole = !run.isCheckMode && argumentsOf(run).limit === null && !choosesTasks(run);
    if (hasLaterRun && isWhole && statusOf(run) === 'ok') break;
  }
  return found;
}

/**
 * Whether a run may be of the sample's deployment. For a recording that is not yet read, only the playbook's path is
 * known.
 */
export function mayBeSameDeployment(run: Run, sample: Run): boolean {
  if (!run.fetch) return deploymentOf(run) !== null && deploymentOf(run) === deploymentOf(sample);
  const names = sample.record?.invocation.playbooks.map((path) => posix.basename(path));
  return names?.includes(posix.basename(run.playbook ?? '')) ?? false;
}
