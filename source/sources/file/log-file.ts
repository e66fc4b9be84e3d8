import { fstatSync } from 'node:fs';
import { UserError } from '../../util/limits.ts';
import { fileBytes, type Bytes } from '../../input/bytes.ts';
import type { OpenFile } from './open-file.ts';

const WITNESS_BYTES = 4096;

/** A file that is read once in order, then again by range, and that notices being overwritten in between. */
export class LogFile implements Bytes {
  position = 0;
  size = 0;
  writtenAt = 0;
  private readonly bytes: Bytes;
  /** The last bytes before `position`. Appending leaves them as they are; a new run over the same file does not. */
  private witness = Buffer.alloc(0);

  constructor(private readonly file: OpenFile) {
    this.bytes = fileBytes(file);
    this.isIntact();
  }

  /** Reads on into `buffer`. Empty at the end of the file. */
  next(buffer: Buffer): Buffer {
    const chunk = this.bytes.read(this.position, this.position + buffer.length, buffer);
    this.position += chunk.length;
    this.witness = Buffer.concat([this.witness, chunk.subarray(-WITNESS_BYTES)]).subarray(-WITNESS_BYTES);
    return chunk;
  }

  read(start: number, end: number, scratch?: Buffer): Buffer {
    if (!this.isIntact()) throw new UserError('the file has been overwritten since it was read; open it again');
    return this.bytes.read(start, end, scratch);
  }

  isIntact(): boolean {
    const { size, mtimeMs } = fstatSync(this.file.fd);
    if (size === this.size && mtimeMs === this.writtenAt) return true;
    if (!this.bytes.read(this.position - this.witness.length, this.position).equals(this.witness)) return false;
    this.size = size;
    this.writtenAt = mtimeMs;
    return true;
  }
}
