import { accountForErrors, isTaskError } from '../../ingest/failures.ts';
import { isQuotedRow } from '../../ingest/run-so-far.ts';
import { markTolerated } from '../../ingest/tolerated.ts';
import { detached } from '../../store/names.ts';
import type { PrintedError, Recap, Run, Warning } from '../../store/run.ts';
import type { Store } from '../../store/store.ts';
import { concludeRun } from '../../ingest/run-boundaries.ts';
import type { RunPosition } from '../format.ts';
import { describeCheckout } from './checkout.ts';
import type { Commands } from './commands/commands.ts';
import { isVaultCommandError, mayBeMisjudged, ownerOf, type ErrorContext, type SeenError } from './error-owner.ts';
import { HeldOutput } from './held-output.ts';
import { LateFailures } from './late-failures.ts';
import type { Line } from './line.ts';
import { isFence } from './pastes/fence.ts';
import { Preamble } from './preamble.ts';
import { dateOf } from './prefix-time.ts';
import { RecapReader } from './recap-reader.ts';
import { parseCounters } from './recap-row.ts';
import { RunWriter } from './run-writer.ts';
import type { TextSource } from './text-source.ts';
import type { PrefixShape } from './prefix-shape.ts';

export interface Destination {
  store: Store;
  source: TextSource;
  commands: Commands;
  now: () => number;
}

/**
 * Decides where one process's runs start and end. Ansible does not mark the start of a run, so a new one starts at the
 * first play after a recap, an error, a `PLAYBOOK:` banner, a version or an echoed command.
 */
export class RunSequence {
  /** The writer of the latest run. It is kept after the recap, for the timings that follow. */
  writer: RunWriter | null = null;
  /** The prefix of the open run's first PLAY banner. */
  shape: PrefixShape | null = null;
  recap: RecapReader | null = null;
  private isOpen = false;
  private late: LateFailures | null = null;
  private preamble: Preamble | null = null;
  /** An error that no task or result has followed yet. */
  private lastError: PrintedError | null = null;
  /** The run that JSON in the log is being read into. Ansible still prints that run's errors as text. */
  private jsonPosition: RunPosition | null = null;
  private interrupted: Run[] = [];
  private previousRecap: Recap | null = null;
  private latestShape: PrefixShape | null = null;
  private hasSeenOtherText = false;
  /** The start time that ansible-pull printed for the next run. */
  private pullStart: string | null = null;
  /** The state of the latest run when it was last concluded, so that the work is not repeated. */
  private concluded = '';

  constructor(
    private readonly destination: Destination,
    /** The user that a log_path file names, in which case every line is Ansible's. Null for any other log. */
    private readonly user: string | null,
  ) {}

  get openWriter(): RunWriter | null {
    return this.isOpen ? this.writer : null;
  }

  /** The writer for a task or a result. It starts a new run if the open one cannot take the line. */
  forTaskOutput(line: Line, isAdHoc = false): RunWriter {
    let writer = this.openWriter;
    if (writer && this.isOnlyErrors(writer.run)) {
      // A task's error block comes before its failure, so the run goes on. A fatal error at the start ends the run.
      if (this.lastError?.isFatal) writer = null;
      else writer.run.update({ isAdHoc });
    }
    if (writer && (writer.run.isAdHoc ? !isAdHoc || this.preamble?.announcesRun : isAdHoc)) writer = null;
    if (!writer) {
      const checkout = isAdHoc ? undefined : this.takeCheckout();
      writer = this.start(line);
      writer.run.update({ isAdHoc });
      if (checkout) writer.run.setDetail('Checkout', checkout);
    }
    this.destination.commands.resume(writer.run);
    this.preamble = this.lastError = null;
    this.latestShape = line.shape;
    return writer;
  }

  /** The writer for a failure that is printed after its recap, moved to the right task. Null if none is missing. */
  forLateFailure(host: string, isItem: boolean): RunWriter | null {
    const task = this.lateFailures()?.take(host, isItem);
    if (task) this.writer?.returnTo(task);
    return task ? this.writer : null;
  }

  private lateFailures(): LateFailures | null {
    const run = this.writer?.run;
    if (this.isOpen || !run?.recap?.size || this.preamble?.announcesRun) return null;
    return (this.late ??= new LateFailures(run));
  }

  forPlay(line: Line): RunWriter {
    const run = this.openWriter?.run;
    const hasPlays = Boolean(run?.plays.length);
    const isAnnounced = Boolean(this.preamble?.announcesRun);
    const isAfterError = this.lastError !== null && run?.errors.includes(this.lastError);
    const interrupted = run && hasPlays && isAfterError && !isAnnounced ? this.interrupted : null;
    if (isAfterError || (isAnnounced && hasPlays)) this.close();
    const writer = this.forTaskOutput(line);
    if (run && interrupted) (this.interrupted = interrupted).push(run);
    this.shape ??= line.shape;
    return writer;
  }

