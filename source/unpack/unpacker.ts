import type { Chunks, Folder, Input } from '../input/input.ts';
import type { Spooler } from '../input/spool.ts';
import type { SniffedInput } from './sniff.ts';

/** One way in which a log can be wrapped. */
export interface Unpacker {
  recognises(head: Buffer): boolean;
  unpack(input: SniffedInput, spooler: Spooler): Input | Promise<Input | Folder>;
}

/** The same input with other content. */
export const converted = (input: Input, convert: (chunks: Chunks) => Chunks): Input => ({
  ...input,
  bytes: undefined,
  chunks: convert(copies(input.chunks)),
});

/** A converter reads ahead, so it needs chunks that stay as they are. */
async function* copies(chunks: Chunks): Chunks {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

export const startsWith = (head: Buffer, magic: string, at = 0): boolean =>
  head.toString('latin1', at, at + magic.length) === magic;
