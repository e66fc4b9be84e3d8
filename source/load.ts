import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { peek, type Chunks } from './input/convert.ts';
import { isFolder, listFolder } from './sources/folder.ts';
import { FileWatcher } from './sources/file/watcher.ts';
import { openInput, type Input } from './input/input.ts';
import { pausedAfterLongLines } from './input/long-lines.ts';
import { megabytes, UserError } from './util/limits.ts';
import { plural } from './util/words.ts';
import { Store } from './store/store.ts';
import type { Loading, WholeFormat } from './formats/format.ts';
import { FORMATS } from './formats/formats.ts';
import { JsonReaders } from './formats/found-json.ts';
import { withoutCredentials } from './sources/http/address.ts';
import { asUserError, BINARY, faultOf, isBinary, refuseWhenMemoryIsShort } from './input/faults.ts';
import { runnerDirectory } from './formats/runner/directory.ts';
import { TextReader } from './formats/text/reader.ts';

/** A path or an address, or an input that is already open. */
export type InputName = string | Input;

const QUIET_MILLISECONDS = 100;

/** Reads every input into one store, whatever its format, and tells how far it has come. */
export class Loader implements Loading {
  readonly store = new Store();
  /** `waiting`: all that there is has been read, and more may come. */
  state: 'reading' | 'waiting' | 'done' = 'reading';
  progress: number | null = null;
  /** The latest thing that happened to the input itself. */
  notice: string | null = null;
  runsOfFirstInput = 0;
  private readonly json = new JsonReaders(this.store);
  private readonly listeners = new Set<() => void>();
  private watcher: FileWatcher | undefined;
  private loading: Promise<void> | undefined;
  private isStopped = false;
  /** Ends any wait for a server to have more. */
  private readonly enough = new AbortController();
  /** The part of the whole that the input which is being read takes up. */
  private stretch = { start: 0, length: 1 };
  /** Gives the runs so far the verdict that they would have if the input ended here. */
  private pause = () => {};

  constructor(
    private readonly targets: InputName[],
    readonly follows = false,
  ) {}

  /** Rejects with a UserError that names the input at fault. */
  load(): Promise<void> {
    return (this.loading ??= this.readAll());
  }

  /** Reads what there is, and does not wait for a followed file to grow. */
  finish(): Promise<void> {
    this.watcher?.end();
    this.enough.abort();
    return this.load();
  }

  private async readAll(): Promise<void> {
    const names = this.targets.map((target) => (typeof target === 'string' ? withoutCredentials(target) : target.name));
    try {
      for (const [index, target] of this.targets.entries()) {
        this.stretch = { start: index / names.length, length: 1 / names.length };
        this.store.origin = { input: index, workflow: null };
        await this.read(target).catch((error: unknown) => {
          throw asUserError(error, names[index] ?? '');
        });
        if (index === 0) this.runsOfFirstInput = this.store.runs.length;
      }
      this.json.conclude();
      const [first] = this.store.runs;
      if (first && this.store.runs.every((run) => run.isUnreadable))
        throw new UserError(`${first.source.name}: ${[...first.caveats][0]}`);
    } finally {
      this.state = 'done';
      this.changed();
    }
  }

  stop(): void {
    this.isStopped = true;
    this.watcher?.end();
    this.enough.abort();
  }

  subscribe(listener: () => void): void {
    this.listeners.add(listener);
  }

  changed(fraction?: number): void {
    if (fraction !== undefined) this.progress = this.stretch.start + fraction * this.stretch.length;
    for (const listener of this.listeners) listener();
  }

  waitForMore(milliseconds: number, notice: string | null): Promise<boolean> {
    this.state = 'waiting';
    this.notice = notice;
    this.changed();
    return delay(milliseconds, true, { signal: this.enough.signal }).catch(() => false);
  }

  private async read(target: InputName): Promise<void> {
    if (typeof target !== 'string') return this.readInput(target);
    const place = FORMATS.places.find((format) => format.recognises(target));
    if (place) return place.read(target, this).finally(() => (this.notice = null));
    if (isFolder(target)) return this.readFolder(target);
    if (!this.follows) return this.readInput(openInput(target));
    while (!this.isStopped) {
      const watcher = (this.watcher = new FileWatcher(target, () => this.wait()));
      await this.readInput(openInput(target, watcher)).finally(() => watcher.end(watcher.ending));
      if (!watcher.ending) break;
      this.notice = `The file was ${watcher.ending}; reading it from its start.`;
    }
  }

