import { createReadStream, fstatSync, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LIMITS, megabytes, UserError } from '../util/limits.ts';
import { createSpool, type Bytes, type Spool } from './bytes.ts';
import { converted, HEAD_BYTES, needsConversion, type Chunks } from './convert.ts';
import { refuseMangledName } from '../sources/file/file-name.ts';
import type { FileWatcher } from '../sources/file/watcher.ts';
import { LogFile } from '../sources/file/log-file.ts';
import { SharedFile, type OpenFile } from '../sources/file/open-file.ts';

export interface Input {
  readonly name: string;
  readonly bytes: Bytes;
  /** A chunk's memory may be used again for the next one. */
  readonly chunks: Chunks;
  /** How much has been read, from 0 to 1; null where the size is not known. */
  progress(): number | null;
  /** When the latest chunk was written, in epoch milliseconds. */
  writtenAt(): number;
}

/** Small enough that reading one never holds up a key. */
const CHUNK_BYTES = 1 << 17;

/** With `watcher`, the chunks do not end at the end of the file. */
export function fileInput(name: string, opened: OpenFile, watcher?: FileWatcher): Input {
  const file = new LogFile(opened);

  async function* read(): Chunks {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (;;) {
      if (watcher && !file.isIntact()) return watcher.end('truncated');
      const chunk = file.next(buffer);
      if (chunk.length > 0) {
        yield chunk;
        await nextTurn();
      } else if (!(await watcher?.changes())) return;
    }
  }

  const input = {
    name,
    progress: () => Math.min(1, file.position / (file.size || 1)),
    writtenAt: () => file.writtenAt,
  };
  // A followed file may be truncated under us, and what was read of it must stay readable.
  if (watcher || needsConversion(file.read(0, HEAD_BYTES))) return { ...input, ...spooled(copies(read())) };
  checkSize(file.size);
  return { ...input, bytes: file, chunks: limited(read()) };
}

export function streamInput(name: string, stream: Chunks): Input & { bytes: Spool } {
  return { name, progress: () => null, writtenAt: Date.now, ...spooled(stream) };
}

/** A file, or a pipe with a name such as `<(command)` gives. */
export function openInput(path: string, watcher?: FileWatcher): Input {
  refuseMangledName(path);
  const fd = openSync(path, 'r');
  const stats = fstatSync(fd);
  // A followed file must stay open, since its path may come to name another.
  if (stats.isFile()) return fileInput(path, watcher ? { fd } : new SharedFile(path, fd), watcher);
  return streamInput(path, stats.isFIFO() ? new Socket({ fd, writable: false }) : createReadStream('', { fd }));
}

function spooled(chunks: Chunks): { bytes: Spool; chunks: Chunks } {
  const spool = createSpool();
  async function* copy(): Chunks {
    try {
      for await (const chunk of limited(converted(chunks))) {
        spool.append(chunk);
        yield chunk;
        await nextTurn();
      }
    } finally {
      spool.end();
    }
  }
  return { bytes: spool, chunks: copy() };
}

/** A decompressor reads ahead, so it needs chunks that stay as they are. */
async function* copies(chunks: Chunks): Chunks {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

async function* limited(chunks: Chunks): Chunks {
  let size = 0;
  for await (const chunk of chunks) {
    checkSize((size += chunk.length));
    yield chunk;
  }
}

function checkSize(size: number): void {
  if (size > LIMITS.inputBytes) throw new UserError(`larger than ${megabytes(LIMITS.inputBytes)}, which is the limit`);
}
