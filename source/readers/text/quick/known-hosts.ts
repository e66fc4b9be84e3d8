import type { Chunk } from '../../../input/chunk.ts';
import type { Names } from '../../../store/names.ts';
import { splitDelegate } from '../result-line.ts';

/** What stands between a result's brackets. */
export interface KnownHost {
  bytes: Chunk;
  /** Its length as decoded text. */
  characters: number;
  id: number;
  delegate: string | null;
}

/** Knows a host again by its bytes, so that its name is decoded only once in a run. */
export class KnownHosts {
  private readonly byHash = new Map<number, KnownHost>();

  constructor(readonly names: Names) {}

  at(chunk: Chunk, from: number, to: number): KnownHost {
    const hash = chunk.hash(from, to);
    const known = this.byHash.get(hash);
    if (known?.bytes.length === to - from && chunk.has(known.bytes, from)) return known;
    const learnt = this.learn(chunk.copy(from, to));
    this.byHash.set(hash, learnt);
    return learnt;
  }

  private learn(bytes: Chunk): KnownHost {
    const text = bytes.text(0, bytes.length);
    const { host, delegate } = splitDelegate(text);
    return { bytes, characters: text.length, id: this.names.idOf(host), delegate };
  }
}
