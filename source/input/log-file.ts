import { fstatSync, readSync } from 'node:fs';
import { Refusal } from '../util/limits.ts';
import { fileBytes, type Bytes } from './bytes.ts';

/** Small enough that reading one never holds up a key. */
const CHUNK_BYTES = 1 << 17;
const WITNESS_BYTES = 4096;

/** A file that is read once in order, then again by range, and that notices being overwritten in between. */
export class LogFile implements Bytes {
  position = 0;
  size = 0;
  writtenAt = 0;
  private readonly bytes: Bytes;
  private readonly buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  /** The last bytes before `position`. Appending leaves them as they are; a new run over the same file does not. */
  private witness = Buffer.alloc(0);

  constructor(private readonly fd: number) {
    this.bytes = fileBytes(fd);
    this.isIntact();
  }

  /** Empty at the end of the file. The memory is used again by the next call. */
  next(): Buffer {
    const chunk = this.buffer.subarray(0, readSync(this.fd, this.buffer, 0, CHUNK_BYTES, this.position));
    this.position += chunk.length;
    this.witness = Buffer.concat([this.witness, chunk.subarray(-WITNESS_BYTES)]).subarray(-WITNESS_BYTES);
    return chunk;
  }

  read(start: number, end: number, scratch?: Buffer): Buffer {
    if (!this.isIntact()) throw new Refusal('the file has been overwritten since it was read; open it again');
    return this.bytes.read(start, end, scratch);
  }

  isIntact(): boolean {
    const { size, mtimeMs } = fstatSync(this.fd);
    if (size === this.size && mtimeMs === this.writtenAt) return true;
    if (!this.bytes.read(this.position - this.witness.length, this.position).equals(this.witness)) return false;
    this.size = size;
    this.writtenAt = mtimeMs;
    return true;
  }
}