  /** Notes a command, a version or a PLAYBOOK banner, any of which shows that the next play starts a new run. */
  announce(line: Line, facts: Partial<Pick<Preamble, 'playbook' | 'version'>> = {}): void {
    Object.assign(this.preambleAt(line), facts, { announcesRun: true });
  }

  note(write: (run: Run) => void, startsRun: boolean, line: Line): void {
    if (startsRun) this.latestShape = line.shape;
    const writer = startsRun ? this.start(line) : this.writer;
    if (writer) write(writer.run);
  }

  /** Whether a line stands under a task, with the prefix of that task's own lines. */
  isInTask(line: Line): boolean {
    return Boolean(this.openWriter?.task) && this.hasOwnPrefix(line);
  }

  /** Takes what it can from a line that is not one of Ansible's messages. */
  noticeOther(line: Line): void {
    if (!isFence(line.text)) this.hasSeenOtherText = true;
    if (line.text.startsWith('Starting Ansible Pull at ')) this.pullStart = dateOf(line.text);
    if (this.user !== null && !this.isOpen) this.preambleAt(line);
    this.preamble?.read(line.text);
    if (this.destination.commands.read(line)) this.announce(line);
  }

  /** Adds a warning. Returns a function that replaces its text when more lines of it have come. */
  warn(kind: Warning['kind'], text: string, line: Line): (whole: string) => void {
    const writer = this.preamble?.announcesRun ? null : this.openWriter;
    const warning = { kind, text: detached(text), line: line.number, task: writer?.task ?? null };
    if (writer) writer.run.addWarning(warning);
    else this.preambleAt(line).warnings.push(warning);
    return (whole) => {
      if (writer) writer.run.amend(warning, { text: whole });
      else warning.text = whole;
    };
  }

  /** Adds an error. Returns a function that replaces its text when more lines of it have come. */
  fail(seen: SeenError, line: Line): (whole: string) => void {
    if (this.user !== null && !this.writer && isVaultCommandError(seen.text)) {
      const amend = this.warn('warning', `ansible-vault: ${seen.text}`, line);
      return (whole) => amend(`ansible-vault: ${whole}`);
    }
    // After the recap, a task's error comes just before a late failure, which will remove it from the run's errors.
    const late = isTaskError(seen) && this.lateFailures()?.areAny && this.writer?.run;
    const owner = late ? { position: { run: late, task: null }, doubt: null } : ownerOf(seen, this.contextAt(line));
    if (!owner) {
      this.preambleAt(line).caveats[0] ??=
        `The error at line ${line.number} seems to come from another program, so it is not counted.`;
      return () => {};
    }
    const { position, doubt } = owner;
    const { run, task } = position ?? { run: this.startAtError(line), task: null };
    const error: PrintedError = { text: detached(seen.text), line: line.number, task, isFatal: seen.isFatal, doubt };
    run.addError(error);
    if (position && mayBeMisjudged(error)) run.addUnread({ line: line.number, look: 'failure' });
    if (!late && !seen.isQuoted && (doubt === null || seen.isFatal || !position)) this.lastError = error;
    return (whole) => run.amend(error, { text: whole });
  }

  /** Adds the traceback of a crash in Ansible itself. */
  crash(text: string, line: Line): void {
    this.fail({ text, isFatal: true, isQuoted: false, isCrash: true }, line);
  }

  /** Notes the line that names the retry file. It comes before the recap, or in Ansible 1.x after its banner. */
  noticeRetryFile(line: Line): void {
    const runs = [this.openWriter?.run, this.recap?.run, this.jsonPosition?.run];
    const run = runs.find((each) => each && !each.recap?.size);
    if (run) run.update({ hasRetryNotice: true });
    else this.preambleAt(line).hasRetryNotice = true;
  }

  /** Notes a callback that cannot be read. Returns false inside a run, where the line is only a task's text. */
  noticeUnreadable(form: string, line: Line): boolean {
    const { run } = this.forTaskOutput(line);
    if (run.plays.length > 0) return false;
    run.update({ isUnreadable: true });
    run.addCaveat(
      `This is the output of ${form}, which playbill cannot read; run Ansible with ANSIBLE_STDOUT_CALLBACK=default.`,
    );
    return true;
  }

  /** Notes that JSON in the log has been read into a run. */
  noticeJson(place: RunPosition, line: Line): void {
    const isNew = place.run !== this.jsonPosition?.run;
    this.jsonPosition = place;
    if (!isNew) return this.destination.commands.resume(place.run);
    // The json callback prints its document last, after any errors of the same run.
    const isDocument = place.run.recap !== null;
    if (isDocument && !this.preamble?.announcesRun) this.giveErrorsTo(place.run);
    if (isDocument && this.preamble?.hasRetryNotice) place.run.update({ hasRetryNotice: true });
    this.preamble?.giveTo(place.run);
    this.destination.commands.start(place.run, line);
    this.preamble = null;
    if (this.openWriter && this.isOnlyErrors(this.openWriter.run)) this.close();
  }

