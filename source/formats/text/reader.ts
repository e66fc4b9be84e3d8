import { memoryBytes, type Bytes } from '../../input/bytes.ts';
import type { Input } from '../../input/input.ts';
import { JOINED_LINE, Lines } from '../../input/lines.ts';
import type { RunSource } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import { lastAtMost } from '../../util/bisect.ts';
import { millisecondsOf } from '../../util/time.ts';
import type { RunPosition } from '../format.ts';
import { closedSpan } from './pastes/backticks.ts';
import { endsFreeText } from './body-blocks.ts';
import { Commands } from './commands/commands.ts';
import type { MessageSink } from './dialects/dialect.ts';
import { dialectOf } from './dialects/dialects.ts';
import { Translators } from './dialects/translators.ts';
import { classify } from './grammar.ts';
import type { Line } from './line.ts';
import { parseLogPathPrefix, type LogPathPrefix } from './log-path.ts';
import type { Message } from './messages.ts';
import { QuickPath } from './quick/quick-path.ts';
import { findQuotedRuns } from './quoted-runs.ts';
import { DoubledLines } from './doubled-lines.ts';
import {
  cleanLine,
  DOUBLED_LINES,
  PASTED_SPACE,
  SPACE_REPAIR,
  suggestRepairs,
  type Repairs,
} from './pastes/repairs.ts';
import { Stream, type FoundJson, type StreamDestination } from './stream.ts';
import { TextSource } from './text-source.ts';
import { isNotText } from './unread.ts';
import { BARE, findPrefixed, PrefixShapes, type PrefixShape } from './prefix-shape.ts';

/**
 * How long a process of a log_path file can be silent before its id is taken to be a new process's. A task or a pause
 * can take many hours, but between two playbooks of one command there is at most a prompt.
 */
const SILENT_MINUTES = { inRun: 2 * 24 * 60, betweenRuns: 90 };

const isPlayBanner = (message: Message | undefined) => message?.kind === 'banner' && message.title === 'play';

/** Whether a message can only come from a run that has already started. */
const isFromWithinRun = (message: Message | undefined) =>
  message?.kind === 'banner'
    ? !['play', 'playbook', 'other'].includes(message.title)
    : ['result', 'included', 'ignoring', 'retry', 'recap-row'].includes(message?.kind ?? '');

/** Whether a message is one of the common kinds that no dialect uses differently, so that none need be tried. */
function isCommonplace(message: Message | undefined): boolean {
  if (message?.kind === 'result') return message.status !== 'failed';
  return message?.kind === 'stamp' || (message?.kind === 'banner' && message.hasStars && message.rest === '');
}

/** Identifies the process that printed a line: by its stream in a log_path file, and otherwise by its prefix. */
type Owner = Stream | PrefixShape;

/** Reads a string into `store`. The string is taken from some other data, so its line numbers are not a file's. */
export function readText(name: string, text: string, store: Store): void {
  const buffer = Buffer.from(text);
  const input = { name, bytes: memoryBytes(buffer), writtenAt: Date.now, hasDerivedLines: true };
  const reader = new TextReader(input, store, () => false);
  reader.feed(buffer);
  reader.finish();
}

/** Takes the prefixes off each line of a text log, and hands it to the stream of the process that printed it. */
export class TextReader {
  private readonly lines: Lines;
  private readonly shapes = new PrefixShapes();
  private readonly destination: StreamDestination;
  private readonly streams: Stream[];
  private readonly byProcess = new Map<string, { stream: Stream; minute: string }>();
  private readonly byShape: (Stream | undefined)[] = [];
  /** The stream of the latest message. */
  private active: Stream;
  private readonly unflushed = new Set<Stream>();
  private readonly translators = new Translators<Owner>((owner) => this.sinkFor(owner));
  private readonly quickPath: QuickPath;
  private readonly doubled = new DoubledLines();
  private repairs: Repairs = 0;
  private joinedLines = 0;

