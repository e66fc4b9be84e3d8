import { fstatSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { checkSize, limited, type Chunks, type Input } from '../../input/input.ts';
import { UserError } from '../../util/limits.ts';
import { CHUNK_BYTES, fileBytes, type Bytes, type OpenFile } from '../../input/bytes.ts';
import type { FileWatcher } from './watcher.ts';

const COMPARED_BYTES = 4096;

/** Makes an `Input` of an open file. With a `watcher`, it waits at the end of the file for more to be written. */
export function fileInput(name: string, opened: OpenFile, watcher?: FileWatcher): Input {
  const file = new LogFile(opened);
  checkSize(file.size);
  async function* read(): Chunks {
    const buffer = Buffer.allocUnsafe(watcher || file.size === 0 ? CHUNK_BYTES : Math.min(CHUNK_BYTES, file.size));
    for (;;) {
      if (watcher && !file.isIntact()) return watcher.end('truncated');
      const chunk = file.next(buffer);
      if (chunk.length > 0) {
        yield chunk;
        await nextTurn();
      } else if (!(await watcher?.changes())) return;
    }
  }
  return {
    name,
    chunks: limited(read()),
    // A followed file may be truncated under us, and what was read of it must stay readable.
    bytes: watcher ? undefined : file,
    file,
    isFollowed: watcher !== undefined,
    progress: () => Math.min(1, file.position / (file.size || 1)),
    writtenAt: () => file.writtenAt,
  };
}

/** A file that is read once in order, then again by range, and that notices being overwritten in between. */
class LogFile implements Bytes {
  position = 0;
  size = 0;
  writtenAt = 0;
  private readonly bytes: Bytes;
  /** The last bytes before `position`. Appending to the file leaves them as they are, but overwriting it does not. */
  private lastBytes = Buffer.alloc(0);

  constructor(private readonly file: OpenFile) {
    this.bytes = fileBytes(file);
    this.isIntact();
  }

  /** Reads the next chunk into `buffer`. The chunk is empty at the end of the file. */
  next(buffer: Buffer): Buffer {
    const chunk = this.bytes.read(this.position, this.position + buffer.length, buffer);
    this.position += chunk.length;
    this.lastBytes = Buffer.concat([this.lastBytes, chunk.subarray(-COMPARED_BYTES)]).subarray(-COMPARED_BYTES);
    return chunk;
  }

  read(start: number, end: number, scratch?: Buffer): Buffer {
    if (!this.isIntact()) throw new UserError('the file has been overwritten since it was read; open it again');
    return this.bytes.read(start, end, scratch);
  }

  isIntact(): boolean {
    const { size, mtimeMs } = fstatSync(this.file.fd);
    if (size === this.size && mtimeMs === this.writtenAt) return true;
    if (!this.bytes.read(this.position - this.lastBytes.length, this.position).equals(this.lastBytes)) return false;
    this.size = size;
    this.writtenAt = mtimeMs;
    return true;
  }
}
