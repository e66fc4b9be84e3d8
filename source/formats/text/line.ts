import type { Repairs } from './pastes/repairs.ts';
import { BARE, type PrefixShape } from './prefix-shape.ts';

export interface Line {
  /** The line without prefixes, colour and trailing blanks. */
  text: string;
  /** Everything that was removed from the front of the line. It may contain a time. */
  prefix: string;
  number: number;
  /**
   * The line's number, not counting the later pieces of split lines or the copies of doubled ones. It tells how far
   * apart two lines were printed.
   */
  ordinal: number;
  /** The byte offset in the input at which the line starts. `end` is where it ends. */
  start: number;
  end: number;
  shape: PrefixShape;
  repairs: Repairs;
  /** Whether this is the first line of a message or a later one. Only a log_path file shows that. */
  place: 'first' | 'later' | 'unknown';
}

/** All that the writer of a run needs to know of a line. */
export type LinePosition = Pick<Line, 'number' | 'prefix'>;

/** Makes a `Line` from text that does not come from a log, such as the `stdout` of an ansible-runner event. */
export function bareLine(text: string): Line {
  return { text, prefix: '', number: 0, ordinal: 0, start: 0, end: 0, shape: BARE, repairs: 0, place: 'unknown' };
}

/**
 * A generator that reads the later lines of a message. Each `yield` accepts the previous line and waits for the next.
 * Returning rejects the line that was received last, which is then read as a new message. A block that has read its own
 * last line must therefore `yield` once more before it returns.
 */
export type Block<Result = void> = Generator<void, Result, Line>;

/** A callback for each line that a block adds to its message. */
export type Keep = (line: Line) => void;
