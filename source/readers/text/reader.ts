import type { Input } from '../../input/input.ts';
import { Lines } from '../../input/lines.ts';
import type { Source } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import { classify } from './grammar.ts';
import type { Line } from './line.ts';
import { parseLogPathPrefix } from './log-path.ts';
import type { Message } from './messages.ts';
import { cleanLine, suggestRepairs, type Repairs } from './repairs.ts';
import type { Place } from './run-sequence.ts';
import { Stream, type FoundJson, type StreamDestination } from './stream.ts';
import { TextSource } from './text-source.ts';
import { BARE, findWrapped, Wrappers, type Wrapper } from './wrapper.ts';

const isPlayBanner = (message: Message | undefined) => message?.kind === 'banner' && message.title === 'play';

/** Only these come from a run that is already under way. */
const isFromWithinRun = (message: Message | undefined) =>
  message?.kind === 'banner'
    ? !['play', 'playbook', 'other'].includes(message.title)
    : ['result', 'included', 'ignoring', 'retry', 'recap-row'].includes(message?.kind ?? '');

/** Takes the prefixes off each line of a text log, and hands it to the stream of the process that printed it. */
export class TextReader {
  private readonly lines: Lines;
  private readonly wrappers = new Wrappers();
  private readonly destination: StreamDestination;
  private readonly streams: Stream[];
  private readonly byProcess = new Map<string, Stream>();
  private readonly byWrapper: (Stream | undefined)[] = [];
  /** The stream of the latest message. */
  private active: Stream;
  private readonly unflushed = new Set<Stream>();
  private repairs: Repairs = 0;

  constructor(
    input: Pick<Input, 'name' | 'bytes' | 'writtenAt'>,
    store: Store,
    offerJson: (json: FoundJson, source: Source) => Place | boolean,
  ) {
    this.lines = new Lines(input.bytes, (text, number, start, end) => this.read(text, number, start, end));
    const source = new TextSource(input.name, this.lines, input.bytes, this.wrappers);
    this.destination = { store, source, now: () => input.writtenAt(), offerJson: (json) => offerJson(json, source) };
    this.streams = [(this.active = new Stream(this.destination))];
  }

  feed(chunk: Buffer): void {
    this.lines.feed(chunk);
    for (const stream of this.unflushed.add(this.active)) stream.flush();
    this.unflushed.clear();
  }

  /** No more input is coming for now, so the runs are made to read as they would if the log ended here. */
  pause(): void {
    for (const stream of this.streams) stream.runs.conclude(this.lines.lineCount);
  }

  finish(): void {
    this.lines.finish();
    const { store, source } = this.destination;
    // Workers log under process ids of their own, and what they warn of belongs to the run around them.
    for (const warning of this.streams.flatMap((stream) => stream.finish(this.lines.lineCount))) {
      const runs = store.runs.filter((run) => run.source.log === source.log);
      (runs.findLast((run) => (run.line ?? 0) <= (warning.line ?? 0)) ?? runs[0])?.addWarning(warning);
    }
  }

  private read(raw: string, number: number, start: number, end: number): void {
    const text = cleanLine(raw, this.repairs);
    let unknown: Line | undefined;
    for (const wrapper of this.wrappers.recent) {
      const length = wrapper.measure(text);
      if (length < 0) continue;
      const line = this.lineOf(text, length, wrapper, number, start, end);
      if (this.offer(line)) return;
      if (!unknown || unknown.wrapper === BARE) unknown = line;
      if (line.place === 'first' || (line.text === '' && length > 0)) break;
    }
    if (!unknown || unknown.text === '') return;

    if (unknown.place !== 'first') {
      if (this.learnRepairs(raw, text)) return this.read(raw, number, start, end);
      const found = findWrapped(text);
      if (found) {
        const wrapper = this.wrappers.learn(found.prefix, !isFromWithinRun(found.message));
        unknown = this.lineOf(text, found.prefix.length, wrapper, number, start, end);
        if (this.offer(unknown)) return;
      }
    }
    const stream = this.streamOf(unknown.wrapper);
    stream.other(unknown);
    if (unknown.place === 'first' && !stream.runs.writer && stream !== this.active) this.active.keepOther(unknown);
  }

  /** For a line of a log_path file, this also makes its process the owner of the lines that follow. */
  private lineOf(whole: string, length: number, wrapper: Wrapper, number: number, start: number, end: number): Line {
    const logged = parseLogPathPrefix(whole, length);
    if (logged) {
      const stream = this.byProcess.get(logged.processId) ?? this.addStream(logged.user);
      this.byProcess.set(logged.processId, stream);
      this.byWrapper[wrapper.id] = stream;
      this.wrappers.use(wrapper);
    }
    const textStart = length + (logged?.length ?? 0);
    const text = whole.slice(textStart).trimEnd();
    const place = logged ? 'first' : typeof this.byWrapper[wrapper.id]?.user === 'string' ? 'later' : 'unknown';
    return { text, prefix: whole.slice(0, textStart), number, start, end, wrapper, repairs: this.repairs, place };
  }

  /** Returns whether the line was understood. */
  private offer(line: Line): boolean {
    let stream = this.streamOf(line.wrapper);
    if (stream.continues(line)) return true;
    const afterStars = stream.afterStars(line);
    const message = classify(afterStars ?? line.text) ?? stream.runs.recap?.parseSpacedRow(line);
    if (!message) return afterStars === '';

    if (line.place !== 'first' && isPlayBanner(message)) {
      // A play under another prefix than the open run's is another job's, printing at the same time.
      const isAnotherJob = stream.user !== null || (stream.runs.wrapper ?? line.wrapper) !== line.wrapper;
      if (isAnotherJob) stream = this.addStream(null);
      this.byWrapper[line.wrapper.id] = stream;
    }
    if (stream !== this.active) this.unflushed.add(this.active).add(stream);
    stream.handle(message, line);
    if (stream.user === null || stream.runs.writer) this.active = stream;
    this.wrappers.use(line.wrapper);
    return true;
  }

  private learnRepairs(raw: string, text: string): boolean {
    const repairs = this.repairs | suggestRepairs(text);
    if (repairs === this.repairs) return false;
    const mended = cleanLine(raw, repairs).trimEnd();
    if (!classify(mended) && !findWrapped(mended)) return false;
    this.repairs = repairs;
    return true;
  }

  private streamOf(wrapper: Wrapper): Stream {
    return this.byWrapper[wrapper.id] ?? this.active;
  }

  private addStream(user: string | null): Stream {
    const stream = new Stream(this.destination, user);
    this.streams.push(stream);
    return stream;
  }
}
