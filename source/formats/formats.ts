import type { Folder } from '../input/input.ts';
import type { Spooler } from '../input/spool.ts';
import type { SniffedInput } from '../unpack/sniff.ts';
import { araDatabase } from './ara/database.ts';
import { araPage } from './ara/page.ts';
import { SavedPagesReader } from './awx/saved-pages.ts';
import { CallbackJsonReader } from './callback-json/reader.ts';
import { readFolderOfLogs } from './folder-of-logs.ts';
import type { Format, Loading } from './format.ts';
import { JsonReaders } from './found-json.ts';
import { NavigatorReader } from './navigator/reader.ts';
import { RecordingFormat } from './recording/format.ts';
import { runnerDirectory } from './runner/directory.ts';
import { RunnerReader } from './runner/reader.ts';
import { TextFormat } from './text/format.ts';
import { ZuulJsonReader } from './zuul/reader.ts';

// In each list, the first format that recognises an input reads it. Any other file is read as text, and any other
// folder as a folder of logs.
const FILE_FORMATS = [araDatabase, araPage];
const JSON_FORMATS = [CallbackJsonReader, RunnerReader, SavedPagesReader, NavigatorReader, ZuulJsonReader];

/** Hands each unpacked file or folder to the reader for its format. */
export class Formats {
  private readonly json: JsonReaders;
  private readonly text: TextFormat;
  private readonly recordings: RecordingFormat;
  private readonly folderFormats = new WeakMap<Folder, Format<Folder, Folder>>();

  constructor(
    private readonly loading: Loading,
    spooler: Spooler,
  ) {
    this.json = new JsonReaders(
      loading.store,
      JSON_FORMATS.map((Reader) => new Reader(loading.store)),
    );
    this.text = new TextFormat(this.json, spooler);
    this.recordings = new RecordingFormat(spooler);
  }

  readFile(input: SniffedInput): Promise<void> {
    return (FILE_FORMATS.find((format) => format.recognises(input.head)) ?? this.text).read(input, this.loading);
  }

  readFolder(folder: Folder): Promise<void> {
    return (
      this.formatOf(folder)?.read(folder, this.loading) ??
      readFolderOfLogs(folder, this.loading, (each) => this.formatOf(each) !== undefined)
    );
  }

  /** A folder's format. The answer is cached, since a folder of logs asks about each inner folder before reading it. */
  private formatOf(folder: Folder): Format<Folder, Folder> | undefined {
    const format =
      this.folderFormats.get(folder) ?? [this.recordings, runnerDirectory].find((each) => each.recognises(folder));
    if (format) this.folderFormats.set(folder, format);
    return format;
  }

  endInput(): Promise<void> {
    return this.recordings.readLastJob(this.loading);
  }

  settle(): void {
    this.text.pause();
    this.json.conclude();
  }
}
