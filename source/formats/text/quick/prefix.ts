import { Chunk } from '../../../input/chunk.ts';
import type { Line } from '../line.ts';
import { parseLogPathPrefix } from '../log-path.ts';
import { BARE, type PrefixShape } from '../prefix-shape.ts';
import { isDigit } from './bytes.ts';

/** The prefix of the latest line. It is used to check that the next line comes from the same process. */
export class Prefix {
  text = '';
  shape: PrefixShape = BARE;
  private processId: string | undefined;
  private own = Chunk.of('');
  /** For each byte, whether a digit there has changed before without showing a different process. */
  private mayVary = new Uint8Array(0);

  get byteLength(): number {
    return this.own.length;
  }

  takeFrom(line: Line): void {
    if (line.prefix === this.text && line.shape === this.shape) return;
    this.shape = line.shape;
    this.processId = parseLogPathPrefix(line.prefix, this.shape.measure(`${line.prefix}x`))?.processId;
    this.text = line.prefix;
    this.own = Chunk.of(line.prefix);
    this.mayVary = new Uint8Array(this.own.length);
  }

  /** Whether a line starts with this prefix. If only the time differs, the line's prefix replaces this one. */
  starts(chunk: Chunk, from: number): boolean {
    return this.own.length === 0 || chunk.has(this.own, from) || this.takeNewTime(chunk, from);
  }

  private takeNewTime(chunk: Chunk, from: number): boolean {
    const { bytes, length } = this.own;
    const { mayVary } = this;
    let isKnownChange = true;
    for (let index = 0; index < length; index++) {
      const other = chunk.bytes[from + index];
      if (bytes[index] === other) continue;
      if (!isDigit(bytes[index]) || !isDigit(other)) return false;
      isKnownChange &&= mayVary[index] === 1;
    }
    const text = chunk.text(from, from + length);
    if (!isKnownChange && !this.isSameProcess(text)) return false;
    this.text = text;
    for (let index = 0; index < length; index++) {
      const other = chunk.bytes[from + index] ?? 0;
      if (bytes[index] !== other) mayVary[index] = 1;
      bytes[index] = other;
    }
    return true;
  }

  /** Whether a prefix with other digits is from the same process. Digits can be a job's name or a process id too. */
  private isSameProcess(other: string): boolean {
    // `measure` needs some text after the prefix.
    const line = `${other}x`;
    const length = this.shape.measure(line);
    if (length < 0) return false;
    const logged = parseLogPathPrefix(line, length);
    if (length + (logged?.length ?? 0) !== other.length) return false;
    return logged?.processId === this.processId;
  }
}
