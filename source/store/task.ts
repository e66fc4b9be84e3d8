import { Flag, type Attachment, type Entries, type Entry, type EarlierFailure, type Timing } from './entries.ts';
import { combine, isFailure, type Status } from './outcome.ts';
import type { Play } from './play.ts';
import type { Run } from './run.ts';
import type { Handle } from './source.ts';

/** A result or an item, with the task that it is in. */
export interface Location {
  task: Task;
  entry: Entry;
}

/**
 * Splits "web : Install nginx" into the role and the rest. A task's own name can also contain " : ", so the first part
 * counts as a role only if it has no spaces.
 */
export function splitRole(name: string): { role: string | null; rest: string } {
  const [prefix, role] = /^(\S+) : /.exec(name) ?? [];
  return { role: role ?? null, rest: name.slice(prefix?.length) };
}

type TaskFacts = Pick<Task, 'name' | 'line' | 'duration' | 'startTime' | 'seenAt' | 'action' | 'path' | 'tags'>;

/**
 * One execution of a task, in one batch of a play. A task and its results change only through these methods, which
 * raise `revision` so that cached values are computed again.
 */
export class Task {
  readonly duration: number | null = null;
  /**
   * When the task began, in milliseconds, from the timestamps on a text log's lines. Only differences are meaningful.
   */
  readonly startTime: number | null = null;
  /** When the task's banner reached playbill, in epoch milliseconds. */
  readonly seenAt: number = 0;
  readonly action: string | null = null;
  /** Where the task is written, as FILE:LINE, if the input says. */
  readonly path: string | null = null;
  readonly tags: readonly string[] | null = null;
  private changes = 0;
  private first: Entry = 0;
  private last: Entry = 0;
  private endLine: number;
  private mostAttempts = 0;
  private hasFailure = false;
  private otherHandles: Handle[] | null = null;
  private retriesByHost: Map<number, number> | null = null;

  constructor(
    private readonly entries: Entries,
    readonly play: Play,
    readonly name: string | null,
    readonly isHandler: boolean,
    readonly line: number | null,
  ) {
    this.endLine = line ?? 0;
  }

  get run(): Run {
    return this.play.run;
  }

  get revision(): number {
    return this.changes;
  }

  /** The task's first result, or 0 while it has none. `Entries.next` leads to the others. */
  get firstResult(): Entry {
    return this.first;
  }

  get lastLine(): number {
    return this.endLine;
  }

  /** The most attempts that any host or item is known to have made. */
  get attempts(): number {
    return this.mostAttempts;
  }

  /** False only if no result is a failure. This lets a search for failures skip most tasks. */
  get mayHoldFailure(): boolean {
    return this.hasFailure;
  }

  /** Lines under the banner that are not results. */
  get otherOutput(): readonly Handle[] {
    return this.otherHandles ?? [];
  }

  results(): Entry[] {
    return this.entries.chain(this.first);
  }

  retryingHosts(): number[] {
    return [...(this.retriesByHost?.keys() ?? [])];
  }

  retriesOf(host: number): number {
    return this.retriesByHost?.get(host) ?? 0;
  }

  update(facts: Partial<TaskFacts>): void {
    Object.assign(this, facts);
    this.touch();
  }

  /** Notes that the task's output extends at least to this line. */
  reachLine(line: number): void {
    this.endLine = Math.max(this.endLine, line);
    this.touch();
  }

  addOtherOutput(handle: Handle): void {
    (this.otherHandles ??= []).push(handle);
    this.touch();
  }

  addResult(host: number, status: Status, line: number | null): Entry {
    const result = this.entries.add(host, status, line);
    this.append(result, status);
    return result;
  }

  /** Appends an existing result, which must be in no task, or in one that is being discarded. */
  adopt(result: Entry): void {
    this.entries.setNext(result, 0);
    this.append(result, this.entries.status(result));
  }

  /** Removes and returns all results, so that other tasks can `adopt` them. */
  release(): Entry[] {
    const results = this.results();
    this.first = this.last = 0;
    this.touch();
    return results;
  }

  addItem(result: Entry, status: Status, label: string | null, line: number | null): Entry {
    const item = this.entries.add(this.entries.host(result), status, line);
    this.entries.setLabel(item, label);
    this.entries.appendItem(result, item);
    this.setStatus(item, status);
    return item;
  }

