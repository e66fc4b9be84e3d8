import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

export type Chunks = AsyncIterable<Buffer>;

const isGzip = (head: Buffer) => head[0] === 0x1f && head[1] === 0x8b;

function utf16Of(head: Buffer): string | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  return head[0] === 0xfe && head[1] === 0xff ? 'utf-16be' : undefined;
}

export const HEAD_BYTES = 1 << 16;

/** In any other log a lone carriage return is a progress bar's, and ends no line. */
const endsLinesWithReturns = (head: Buffer) =>
  !head.includes('\n') && /\r[^\r]{0,200}(?:TASK|PLAY) \[/.test(head.toString('latin1'));

export const needsConversion = (head: Buffer): boolean =>
  isGzip(head) || utf16Of(head) !== undefined || endsLinesWithReturns(head);

/** UTF-8 lines from input that its first bytes show to be something else. */
export async function* converted(chunks: Chunks): Chunks {
  let { head, all } = await peek(chunks);
  if (isGzip(head)) {
    // An error reaches the reader through the iteration, so the callback has nothing to do.
    const unzipped = pipeline(Readable.from(all), createGunzip({ chunkSize: 1 << 17 }), () => {});
    ({ head, all } = await peek(unzipped));
  }
  const encoding = utf16Of(head);
  if (!encoding && endsLinesWithReturns(head)) {
    for await (const chunk of all) yield Buffer.from(chunk.map((byte) => (byte === 13 ? 10 : byte)));
    return;
  }
  if (!encoding) return yield* all;
  const decoder = new TextDecoder(encoding);
  for await (const chunk of all) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** The first bytes, and the whole stream with them put back. A short prompt must not wait for more, hence `isEnough`. */
export async function peek(
  chunks: Chunks,
  isEnough = (head: Buffer) => head.length >= 2,
): Promise<{ head: Buffer; all: Chunks; close: () => Promise<unknown> }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (!isEnough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* all(): Chunks {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all(), close: async () => iterator.return?.() };
}
