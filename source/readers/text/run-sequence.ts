import { detached } from '../../store/names.ts';
import { COUNTERS, type RecapRow, type Run, type Warning } from '../../store/run.ts';
import type { Handle } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import { failedHosts, settle } from '../../diagnosis/verdict.ts';
import { soundsLikeAnsible } from './body-blocks.ts';
import type { Line } from './line.ts';
import { RunWriter } from './run-writer.ts';
import type { TextSource } from './text-source.ts';
import type { Wrapper } from './wrapper.ts';

export interface Destination {
  store: Store;
  source: TextSource;
  now: () => number;
}

/** An error whose text may still be growing. */
export interface PrintedError {
  text: string;
  line: number;
  handle: Handle;
  /** `ERROR!` and Ctrl-C end a run. From 2.19 `[ERROR]` may do so, or may explain the failure that follows. */
  alwaysStops: boolean;
}

/** What is printed ahead of a run's first banner. */
interface Preamble {
  line: number;
  playbook: string | null;
  details: Map<string, string>;
  warnings: Warning[];
  /** A command or a version header was seen, so the next play is not the old run's. */
  announcesRun: boolean;
}

const COUNTER = new RegExp(`(${COUNTERS.join('|')})=(\\d+)`, 'g');

/** Wrapping and double spacing put a few lines between a recap's rows. Other processes, or a cow before the first, put many. */
const MOST_LINES_BETWEEN_ROWS = { alone: 6, amongOthers: 200 };

/** Decides where one process's runs start and end. */
export class RunSequence {
  /** The latest run, which stays here after its recap for the timings that follow it. */
  writer: RunWriter | null = null;
  /** The wrapper of the open run's first PLAY banner. */
  wrapper: Wrapper | null = null;
  private isOpen = false;
  private preamble: Preamble | null = null;
  /** An error that nothing of the run has followed yet. */
  private lastError: PrintedError | null = null;
  private hasStopped = false;
  private needsSettling = false;
  private lastRecapLine = 0;

  constructor(
    private readonly destination: Destination,
    /** Known in a log_path file, where every line is Ansible's. */
    private readonly user: string | null,
  ) {}

  get openWriter(): RunWriter | null {
    return this.isOpen ? this.writer : null;
  }

  /** The run that a task or a result goes into. */
  forWork(line: Line, isAdHoc = false): RunWriter {
    let writer = this.openWriter;
    if (writer && (writer.run.isAdHoc ? !isAdHoc || this.preamble?.announcesRun : isAdHoc)) writer = null;
    if (!writer) {
      const checkout = isAdHoc ? undefined : this.takeCheckout();
      writer = this.start(line);
      writer.run.isAdHoc = isAdHoc;
      if (checkout) writer.run.details.set('Checkout', checkout);
    }
    this.preamble = null;
    if (this.lastError) this.survive(writer, this.lastError);
    return writer;
  }

  forPlay(line: Line): RunWriter {
    const hasEnded = this.preamble?.announcesRun || this.lastError !== null;
    if (hasEnded && this.openWriter?.run.plays.length) this.close();
    const writer = this.forWork(line);
    this.wrapper ??= line.wrapper;
    return writer;
  }

  announce(line: Line, playbook: string | null, version?: string): void {
    const preamble = this.preambleAt(line);
    preamble.announcesRun = true;
    if (version) preamble.details.set('Ansible', detached(version));
    else preamble.playbook = playbook && detached(playbook);
  }

  notice(line: Line): void {
    if (!this.isOpen) this.preambleAt(line);
  }

  warn(warning: Warning, line: Line): void {
    const writer = this.preamble?.announcesRun ? null : this.openWriter;
    warning.task = writer?.task ?? null;
    (writer?.run.warnings ?? this.preambleAt(line).warnings).push(warning);
  }

  /** Called again whenever the error's text has grown. */
  fail(error: PrintedError, line: Line): void {
    if (this.lastError !== error && this.preamble?.announcesRun && this.writer?.run.plays.length) this.close();
    if (this.lastError && this.lastError !== error && this.openWriter) this.survive(this.openWriter, this.lastError);
    const isNew = this.lastError !== error;
    const isOfTask = error.text.startsWith('Task failed');
    if (this.isOpen || isOfTask) this.lastError = error;
    else if (isNew && (this.user !== null || this.preamble?.announcesRun || soundsLikeAnsible(error.text))) {
      this.start(line);
      this.isOpen = false;
      this.lastError = error;
    }
    if (this.lastError === error && this.writer && !isOfTask) this.stop(this.writer.run, error);
  }

  startRecap(line: Line): Run {
    const writer = this.forWork(line);
    const { run } = writer;
    writer.clock.banner(null, line.prefix);
    // Ansible prints no recap after an error that stops it.
    if (run.error) run.warnings.push({ kind: 'error', ...run.error, task: null });
    run.error = null;
    run.recap = new Map();
    this.lastRecapLine = line.number;
    this.close();
    return run;
  }

