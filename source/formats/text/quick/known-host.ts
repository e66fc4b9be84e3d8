import type { Names } from '../../../store/names.ts';
import { splitDelegate } from '../result-line.ts';

/** What stands between a result's brackets. */
export class KnownHost {
  readonly name: string;
  readonly delegate: string | null;
  /** Its length as decoded text. */
  readonly characters: number;
  private names: Names | null = null;
  private id = 0;

  constructor(text: string) {
    ({ host: this.name, delegate: this.delegate } = splitDelegate(text));
    this.characters = text.length;
  }

  /** Null for a text that is empty, or that runs past the host's closing bracket. */
  static of(text: string): KnownHost | null {
    return text === '' || text.includes(']') ? null : new KnownHost(text);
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
