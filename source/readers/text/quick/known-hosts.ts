import type { Chunk } from '../../../input/chunk.ts';
import type { Names } from '../../../store/names.ts';
import { splitDelegate } from '../result-line.ts';
import { ByteCache, type Cached } from './byte-cache.ts';
import { byteOf } from './bytes.ts';

const CLOSING_BRACKET = byteOf(']');

/** What stands between a result's brackets. */
export class KnownHost {
  readonly name: string;
  readonly delegate: string | null;
  /** Its length as decoded text. */
  readonly characters: number;
  /** The one that came after it last time. */
  next: Cached<KnownHost> | null = null;
  private names: Names | null = null;
  private id = 0;

  constructor(text: string) {
    ({ host: this.name, delegate: this.delegate } = splitDelegate(text));
    this.characters = text.length;
  }

  /** Its id among a run's hosts. */
  idIn(names: Names): number {
    if (names !== this.names) {
      this.names = names;
      this.id = names.idOf(this.name);
    }
    return this.id;
  }
}

/** Knows a host again by its bytes, so that its name is decoded only once. */
export class KnownHosts {
  private readonly cache = new ByteCache((text) => new KnownHost(text));
  private latest: KnownHost | null = null;

  /** The host that starts at `from`. Null if it is empty, or has no closing bracket before `end`. */
  at(chunk: Chunk, from: number, end: number): Cached<KnownHost> | null {
    // Hosts mostly answer in the same order as before, and comparing is cheaper than searching and hashing.
    let host = this.latest?.next;
    if (!host || !standsAt(host, chunk, from)) {
      const to = chunk.find(CLOSING_BRACKET, from);
      if (to === from || to >= end) return null;
      host = this.cache.get(chunk, from, to);
      if (this.latest) this.latest.next = host;
    }
    this.latest = host.value;
    return host;
  }
}

function standsAt({ page, start, length }: Cached<KnownHost>, chunk: Chunk, at: number): boolean {
  return chunk.bytes[at + length] === CLOSING_BRACKET && chunk.hasPart(page, start, length, at);
}
