import type { Line } from '../line.ts';
import type { MessageSink, Dialect, Translator } from './dialect.ts';
import { dialectOf } from './dialects.ts';

/** The active translators of one log. An `Owner` is any value that identifies the process that printed a line. */
export class Translators<Owner> {
  private readonly active = new Map<Owner, { dialect: Dialect; translator: Translator }>();
  private readonly latest = new Map<Dialect, Translator>();

  constructor(private readonly sinkFor: (owner: Owner) => MessageSink) {}

  get isAnyAtWork(): boolean {
    return this.active.size > 0;
  }

  /** Returns whether the owner's translator, if it has one, takes the line. */
  read(owner: Owner, line: Line): boolean {
    return this.active.size > 0 && Boolean(this.active.get(owner)?.translator.read(line));
  }

  /** Starts a translator if the line has the signature of another dialect. Returns whether that took the line. */
  start(owner: Owner, line: Line): boolean {
    const dialect = dialectOf(line.text);
    if (!dialect || dialect === this.active.get(owner)?.dialect) return false;
    this.end(owner);
    const translator = dialect.start(this.sinkFor(owner), this.latest.get(dialect));
    this.latest.set(dialect, translator);
    this.active.set(owner, { dialect, translator });
    return translator.read(line);
  }

  end(owner: Owner): void {
    if (this.active.size === 0) return;
    this.active.get(owner)?.translator.end?.();
    this.active.delete(owner);
  }

  endAll(): void {
    for (const owner of this.active.keys()) this.end(owner);
  }
}
