import type { Repairs } from './pastes/repairs.ts';
import { BARE, type PrefixShape } from './prefix-shape.ts';

export interface Line {
  /** Without prefixes, colour and trailing blanks. */
  text: string;
  /** All that was taken off the front, which may hold a time. */
  prefix: string;
  number: number;
  /** The same with a split line's pieces counted once, so that it tells how far apart two lines were printed. */
  ordinal: number;
  /** Byte offsets in the input. */
  start: number;
  end: number;
  shape: PrefixShape;
  repairs: Repairs;
  /** Only a log_path file tells where a message starts. */
  place: 'first' | 'later' | 'unknown';
}

/** All that the writer of a run needs to know of a line. */
export type LinePosition = Pick<Line, 'number' | 'prefix'>;

/** A line that comes from somewhere other than a log. */
export function bareLine(text: string): Line {
  return { text, prefix: '', number: 0, ordinal: 0, start: 0, end: 0, shape: BARE, repairs: 0, place: 'unknown' };
}

/**
 * The rest of a message that has several lines. Each `yield` takes the line before it and asks for the next;
 * returning turns down the last line received.
 */
export type Block<Result = void> = Generator<void, Result, Line>;

/** Told of each line that a block makes part of its message. */
export type Keep = (line: Line) => void;
