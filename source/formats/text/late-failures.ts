import { Flag } from '../../store/entries.ts';
import type { RecapRow, Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { addTo } from '../../util/group-by.ts';

const failuresIn = ({ failed = 0, unreachable = 0, rescued = 0, ignored = 0 }: RecapRow = {}) =>
  failed + unreachable + rescued + ignored;

/**
 * Finds the tasks of failures that are printed after the recap. Ansible can send failures to standard error, and a
 * wrapper can print that stream last. The recap shows how many failures of each host are still to come.
 */
export class LateFailures {
  private readonly tasks: Task[];
  /** For each host, how many of the failures in the recap the log has not shown yet. */
  private readonly missing = new Map<string, number>();
  /** For each host, the indexes of the tasks in which it has a result, in order. */
  private readonly answered = new Map<string, [number, ...number[]]>();
  /** For each host, its loop that has no closing line yet, and whether that loop's failure has been counted. */
  private readonly loops = new Map<string, { task: Task; isCounted: boolean }>();

  constructor(private readonly run: Run) {
    const { entries } = run;
    this.tasks = run.tasks();
    for (const [host, row] of run.recap ?? []) if (failuresIn(row) > 0) this.missing.set(host, failuresIn(row));
    for (const { entry } of run.failures()) this.count(run.hostName(entry));
    for (const [index, task] of this.areAny ? this.tasks.entries() : [])
      for (const result of task.results()) {
        const host = run.hostName(result);
        if (!this.missing.has(host)) continue;
        addTo(this.answered, host, index);
        if (entries.has(result, Flag.open)) this.loops.set(host, { task, isCounted: entries.isFailure(result) });
        else this.loops.delete(host);
      }
  }

  get areAny(): boolean {
    return this.missing.size > 0;
  }

  /** The task that this host's next failure belongs to. Null if the recap counts no more, or if no task fits. */
  take(host: string, isItem: boolean): Task | null {
    const open = this.loops.get(host);
    // A line that is not an item joins a loop only as the closing line of a loop that failed.
    const loop = isItem || (open?.isCounted && !this.missing.has(host)) ? open : undefined;
    const index = !loop && this.missing.has(host) ? this.indexFor(host) : -1;
    const task = loop?.task ?? this.tasks[index];
    if (!task) return null;
    if (!loop?.isCounted) this.count(host);
    if (!loop) {
      addTo(this.answered, host, index);
      this.answered.get(host)?.sort((a, b) => a - b);
    }
    if (isItem) this.loops.set(host, { task, isCounted: true });
    else this.loops.delete(host);
    return task;
  }

  private count(host: string): void {
    const left = (this.missing.get(host) ?? 0) - 1;
    if (left > 0) this.missing.set(host, left);
    else this.missing.delete(host);
  }

  private indexFor(host: string): number {
    const { tasks } = this;
    const answered: number[] = this.answered.get(host) ?? [];
    const row = this.run.recap?.get(host);
    const endsHost = this.missing.get(host) === 1 && Boolean(row?.failed || row?.unreachable);
    // A failure that the host survived belongs to the first task in which the host has no result.
    const beforeGap = answered.find((index, at) => answered[at + 1] !== index + 1);
    let index = ((endsHost ? answered.at(-1) : beforeGap) ?? -1) + 1;
    if (!endsHost && answered[0] !== 0) index = 0;
    // A meta task has no results either, so the failure that stops a host goes to the last of several empty tasks.
    const isEmpty = (task: Task | undefined) => task?.firstResult === 0 && task.play === tasks[index]?.play;
    while (endsHost && isEmpty(tasks[index]) && isEmpty(tasks[index + 1])) index++;
    return index;
  }
}
