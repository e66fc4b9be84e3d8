import { lastAtMost } from '../util/bisect.ts';
import { LIMITS, megabytes, UserError } from '../util/limits.ts';
import type { LogBlock, RawLog } from '../store/source.ts';
import { memoryBytes, type Bytes } from './bytes.ts';
import { Chunk } from './chunk.ts';

/** A placeholder for a line that was left out when the log was exported. */
export const LOST_LINE = '[a long line is missing here; journalctl prints it only with --all]';

/** A placeholder for a later piece of a split line, which keeps line numbers right. Readers skip it. */
export const JOINED_LINE = '[joined to a line above]';

const NEWLINE = 10;
const BLOCK_BYTES = 100_000;
const LONG_LINE_BYTES = 1_000_000;

/** Receives a decoded line. `start` and `end` are byte offsets in the input, and leave out the newline. */
export type LineListener = (text: string, number: number, start: number, end: number) => void;

/** Receives a line before it is decoded, and returns whether it took it. `from` and `to` are offsets in the chunk. */
export type LineSkimmer = (chunk: Chunk, from: number, to: number, number: number) => boolean;

/**
 * Receives a long line's position instead of its text. The line is then never held in memory, and has no size limit.
 */
export type LongLineListener = (number: number, start: number, end: number) => void;

/** Splits chunks into lines, wherever the chunks are cut, and keeps an index by which any line can be read again. */
export class Lines implements RawLog {
  lineCount = 0;
  private size = 0;
  private unfinished: Buffer[] = [];
  private unfinishedBytes = 0;
  private readonly blocks = [{ firstLine: 1, start: 0 }];
  private nextBlockAt = BLOCK_BYTES;

  constructor(
    private readonly bytes: Bytes,
    private listener: LineListener = () => {},
    private skim: LineSkimmer = () => false,
    private readonly onLongLine?: LongLineListener,
  ) {}

  static of(text: string): Lines {
    const buffer = Buffer.from(text);
    const lines = new Lines(memoryBytes(buffer));
    lines.feed(buffer);
    lines.finish();
    return lines;
  }

  feed(chunk: Buffer): void {
    const last = chunk.lastIndexOf(NEWLINE);
    if (last < 0) return this.hold(chunk);
    let start = 0;
    if (this.unfinishedBytes > 0) {
      start = chunk.indexOf(NEWLINE) + 1;
      this.hold(chunk.subarray(0, start - 1));
      this.splitHeld(chunk.subarray(start - 1, start));
    }
    this.split(chunk.subarray(start, last + 1));
    this.hold(chunk.subarray(last + 1));
  }

  /** Ends the input. A last line with no newline is not passed on until this is called. */
  finish(): void {
    if (this.unfinishedBytes > 0) this.splitHeld();
    // This object lives as long as its runs do, and must not keep the reader and its last chunk alive.
    this.listener = () => {};
    this.skim = () => false;
  }

  get blockCount(): number {
    return this.blocks.length;
  }

  blockOf(line: number): number {
    return lastAtMost(this.blocks, line, ({ firstLine }) => firstLine);
  }

  lineAt(offset: number): number {
    const index = lastAtMost(this.blocks, offset, ({ start }) => start);
    const { firstLine, start } = this.blocks[index] ?? { firstLine: 1, start: 0 };
    return firstLine + this.bytes.read(start, offset).filter((byte) => byte === NEWLINE).length;
  }

  block(index: number, scratch?: Buffer): LogBlock {
    const { firstLine, start } = this.blocks[index] ?? { firstLine: this.lineCount + 1, start: this.size };
    return { firstLine, bytes: this.bytes.read(start, this.blocks[index + 1]?.start ?? this.size, scratch) };
  }

  private hold(part: Buffer): void {
    if (part.length === 0) return;
    this.unfinishedBytes += part.length;
    if (this.onLongLine && this.unfinishedBytes > LONG_LINE_BYTES) return;
    this.unfinished.push(Buffer.from(part));
    if (this.unfinishedBytes > LIMITS.lineBytes) {
      throw new UserError(
        `line ${this.lineCount + 1} is longer than ${megabytes(LIMITS.lineBytes)}, which is the limit`,
      );
    }
  }

  private splitHeld(...newline: Buffer[]): void {
    const [parts, start, length] = [this.unfinished.splice(0), this.size, this.unfinishedBytes];
    this.unfinishedBytes = 0;
    if (!this.onLongLine || length <= LONG_LINE_BYTES)
      return this.split(Buffer.concat([...parts.splice(0), ...newline]));
    this.count(length + newline.length);
    this.onLongLine(this.lineCount, start, start + length);
  }

  private split(whole: Buffer): void {
    const chunk = new Chunk(whole, this.size);
    for (let from = 0; from < whole.length;) {
      const to = chunk.find(NEWLINE, from);
      this.count(Math.min(to + 1, whole.length) - from);
      if (!this.skim(chunk, from, to, this.lineCount)) {
        this.listener(chunk.text(from, to), this.lineCount, chunk.offset + from, chunk.offset + to);
      }
      from = to + 1;
    }
  }

  private count(lineBytes: number): void {
    const start = this.size;
    this.size += lineBytes;
    this.lineCount++;
    if (start >= this.nextBlockAt) {
      this.blocks.push({ firstLine: this.lineCount, start });
      this.nextBlockAt = start + BLOCK_BYTES;
    }
  }
}
