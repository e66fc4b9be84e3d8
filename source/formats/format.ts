import type { Input } from '../input/input.ts';
import type { Json } from '../util/json-value.ts';
import type { RunSource } from '../store/source.ts';
import type { Store } from '../store/store.ts';
import type { RunPosition } from './text/run-sequence.ts';

export interface Loading {
  store: Store;
  /** Tells whoever is watching that the store has changed. `fraction` is how much has been read, where known. */
  changed(fraction?: number): void;
  /** The user asked for `--follow`. */
  readonly follows: boolean;
  /** All that there is has been read, for now. Resolves after the pause, with false if no more is wanted. */
  waitForMore(milliseconds: number, notice: string | null): Promise<boolean>;
}

/** A format that is named by something other than a file: an address or a directory. */
export interface PlaceFormat {
  recognises(target: string): boolean;
  read(target: string, reading: Loading): Promise<void>;
}

/** A format that is known by its first bytes, and read whole. */
export interface WholeFormat {
  mostBytes: number;
  recognises(head: Buffer): boolean;
  read(content: Buffer, name: Input['name'], reading: Loading): Promise<void> | void;
}

/** JSON that was found in a log, or that is all of one. */
export interface Found {
  value: Json;
  source: RunSource;
  line: number;
  isOneLine: boolean;
  reload: () => Json;
}

/** A format made of JSON documents or lines. One reader serves all inputs, since a run may span several. */
export interface JsonReader {
  /** A quick test of a text. It spares the parsing of other programs' JSON, and tells whose a broken one was. */
  readonly signature: RegExp;
  /** Returns whether the JSON was of this format; or, if Ansible may print text beside it, where in its run it went. */
  accept(found: Found): RunPosition | boolean;
  /** No more input is coming, at least for now. */
  conclude?(): void;
}
