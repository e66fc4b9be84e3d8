import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { elapsed, timeOf } from '../../util/prefix-time.ts';
import { isoTime } from '../../util/time.ts';
import { LOG_PATH_START } from './log-path.ts';

const LOGGED = new RegExp(LOG_PATH_START);

/** A banner and a result this close were printed together. */
const AT_ONCE = 0.005;

/** The date and time in a prefix or a stamp. Packer's prefix, among others, starts with the seconds since 1970. */
export function dateOf(text: string): string | null {
  const [, seconds] = /^\[?([12]\d{9})\b/.exec(text) ?? [];
  // A CI job that prints a log_path file puts the time of printing in front of the run's own.
  return (
    isoTime(LOGGED.exec(text)?.[0] ?? text) ??
    (seconds === undefined ? null : isoTime(new Date(Number(seconds) * 1000).toISOString()))
  );
}

/** Gives one run's tasks their durations: from profile_tasks where it is on, else from the times in the prefixes. */
export class Clock {
  private hasStamps = false;
  /** The task whose start the latest stamp marks; the next stamp tells how long it took. */
  private stamped: Task | 'unclaimed' | null = null;
  private runStart: number | null = null;
  private timed: { task: Task; start: number | null } | null = null;
  private before: { task: Task; start: number | null } | null = null;
  private latestPrefix = '';
  private prefixBeforeBanner = '';

  constructor(private readonly run: Run) {}

  get needsDate(): boolean {
    return this.run.plays.at(-1)?.started === null;
  }

  /** The first date that a play shows is its start. */
  date(text: string): void {
    if (this.needsDate) this.run.plays.at(-1)?.noteStart(dateOf(text));
  }

  stamp(previous: number, total: number, current: Task | null): void {
    if (this.stamped && this.stamped !== 'unclaimed') this.set(this.stamped, previous);
    const followsBanner = current !== null && current !== this.stamped && current.firstResult === 0;
    this.stamped = followsBanner ? current : 'unclaimed';
    this.hasStamps = true;
    this.total(total);
  }

  total(seconds: number): void {
    this.run.update({ duration: seconds });
  }

  /** Any banner ends the task before it; `task` is the one that it starts. */
  banner(task: Task | null, prefix: string): void {
    const time = timeOf(prefix);
    const isFirst = this.runStart === null;
    this.runStart ??= time;
    if (!this.hasStamps && time !== null) {
      if (this.timed) this.set(this.timed.task, elapsed(this.timed.start, time));
      // One time alone is no duration.
      if (!isFirst) this.run.update({ duration: elapsed(this.runStart, time) });
    }
    this.before = this.timed;
    this.timed = task && { task, start: time };
    this.prefixBeforeBanner = this.latestPrefix;
    this.latestPrefix = prefix;
  }

  /** With ok or skipped results hidden, a banner waits for its first result: the task began before it. */
  firstResult(task: Task, isSkipped: boolean, prefix: string): void {
    if (this.stamped === 'unclaimed') this.stamped = task;
    if (this.hasStamps || isSkipped || !this.timed) return;
    if ((elapsed(this.timed.start, timeOf(prefix)) ?? Infinity) >= AT_ONCE) return;
    this.timed.start = timeOf(this.prefixBeforeBanner) ?? this.timed.start;
    if (this.before) this.set(this.before.task, elapsed(this.before.start, this.timed.start));
  }

  result(prefix: string): void {
    this.latestPrefix = prefix;
  }

  private set(task: Task, seconds: number | null): void {
    if (task.play.isFree) return;
    task.update({ duration: seconds });
  }
}
