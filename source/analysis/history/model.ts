import type { JoinedTask } from '../../store/joined.ts';
import type { Run } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import type { RunColumn } from './columns.ts';

// A history is a grid for each playbook. Its lists are by run, the oldest first, and an index is a place in them.

export interface History {
  playbooks: PlaybookHistory[];
  /** The most important first. */
  findings: Finding[];
}

export interface PlaybookHistory {
  /** The playbook's file, or where that is not known its first play. */
  name: string;
  /** The name for people, such as `site.yml (staging)` or `"Prepare" and later plays`. */
  title: string;
  runs: Run[];
  columns: RunColumn[];
  tasks: TaskHistory[];
}

export interface TaskHistory {
  playbook: PlaybookHistory;
  /** In the last run that reached it. */
  latest: JoinedTask;
  tasks: (JoinedTask | undefined)[];
  /** The worst on any host, or NOT_REACHED. */
  severities: Int8Array;
  seconds: (number | null)[];
}

/** In the order of their importance. */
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
  /** A missing host or run is no task's. */
  task?: TaskHistory;
  hosts: string[];
  /** The index of the run in which it began. */
  since: number;
  /** The index of the last run that shows it. */
  lastSeen: number;
  /** It fails in the playbook's last run. */
  isCurrent: boolean;
  /** The most frequent first. */
  causes: CauseGroup[];
  /** For `slower`: the medians of the first three runs and of the last three. */
  seconds?: { before: number; after: number };
  /** For `run-missing`: when the first and the last missing run were due, and how many there are. */
  due?: { first: string; last: string; count: number };
}

/** It failed the last time that it ran, and later runs have no result for it. It may since have left the playbook. */
export const isStale = ({ kind, isCurrent }: Finding): boolean => kind === 'failing' && !isCurrent;

/** Failures with one cause. */
export interface CauseGroup {
  /** The latest failure's own words. */
  cause: string;
  latest: Location;
  hosts: string[];
  runs: Run[];
}
