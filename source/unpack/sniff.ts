import type { Chunks, Input } from '../input/input.ts';

const HEAD_BYTES = 1 << 16;

/** Every binary format can be recognised from this many bytes, the size of a tar's first block. */
const BINARY_HEAD_BYTES = 512;

/** Matches a line that Ansible or ansible-runner printed, whatever it is wrapped in. */
export const ANSIBLE_LINE =
  /(?:PLAY|TASK) \[|PLAY RECAP|ERROR! |\[(?:WARNING|ERROR)\]|(?:ok|changed|fatal|failed|skipping): \[|"_?event":|\S \| [A-Z]{6}|Executing playbook|Traceback \(/;

/** Where the head ends, or undefined if more bytes are needed. A live log must not wait past Ansible's first line. */
function endOfHead(start: Buffer): number | undefined {
  if (start.subarray(0, BINARY_HEAD_BYTES).includes(0))
    return start.length < BINARY_HEAD_BYTES ? undefined : BINARY_HEAD_BYTES;
  const text = start.toString('latin1', 0, HEAD_BYTES);
  const found = text.search(ANSIBLE_LINE);
  const end = found < 0 ? 0 : text.indexOf('\n', found) + 1;
  return end || (start.length < HEAD_BYTES ? undefined : HEAD_BYTES);
}

export interface SniffedInput extends Input {
  /**
   * The first bytes, by which the wrapping and the format are recognised. They do not depend on where a pipe pauses.
   */
  readonly head: Buffer;
}

export async function sniffed(input: Input): Promise<SniffedInput> {
  const iterator = input.chunks[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (endOfHead(start) === undefined) {
    const next = await iterator.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* chunks(): Chunks {
    try {
      yield start;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { ...input, chunks: chunks(), head: start.subarray(0, endOfHead(start)) };
}