  startRecap(line: Line): RecapReader {
    const writer = this.forTaskOutput(line);
    writer.startRecap(line);
    this.recap = new RecapReader(writer.run, line);
    this.close();
    return this.recap;
  }

  /** The recap that a row belongs to. Undefined for a row that is only being quoted. */
  recapFor(host: string, counters: string, line: Line): RecapReader | undefined {
    if (this.recap?.expects(host, line)) return this.recap;
    if (!this.isOpen && this.writer && isQuotedRow(this.writer.run, host, parseCounters(counters))) return undefined;
    return this.startRecap(line);
  }

  /** Marks ignored and rescued failures from the recap so far, while the rest of the input is still being read. */
  flush(): void {
    if (this.recap?.isWorthMarking()) markTolerated(this.recap.run);
  }

  /** Concludes the latest run as if the log ended after the line whose ordinal is `lastLine`. */
  conclude(lastLine: number): void {
    const run = this.writer?.run;
    const isRecapWhole = lastLine > (this.recap?.lastLine ?? Infinity);
    if (!run || this.concluded === `${run.revision} ${isRecapWhole}`) return;
    const { interrupted, previousRecap } = this;
    concludeRun(this.destination.store, run, { interrupted, previousRecap, isRecapWhole });
    this.recap?.takeNewRows();
    this.concluded = `${run.revision} ${isRecapWhole}`;
  }

  /** Ends the last run. Returns the warnings that no run has taken. */
  finish(lastLine: number): Warning[] {
    this.close();
    this.conclude(lastLine);
    return this.preamble?.warnings ?? [];
  }

  private isOnlyErrors(run: Run): boolean {
    return run.plays.length === 0 && run.errors.length > 0;
  }

  private giveErrorsTo(run: Run): void {
    const latest = this.openWriter?.run;
    if (!latest || !this.isOnlyErrors(latest)) return;
    this.destination.store.joinAll([...this.interrupted, latest], run);
    for (const { task, entry } of run.failures()) accountForErrors(task, run.entries.cause(entry) ?? '');
    if (run.errors.length > 0 && !run.tasks().some(({ action }) => action?.endsWith('include_role'))) {
      run.addCaveat("The error was printed before this run's JSON, and may be an earlier run's.");
    }
    this.close();
    this.writer = null;
  }

  private hasOwnPrefix(line: Line): boolean {
    return this.latestShape === null || line.shape === this.latestShape;
  }

  private contextAt(line: Line): ErrorContext {
    const { openWriter: writer, jsonPosition, preamble } = this;
    const hasSeenRun = this.writer !== null || jsonPosition !== null;
    const inText = writer && !this.isOnlyErrors(writer.run) ? { run: writer.run, task: writer.task } : null;
    return {
      open: writer || jsonPosition?.run.recap ? inText : jsonPosition,
      finished: writer ? null : (this.writer?.run ?? null),
      isAnnounced: Boolean(preamble?.announcesRun),
      isInLogPathFile: this.user !== null,
      hasPrefixOfRun: this.hasOwnPrefix(line),
      hasSeenRun,
      isAmidOtherOutput: this.hasSeenOtherText && !hasSeenRun && !preamble?.warnings.length,
    };
  }

  /** Removes the open run if it is only ansible-pull's checkout, which belongs to the next run, and describes it. */
  private takeCheckout(): string | undefined {
    const run = this.openWriter?.run;
    const checkout = run && describeCheckout(run, this.destination.source);
    if (!run || !checkout || run.unread.length > 0) return undefined;
    this.destination.store.removeRun(run);
    this.pullStart ??= run.started;
    this.preamble?.warnings.unshift(...run.warnings);
    return checkout;
  }

  private startAtError(line: Line): Run {
    const before = this.preamble?.announcesRun ? undefined : this.openWriter?.run;
    const { interrupted } = this;
    const { run } = this.start(line);
    if (before) (this.interrupted = interrupted).push(before);
    return run;
  }

  private start(line: Line): RunWriter {
    this.close();
    this.conclude(line.ordinal);
    const { store, source, commands, now } = this.destination;
    const run = store.addRun(source, this.user === null ? line.number : (this.preamble?.line ?? line.number));
    run.update({ started: dateOf(line.prefix) ?? this.pullStart });
    this.preamble?.giveTo(run);
    commands.start(run, line);
    if (this.user) run.setDetail('User', detached(this.user));
    this.previousRecap = this.writer?.run.recap ?? this.previousRecap;
    this.preamble = this.recap = this.jsonPosition = this.pullStart = this.late = null;
    this.interrupted = [];
    this.concluded = '';
    this.isOpen = true;
    return (this.writer = new RunWriter(run, now, new HeldOutput(source)));
  }

  private close(): void {
    if (!this.isOpen) return;
    this.writer?.endPlay();
    this.isOpen = false;
    this.shape = this.lastError = null;
  }

  private preambleAt(line: Line): Preamble {
    return (this.preamble ??= new Preamble(line.number));
  }
}
