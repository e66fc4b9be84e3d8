import type { Folder, Input } from '../input/input.ts';
import type { Run } from '../store/run.ts';
import type { RunSource } from '../store/source.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/task.ts';
import type { Json } from '../util/json-value.ts';

/** The reading of all inputs, as a source or a format sees it. */
export interface Loading {
  readonly store: Store;
  /** `waiting`: all that there is has been read, and more may come. */
  readonly state: 'reading' | 'waiting' | 'done';
  /** The user asked for `--follow`. */
  readonly follows: boolean;
  /** Ends any wait for an input to have more. */
  readonly enough: AbortSignal;
  /** Nothing more is wanted, even of what is there. */
  readonly isStopped: boolean;
  /** The latest thing that happened to the input itself. */
  notice: string | null;
  readInput(input: Input): Promise<void>;
  readFolder(folder: Folder): Promise<void>;
  /** Counts the progress of some work as this part of the work at hand. */
  inPart<Result>(start: number, length: number, work: () => Promise<Result>): Promise<Result>;
  /** Tells whoever is watching that the store has changed. `fraction` is how much has been read, where known. */
  changed(fraction?: number | null): void;
  /** Gives the runs so far the verdict that they would have if the input ended here. */
  settle(): void;
  /** All that there is has been read, for now. */
  caughtUp(): void;
}

/** One way in which a folder or a file can hold runs. A file's format is known by its first bytes. */
export interface Format<Sample, Content> {
  recognises(sample: Sample): boolean;
  read(content: Content, loading: Loading): Promise<void>;
}

/** A run, and the task that it is at. */
export interface RunPosition {
  run: Run;
  task: Task | null;
}

/** JSON that was found in a log, or that is all of one. */
export interface Found {
  value: Json;
  source: RunSource;
  line: number;
  isOneLine: boolean;
  /** The text that `value` was parsed from. */
  text: string;
  reload: () => Promise<Json>;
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
