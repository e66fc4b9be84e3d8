import type { Names } from '../../../store/names.ts';
import { splitDelegate } from '../result-line.ts';

/** The parsed text between a result's brackets, such as `web1` or `web1 -> localhost`. */
export class KnownHost {
  readonly name: string;
  readonly delegate: string | null;
  /** The length of the text between the brackets, in characters rather than bytes. */
  readonly characters: number;
  private names: Names | null = null;
  private id = 0;

  constructor(text: string) {
    ({ host: this.name, delegate: this.delegate } = splitDelegate(text));
    this.characters = text.length;
  }

  /** Parses the text between the brackets. Null if it is empty or runs past the host's closing bracket. */
  static of(text: string): KnownHost | null {
    return text === '' || text.includes(']') ? null : new KnownHost(text);
  }

  /** The host's id among a run's hosts. */
  idIn(names: Names): number {
    if (names !== this.names) {
      this.names = names;
      this.id = names.idOf(this.name);
    }
    return this.id;
  }
}
