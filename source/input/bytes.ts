import { readSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** The size of a chunk, which is small enough that reading one never delays a key press. */
export const CHUNK_BYTES = 1 << 17;

const AHEAD_BYTES = 1 << 14;

export interface OpenFile {
  readonly fd: number;
}

/** Content that can be read again by byte range. */
export interface Bytes {
  /** Returns fewer bytes than asked for only at the end of the content. The result may be a part of `scratch`. */
  read(start: number, end: number, scratch?: Buffer): Buffer;
}

export function fileBytes(file: OpenFile): Bytes {
  return {
    read(start, end, scratch) {
      const buffer = scratch && scratch.length >= end - start ? scratch : Buffer.allocUnsafe(end - start);
      return buffer.subarray(0, readSync(file.fd, buffer, 0, end - start, start));
    },
  };
}

export function sliceOf(bytes: Bytes, from: number, to: number): Bytes {
  return { read: (start, end, scratch) => bytes.read(Math.min(from + start, to), Math.min(from + end, to), scratch) };
}

/** A range of bytes from `start` up to, but not including, `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

/** A view of `bytes` without the ranges in `cuts`, which must be in order. */
export function withoutRanges(bytes: Bytes, cuts: readonly ByteRange[]): Bytes {
  return {
    read(start, end) {
      const pieces = [];
      let [from, to] = [start, end];
      for (const cut of cuts) {
        if (to <= cut.start) break;
        if (from < cut.start) pieces.push(bytes.read(from, cut.start));
        [from, to] = [Math.max(from, cut.start) + cut.end - cut.start, to + cut.end - cut.start];
      }
      return Buffer.concat([...pieces, bytes.read(from, to)]);
    },
  };
}

/** Buffers `bytes` for many small reads that are close together, so that most are served from memory. */
export function readingAhead(bytes: Bytes): Bytes {
  let [offset, held]: [number, Buffer] = [0, Buffer.alloc(0)];
  return {
    read(start, end) {
      if (start < offset || end > offset + held.length)
        [offset, held] = [start, bytes.read(start, Math.max(end, start + AHEAD_BYTES))];
      return held.subarray(start - offset, end - offset);
    },
  };
}

export async function* chunksOf(bytes: Bytes, size: number): AsyncIterable<Buffer> {
  for (let start = 0; start < size; start += CHUNK_BYTES) {
    yield bytes.read(start, Math.min(start + CHUNK_BYTES, size));
    await nextTurn();
  }
}

export function memoryBytes(buffer: Buffer): Bytes {
  return { read: (start, end) => buffer.subarray(start, end) };
}

/** Bytes in memory that more can be added to. */
export function growingBytes(): Bytes & { append(chunk: Buffer): void } {
  let buffer = Buffer.alloc(0);
  let size = 0;
  return {
    read: (start, end) => buffer.subarray(start, Math.min(end, size)),
    append(chunk) {
      if (size + chunk.length > buffer.length) buffer = Buffer.concat([buffer], 2 * size + chunk.length);
      size += chunk.copy(buffer, size);
    },
  };
}
