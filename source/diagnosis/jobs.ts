import { runsOfLastJobs } from '../store/origin.ts';
import type { Run, RunStatus } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { areSameDeployment } from './deployment.ts';
import { endingOf } from './ending/ending.ts';
import { unreachedHosts, unresolvedFailures } from './reruns.ts';
import { statusOf } from './verdict.ts';

/** The verdict on a job, which is a set of runs that pass or fail together. */
export class JobVerdict {
  /** The runs that did not pass and that no later run made up for, in order. */
  readonly unresolved: Run[];
  /** The run whose status is the job's status. */
  readonly deciding: Run;
  private readonly openHosts: Map<Run, Set<string>>;

  constructor(readonly runs: readonly Run[]) {
    this.openHosts = unresolvedFailures(runs);
    this.unresolved = runs.filter((run) => this.openHosts.has(run));
    this.deciding = this.firstThatIs('failed') ?? this.firstThatIs('incomplete') ?? this.lastThatPassed();
  }

  get status(): RunStatus {
    return this.unresolved.length > 0 ? statusOf(this.deciding) : 'ok';
  }

  /** The hosts in a run's retry list that still need another run. */
  hostsToRetry(run: Run): string[] {
    return endingOf(run)
      .retryHosts()
      .filter((host) => this.openHosts.get(run)?.has(host));
  }

  /** The hosts that a run's log names but that it did not reach, and on which no later run has passed. */
  hostsNotReached(run: Run): string[] {
    return unreachedHosts(run).filter((host) => this.openHosts.get(run)?.has(host));
  }

  /**
   * The first unresolved run with this status, since later runs often only clean up. If it was retried, its last
   * attempt.
   */
  private firstThatIs(status: RunStatus): Run | undefined {
    const all = this.unresolved.filter((run) => statusOf(run) === status);
    const [first] = all;
    return !first || first.workflow?.name ? first : (all.findLast((run) => areSameDeployment(first, run)) ?? first);
  }

  private lastThatPassed(): Run {
    const run = this.runs.findLast((each) => statusOf(each) === 'ok') ?? this.runs.at(-1);
    if (!run) throw new Error('a job has no run');
    return run;
  }
}

interface Jobs {
  revision: number;
  byRun: Map<Run, JobVerdict>;
}

const known = new WeakMap<Store, Jobs>();

function jobsOf(store: Store): Jobs {
  const { revision, runs } = store;
  const cached = known.get(store);
  if (cached?.revision === revision) return cached;

  const named = new Set(runsOfLastJobs(runs));
  const groups = groupBy(runs, (run) => (named.has(run) ? null : (run.workflow ?? run)));
  const jobs: Jobs = { revision, byRun: new Map() };
  for (const own of groups.values()) {
    const job = new JobVerdict(own);
    for (const run of own) jobs.byRun.set(run, job);
  }
  known.set(store, jobs);
  return jobs;
}

/** The job that a run belongs to. The last jobs of all the inputs on the command line count as one job. */
export const jobOf = (store: Store, run: Run): JobVerdict => jobsOf(store).byRun.get(run) ?? new JobVerdict([run]);
