import { openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** UTF-8 text that can be read again by byte range. */
export interface Bytes {
  /** Shorter than asked for only past the end. */
  read(start: number, end: number, scratch?: Buffer): Buffer;
}

export function fileBytes(fd: number): Bytes {
  return {
    read(start, end, scratch) {
      const buffer = scratch && scratch.length >= end - start ? scratch : Buffer.allocUnsafe(end - start);
      return buffer.subarray(0, readSync(fd, buffer, 0, end - start, start));
    },
  };
}

export function memoryBytes(buffer: Buffer): Bytes {
  return { read: (start, end) => buffer.subarray(start, end) };
}

export interface Spool extends Bytes {
  append(chunk: Buffer): void;
}

/** A copy of what cannot be read twice. Logs hold secrets: it is private, and has no name before it has content. */
export function createSpool(): Spool {
  const path = join(tmpdir(), `playbill-${crypto.randomUUID()}`);
  const fd = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return { ...fileBytes(fd), append: (chunk) => writeFileSync(fd, chunk) };
}
