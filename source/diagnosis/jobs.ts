import { runsOfLastJobs } from '../store/origin.ts';
import type { Run, RunStatus } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { areSameDeployment } from './deployment.ts';
import { endingOf } from './ending/ending.ts';
import { standingFailures, unreachedHosts } from './reruns.ts';
import { statusOf } from './verdict.ts';

/** What became of runs that pass or fail together. */
export class JobVerdict {
  /** The runs that did not pass and were not made good, in order. */
  readonly standing: Run[];
  /** The run that speaks for the job: its status is the job's. */
  readonly deciding: Run;
  private readonly openHosts: Map<Run, Set<string>>;

  constructor(readonly runs: readonly Run[]) {
    this.openHosts = standingFailures(runs);
    this.standing = runs.filter((run) => this.openHosts.has(run));
    this.deciding = this.firstThatIs('failed') ?? this.firstThatIs('incomplete') ?? this.lastThatPassed();
  }

  get status(): RunStatus {
    return this.standing.length > 0 ? statusOf(this.deciding) : 'ok';
  }

  /** Those of a run's hosts that still need another run. */
  hostsToRetry(run: Run): string[] {
    return endingOf(run)
      .retryHosts()
      .filter((host) => this.openHosts.get(run)?.has(host));
  }

  /** Those that it names and did not reach, and that no later run has passed on. */
  hostsNotReached(run: Run): string[] {
    return unreachedHosts(run).filter((host) => this.openHosts.get(run)?.has(host));
  }

  /** The first failure matters most, since later runs often only clean up. If it was tried again, the last try does. */
  private firstThatIs(status: RunStatus): Run | undefined {
    const all = this.standing.filter((run) => statusOf(run) === status);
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

/** The last run's job is the one that the command line names, and spans all its inputs. */
export const jobOf = (store: Store, run: Run): JobVerdict => jobsOf(store).byRun.get(run) ?? new JobVerdict([run]);
