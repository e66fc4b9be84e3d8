import { fstatSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { OpenFile } from '../sources/file/open-file.ts';
import { explained } from './system-error.ts';

/** UTF-8 text that can be read again by byte range. */
export interface Bytes {
  /** Shorter than asked for only past the end. */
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

export interface Spool extends Bytes {
  readonly size: number;
  append(chunk: Buffer): void;
  /** Nothing more will be appended. */
  end(): void;
}

/** Temporary files that no spool is writing. The next one goes on at the end, so that a folder of gzip needs only one. */
const idle: { fd: number; size: number }[] = [];

/** Logs hold secrets: it is private, and has no name before it has content. */
function temporaryFile(): number {
  const path = join(tmpdir(), `playbill-${crypto.randomUUID()}`);
  try {
    const fd = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return fd;
  } catch (error) {
    throw spoolFault(error);
  }
}

const spoolFault = (error: unknown) => explained(error, `cannot keep a temporary copy in ${tmpdir()} (TMPDIR)`);

/** A copy of what cannot be read twice. */
export function createSpool(): Spool {
  const file = idle.pop() ?? { fd: temporaryFile(), size: 0 };
  const bytes = fileBytes(file);
  const offset = file.size;
  let size = 0;
  return {
    get size() {
      return size;
    },
    read: (start, end, scratch) => bytes.read(offset + Math.min(start, size), offset + Math.min(end, size), scratch),
    append(chunk) {
      try {
        writeFileSync(file.fd, chunk);
      } catch (error) {
        throw spoolFault(error);
      }
      size += chunk.length;
    },
    end: () => void idle.push({ fd: file.fd, size: fstatSync(file.fd).size }),
  };
}
