import { Flag, type Entry } from '../store/entries.ts';
import { combine, type Status } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';

/** Turns results, loop items and includes into a run's entries, by the same rules for every format. */
export class ResultWriter {
  /** The latest result of each host, by host id. `latestTask` has the task that it is in. */
  private readonly latestResult: Entry[] = [];
  private readonly latestTask: (Task | undefined)[] = [];

  /** `earlier` is for formats that can return to an earlier task. Text cannot, and the map would slow it down. */
  constructor(
    private readonly run: Run,
    private readonly earlier?: Map<Task, Map<number, Entry>>,
  ) {}

  /** The host's result in a task, or 0. */
  find(task: Task, host: number): Entry {
    return (this.latestTask[host] === task ? this.latestResult[host] : this.earlier?.get(task)?.get(host)) ?? 0;
  }

  /** The host's result if more may be added to it, or else 0. That is an open loop, or an include that may loop. */
  findUnfinished(task: Task, host: number, flags: number = Flag.open | Flag.include): Entry {
    const result = this.find(task, host);
    return result !== 0 && this.run.entries.has(result, flags) ? result : 0;
  }

  hasFinished(task: Task, host: number): boolean {
    return this.find(task, host) !== 0 && this.findUnfinished(task, host) === 0;
  }

  /** Adds a result. If the host has an open loop, this is its closing result. */
  addResult(task: Task, host: number, status: Status, line: number | null): Entry {
    const loop = this.findUnfinished(task, host, Flag.open);
    if (!loop) return this.start(task, host, status, line);
    task.setStatus(loop, combine(this.run.entries.status(loop), status));
    task.setFlag(loop, Flag.open, false);
    if (line) task.setLine(loop, line);
    return loop;
  }

  /** Adds a loop's item. Items come before the loop's result, so the first item creates that result. */
  addItem(task: Task, host: number, status: Status, label: string | null, line: number | null): Entry {
    let result = this.findUnfinished(task, host);
    if (!result) task.setFlag((result = this.start(task, host, status, line)), Flag.open);
    if (status === 'changed') task.setFlag(result, Flag.changed);
    return task.addItem(result, status, label, line);
  }

  /** Adds one ok result for an included file, as the recap counts it. A loop's skipped items stay with its first. */
  addInclude(task: Task, host: number, line: number | null): Entry {
    const loop = this.findUnfinished(task, host, Flag.open);
    const hasFailed = loop !== 0 && this.run.entries.isFailure(loop);
    const result = hasFailed ? this.start(task, host, 'ok', line) : this.addResult(task, host, 'ok', line);
    task.setStatus(result, 'ok');
    task.setFlag(result, Flag.include);
    return result;
  }

  private start(task: Task, host: number, status: Status, line: number | null): Entry {
    const result = task.addResult(host, status, line);
    this.earlier?.set(task, (this.earlier.get(task) ?? new Map<number, Entry>()).set(host, result));
    this.latestTask[host] = task;
    return (this.latestResult[host] = result);
  }
}
