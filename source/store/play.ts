import { LIMITS, refuseBeyond } from '../util/limits.ts';
import type { Entries } from './entries.ts';
import type { Run } from './run.ts';
import { Task } from './task.ts';

type PlayFacts = Pick<Play, 'run' | 'name' | 'line' | 'isFree' | 'wasAborted' | 'hasNoHosts' | 'started'>;

/** Everything under one PLAY banner: a whole play, or one of its serial batches. joined.ts puts batches together. */
export class Play {
  /**
   * Whether hosts ran independently, as under `strategy: free`. Tasks then overlap, so the time between two banners is
   * not a task's duration.
   */
  readonly isFree: boolean = false;
  /** Whether Ansible ended the play with NO MORE HOSTS LEFT. */
  readonly wasAborted: boolean = false;
  /** Whether Ansible said that no hosts matched the play's pattern. */
  readonly hasNoHosts: boolean = false;
  /** When the play started, in ISO 8601. If the run is split at this play, this becomes the later run's start. */
  readonly started: string | null = null;
  private readonly list: Task[] = [];
  private changes = 0;
  private hosts: { revision: number; ids: ReadonlySet<number> } | undefined;

  constructor(
    private readonly entries: Entries,
    readonly run: Run,
    readonly name: string | null,
    readonly line: number | null,
  ) {}

  get tasks(): readonly Task[] {
    return this.list;
  }

  get revision(): number {
    return this.changes;
  }

  update(facts: Partial<PlayFacts>): void {
    Object.assign(this, facts);
    this.touch();
  }

  noteStart(started: string | null): void {
    this.update({ started });
    this.run.update({ started: this.run.started ?? started });
  }

  addTask(name: string | null, isHandler: boolean, line: number | null): Task {
    refuseBeyond(this.list.length, LIMITS.tasks, 'tasks in a play');
    const task = new Task(this.entries, this, name && this.entries.intern(name), isHandler, line);
    this.appendTask(task);
    return task;
  }

  /** Removes and returns the tasks from `index` on. `appendTask` puts one back. */
  removeTasks(index: number): Task[] {
    this.touch();
    return this.list.splice(index);
  }

  appendTask(task: Task): void {
    this.list.push(task);
    this.touch();
  }

  /** The ids of the hosts that have a result in this play. */
  hostIds(): ReadonlySet<number> {
    if (this.hosts?.revision === this.changes) return this.hosts.ids;
    const ids = new Set<number>();
    for (const task of this.list) for (const result of task.results()) ids.add(this.entries.host(result));
    this.hosts = { revision: this.changes, ids };
    return ids;
  }

  hostNames(): string[] {
    return Array.from(this.hostIds(), (id) => this.run.hosts.at(id));
  }

  /** Raises the revision of the play and its run. Only code in store/ calls this. */
  touch(): void {
    this.changes++;
    this.run.touch();
  }
}
