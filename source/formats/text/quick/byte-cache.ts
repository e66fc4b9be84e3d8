import { Chunk } from '../../../input/chunk.ts';

const PAGE_BYTES = 4000;

/** The cache is emptied once it holds this many bytes, so that names which never recur cost little memory. */
const MOST_BYTES = 1_000_000;

/** A value, and the bytes that it was made from: `length` of them, at `start` in `page`. */
interface Cached<Value> {
  page: Chunk;
  start: number;
  length: number;
  value: Value;
}

/** Looks up a name by its bytes, which is quicker than decoding it and then looking up the text. */
export class ByteCache<Value> {
  private readonly byHash = new Map<number, Cached<Value>>();
  private page = Chunk.of('');
  private usedOfPage = 0;
  private keptBytes = 0;

  constructor(private readonly make: (text: string) => Value) {}

  get(chunk: Chunk, from: number, to: number): Value {
    const hash = chunk.hash(from, to);
    const known = this.byHash.get(hash);
    if (known?.length === to - from && chunk.hasPart(known.page, known.start, known.length, from)) return known.value;
    const added = this.keep(chunk, from, to);
    this.byHash.set(hash, added);
    return added.value;
  }

  private keep(chunk: Chunk, from: number, to: number): Cached<Value> {
    const length = to - from;
    if (this.keptBytes > MOST_BYTES) {
      this.byHash.clear();
      this.keptBytes = 0;
    }
    if (this.usedOfPage + length > this.page.length) {
      this.page = new Chunk(Buffer.allocUnsafe(Math.max(PAGE_BYTES, length)));
      this.usedOfPage = 0;
    }
    const start = this.usedOfPage;
    chunk.bytes.copy(this.page.bytes, start, from, to);
    this.usedOfPage += length;
    this.keptBytes += length;
    return { page: this.page, start, length, value: this.make(chunk.text(from, to)) };
  }
}
