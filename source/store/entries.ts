import { Column, PAGE_MASK } from './column.ts';
import { LIMITS, refuseBeyond } from '../util/limits.ts';
import { Names } from './names.ts';
import { outcomeAt, OUTCOMES, SEVERITY, severityOf, type Outcome, type Status } from './outcome.ts';
import type { Handle } from './source.ts';

/** The stable id of a result or of a loop item. 0 is none. */
export type Entry = number;

const STATUS_BITS = 7;
const STATUS_BY_SEVERITY = OUTCOMES.map((outcome): Status =>
  outcome === 'ignored' || outcome === 'rescued' ? 'failed' : outcome,
);

export const Flag = {
  ignored: 1 << 3,
  rescued: 1 << 4,
  /** The input itself says "ignored"; `ignored` may also be inferred. */
  saidIgnored: 1 << 5,
  /** The body says `changed`, which the recap counts for an ignored failure. */
  changed: 1 << 6,
  include: 1 << 7,
  /** A loop whose closing line has not come, and may never come. */
  open: 1 << 8,
  /** Some versions of Ansible leave this result out of the recap. */
  maybeUncounted: 1 << 9,
  /** Only its place among its host's failures says whether it was ignored, rescued or real. */
  guessed: 1 << 10,
  /** Several hosts printed their diffs at once, and only the order says that this one is its own. */
  unsureDiff: 1 << 11,
  /** With no recap to vouch for it, only that its host went on says that it was rescued. */
  probable: 1 << 12,
  /** It is the failure of `fail` or of an assert, which may only give up after another. */
  givesUp: 1 << 13,
  /** The same, where the result could also be any module's. */
  mayGiveUp: 1 << 14,
} as const;

function severityByFlags(flags: number): number {
  if (flags & Flag.ignored) return SEVERITY.ignored;
  return flags & Flag.rescued ? SEVERITY.rescued : flags & STATUS_BITS;
}

/** Lines that Ansible prints ahead of the result that they belong to. */
export interface Attachment {
  /** `output` is any other text right above a change. A module's own diff has no header, so it may be one. */
  kind: 'diff' | 'error' | 'output';
  handle: Handle;
}

/** The earlier failure that a result only gives up after, and the words that lead to it. */
export interface Lead {
  entry: Entry;
  words: string;
}

export interface Timing {
  started: string;
  duration: number | null;
}

/** Entries are changed through their task, which counts the change. */
export type ReadonlyEntries = Omit<Entries, `set${string}` | 'add' | 'appendItem' | 'intern'>;

/** Every result and loop item of every run. A fleet's run has millions, so each field is a typed column. */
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
  private readonly origins = new Map<Entry, Lead>();
  private readonly timings = new Map<Entry, Timing>();

  add(host: number, status: Status, line: number | null): Entry {
    const entry = ++this.count;
    refuseBeyond(entry, LIMITS.entries, 'results');
    this.flags.set(entry, severityOf(status));
    this.hosts.set(entry, host);
    this.lines.set(entry, line ?? 0);
    return entry;
  }

  /** An index into the run's hosts. */
  host(entry: Entry): number {
    return this.hosts.get(entry);
  }

  setHost(entry: Entry, host: number): void {
    this.hosts.set(entry, host);
  }

  status(entry: Entry): Status {
    return STATUS_BY_SEVERITY[this.flags.get(entry) & STATUS_BITS] ?? 'failed';
  }

  /** Failed or unreachable, whether or not it was then ignored or rescued. */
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

  setBlank(result: Entry): void {
    for (const column of [this.flags, this.firstItems, this.lastItems]) column.set(result, 0);
    this.setCause(result, null, null);
    this.setOrigin(result, null);
  }

  /** A result's outcome as a number, for scans of a whole run. */
  severity(entry: Entry): number {
    return severityByFlags(this.flags.get(entry));
  }

  /** A failed item shares its loop's mark. */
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

  /** `first` and all that follow it. */
  chain(first: Entry): Entry[] {
    const entries = [];
    for (let entry = first; entry; entry = this.next(entry)) entries.push(entry);
    return entries;
  }

  /** Adds a chain's results to `counts`, by severity. A change of filter runs this over every result of the run. */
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

  /** The result that an item belongs to; for a result, itself. */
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

  /** The entry that speaks for a result: a loop's first failed item, else the result itself. */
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

  /** A loop takes the delegate of its first item that has one. */
  setDelegate(entry: Entry, delegate: string): void {
    const result = this.resultOf(entry);
    this.setString(this.delegates, entry, delegate);
    if (this.delegate(result) === null) this.setString(this.delegates, result, delegate);
  }

  /** For a result that only gives up, it leads with the earlier failure's. */
  cause(entry: Entry): string | null {
    const own = this.string(this.causes, this.holderOfCause(entry));
    const origin = this.origins.get(entry);
    const earlier = origin && this.string(this.causes, this.holderOfCause(origin.entry));
    if (!origin || !earlier || own === null) return own;
    return own.includes(earlier) ? `${origin.words}\n${own}` : `${origin.words}\n${earlier}\nIts own message: ${own}`;
  }

  setOrigin(entry: Entry, origin: Lead | null): void {
    if (origin) this.origins.set(entry, origin);
    else this.origins.delete(entry);
  }

  /** What the cause usually means, if it is a well-known one. */
  hint(entry: Entry): string | null {
    return this.string(this.hints, this.holderOfCause(this.origins.get(entry)?.entry ?? entry));
  }

  /** A cause and its hint must come from one entry, or the hint would explain another error. */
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

  /** The one copy of a name that comes back run after run. */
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
