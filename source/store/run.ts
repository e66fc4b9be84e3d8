import type { Entries, Entry } from './entries.ts';
import { LIMITS, refuseBeyond } from '../util/limits.ts';
import { Names } from './names.ts';
import type { Source } from './source.ts';
import { Task, type Spot } from './task.ts';

export type RunStatus = 'ok' | 'failed' | 'incomplete';

export const COUNTERS = ['ok', 'changed', 'unreachable', 'failed', 'skipped', 'rescued', 'ignored'] as const;
export type Counter = (typeof COUNTERS)[number];

/** Only the counters that the input has: old versions print four, and ARA keeps five. */
export type RecapRow = Partial<Record<Counter, number>>;

export interface Warning {
  kind: 'warning' | 'deprecation' | 'error';
  text: string;
  line: number | null;
  task: Task | null;
}

/** The name of a host that the input does not name. */
export const UNKNOWN_HOST = '';

export class Play {
  tasks: Task[] = [];
  /** Under the free strategy hosts overlap, so the time between two banners is no task's duration. */
  isFree = false;
  revision = 0;

  constructor(
    readonly run: Run,
    public name: string | null,
    readonly line: number | null,
  ) {}

  addTask(name: string | null, isHandler: boolean, line: number | null): Task {
    refuseBeyond(this.tasks.length, LIMITS.tasks, 'tasks in a play');
    const task = new Task(this, this.run.entries.intern(name), isHandler, line);
    this.tasks.push(task);
    task.touch();
    return task;
  }
}

export class Run {
  readonly plays: Play[] = [];
  readonly hosts = new Names();
  readonly warnings: Warning[] = [];
  /** Facts for people, by label: the Ansible version, the controller, the arguments. */
  readonly details = new Map<string, string>();
  /** What the user should know about how much of the run was read. */
  readonly caveats = new Set<string>();
  revision = 0;
  playbook: string | null = null;
  recap: Map<string, RecapRow> | null = null;
  /** The error that stopped Ansible. */
  error: { text: string; line: number | null } | null = null;
  /** What the source says of the run, apart from its results and recap. */
  reported: RunStatus | null = null;
  duration: number | null = null;
  isAdHoc = false;
  /** Set when the run is in a form that playbill recognises but cannot read. */
  isUnreadable = false;
  /** Reads the run's content, for a run that is only listed so far. */
  fetch: (() => Promise<void>) | null = null;

  constructor(
    readonly entries: Entries,
    public source: Source,
    readonly line: number | null,
  ) {}

  addPlay(name: string | null, line: number | null): Play {
    const play = new Play(this, this.entries.intern(name), line);
    this.plays.push(play);
    this.revision++;
    return play;
  }

  tasks(): Task[] {
    return this.plays.flatMap((play) => play.tasks);
  }

  hostName(entry: Entry): string {
    return this.hosts.at(this.entries.host(entry));
  }

  /** Failed and unreachable results in order, ignored and rescued ones too. */
  failures(): Spot[] {
    const spots = [];
    for (const play of this.plays) {
      for (const task of play.tasks) {
        if (!task.mayHoldFailure) continue;
        for (const entry of task.results()) if (this.entries.isFailure(entry)) spots.push({ task, entry });
      }
    }
    return spots;
  }
}

/** Wraps a function of a run, to be computed again only after the run has changed. */
export function perRevision<T>(compute: (run: Run) => T): (run: Run) => T {
  const cache = new WeakMap<Run, { revision: number; value: T }>();
  return (run) => {
    let known = cache.get(run);
    if (known?.revision !== run.revision) cache.set(run, (known = { revision: run.revision, value: compute(run) }));
    return known.value;
  };
}
