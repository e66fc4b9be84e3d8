import type { Folder, Input } from '../input/input.ts';
import type { Run } from '../store/run.ts';
import type { RunSource } from '../store/source.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/task.ts';
import type { Json } from '../util/json-value.ts';

/** The loader, as a source or a format sees it while the inputs are being read. */
export interface Loading {
  readonly store: Store;
  /** `waiting` means that everything available has been read, and more may come. */
  readonly state: 'reading' | 'waiting' | 'done';
  /** The user asked for `--follow`. */
  readonly follows: boolean;
  /** Aborted when the reader should stop waiting for an input to grow. */
  readonly enough: AbortSignal;
  /** Reading should stop, even if more input is available. */
  readonly isStopped: boolean;
  /** A message for the user about the latest change to the input itself. */
  notice: string | null;
  readInput(input: Input): Promise<void>;
  readFolder(folder: Folder): Promise<void>;
  /** Runs `work`, and counts its progress as a part of the current work. `start` and `length` are fractions of 1. */
  inPart<Result>(start: number, length: number, work: () => Promise<Result>): Promise<Result>;
  /** Tells whoever is watching that the store has changed. `fraction` is how much has been read, where known. */
  changed(fraction?: number | null): void;
  /** Gives the runs so far the verdict that they would have if the input ended here. */
  settle(): void;
  /** Reports that everything available so far has been read. */
  caughtUp(): void;
}

/** A format of a file or a folder that holds runs. `Sample` is a file's first bytes, or the folder itself. */
export interface Format<Sample, Content> {
  recognises(sample: Sample): boolean;
  read(content: Content, loading: Loading): Promise<void>;
}

/** A run, and the task that it has reached. */
export interface RunPosition {
  run: Run;
  task: Task | null;
}

/** Parsed JSON that was found in a log, or that is the whole input. */
export interface ParsedJson {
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
  /** A quick test that avoids parsing other programs' JSON. It also shows that broken JSON was in this format. */
  readonly signature: RegExp;
  /**
   * Reads the JSON, and returns whether it was in this format. A format beside which Ansible may print text returns the
   * position in the run instead of true, so that the text can be added there.
   */
  accept(found: ParsedJson): RunPosition | boolean;
  /** Called when no more input is coming, at least for now. */
  conclude?(): void;
}
