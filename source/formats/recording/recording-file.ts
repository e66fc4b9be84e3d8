import { setImmediate as nextTurn } from 'node:timers/promises';
import { CHUNK_BYTES, type Bytes } from '../../input/bytes.ts';
import { refuseWhenMemoryIsShort } from '../../input/faults.ts';
import type { Chunks, Folder, FolderEntry } from '../../input/input.ts';
import type { Spooler } from '../../input/spool.ts';
import { gzip } from '../../unpack/encodings.ts';
import { sniffed } from '../../unpack/sniff.ts';

/** One of a recording's large files. It grows while the command runs, and is compressed afterwards. */
export class RecordingFile {
  /** The compressed data is cut off or damaged. */
  isDamaged = false;
  size = 0;

  private constructor(
    readonly bytes: Bytes,
    /** Reading these chunks fills `bytes`. Null once they are read, or if the file can be read in place. */
    private pending: Chunks | null,
  ) {}

  static exists(folder: Folder, name: string): boolean {
    return RecordingFile.entry(folder, name) !== undefined;
  }

  private static entry(folder: Folder, name: string): FolderEntry | undefined {
    const entry = folder.entry(`${name}.gz`) ?? folder.entry(name);
    return entry?.problem || entry?.folder ? undefined : entry;
  }

  static async open(folder: Folder, name: string, spooler: Spooler): Promise<RecordingFile | null> {
    const entry = RecordingFile.entry(folder, name);
    if (!entry) return null;
    const file = entry.open();
    if (entry.name === name && file.bytes) return new RecordingFile(file.bytes, null);
    const input = entry.name === name ? file : await gzip.unpack(await sniffed(file), spooler);
    if (!('chunks' in input)) return null;
    const { bytes, chunks } = spooler.copy(input.chunks);
    return new RecordingFile(bytes, chunks);
  }

  /** The bytes that have been added since the last call. */
  async *more(): Chunks {
    try {
      for await (const _ of this.pending ?? []) yield* this.rest();
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
      this.isDamaged = true;
    }
    this.pending = null;
    yield* this.rest();
  }

  private async *rest(): Chunks {
    for (let chunk; (chunk = this.bytes.read(this.size, this.size + CHUNK_BYTES)).length > 0; await nextTurn()) {
      this.size += chunk.length;
      refuseWhenMemoryIsShort();
      yield chunk;
    }
  }
}
