import type { Entry } from '../../store/entries.ts';
import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { dateOf, PrefixTimes } from './prefix-time.ts';

/** A banner and a result that are fewer than this many milliseconds apart were printed together. */
const AT_ONCE = 5;

const secondsBetween = (start: number | null, end: number | null) =>
  start === null || end === null || end < start ? null : (end - start) / 1000;

/**
 * Works out the times of one run. The timestamps in line prefixes tell when each task began and when each host
 * answered. A task's duration comes from the timing lines ("stamps") of profile_tasks if there are any, and otherwise
 * from the prefixes too.
 */
export class Clock {
  private readonly times = new PrefixTimes();
  private hasStamps = false;
  /**
   * The task that started at the latest stamp. The next stamp tells how long it took. `unclaimed` means that the stamp
   * did not follow a new banner, so its task is not known yet.
   */
  private stamped: Task | 'unclaimed' | null = null;
  private runStart: number | null = null;
  private current: Task | null = null;
  private previous: Task | null = null;
  /** The time of the latest banner or result. */
  private latest: number | null = null;
  private beforeBanner: number | null = null;

  constructor(private readonly run: Run) {}

  get needsDate(): boolean {
    return this.run.plays.at(-1)?.started === null;
  }

  /** Takes the first date that is seen in a play as the play's start. */
  date(text: string): void {
    if (this.needsDate) this.run.plays.at(-1)?.noteStart(dateOf(text));
  }

  stamp(previous: number, total: number, current: Task | null): void {
    if (this.stamped && this.stamped !== 'unclaimed') this.setDuration(this.stamped, previous);
    const followsBanner = current !== null && current !== this.stamped && current.firstResult === 0;
    this.stamped = followsBanner ? current : 'unclaimed';
    this.hasStamps = true;
    this.total(total);
  }

  total(seconds: number): void {
    this.run.update({ duration: seconds });
  }

  /** Notes the time of a banner, which ends the task before it. `task` is the task that the banner starts, if any. */
  banner(task: Task | null, prefix: string): void {
    const time = this.times.of(prefix);
    if (time !== null) {
      task?.update({ startTime: time });
      this.end(this.current, time);
      // The run has no duration until a second time has been seen.
      if (!this.hasStamps && this.runStart !== null) this.run.update({ duration: secondsBetween(this.runStart, time) });
    }
    this.runStart ??= time;
    this.previous = this.current;
    this.current = task;
    this.beforeBanner = this.latest;
    this.latest = time;
  }

  /**
   * Corrects a task's start. When ok or skipped results are hidden, Ansible holds a banner back until the first result
   * that it shows, so the task really began before its banner.
   */
  firstResult(task: Task, isSkipped: boolean, prefix: string): void {
    if (this.stamped === 'unclaimed') this.stamped = task;
    const { current, beforeBanner } = this;
    if (isSkipped || !current || beforeBanner === null) return;
    if ((secondsBetween(current.startTime, this.times.of(prefix)) ?? Infinity) * 1000 >= AT_ONCE) return;
    current.update({ startTime: beforeBanner });
    this.end(this.previous, beforeBanner);
  }

  /** Notes when a host answered. A loop's result gets the time of its latest line. */
  answer(task: Task, entry: Entry, prefix: string): void {
    this.latest = this.times.of(prefix);
    if (this.latest !== null) task.setAnswerTime(this.run.entries.resultOf(entry), this.latest);
  }

  private end(task: Task | null, time: number): void {
    if (task && !this.hasStamps) this.setDuration(task, secondsBetween(task.startTime, time));
  }

  private setDuration(task: Task, seconds: number | null): void {
    if (!task.play.isFree) task.update({ duration: seconds });
  }
}
