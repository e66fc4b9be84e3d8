import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { CHUNK_BYTES } from '../input/bytes.ts';
import { ANSIBLE_LINE } from './sniff.ts';
import { converted, startsWith, type Unpacker } from './unpacker.ts';

export const gzip: Unpacker = {
  recognises: (head) => startsWith(head, '\x1f\x8b'),
  // An error reaches the reader through the iteration, so the callback has nothing to do.
  unpack: (input) =>
    converted(input, (chunks) => pipeline(Readable.from(chunks), createGunzip({ chunkSize: CHUNK_BYTES }), () => {})),
};

export const utf16: Unpacker = {
  recognises: (head) => startsWith(head, '\xff\xfe') || startsWith(head, '\xfe\xff'),
  unpack: (input) =>
    converted(input, async function* (chunks) {
      const decoder = new TextDecoder(input.head[0] === 0xff ? 'utf-16le' : 'utf-16be');
      for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
      yield Buffer.from(decoder.decode());
    }),
};

/** A log whose lines end in carriage returns only. In any other log, a lone one comes from a progress bar. */
export const carriageReturns: Unpacker = {
  recognises: (head) => !head.includes('\n') && head.includes('\r') && ANSIBLE_LINE.test(head.toString('latin1')),
  unpack: (input) =>
    converted(input, async function* (chunks) {
      for await (const chunk of chunks) yield Buffer.from(chunk.map((byte) => (byte === 13 ? 10 : byte)));
    }),
};
