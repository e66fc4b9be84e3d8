const WORD_BYTES = 4;

const HASH_FACTOR = 0x01000193;

/** Dropping this many bits keeps a hash within V8's small integers, which need no allocation. */
const SPARE_BITS = 2;

/** A buffer that is compared and hashed four bytes at a time. Positions count from the start of the buffer. */
export class Chunk {
  readonly length: number;
  private readonly words: DataView;

  constructor(
    readonly bytes: Buffer,
    /** The offset of the first byte in the log. */
    readonly offset = 0,
  ) {
    this.length = bytes.length;
    this.words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  static of(text: string): Chunk {
    return new Chunk(Buffer.from(text));
  }

  /** The next position of `byte`, or the chunk's length if there is none. */
  find(byte: number, from: number): number {
    const index = this.bytes.indexOf(byte, from);
    return index < 0 ? this.length : index;
  }

  has(wanted: Chunk, at: number): boolean {
    return this.hasPart(wanted, 0, wanted.length, at);
  }

  /** Whether the bytes at `at` equal the `length` bytes of `wanted` that start at `from`. */
  hasPart(wanted: Chunk, from: number, length: number, at: number): boolean {
    if (at < 0 || at + length > this.length) return false;
    if (length < WORD_BYTES) {
      for (let index = 0; index < length; index++)
        if (this.bytes[at + index] !== wanted.bytes[from + index]) return false;
      return true;
    }
    const { words } = this;
    const wantedWords = wanted.words;
    // The last word overlaps the one before it, so that no single bytes are left over.
    const last = length - WORD_BYTES;
    for (let index = 0; index < last; index += WORD_BYTES) {
      if (words.getInt32(at + index, true) !== wantedWords.getInt32(from + index, true)) return false;
    }
    return words.getInt32(at + last, true) === wantedWords.getInt32(from + last, true);
  }

  hash(from: number, to: number): number {
    const { words } = this;
    const last = to - WORD_BYTES;
    let hash = 0;
    if (last >= from) hash = words.getInt32(last, true);
    else for (let at = from; at < to; at++) hash = (hash << 8) | words.getUint8(at);
    // The shift brings a word's last bytes into the low bits, which multiplying alone never does.
    for (let at = from; at < last; at += WORD_BYTES)
      hash = Math.imul(hash ^ (hash >>> 15), HASH_FACTOR) ^ words.getInt32(at, true);
    return Math.imul(hash ^ (hash >>> 15), HASH_FACTOR) >>> SPARE_BITS;
  }

  text(from: number, to: number): string {
    return this.bytes.toString(undefined, from, to);
  }
}