  /** Returns a function that takes the row's counters, again if more of them come. */
  addRecapRow(host: string, first: string, line: Line): ((counters: string) => void) | undefined {
    let run = this.writer?.run;
    const mostLines =
      line.prefix === '' && run?.recap?.size ? MOST_LINES_BETWEEN_ROWS.alone : MOST_LINES_BETWEEN_ROWS.amongOthers;
    const isInRecap = run?.recap && !run.recap.has(host) && line.number - this.lastRecapLine <= mostLines;
    // With no banner, a row after a run's recap is taken for a quotation, unless it tells of a failure that is news.
    const isNews = /(?:failed|unreachable)=[1-9]/.test(first) && !(run && failedHosts(run).includes(host));
    if (!isInRecap) run = this.isOpen || !run || isNews ? this.startRecap(line) : undefined;
    if (!run) return undefined;
    const { recap } = run;
    this.lastRecapLine = line.number;
    return (counters) => {
      const row: RecapRow = Object.fromEntries(
        [...counters.matchAll(COUNTER)].map(([, name = '', count]) => [name, Number(count)] as const),
      );
      if (row.failed !== undefined) recap?.set(detached(host), row);
      this.needsSettling = true;
      run.revision++;
    };
  }

  /** Brings the latest run up to date with all that has been read. */
  flush(): void {
    if (this.needsSettling && this.writer) settle(this.writer.run);
    this.needsSettling = false;
  }

  /** Returns the warnings that no run came to own. */
  finish(lastLine: number): Warning[] {
    const run = this.writer?.run;
    if (run?.recap && this.lastRecapLine >= lastLine - 1 && lacksRows(run)) {
      run.reported = 'incomplete';
      run.caveats.add('The log ends inside the recap.');
    }
    this.close();
    this.flush();
    return this.preamble?.warnings ?? [];
  }

  /** ansible-pull prints its checkout as an ad-hoc result, which is the start of the playbook's run and not a run itself. */
  private takeCheckout(): string | undefined {
    const run = this.openWriter?.run;
    const [result, ...others] = run?.isAdHoc ? run.tasks().flatMap((task) => task.results()) : [];
    if (!run || !result || others.length > 0 || run.entries.isFailure(result) || !run.entries.body(result))
      return undefined;
    const revision = /"after": "([\da-f]{40})",\s+"before": /.exec(
      this.destination.source.textOf(run.entries.body(result)),
    )?.[1];
    if (!revision) return undefined;
    this.destination.store.removeRun(run);
    this.preamble?.warnings.unshift(...run.warnings);
    return `${detached(revision)} (${run.entries.status(result)}, line ${run.line})`;
  }

  private start(line: Line): RunWriter {
    this.close();
    this.flush();
    const { store, source, now } = this.destination;
    const run = store.addRun(source, this.user === null ? line.number : (this.preamble?.line ?? line.number));
    run.playbook = this.preamble?.playbook ?? null;
    run.warnings.push(...(this.preamble?.warnings ?? []));
    for (const [label, value] of this.preamble?.details ?? []) run.details.set(label, value);
    if (this.user) run.details.set('User', detached(this.user));
    if (!this.lastError?.text.startsWith('Task failed')) this.lastError = null;
    this.preamble = null;
    this.isOpen = true;
    this.hasStopped = false;
    return (this.writer = new RunWriter(run, now));
  }

  private close(): void {
    if (!this.isOpen || !this.writer) return;
    if (this.lastError) this.stop(this.writer.run, this.lastError);
    this.writer.endPlay();
    this.isOpen = false;
    this.needsSettling = true;
    this.wrapper = this.lastError = null;
  }

  private stop(run: Run, { text, line }: PrintedError): void {
    if (!this.hasStopped) run.error = { text: detached(text.trimEnd()), line };
    run.revision++;
  }

  /** The run went on after an error. */
  private survive(writer: RunWriter, error: PrintedError): void {
    this.lastError = null;
    // Standard error can overtake buffered results, so an error that always stops stays the run's end.
    this.hasStopped ||= error.alwaysStops;
    if (error.alwaysStops) return;
    if (!this.hasStopped) writer.run.error = null;
    writer.attach({ kind: 'error', handle: error.handle });
  }

  private preambleAt(line: Line): Preamble {
    return (this.preamble ??= {
      line: line.number,
      playbook: null,
      details: new Map(),
      warnings: [],
      announcesRun: false,
    });
  }
}

function lacksRows(run: Run): boolean {
  const isUncounted = (result: number) =>
    run.entries.status(result) !== 'skipped' && !run.recap?.has(run.hostName(result));
  return (
    run.hosts.all.some((host) => !run.recap?.has(host)) && run.tasks().some((task) => task.results().some(isUncounted))
  );
}