  constructor(
    input: Pick<Input, 'name' | 'writtenAt' | 'hasDerivedLines'> & { bytes: Bytes },
    store: Store,
    offerJson: (json: FoundJson, source: RunSource) => RunPosition | boolean,
  ) {
    this.lines = new Lines(
      input.bytes,
      (text, number, start, end) => this.read(text, number, start, end),
      (chunk, from, to, number) => this.quickPath.read(chunk, from, to, number),
    );
    const source = new TextSource(input.name, this.lines, input.bytes, this.shapes, Boolean(input.hasDerivedLines));
    this.quickPath = new QuickPath(store, source, this.shapes);
    const commands = new Commands((line) => store.addRun(source, line));
    /** Calls `read`, and tells `commands` of any runs that it adds without returning their position. */
    const withNewRuns = <Result>(line: Line, read: () => Result): Result => {
      const runsBefore = store.runs.length;
      const result = read();
      if (typeof result !== 'object') for (const run of store.runs.slice(runsBefore)) commands.start(run, line);
      return result;
    };
    this.destination = {
      store,
      source,
      commands,
      now: () => input.writtenAt(),
      offerJson: (json, line) => withNewRuns(line, () => offerJson(json, source)),
      offerQuotedRuns(text, line) {
        const runs = input.hasDerivedLines ? [] : findQuotedRuns(text);
        withNewRuns(line, () => runs.forEach((run) => readText(input.name, run, store)));
        return runs.length > 0;
      },
    };
    this.streams = [(this.active = new Stream(this.destination))];
  }

  feed(chunk: Buffer): void {
    this.lines.feed(chunk);
    for (const stream of this.unflushed.add(this.active)) stream.flush();
    this.unflushed.clear();
  }

  /** Concludes each run as if the log ended here. Called when no more input is coming for now. */
  pause(): void {
    for (const stream of this.streams) stream.runs.conclude(this.lines.lineCount - this.joinedLines);
  }

  finish(): void {
    this.lines.finish();
    this.translators.endAll();
    const { store, source, commands } = this.destination;
    // Workers log under their own process ids, so their warnings are given to the run that was going at that line.
    const warnings = this.streams.flatMap((stream) => stream.finish(this.lines.lineCount - this.joinedLines));
    commands.finish();
    if (warnings.length === 0) return;
    const runs = store.runs.filter((run) => run.source.log === source.log);
    for (const warning of warnings) {
      runs[lastAtMost(runs, warning.line ?? 0, (run) => run.line ?? 0)]?.addWarning(warning);
    }
  }

  private read(raw: string, number: number, start: number, end: number): void {
    const isCopy = this.doubled.isCopy(raw);
    this.repairs = this.doubled.isDoubling ? this.repairs | DOUBLED_LINES : this.repairs & ~DOUBLED_LINES;
    if (!isCopy && raw !== JOINED_LINE) return this.readOwn(raw, number, start, end);
    this.quickPath.close();
    this.joinedLines++;
  }

  private readOwn(raw: string, number: number, start: number, end: number): void {
    this.quickPath.close();
    if (raw.includes('\u00a0') && (this.translators.isAnyAtWork || PASTED_SPACE.test(raw)))
      this.repairs |= SPACE_REPAIR;
    const text = cleanLine(raw, this.repairs);
    this.readClean(raw, text, number, start, end);
    // Zero bytes at the very start are left by truncating a log while it is written, and do not hide any output.
    const isHole = number > 1 && raw.startsWith('\0\0\0');
    if (isHole || (!this.quickPath.isOpen && isNotText(text)))
      this.destination.commands.addUnread('binary', { number, prefix: '', text });
    if (this.repairs !== 0 && raw.includes('`') && closedSpan(raw, text)) this.active.closeBlock();
  }

  private readClean(raw: string, text: string, number: number, start: number, end: number): void {
    let unknown: Line | undefined;
    for (const shape of this.shapes.recent) {
      const length = shape.measure(text);
      if (length < 0) continue;
      const line = this.lineOf(text, length, shape, number, start, end);
      if (this.offer(line)) return;
      if (!unknown || unknown.shape === BARE) unknown = line;
      if (line.place === 'first' || (line.text === '' && length > 0)) break;
    }
    if (!unknown || unknown.text === '') return;

    // Look for a whole run in a string only between runs. Inside a run, that would be some task's output.
    if (!this.streamOf(unknown.shape).runs.openWriter && this.destination.offerQuotedRuns(unknown.text, unknown))
      return;
    if (unknown.place !== 'first') {
      if (this.learnRepairs(raw, text)) return this.readOwn(raw, number, start, end);
      const found = findPrefixed(text);
      if (found) {
        // What looks like a prefix may be a damaged failure whose message quotes a line of Ansible's.
        this.streamOf(unknown.shape).checkUnread(unknown, found.prefix);
        const shape = this.shapes.learn(found.prefix, !isFromWithinRun(found.message));
        unknown = this.lineOf(text, found.prefix.length, shape, number, start, end);
        if (this.offer(unknown)) return;
      }
    }
    const stream = this.streamOf(unknown.shape);
    stream.other(unknown);
    if (unknown.place === 'first' && !stream.runs.writer && stream !== this.active) this.active.keepOther(unknown);
  }

