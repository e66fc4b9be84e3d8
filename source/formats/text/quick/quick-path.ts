import { Chunk } from '../../../input/chunk.ts';
import { isFailure, type Status } from '../../../store/outcome.ts';
import { UNKNOWN_HOST } from '../../../store/run.ts';
import type { Store } from '../../../store/store.ts';
import type { Location } from '../../../store/task.ts';
import { parseRetry } from '../grammar.ts';
import type { Line } from '../line.ts';
import type { Message } from '../messages.ts';
import type { RunWriter } from '../run-writer.ts';
import type { Stream } from '../stream.ts';
import type { TextSource } from '../text-source.ts';
import type { PrefixShapes } from '../prefix-shape.ts';
import { ByteCache } from './byte-cache.ts';
import { byteOf, STAR } from './bytes.ts';
import { afterColour, endOfText, Escapes } from './colour.ts';
import { afterArrow, findOnlyArrow } from './item.ts';
import { KnownHost } from './known-host.ts';
import { Prefix } from './prefix.ts';
import { stampAt } from './stamp.ts';

interface Opening {
  bytes: Chunk;
  kind: Status | 'task' | 'retry' | 'stamp';
}

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

const OPENINGS: Opening[] = [
  { bytes: Chunk.of('ok: ['), kind: 'ok' },
  { bytes: Chunk.of('changed: ['), kind: 'changed' },
  { bytes: Chunk.of('skipping: ['), kind: 'skipped' },
  { bytes: Chunk.of('TASK ['), kind: 'task' },
  { bytes: Chunk.of('FAILED - RETRYING: '), kind: 'retry' },
  ...WEEKDAYS.map((day): Opening => ({ bytes: Chunk.of(`${day} `), kind: 'stamp' })),
];
const BY_FIRST_BYTE = Array.from({ length: 256 }, (_, byte) => OPENINGS.filter(({ bytes }) => bytes.bytes[0] === byte));

function openingAt(chunk: Chunk, at: number): Opening | undefined {
  for (const opening of BY_FIRST_BYTE[chunk.bytes[at] ?? 0] ?? []) if (chunk.has(opening.bytes, at)) return opening;
  return undefined;
}

const BEFORE_BODY = Chunk.of('] => ');
const BEFORE_ITEM = Chunk.of('] => (item=');
const BEFORE_STARS = Chunk.of('] *');
const OPENING_BRACE = Chunk.of(' {');
const CLOSING_BRACKET = byteOf(']');
const CLOSING_BRACE = byteOf('}');
const CLOSING_PARENTHESIS = byteOf(')');
const MOST_NAME_BYTES = 1000;

/** Finds the bracket after a host's name. Without -v most results end there, so no search is needed. */
function endOfHost(chunk: Chunk, start: number, end: number): number {
  const endsWithHost = chunk.bytes[end - 1] === CLOSING_BRACKET && end - start <= MOST_NAME_BYTES;
  return endsWithHost ? end - 1 : chunk.find(CLOSING_BRACKET, start);
}

/** Whether the body is a JSON object that follows a space and ends on this line. */
const isWholeBody = (chunk: Chunk, start: number, end: number) =>
  end - start > 2 && chunk.has(OPENING_BRACE, start - 1) && chunk.bytes[end - 1] === CLOSING_BRACE;

/** Whether a message leaves its stream inside a task, with no earlier line still waiting for a result or a run. */
function settlesStream(message: Message): boolean {
  if (message.kind === 'result')
    return message.rest === '' && message.host !== UNKNOWN_HOST && !isFailure(message.status);
  return message.kind === 'banner' && message.rest === '' && (message.title === 'task' || message.title === 'handler');
}

/** The kinds of message after which the quick path can open again, if it was open just before them. */
const HARMLESS = new Set<Message['kind']>(['stamp', 'retry', 'included']);

/**
 * Reads the most common lines from their bytes, and writes them straight to the open run: task banners, the stamps of
 * profile_tasks, retries, blank lines, and one-line results that are not failures. It declines any line that it is not
 * sure of, and the general path in reader.ts then reads that line. Both paths must give the same store.
 */
export class QuickPath {
  /** The stream to write to. Null while the quick path is closed, as it is when a message may have more lines. */
  private stream: Stream | null = null;
  private streamBefore: Stream | null = null;
  private readonly hosts = new ByteCache((text) => KnownHost.of(text));
  /** The names of tasks and the labels of items. */
  private readonly names = new ByteCache((name) => this.store.intern(name));
  private readonly prefix = new Prefix();
  private readonly escapes = new Escapes();
  /** The line that is being read. The object is reused, since there can be millions of lines. */
  private readonly line = { number: 0, prefix: '', start: 0, end: 0 };

  constructor(
    private readonly store: Store,
    private readonly source: TextSource,
    private readonly shapes: PrefixShapes,
  ) {}

  /** Whether the quick path may take the next line. If so, the latest line was fully understood. */
  get isOpen(): boolean {
    return this.stream !== null;
  }

  /** Closes the quick path, because the general path is about to read a line. */
  close(): void {
    this.streamBefore = this.stream;
    this.stream = null;
  }

