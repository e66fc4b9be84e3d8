import { Column, PAGE_MASK } from './column.ts';
import { LIMITS, refuseBeyond } from '../util/limits.ts';
import { Names } from './names.ts';
import { outcomeAt, OUTCOMES, SEVERITY, severityOf, type Outcome, type Status } from './outcome.ts';
import type { Handle } from './source.ts';

/** The id of a result or a loop item, which is its row number in `Entries`. An id never changes, and 0 means none. */
export type Entry = number;

const STATUS_BITS = 7;
const STATUS_BY_SEVERITY = OUTCOMES.map((outcome): Status =>
  outcome === 'ignored' || outcome === 'rescued' ? 'failed' : outcome,
);

/** The marks that an entry can have. They share one number with the entry's status, which takes the lowest 3 bits. */
export const Flag = {
  ignored: 1 << 3,
  rescued: 1 << 4,
  /** The input itself says that the failure was ignored. `ignored` alone may have been inferred. */
  saidIgnored: 1 << 5,
  /** The result has `changed: true`, which the recap counts even for an ignored failure. */
  changed: 1 << 6,
  include: 1 << 7,
  /** The result is not final yet, as for a loop whose closing line has not come and may never come. */
  open: 1 << 8,
  /** Some versions of Ansible leave this result out of the recap. */
  maybeUncounted: 1 << 9,
  /** Whether this failure was ignored, rescued or real is a guess, made from the order of its host's failures. */
  guessed: 1 << 10,
  /** The diff may be another result's: several hosts printed theirs at once, and they were matched by order alone. */
  unsureDiff: 1 << 11,
  /** The failure is taken as rescued only because its host ran more tasks. There is no recap to confirm it. */
  probable: 1 << 12,
  /**
   * The failure comes from `fail`, or from an `assert` on a result. Such a task often only ends the play after an
   * earlier failure that was ignored or rescued. See diagnosis/giving-up.ts.
   */
  givesUp: 1 << 13,
  /** A weaker form of `givesUp`: the result looks like that of `fail` or `assert`, but could be a failure in itself. */
  mayGiveUp: 1 << 14,
} as const;

function severityByFlags(flags: number): number {
  if (flags & Flag.ignored) return SEVERITY.ignored;
  return flags & Flag.rescued ? SEVERITY.rescued : flags & STATUS_BITS;
}

/** Lines that Ansible prints ahead of the result that they belong to. */
export interface Attachment {
  /** `output` is any other text right above a changed result. It may be a module's own diff, which has no header. */
  kind: 'diff' | 'error' | 'output';
  handle: Handle;
}

/** The ignored or rescued failure that made a later `fail` or `assert` give up, and the words that introduce it. */
export interface EarlierFailure {
  entry: Entry;
  words: string;
}

export interface Timing {
  started: string;
  duration: number | null;
}

/** `Entries` without its setters. Change an entry through its `Task`, which also raises the revision. */
export type ReadonlyEntries = Omit<Entries, `set${string}` | 'add' | 'appendItem' | 'intern'>;

/**
 * Every result and loop item of every run. A run on a large fleet has millions of them, so an entry is not an object
 * but a row number, and each field is a typed column.
 *
 * A task's results form a linked list through `next`, and so do a loop's items. An item points back to its loop's
 * result (`resultOf`). Strings are stored once, and the columns hold their ids.
 */
export class Entries {
  private count = 0;
  private readonly flags = new Column();
  private readonly hosts = new Column();
  private readonly lines = new Column();
  private readonly spans = new Column();
  private readonly bodies = new Column();
  private readonly nexts = new Column();
  private readonly parents = new Column();
  private readonly firstItems = new Column();
  private readonly lastItems = new Column();
  private readonly labels = new Column();
  private readonly delegates = new Column();
  private readonly causes = new Column();
  private readonly hints = new Column();
  private readonly answerTimes = new Column();
  private readonly strings = new Names();
  private readonly attachments = new Map<Entry, Attachment[]>();
  private readonly earlierFailures = new Map<Entry, EarlierFailure>();
  private readonly timings = new Map<Entry, Timing>();

