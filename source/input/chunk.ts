const WORD_BYTES = 4;

/** Keeps a hash within the integers that V8 need not allocate. */
const HASH_MASK = 0x3fffffff;
const HASH_FACTOR = 0x01000193;

/** Some bytes, which are compared and hashed four at a time. Positions count from the first of them. */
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
    const index = this.bytes.indexOf(byte, from);
    return index < 0 ? this.length : index;
  }

  has(wanted: Chunk, at: number): boolean {
    return this.hasPart(wanted, 0, wanted.length, at);
  }

  /** The same for the `length` bytes of `wanted` that start at `from`. */
  hasPart(wanted: Chunk, from: number, length: number, at: number): boolean {
    if (at < 0 || at + length > this.length) return false;
    const { words } = this;
    const wantedWords = wanted.words;
    let index = 0;
    for (; index + WORD_BYTES <= length; index += WORD_BYTES) {
      if (words.getInt32(at + index, true) !== wantedWords.getInt32(from + index, true)) return false;
    }
    for (; index < length; index++) if (words.getUint8(at + index) !== wantedWords.getUint8(from + index)) return false;
    return true;
  }

  hash(from: number, to: number): number {
    const { words } = this;
    let hash = 0;
    let at = from;
    // The shift brings a word's last bytes into the low bits, which multiplying alone never does.
    for (; at + WORD_BYTES <= to; at += WORD_BYTES)
      hash = Math.imul(hash ^ (hash >>> 15) ^ words.getInt32(at, true), HASH_FACTOR);
    for (; at < to; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ words.getUint8(at), HASH_FACTOR);
    return (hash ^ (hash >>> 15)) & HASH_MASK;
  }

  text(from: number, to: number): string {
    return this.bytes.toString(undefined, from, to);
  }
}
