import { fstatSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fileBytes, type Bytes } from './bytes.ts';
import { limited, type Chunks, type Input } from './input.ts';
import { explained } from './system-error.ts';

export interface Spool extends Bytes {
  readonly size: number;
}

/** Keeps copies of what cannot be read twice. Logs hold secrets, so its files are private and have no names. */
export class Spooler {
  /** How many bytes it has copied in all. */
  total = 0;
  /** Files that no copy is being written to. The next goes on at the end, so that a folder of gzip needs only one. */
  private readonly idle: number[] = [];

  /** An input that can be read again: the same one, or one that is copied as its chunks are taken. */
  rereadable(input: Input): Input & { bytes: Bytes } {
    return input.bytes ? { ...input, bytes: input.bytes } : { ...input, ...this.copy(input.chunks) };
  }

  copy(chunks: Chunks): { bytes: Spool; chunks: Chunks } {
    const fd = this.idle.pop() ?? attempt(temporaryFile);
    const [file, offset] = [fileBytes({ fd }), fstatSync(fd).size];
    const at = (position: number) => offset + Math.min(position, bytes.size);
    const bytes = {
      size: 0,
      read: (start: number, end: number, scratch?: Buffer): Buffer => file.read(at(start), at(end), scratch),
    };
    return { bytes, chunks: this.write(chunks, fd, bytes) };
  }

  private async *write(chunks: Chunks, fd: number, copy: { size: number }): Chunks {
    try {
      for await (const chunk of limited(chunks)) {
        attempt(() => writeFileSync(fd, chunk));
        copy.size += chunk.length;
        this.total += chunk.length;
        yield chunk;
        await nextTurn();
      }
    } finally {
      this.idle.push(fd);
    }
  }
}

function temporaryFile(): number {
  const path = join(tmpdir(), `playbill-${crypto.randomUUID()}`);
  const fd = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return fd;
}

function attempt<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw explained(error, `cannot keep a temporary copy in ${tmpdir()} (TMPDIR)`);
  }
}
