import { LIMITS, megabytes, UserError } from '../util/limits.ts';
import type { Bytes } from './bytes.ts';

/** A chunk's memory may be used again for the next one. */
export type Chunks = AsyncIterable<Buffer>;

/** A file's content, wherever it comes from. */
export interface Input {
  readonly name: string;
  readonly chunks: Chunks;
  /** The same bytes, if they can be read again where they are. */
  readonly bytes?: Bytes;
  /** The file on disk that it comes from, before any unpacking. */
  readonly file?: Bytes & { readonly size: number };
  /** Its lines are not those of the user's file, so their numbers would mislead. */
  readonly hasDerivedLines?: boolean;
  /** Its chunks do not end. */
  readonly isFollowed?: boolean;
  /** How much has been read, from 0 to 1; null where the size is not known. */
  progress(): number | null;
  /** When the latest chunk was written, in epoch milliseconds. */
  writtenAt(): number;
}

/** On disk or in an archive. */
export interface Folder {
  readonly name: string;
  /** Nobody can name one of its inner folders, so those are read too. */
  readonly isInArchive?: boolean;
  /** Its logs are the parts of one job, and do not span time. */
  readonly isOneJob?: boolean;
  /** For a folder on disk: whether it is in the user's own store of recordings. */
  isInOwnStore?(): boolean;
  entries(): FolderEntry[];
  entry(name: string): FolderEntry | undefined;
  parent?(): Folder;
}

export interface FolderEntry {
  readonly name: string;
  readonly path: string;
  readonly size: number;
  /** In epoch milliseconds. */
  readonly modified: number;
  /** Why it is not worth opening. */
  readonly problem?: string;
  readonly folder?: Folder;
  open(): Input;
}

/** A Mac keeps each file's attributes in a `._` file beside it, and in a zip puts those in a folder of their own. */
export const isMacMetadata = (path: string): boolean => /(?:^|\/)(?:\._[^/]*$|__MACOSX(?:\/|$))/.test(path);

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

/** Takes all chunks, for the sake of their copy, and returns their size. */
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
