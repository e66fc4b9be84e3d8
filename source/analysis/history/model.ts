import type { JoinedTask } from '../../store/joined.ts';
import type { Run } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import type { RunColumn } from './columns.ts';

// A history is a grid of tasks and runs for each playbook. Lists such as `severities` have one element for each run,
// the oldest first, and an "index" here is a run's position in them.

export interface History {
  playbooks: PlaybookHistory[];
  /** The findings of all the playbooks, the most important first. */
  findings: Finding[];
}

export interface PlaybookHistory {
  /** The playbook's file, or where that is not known its first play. */
  name: string;
  /** The name to display, such as `site.yml (staging)` or `"Prepare" and later plays`. */
  title: string;
  runs: Run[];
  columns: RunColumn[];
  tasks: TaskHistory[];
}

export interface TaskHistory {
  playbook: PlaybookHistory;
  /** The task in the last run that reached it. */
  latest: JoinedTask;
  tasks: (JoinedTask | undefined)[];
  /** The worst severity on any host in each run, or NOT_REACHED. */
  severities: Int8Array;
  seconds: (number | null)[];
}

/** The kinds of finding, the most important first. */
export const FINDING_KINDS = [
  'failing',
  'now-skipped',
  'host-missing',
  'run-missing',
  'flaky',
  'slower',
  'always-changed',
  'fixed',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

export interface Finding {
  kind: FindingKind;
  playbook: PlaybookHistory;
  /** Undefined for a missing host or a missing run. */
  task?: TaskHistory;
  hosts: string[];
  /**
   * The index of the run in which the finding began. For `failing` that is the first failure after the last pass, and
   * for `flaky` the first failure that followed a pass. For `fixed` it is the first pass after the last failure, and
   * for `run-missing` the run after the gap.
   */
  since: number;
  /** The index of the last run that shows the finding. */
  lastSeen: number;
  /** True if the task fails in the playbook's last run. */
  isCurrent: boolean;
  /** The causes of the task's failures, the most frequent first. */
  causes: CauseGroup[];
  /** The median durations of the first three runs and of the last three. Only for `slower`. */
  seconds?: { before: number; after: number };
  /** When the first and the last missing run were due, and how many are missing. Only for `run-missing`. */
  due?: { first: string; last: string; count: number };
}

/**
 * Whether a task failed the last time that it ran, and later runs have no result for it. It may have been removed
 * since.
 */
export const isStale = ({ kind, isCurrent }: Finding): boolean => kind === 'failing' && !isCurrent;

/** Failures with one cause. */
export interface CauseGroup {
  /** The cause of the latest failure, in its original wording. */
  cause: string;
  latest: Location;
  hosts: string[];
  runs: Run[];
}
