import { LIMITS, megabytes, UserError } from '../util/limits.ts';
import type { Bytes } from './bytes.ts';

/** The content of an input, in pieces. A chunk's memory may be reused for the next, so copy it to keep it. */
export type Chunks = AsyncIterable<Buffer>;

/** A file's content, wherever it comes from. */
export interface Input {
  readonly name: string;
  readonly chunks: Chunks;
  /** Random access to the same content, if it can be read again without making a copy. */
  readonly bytes?: Bytes;
  /** The file on disk that the input comes from, before any unpacking. */
  readonly file?: Bytes & { readonly size: number };
  /** The input's lines are not those of the user's file, so their numbers would mislead. */
  readonly hasDerivedLines?: boolean;
  /** The input is being followed, so its chunks wait for more at the end. */
  readonly isFollowed?: boolean;
  /** How much has been read, from 0 to 1; null where the size is not known. */
  progress(): number | null;
  /** When the latest chunk was written, in epoch milliseconds. */
  writtenAt(): number;
}

/** A folder on disk or in an archive. */
export interface Folder {
  readonly name: string;
  /** The user cannot name a folder inside an archive, so the inner folders of this one are read too. */
  readonly isInArchive?: boolean;
  /** The folder's logs are the parts of one job, rather than a series of jobs over time. */
  readonly isOneJob?: boolean;
  /** Whether this is a folder on disk in the user's own store of recordings. */
  isInOwnStore?(): boolean;
  entries(): FolderEntry[];
  entry(name: string): FolderEntry | undefined;
  parent?(): Folder;
}

export interface FolderEntry {
  readonly name: string;
  readonly path: string;
  readonly size: number;
  /** When the entry was last modified, in epoch milliseconds. */
  readonly modified: number;
  /** Why the entry should not be opened, if there is a reason. */
  readonly problem?: string;
  readonly folder?: Folder;
  open(): Input;
}

/** Whether a path is macOS metadata: a `._` file of attributes, a zip's `__MACOSX` folder, or `.DS_Store`. */
export const isMacMetadata = (path: string): boolean => /(?:^|\/)(?:\._[^/]*$|\.DS_Store$|__MACOSX(?:\/|$))/.test(path);

export const streamInput = (name: string, chunks: Chunks): Input => ({
  name,
  chunks,
  progress: () => null,
  writtenAt: Date.now,
});

export function checkSize(size: number): void {
  if (size > LIMITS.inputBytes) throw new UserError(`larger than ${megabytes(LIMITS.inputBytes)}, which is the limit`);
}

export async function* limited(chunks: Chunks): Chunks {
  let size = 0;
  for await (const chunk of chunks) {
    checkSize((size += chunk.length));
    yield chunk;
  }
}

/** Reads all chunks, so that the spooler copies them, and returns their total size. */
export async function drain(chunks: Chunks): Promise<number> {
  let size = 0;
  for await (const chunk of chunks) size += chunk.length;
  return size;
}

export async function readWhole(chunks: Chunks, mostBytes: number): Promise<Buffer> {
  const parts = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > mostBytes)
      throw new UserError(`is larger than ${megabytes(mostBytes)}, which is the limit for its format`);
    parts.push(Buffer.from(chunk));
  }
  return Buffer.concat(parts);
}
