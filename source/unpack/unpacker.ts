import type { Chunks, Folder, Input } from '../input/input.ts';
import type { Spooler } from '../input/spool.ts';
import type { SniffedInput } from './sniff.ts';

/** One way in which a log can be wrapped. */
export interface Unpacker {
  recognises(head: Buffer): boolean;
  unpack(input: SniffedInput, spooler: Spooler): Input | Promise<Input | Folder>;
}

/** Makes an input whose chunks have passed through `convert`. */
export const converted = (input: Input, convert: (chunks: Chunks) => Chunks): Input => ({
  ...input,
  bytes: undefined,
  chunks: convert(copies(input.chunks)),
});

/** Copies each chunk, because a converter reads ahead and a chunk's memory may be reused. */
async function* copies(chunks: Chunks): Chunks {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

export const startsWith = (head: Buffer, magic: string, at = 0): boolean =>
  head.toString('latin1', at, at + magic.length) === magic;