  private async readFolder(folder: string): Promise<void> {
    if (this.follows) throw new UserError('is a directory, and --follow takes one file');
    const { store, stretch } = this;
    const runsBefore = store.runs.length;
    const entries = listFolder(folder);
    const total = entries.reduce((sum, { size }) => sum + size, 1);
    let { start } = stretch;
    for (const { path, size, problem } of entries) {
      if (this.isStopped) return;
      this.stretch = { start, length: (stretch.length * size) / total };
      start += this.stretch.length;
      const reason = problem ?? (await this.tryToRead(path));
      if (reason !== null) store.skipped.push({ path, reason });
    }
    if (store.runs.length === runsBefore) {
      const first = store.skipped.at(-entries.length);
      const example =
        entries.length > 0 && first ? ` among ${plural(entries.length, 'entry')} (${first.path}: ${first.reason})` : '';
      throw new UserError(`is a directory with no Ansible log${example}`);
    }
    // AWX's pages have no start until they are put together.
    this.json.conclude();
    store.sortRuns(runsBefore);
  }

  /** Returns why a file gave no run. One that breaks off after some runs is not passed over, since they would mislead. */
  private async tryToRead(path: string): Promise<string | null> {
    const runsBefore = this.store.runs.length;
    try {
      if (!isFolder(path)) await this.readInput(openInput(path));
      else if (runnerDirectory.recognises(path)) await runnerDirectory.read(path, this);
      else return 'is a folder';
      return null;
    } catch (error) {
      const fault = faultOf(error, path);
      if (fault === null || this.store.runs.length > runsBefore) throw asUserError(error, basename(path));
      return fault;
    }
  }

  private wait(): void {
    const isNews = this.state !== 'waiting';
    this.state = 'waiting';
    this.pause();
    if (isNews) this.changed();
  }

  private async readInput(input: Input): Promise<void> {
    const { head, all, close } = await peek(input.chunks);
    const whole = FORMATS.whole.find((format) => format.recognises(head));
    if (whole) return whole.read(await readWhole(all, whole), input.name, this);
    if (isBinary(head)) {
      await close();
      throw new UserError(BINARY);
    }

    const runsBefore = this.store.runs.length;
    this.store.origin = { ...this.store.origin, workflow: { name: null } };
    let hasJson = false;
    const reader = new TextReader(input, this.store, (json, source) => {
      const place = this.json.offer(json, source);
      hasJson ||= place !== false;
      return place;
    });
    this.pause = () => {
      const before = this.store.revision;
      reader.pause();
      this.json.conclude();
      if (this.store.revision !== before) this.changed();
    };
    let quiet: NodeJS.Timeout | undefined;
    try {
      for await (const chunk of pausedAfterLongLines(all)) {
        clearTimeout(quiet);
        if (this.isStopped) return;
        reader.feed(chunk);
        // A pipe has no way to tell that it has caught up with its writer.
        if (input.progress() === null) quiet = setTimeout(this.pause, QUIET_MILLISECONDS);
        refuseWhenMemoryIsShort();
        this.progress = null;
        this.changed(input.progress() ?? undefined);
      }
      reader.finish();
    } catch (error) {
      const last = this.store.runs.slice(runsBefore).at(-1);
      if (!last || (error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
      reader.finish();
      last.addCaveat('Partly read: the gzip data is cut off, so the end of the log is missing.');
      last.update({ reported: last.reported ?? 'incomplete' });
    } finally {
      clearTimeout(quiet);
      this.pause = () => {};
      this.store.origin = { ...this.store.origin, workflow: null };
    }
    if (this.follows || hasJson || this.store.runs.length > runsBefore) return;
    if (head.length === 0) throw new UserError('is empty');
    throw new UserError(
      head.includes(0) ? BINARY : 'holds no Ansible output: no PLAY or TASK banner, result or recap was found',
    );
  }
}

async function readWhole(chunks: Chunks, { mostBytes }: WholeFormat): Promise<Buffer> {
  const parts = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > mostBytes)
      throw new UserError(`is larger than ${megabytes(mostBytes)}, which is the limit for its format`);
    parts.push(Buffer.from(chunk));
  }
  return Buffer.concat(parts);
}