  /** Called after the general path has read a message. If that is safe, opens for lines with the same prefix. */
  openAfter(message: Message, line: Line, stream: Stream): void {
    const isSameProcess = stream === this.streamBefore && line.shape === this.prefix.shape;
    const isSettled = settlesStream(message) || (isSameProcess && HARMLESS.has(message.kind));
    if (!isSettled || stream.isInMessage) return;
    this.stream = stream;
    this.prefix.takeFrom(line);
  }

  /** Returns whether it took the line. */
  read(chunk: Chunk, from: number, to: number, number: number): boolean {
    const { stream, prefix, line } = this;
    const writer = stream?.runs.writer;
    if (!stream || !writer || !prefix.starts(chunk, from)) return false;
    const start = afterColour(chunk, from + prefix.byteLength);
    const end = endOfText(chunk, start, to);
    // With no prefix on it, a blank line may be part of what another job is printing.
    if (start === end) return prefix.byteLength > 0 || this.shapes.recent.length === 1;

    const opening = openingAt(chunk, start);
    if (!opening || this.escapes.hasAny(chunk, start, end)) return false;
    line.number = number;
    line.prefix = prefix.text;
    line.start = chunk.offset + from;
    line.end = chunk.offset + to;
    const isTaken = this.write(writer, opening, chunk, start, end);
    if (isTaken) stream.isAfterBanner = opening.kind === 'task';
    return isTaken;
  }

  /** Writes one line to the run. `start` and `end` bound its text, without prefix and colour. */
  private write(writer: RunWriter, { kind, bytes }: Opening, chunk: Chunk, start: number, end: number): boolean {
    if (kind === 'task') return this.task(writer, chunk, start + bytes.length, end);
    if (kind === 'stamp') return this.stamp(writer, chunk, start, end);
    if (kind === 'retry') return this.retry(writer, chunk.text(start, end));
    return this.result(writer, kind, chunk, start, start + bytes.length, end);
  }

  private task(writer: RunWriter, chunk: Chunk, nameStart: number, end: number): boolean {
    let stars = end;
    while (chunk.bytes[stars - 1] === STAR) stars--;
    const nameEnd = stars + 1 - BEFORE_STARS.length;
    if (end - nameStart > MOST_NAME_BYTES || !chunk.has(BEFORE_STARS, nameEnd)) return false;
    const name = this.names.get(chunk, nameStart, nameEnd);
    if (name.endsWith('[CHECK MODE')) return false;
    writer.startTask(name, false, this.line);
    return true;
  }

  private stamp(writer: RunWriter, chunk: Chunk, start: number, end: number): boolean {
    const stamp = stampAt(chunk, start, end);
    if (!stamp) return false;
    if (writer.clock.needsDate) writer.clock.date(chunk.text(start, end));
    writer.clock.stamp(stamp.previous, stamp.total, writer.task);
    return true;
  }

  private retry(writer: RunWriter, text: string): boolean {
    const retry = parseRetry(text);
    if (retry?.kind !== 'retry') return false;
    writer.addRetry(retry.host, retry.task, retry.left, this.line);
    return true;
  }

  private result(
    writer: RunWriter,
    status: Status,
    chunk: Chunk,
    start: number,
    hostStart: number,
    end: number,
  ): boolean {
    const hostEnd = endOfHost(chunk, hostStart, end);
    const host = hostEnd < end ? this.hosts.get(chunk, hostStart, hostEnd) : null;
    if (!host) return false;
    if (hostEnd === end - 1) {
      this.add(writer, host, status, null);
      return true;
    }

    let label: string | null = null;
    let bodyStart = 0;
    /** How many more bytes than characters stand before the body. */
    let extraBytes = hostEnd - hostStart - host.characters;
    if (chunk.has(BEFORE_ITEM, hostEnd)) {
      const labelStart = hostEnd + BEFORE_ITEM.length;
      const hasBody = chunk.bytes[end - 1] !== CLOSING_PARENTHESIS;
      const labelEnd = hasBody ? findOnlyArrow(chunk, labelStart, end, status) : end - 1;
      if (labelEnd < 0) return false;
      if (hasBody) bodyStart = afterArrow(chunk, labelEnd);
      label = this.names.get(chunk, labelStart, labelEnd);
      extraBytes += labelEnd - labelStart - label.length;
    } else if (chunk.has(BEFORE_BODY, hostEnd)) bodyStart = hostEnd + BEFORE_BODY.length;
    else return false;
    if (bodyStart > 0 && !isWholeBody(chunk, bodyStart, end)) return false;

    const { task, entry } = this.add(writer, host, status, label);
    if (bodyStart > 0) {
      const column = bodyStart - start - extraBytes;
      task.setBody(entry, this.source.keepRange(this.line.start, this.line.end, column, this.prefix.shape));
    }
    return true;
  }

  private add(writer: RunWriter, host: KnownHost, status: Status, label: string | null): Location {
    const location = writer.addResultOf(host.idIn(writer.run.hosts), status, label, this.line);
    if (host.delegate !== null) location.task.setDelegate(location.entry, host.delegate);
    return location;
  }
}