  add(host: number, status: Status, line: number | null): Entry {
    const entry = ++this.count;
    refuseBeyond(entry, LIMITS.entries, 'results');
    this.flags.set(entry, severityOf(status));
    this.hosts.set(entry, host);
    this.lines.set(entry, line ?? 0);
    return entry;
  }

  /** The id of the entry's host in `Run.hosts`. */
  host(entry: Entry): number {
    return this.hosts.get(entry);
  }

  setHost(entry: Entry, host: number): void {
    this.hosts.set(entry, host);
  }

  status(entry: Entry): Status {
    return STATUS_BY_SEVERITY[this.flags.get(entry) & STATUS_BITS] ?? 'failed';
  }

  /** Whether the entry failed or was unreachable, even if the failure was then ignored or rescued. */
  isFailure(entry: Entry): boolean {
    return (this.flags.get(entry) & STATUS_BITS) >= SEVERITY.unreachable;
  }

  setStatus(entry: Entry, status: Status): void {
    this.flags.set(entry, (this.flags.get(entry) & ~STATUS_BITS) | severityOf(status));
  }

  has(entry: Entry, flag: number): boolean {
    return (this.flags.get(entry) & flag) !== 0;
  }

  setFlag(entry: Entry, flag: number, isOn: boolean): void {
    const flags = this.flags.get(entry);
    this.flags.set(entry, isOn ? flags | flag : flags & ~flag);
  }

  /** Clears a result's status, flags, items and cause. */
  setEmpty(result: Entry): void {
    for (const column of [this.flags, this.firstItems, this.lastItems]) column.set(result, 0);
    this.setCause(result, null, null);
    this.setEarlierFailure(result, null);
  }

  /** A result's outcome as a number, for scans of a whole run. */
  severity(entry: Entry): number {
    return severityByFlags(this.flags.get(entry));
  }

  /** The entry's status, or `ignored` or `rescued` for such a failure. A failed item takes these from its loop. */
  outcome(entry: Entry): Outcome {
    const result = this.resultOf(entry);
    const isMarked = this.isFailure(entry) && this.has(result, Flag.ignored | Flag.rescued);
    return outcomeAt(this.severity(isMarked ? result : entry));
  }

  /** The line that the entry itself starts on. */
  line(entry: Entry): number | null {
    return this.lines.get(entry) || null;
  }

  setLine(entry: Entry, line: number): void {
    this.lines.set(entry, line);
  }

  lastLine(entry: Entry): number {
    return this.lines.get(entry) + this.spans.get(entry);
  }

  setLastLine(entry: Entry, line: number): void {
    this.spans.set(entry, Math.max(0, line - this.lines.get(entry)));
  }

  body(entry: Entry): Handle {
    return this.bodies.get(entry);
  }

  setBody(entry: Entry, handle: Handle): void {
    this.bodies.set(entry, handle);
  }

  /** The task's next result, or the loop's next item. */
  next(entry: Entry): Entry {
    return this.nexts.get(entry);
  }

  setNext(entry: Entry, next: Entry): void {
    this.nexts.set(entry, next);
  }

  /** The entry `first` and all entries that follow it through `next`. */
  chain(first: Entry): Entry[] {
    const entries = [];
    for (let entry = first; entry; entry = this.next(entry)) entries.push(entry);
    return entries;
  }

  /**
   * Adds the results from `first` on to `counts`, by severity. `wantedHosts` has 1 at the id of each host to count.
   * This reads the pages directly, because a change of filter runs it over every result of the run.
   */
  countSeverities(first: Entry, wantedHosts: Uint8Array, counts: number[]): void {
    for (let entry = first; entry;) {
      const page = entry & ~PAGE_MASK;
      const [hosts, flags, nexts] = [this.hosts.pageOf(entry), this.flags.pageOf(entry), this.nexts.pageOf(entry)];
      for (; entry && (entry & ~PAGE_MASK) === page; entry = nexts[entry - page] ?? 0) {
        const severity = severityByFlags(flags[entry - page] ?? 0);
        counts[severity] = (counts[severity] ?? 0) + (wantedHosts[hosts[entry - page] ?? 0] ?? 0);
      }
    }
  }

  /** The result of the loop that an item belongs to. A result is returned as it is. */
  resultOf(entry: Entry): Entry {
    return this.parents.get(entry) || entry;
  }

