import { Flag, type Entry } from './entries.ts';
import { combine, isFailure, type Status } from './outcome.ts';
import type { Play, Run } from './run.ts';
import type { Handle } from './source.ts';

/** A result or an item, with the task that it is in. */
export interface Spot {
  task: Task;
  entry: Entry;
}

/** One execution of a task. Its results change only through these methods, so `revision` tells when to look again. */
export class Task {
  readonly run: Run;
  revision = 0;
  lastLine = 0;
  duration: number | null = null;
  /** When its banner reached playbill, in epoch milliseconds. */
  seenAt = 0;
  action: string | null = null;
  /** FILE:LINE in the playbook. */
  path: string | null = null;
  tags: readonly string[] | null = null;
  /** Lines under the banner that are not results. */
  otherOutput: Handle[] | null = null;
  /** The most attempts that any host or item is known to have made. */
  attempts = 0;
  /** Never false while a result is a failure; lets a search for failures pass over most tasks. */
  mayHoldFailure = false;
  firstResult: Entry = 0;
  private lastResult: Entry = 0;
  private retriesByHost: Map<number, number> | null = null;

  constructor(
    readonly play: Play,
    public name: string | null,
    readonly isHandler: boolean,
    readonly line: number | null,
  ) {
    this.run = play.run;
  }

  results(): Entry[] {
    return this.run.entries.chain(this.firstResult);
  }

  addResult(host: number, status: Status, line: number | null): Entry {
    const result = this.run.entries.add(host, status, line);
    this.adopt(result, status);
    return result;
  }

  /** Takes a result that is in no task, or in one that is being dissolved. */
  adopt(result: Entry, status = this.run.entries.status(result)): void {
    const { entries } = this.run;
    entries.setNext(result, 0);
    if (this.lastResult) entries.setNext(this.lastResult, result);
    else this.firstResult = result;
    this.lastResult = result;
    this.touch(status);
  }

  /** Gives up all results, for other tasks to adopt. */
  release(): Entry[] {
    const results = this.results();
    this.firstResult = this.lastResult = 0;
    this.touch();
    return results;
  }

  addItem(result: Entry, status: Status, label: string | null, line: number | null): Entry {
    const { entries } = this.run;
    const item = entries.add(entries.host(result), status, line);
    entries.setLabel(item, label);
    entries.appendItem(result, item);
    this.setStatus(item, status);
    return item;
  }

  /** An item's status also goes into its loop's. */
  setStatus(entry: Entry, status: Status): void {
    const { entries } = this.run;
    const result = entries.resultOf(entry);
    entries.setStatus(entry, status);
    if (result !== entry) entries.setStatus(result, combine(entries.status(result), status));
    this.touch(status);
  }

  setFlag(entry: Entry, flag: number, isOn = true): void {
    this.run.entries.setFlag(entry, flag, isOn);
    this.touch();
  }

  ignore(result: Entry): void {
    this.setFlag(result, Flag.ignored | Flag.saidIgnored);
  }

  addRetries(host: number, count = 1): void {
    if (count > 0) (this.retriesByHost ??= new Map()).set(host, this.retriesOf(host) + count);
    this.touch();
  }

  noteAttempts(count: number): void {
    this.attempts = Math.max(this.attempts, count);
    this.touch();
  }

  retryingHosts(): number[] {
    return [...(this.retriesByHost?.keys() ?? [])];
  }

  retriesOf(host: number): number {
    return this.retriesByHost?.get(host) ?? 0;
  }

  touch(status?: Status): void {
    if (isFailure(status)) this.mayHoldFailure = true;
    this.revision++;
    this.play.revision++;
    this.run.revision++;
  }
}
