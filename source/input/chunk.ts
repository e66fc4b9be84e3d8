/** A search in JavaScript is quicker than a call into Node, until it has gone about this far. */
const NEAR_BYTES = 48;

const WORD_BYTES = 4;
const EACH_BYTE = 0x01010101;
const EACH_TOP_BIT = 0x80808080;

/** Keeps a hash within the integers that V8 need not allocate. */
const HASH_MASK = 0x3fffffff;
const HASH_FACTOR = 0x01000193;

/** Taking 1 from a byte sets its top bit anew only if the byte was 0. */
const hasZeroByte = (word: number) => ((word - EACH_BYTE) & ~word & EACH_TOP_BIT) !== 0;

/** Some bytes, which are searched, compared and hashed four at a time. Positions count from the first of them. */
export class Chunk {
  readonly length: number;
  private readonly words: DataView;

  constructor(
    readonly bytes: Buffer,
    /** Where they start in the log. */
    readonly offset = 0,
  ) {
    this.length = bytes.length;
    this.words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  static of(text: string): Chunk {
    return new Chunk(Buffer.from(text));
  }

  /** Where `byte` next stands, or the chunk's length if it does not come again. */
  find(byte: number, from: number): number {
    const pattern = Math.imul(byte, EACH_BYTE);
    const near = Math.min(from + NEAR_BYTES, this.length - WORD_BYTES);
    let at = from;
    for (; at < near; at += WORD_BYTES) {
      if (!hasZeroByte(this.words.getInt32(at, true) ^ pattern)) continue;
      while (this.bytes[at] !== byte) at++;
      return at;
    }
    const index = this.bytes.indexOf(byte, at);
    return index < 0 ? this.length : index;
  }

  has(wanted: Chunk, at: number): boolean {
    const { length } = wanted;
    if (at < 0 || at + length > this.length) return false;
    let index = 0;
    for (; index + WORD_BYTES <= length; index += WORD_BYTES) {
      if (this.words.getInt32(at + index, true) !== wanted.words.getInt32(index, true)) return false;
    }
    for (; index < length; index++) if (this.bytes[at + index] !== wanted.bytes[index]) return false;
    return true;
  }

  hash(from: number, to: number): number {
    let hash = 0;
    let at = from;
    // The shift brings a word's last bytes into the low bits, which multiplying alone never does.
    for (; at + WORD_BYTES <= to; at += WORD_BYTES)
      hash = Math.imul(hash ^ (hash >>> 15) ^ this.words.getInt32(at, true), HASH_FACTOR);
    for (; at < to; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ (this.bytes[at] ?? 0), HASH_FACTOR);
    return (hash ^ (hash >>> 15)) & HASH_MASK;
  }

  copy(from: number, to: number): Chunk {
    return new Chunk(Buffer.from(this.bytes.subarray(from, to)));
  }

  text(from: number, to: number): string {
    return this.bytes.toString(undefined, from, to);
  }
}
