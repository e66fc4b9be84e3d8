import type { JsonObject } from '../util/json-value.ts';
import type { Pace } from '../util/pace.ts';

/** A number with which `RunSource.load` finds a body. Only the source that issued it knows its meaning. 0 is none. */
export type Handle = number;

/** The full content of a result, or of other output. The store keeps only a `Handle`, and loads the body on demand. */
export interface Body {
  data: JsonObject | null;
  /** Output that is plain text, or that could not be parsed. */
  text?: string;
  /** Why `text` could not be parsed. If there is no `text`, why the body could not be fetched. */
  problem?: string;
  /** A sentence for the user on why a recording holds only some of this result's fields, or none of them. */
  leftOut?: string;
}

/** Consecutive whole lines of a log. */
export interface LogBlock {
  firstLine: number;
  bytes: Buffer;
}

/** The input's own lines, in blocks that can be read in any order. */
export interface RawLog {
  readonly lineCount: number;
  readonly blockCount: number;
  blockOf(line: number): number;
  /** The number of the line that has the byte at `offset`. */
  lineAt(offset: number): number;
  /** Reads one block. The bytes may be put in `scratch`, so that a long scan does not allocate for each block. */
  block(index: number, scratch?: Buffer): LogBlock;
}

/** The input that a run came from. It loads what the store does not keep, such as bodies and the raw log. */
export interface RunSource {
  readonly name: string;
  readonly log: RawLog | null;
  /** Whether the input is a text log, in which every result is some lines of `log`. If not, only bodies have output. */
  readonly isText: boolean;
  /** True if line numbers refer to a log that playbill put together from the input, and not to the user's file. */
  readonly hasDerivedLines?: boolean;
  /** The number of bytes that were skipped, if only the end of a file was read. Line numbers then count from there. */
  skippedBytes?: number;
  load(handle: Handle): Promise<Body>;
  /** Returns the text of a playbook's file, or null. Only a source that stores those files has this, as ARA does. */
  storedFile?(path: string): Promise<string | null>;
  /**
   * Fetches the bodies of as many of `results` as it can. Only a source such as ARA has this, where bodies are slow to
   * fetch and a loop's items are known only from its body.
   */
  loadAll?(results: readonly number[], onProgress?: Pace): Promise<void>;
}

/** A line number that is safe to show to the user. Null while the lines above its run have not been counted. */
export const countedLine = (source: RunSource, line: number | null): number | null =>
  source.skippedBytes === undefined ? line : null;