  /** Moves the items of `part` to the end of `loop`, which then ends when `part` did. */
  takeItems(loop: Entry, part: Entry): void {
    for (const item of this.entries.items(part)) this.entries.appendItem(loop, item);
    const time = this.entries.answerTime(part, 0);
    if (time !== null) this.entries.setAnswerTime(loop, time);
    this.touch();
  }

  /** Sets an entry's status. For an item, this also updates the status of its loop. */
  setStatus(entry: Entry, status: Status): void {
    const { entries } = this;
    const result = entries.resultOf(entry);
    entries.setStatus(entry, status);
    if (result !== entry) entries.setStatus(result, combine(entries.status(result), status));
    this.noteStatus(status);
  }

  setFlag(entry: Entry, flag: number, isOn = true): void {
    this.entries.setFlag(entry, flag, isOn);
    this.touch();
  }

  /** Resets a result to one that is still to come, with no items and no cause. */
  reopen(result: Entry): void {
    this.entries.setEmpty(result);
    this.setFlag(result, Flag.open);
  }

  ignore(result: Entry): void {
    this.setFlag(result, Flag.ignored | Flag.saidIgnored);
  }

  setLine(entry: Entry, line: number): void {
    this.entries.setLine(entry, line);
    this.touch();
  }

  setLastLine(entry: Entry, line: number): void {
    this.entries.setLastLine(entry, line);
    this.reachLine(line);
  }

  setBody(entry: Entry, handle: Handle): void {
    this.entries.setBody(entry, handle);
    this.touch();
  }

  setLabel(entry: Entry, label: string): void {
    this.entries.setLabel(entry, label);
    this.touch();
  }

  setDelegate(entry: Entry, delegate: string): void {
    this.entries.setDelegate(entry, delegate);
    this.touch();
  }

  setCause(entry: Entry, cause: string | null, hint: string | null): void {
    this.entries.setCause(entry, cause, hint);
    this.touch();
  }

  setEarlierFailure(entry: Entry, origin: EarlierFailure | null): void {
    this.entries.setEarlierFailure(entry, origin);
    this.touch();
  }

  setTiming(entry: Entry, timing: Timing): void {
    this.entries.setTiming(entry, timing);
    this.touch();
  }

  setAnswerTime(result: Entry, time: number): void {
    this.entries.setAnswerTime(result, time);
    this.touch();
  }

  attach(entry: Entry, attachments: readonly Attachment[]): void {
    this.entries.setAttached(entry, [...this.entries.attached(entry), ...attachments]);
    this.touch();
  }

  replaceAttached(entry: Entry, kind: Attachment['kind'], attachments: readonly Attachment[]): void {
    const others = this.entries.attached(entry).filter((each) => each.kind !== kind);
    this.entries.setAttached(entry, [...others, ...attachments]);
    this.touch();
  }

  addRetries(host: number, count = 1): void {
    if (count > 0) (this.retriesByHost ??= new Map()).set(host, this.retriesOf(host) + count);
    this.touch();
  }

  noteAttempts(count: number): void {
    this.mostAttempts = Math.max(this.mostAttempts, count);
    this.touch();
  }

  /**
   * Changes the host ids of the task's entries. A task needs this when it moves to another run, which has other ids.
   */
  renumberHosts(newIdOf: (host: number) => number): void {
    const { entries, retriesByHost } = this;
    for (const result of this.results()) {
      const host = newIdOf(entries.host(result));
      for (const entry of [result, ...entries.items(result)]) entries.setHost(entry, host);
    }
    if (retriesByHost) this.retriesByHost = new Map([...retriesByHost].map(([host, count]) => [newIdOf(host), count]));
    this.touch();
  }

  private append(result: Entry, status: Status): void {
    if (this.last) this.entries.setNext(this.last, result);
    else this.first = result;
    this.last = result;
    this.noteStatus(status);
  }

  private noteStatus(status: Status): void {
    if (isFailure(status)) this.hasFailure = true;
    this.touch();
  }

  private touch(): void {
    this.changes++;
    this.play.touch();
  }
}