  isLoop(entry: Entry): boolean {
    return this.firstItems.get(entry) !== 0;
  }

  items(result: Entry): Entry[] {
    return this.chain(this.firstItems.get(result));
  }

  lastItem(result: Entry): Entry {
    return this.lastItems.get(result);
  }

  appendItem(result: Entry, item: Entry): void {
    const last = this.lastItems.get(result);
    if (last) this.setNext(last, item);
    else this.firstItems.set(result, item);
    this.lastItems.set(result, item);
    this.parents.set(item, result);
    this.setNext(item, 0);
  }

  /** The entry that explains a result's failure: a loop's first failed item, or else the result itself. */
  culprit(result: Entry): Entry {
    for (let item = this.firstItems.get(result); item; item = this.next(item)) {
      if (this.isFailure(item)) return item;
    }
    return result;
  }

  label(entry: Entry): string | null {
    return this.string(this.labels, entry);
  }

  setLabel(entry: Entry, label: string | null): void {
    this.setString(this.labels, entry, label);
  }

  delegate(entry: Entry): string | null {
    return this.string(this.delegates, entry);
  }

  /** Sets an entry's `delegate_to` host. A loop takes the delegate of its first item that has one. */
  setDelegate(entry: Entry, delegate: string): void {
    const result = this.resultOf(entry);
    this.setString(this.delegates, entry, delegate);
    if (this.delegate(result) === null) this.setString(this.delegates, result, delegate);
  }

  /**
   * The text that says why an entry failed. If the task only gave up after an earlier failure, the text starts with the
   * cause of that failure.
   */
  cause(entry: Entry): string | null {
    const own = this.string(this.causes, this.holderOfCause(entry));
    const origin = this.earlierFailures.get(entry);
    const earlier = origin && this.string(this.causes, this.holderOfCause(origin.entry));
    if (!origin || !earlier || own === null) return own;
    return own.includes(earlier) ? `${origin.words}\n${own}` : `${origin.words}\n${earlier}\nIts own message: ${own}`;
  }

  setEarlierFailure(entry: Entry, origin: EarlierFailure | null): void {
    if (origin) this.earlierFailures.set(entry, origin);
    else this.earlierFailures.delete(entry);
  }

  /** What the entry's cause usually means, if it is a well-known error. */
  hint(entry: Entry): string | null {
    return this.string(this.hints, this.holderOfCause(this.earlierFailures.get(entry)?.entry ?? entry));
  }

  /**
   * The entry to read both the cause and the hint from. If they came from two, the hint could explain another error.
   */
  private holderOfCause(entry: Entry): Entry {
    const culprit = this.culprit(entry);
    return this.string(this.causes, culprit) === null ? entry : culprit;
  }

  setCause(entry: Entry, cause: string | null, hint: string | null): void {
    this.setString(this.causes, entry, cause);
    this.setString(this.hints, entry, hint);
  }

  attached(entry: Entry): readonly Attachment[] {
    return this.attachments.get(entry) ?? [];
  }

  setAttached(entry: Entry, attachments: Attachment[]): void {
    this.attachments.set(entry, attachments);
  }

  timing(entry: Entry): Timing | undefined {
    return this.timings.get(entry);
  }

  setTiming(entry: Entry, timing: Timing): void {
    this.timings.set(entry, timing);
  }

  /**
   * How many milliseconds after `origin` a result's last line was printed, on the clock of `Task.startTime`. The column
   * keeps only the lower 32 bits of a time, which give the right difference for up to 24 days.
   */
  answerTime(result: Entry, origin: number): number | null {
    const stored = this.answerTimes.get(result);
    return stored === 0 ? null : (stored - 1 - origin) | 0;
  }

  setAnswerTime(result: Entry, time: number): void {
    this.answerTimes.set(result, (time + 1) >>> 0);
  }

  /** Returns the shared copy of a name, so that a name which many runs repeat is kept in memory once. */
  intern(name: string): string {
    return this.strings.at(this.strings.idOf(name));
  }

  private string(column: Column, entry: Entry): string | null {
    const id = column.get(entry);
    return id ? this.strings.at(id - 1) : null;
  }

  private setString(column: Column, entry: Entry, text: string | null): void {
    column.set(entry, text === null ? 0 : this.strings.idOf(text) + 1);
  }
}