  /** Makes a `Line` without its prefix. In a log_path file, later lines are also assigned to this line's process. */
  private lineOf(whole: string, length: number, shape: PrefixShape, number: number, start: number, end: number): Line {
    const logged = parseLogPathPrefix(whole, length);
    if (logged) {
      if (this.byProcess.size === 0) this.noteLogPathFile();
      this.byShape[shape.id] = this.streamOfProcess(logged);
      this.shapes.use(shape);
    }
    const textStart = length + (logged?.length ?? 0);
    const text = whole.slice(textStart).trimEnd();
    const place = logged ? 'first' : typeof this.byShape[shape.id]?.user === 'string' ? 'later' : 'unknown';
    const ordinal = number - this.joinedLines;
    return {
      text,
      prefix: whole.slice(0, textStart),
      number,
      ordinal,
      start,
      end,
      shape,
      repairs: this.repairs,
      place,
    };
  }

  /** The stream of a process in a log_path file. Process ids are reused, so after a long silence it is a new one. */
  private streamOfProcess({ processId, user, minute }: LogPathPrefix): Stream {
    const known = this.byProcess.get(processId);
    if (known?.minute === minute) return known.stream;
    const mostMinutes = known?.stream.runs.openWriter?.run.plays.length
      ? SILENT_MINUTES.inRun
      : SILENT_MINUTES.betweenRuns;
    const isSame = known && Math.abs(millisecondsOf(minute) - millisecondsOf(known.minute)) <= mostMinutes * 60_000;
    const stream = isSame ? known.stream : this.addStream(user);
    this.byProcess.set(processId, { stream, minute });
    return stream;
  }

  /**
   * The runs of a log_path file can be days apart, so they are not one job. A console log that prints such a file after
   * runs of its own is still one job.
   */
  private noteLogPathFile(): void {
    const { store, source } = this.destination;
    if (store.runs.at(-1)?.source.log !== source.log)
      store.origin = { ...store.origin, workflow: null, isInSeries: true };
  }

  /** Returns whether the line was understood. */
  private offer(line: Line): boolean {
    const stream = this.streamOf(line.shape);
    const owner = stream.user === null ? line.shape : stream;
    if (this.translators.read(owner, line)) return this.taken(line);
    if (stream.continues(line)) return true;
    const afterStars = stream.afterStars(line);
    const message = classify(afterStars ?? line.text) ?? stream.runs.recap?.parseSpacedRow(line);
    if (line.text !== '' && !isCommonplace(message) && this.translators.start(owner, line)) return this.taken(line);
    if (!message) return afterStars === '';
    if (message.kind === 'banner' && message.title === 'task') this.translators.end(owner);
    this.deliver(message, line, stream);
    if (this.repairs === 0 && !this.translators.isAnyAtWork) this.quickPath.openAfter(message, line, stream);
    return this.taken(line);
  }

  /** Marks a line as understood, so that its prefix shape is tried first on the next line. */
  private taken(line: Line): true {
    this.shapes.use(line.shape);
    return true;
  }

  private deliver(message: Message, line: Line, own: Stream): void {
    let stream = own;
    if (line.place !== 'first' && isPlayBanner(message)) {
      // A play whose prefix differs from the open run's comes from another job that prints at the same time.
      const isAnotherJob = stream.user !== null || (stream.runs.shape ?? line.shape) !== line.shape;
      if (isAnotherJob) stream = this.addStream(null);
      this.byShape[line.shape.id] = stream;
    }
    if (stream !== this.active) this.unflushed.add(this.active).add(stream);
    stream.handle(message, line);
    if (stream.user === null || stream.runs.writer) this.active = stream;
  }

  private sinkFor(owner: Owner): MessageSink {
    const stream = () => (owner instanceof Stream ? owner : this.streamOf(owner));
    const emit = (message: Message, line: Line) => this.deliver(message, line, stream());
    function readAsDefault(line: Line): void {
      if (stream().continues(line)) return;
      const message = classify(line.text);
      if (message) emit(message, line);
      else stream().other(line);
    }
    return { emit, readAsDefault, endsFreeText };
  }

  private learnRepairs(raw: string, text: string): boolean {
    const repairs = this.repairs | suggestRepairs(text);
    if (repairs === this.repairs) return false;
    const mended = cleanLine(raw, repairs).trimEnd();
    if (!(classify(mended) ?? dialectOf(mended) ?? findPrefixed(mended))) return false;
    this.repairs = repairs;
    return true;
  }

  private streamOf(shape: PrefixShape): Stream {
    return this.byShape[shape.id] ?? this.active;
  }

  private addStream(user: string | null): Stream {
    const stream = new Stream(this.destination, user);
    this.streams.push(stream);
    return stream;
  }
}
