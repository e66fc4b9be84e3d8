import { fstatSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LIMITS } from '../util/limits.ts';
import { fileBytes, type Bytes } from './bytes.ts';
import { checkSize, limited, type Chunks, type Input } from './input.ts';
import { explained } from './system-error.ts';

/** Becomes a `UserError` only outside the archive. Inside, that would skip one file and go on to try all the others. */
class ArchiveTooLarge extends Error {}

export interface Spool extends Bytes {
  readonly size: number;
}

/** Copies inputs that cannot be read twice to temporary files. Logs hold secrets, so these are private and unlinked. */
export class Spooler {
  /** How many bytes have been copied since the current archive was opened. Null outside an archive. */
  private copied: number | null = null;
  /** Temporary files that are not being written. The next copy is appended to one, so many gzip files need only one. */
  private readonly idle: number[] = [];

  /** Makes an input readable by byte range. If it is not already, it is copied as its chunks are read. */
  rereadable(input: Input): Input & { bytes: Bytes } {
    const { bytes, chunks } = input.bytes ? { bytes: input.bytes, chunks: input.chunks } : this.copy(input.chunks);
    return { ...input, ...withCurrentChunk(bytes, chunks) };
  }

  /** Limits all that `work` copies to the size of one input, however many files and layers an archive has. */
  async asOneInput(work: () => Promise<void>): Promise<void> {
    if (this.copied !== null) return work();
    this.copied = 0;
    try {
      await work();
    } catch (error) {
      if (error instanceof ArchiveTooLarge) checkSize(this.copied);
      throw error;
    } finally {
      this.copied = null;
    }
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
        if (this.copied !== null && (this.copied += chunk.length) > LIMITS.inputBytes) throw new ArchiveTooLarge();
        yield chunk;
        await nextTurn();
      }
    } finally {
      this.idle.push(fd);
    }
  }
}

/**
 * Serves reads from the current chunk where possible. A reader often goes back for a line that it has just passed, such
 * as one that holds JSON, and a system call for that takes several times as long as reading the line did.
 */
function withCurrentChunk(bytes: Bytes, chunks: Chunks): { bytes: Bytes; chunks: Chunks } {
  let current: Buffer | undefined;
  let offset = 0;
  async function* noted(): Chunks {
    for await (const chunk of chunks) {
      try {
        yield (current = chunk);
      } finally {
        // The chunk's memory is reused for the next one.
        current = undefined;
        offset += chunk.length;
      }
    }
  }
  const read: Bytes['read'] = (start, end, scratch) =>
    current && start >= offset && end <= offset + current.length
      ? Buffer.from(current.subarray(start - offset, end - offset))
      : bytes.read(start, end, scratch);
  return { bytes: { read }, chunks: noted() };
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
