import type { Chunk } from '../../../input/chunk.ts';
import { splitDelegate } from '../result-line.ts';
import { byteOf } from './bytes.ts';

const CLOSING_BRACKET = byteOf(']');

/** What stands between a result's brackets. */
export interface KnownHost {
  bytes: Chunk;
  /** Its length as decoded text. */
  characters: number;
  name: string;
  delegate: string | null;
  /** Its id in the run, once it has a result there. */
  id: number | null;
  /** The one that came after it last time. */
  next: KnownHost | null;
}

/** Knows a host again by its bytes, so that its name is decoded only once in a run. */
export class KnownHosts {
  private readonly byHash = new Map<number, KnownHost>();
  private latest: KnownHost | null = null;

  /** The host that starts at `from`. Null if it is empty, or has no closing bracket before `end`. */
  at(chunk: Chunk, from: number, end: number): KnownHost | null {
    // Hosts mostly answer in the same order as before, and comparing is cheaper than searching and hashing.
    const guess = this.latest?.next;
    if (guess && chunk.bytes[from + guess.bytes.length] === CLOSING_BRACKET && chunk.has(guess.bytes, from))
      return (this.latest = guess);
    const to = chunk.find(CLOSING_BRACKET, from);
    if (to === from || to >= end) return null;
    const host = this.lookUp(chunk, from, to);
    if (this.latest) this.latest.next = host;
    return (this.latest = host);
  }

  private lookUp(chunk: Chunk, from: number, to: number): KnownHost {
    const hash = chunk.hash(from, to);
    const known = this.byHash.get(hash);
    if (known?.bytes.length === to - from && chunk.has(known.bytes, from)) return known;
    const text = chunk.text(from, to);
    const { host: name, delegate } = splitDelegate(text);
    const host = { bytes: chunk.copy(from, to), characters: text.length, name, delegate, id: null, next: null };
    this.byHash.set(hash, host);
    return host;
  }
}
