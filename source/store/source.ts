import type { JsonObject } from '../util/json-value.ts';
import type { Pace } from '../util/pace.ts';

/** Names a body to the source that made it. Nothing else gives the number a meaning; 0 is no body. */
export type Handle = number;

export interface Body {
  data: JsonObject | null;
  /** What could not be read as data, or never was data. */
  text?: string;
  /** Why `text` is not data; or, with no text, why the body could not be fetched. */
  problem?: string;
  /** A sentence for the user that says why a recording holds only some of this result's fields, or none of them. */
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
  /** The bytes may be put in `scratch`, which spares the collector a long scan's garbage. */
  block(index: number, scratch?: Buffer): LogBlock;
}

/** Where a run came from, and the way back to what the store does not keep. */
export interface RunSource {
  readonly name: string;
  readonly log: RawLog | null;
  /** Text: every result is some lines of `log`. Otherwise bodies are the only output. */
  readonly isText: boolean;
  /** Line numbers count the lines of a log that was put together from the input, not those of the user's file. */
  readonly hasDerivedLines?: boolean;
  /** Set if only the end of a file was read, to the number of bytes above it. Line numbers then count from there. */
  skippedBytes?: number;
  load(handle: Handle): Promise<Body>;
  /** For a source that has kept the playbook's files: the text of one, or null. */
  storedFile?(path: string): Promise<string | null>;
  /** For a source whose bodies are slow to come by, and alone tell a loop's items: gets those of `results` that it can. */
  loadAll?(results: readonly number[], onProgress?: Pace): Promise<void>;
}

/** A line's number as the user may be shown it. Null while the lines above its run have not been counted. */
export const countedLine = (source: RunSource, line: number | null): number | null =>
  source.skippedBytes === undefined ? line : null;
