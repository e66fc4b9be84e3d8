import { basename } from 'node:path';
import { consult } from './consult.ts';
import type { Loading } from './formats/format.ts';
import { Formats } from './formats/formats.ts';
import { asUserError } from './input/faults.ts';
import type { Folder, Input } from './input/input.ts';
import { Spooler } from './input/spool.ts';
import { readLastRun } from './last-run.ts';
import type { Project } from './project/project.ts';
import { withoutCredentials } from './sources/http/address.ts';
import { createSources } from './sources/sources.ts';
import { Store } from './store/store.ts';
import type { SniffedInput } from './unpack/sniff.ts';
import { unpack } from './unpack/unpack.ts';
import { UserError } from './util/limits.ts';
import { UNPACED, type Pace } from './util/pace.ts';
import { dateInName } from './util/time.ts';

/**
 * Reads all inputs into the store, and reports its progress. Each input is fetched by a source (sources/), unpacked
 * (unpack/) and then parsed by a format (formats/).
 */
export class Loader implements Loading {
  readonly store = new Store();
  state: Loading['state'] = 'reading';
  progress: number | null = null;
  notice: string | null = null;
  isStopped = false;
  /** A file of this size or more has its end read first, so that `lastRun` can be shown early. */
  hugeBytes = Infinity;
  /** Called after the end of a huge file has been read, and before the whole file is. */
  beforeRest?: () => Promise<unknown>;
  /** A separate store with only the last run of a huge log. It is null again once `store` has reached the log's end. */
  lastRun: Store | null = null;
  private readonly waits = new AbortController();
  readonly enough = this.waits.signal;
  private readonly sources = createSources();
  private readonly spooler = new Spooler();
  private readonly formats = new Formats(this, this.spooler);
  private readonly listeners = new Set<() => void>();
  private loading: Promise<void> | undefined;
  /** The range of the overall progress, from 0 to 1, that the current piece of work covers. */
  private part = { start: 0, length: 1 };

  /** Each of `inputs` is a path, an address, or an input that is already open. */
  constructor(
    private readonly inputs: (string | Input)[],
    readonly follows = false,
    private readonly project: Project | null = null,
  ) {}

  /** Reads the inputs, but not the project. Rejects with a UserError that names the input at fault. */
  load(): Promise<void> {
    return (this.loading ??= this.readAll().finally(() => {
      this.state = 'done';
      this.lastRun = null;
      this.changed();
    }));
  }

  /** Reads the inputs without waiting for a followed one to grow, then the project. Verdicts are final after this. */
  async finish(pace: Pace = UNPACED): Promise<void> {
    this.waits.abort();
    await this.load();
    if (this.project) await consult(this.project, this.store.runs, pace);
  }

  stop(): void {
    this.isStopped = true;
    this.waits.abort();
  }

  subscribe(listener: () => void): void {
    this.listeners.add(listener);
  }

  async readInput(input: Input): Promise<void> {
    const content = await unpack(input, this.spooler);
    if (!('head' in content)) return this.spooler.asOneInput(() => this.readFolder(content));
    if ((content.file?.size ?? 0) >= this.hugeBytes) await this.readEndFirst(content);
    const before = this.store.runs.length;
    await this.formats.readFile(content);
    // A date in the file's name dates the runs that have no time of their own.
    const started = dateInName(basename(input.name));
    const runs = started === null ? [] : this.store.runs.slice(before);
    if (runs.every((run) => run.started === null)) for (const run of runs) run.update({ started });
  }

  readFolder(folder: Folder): Promise<void> {
    return this.formats.readFolder(folder);
  }

  inPart<Result>(start: number, length: number, work: () => Promise<Result>): Promise<Result> {
    const whole = this.part;
    this.part = { start: whole.start + start * whole.length, length: length * whole.length };
    return work().finally(() => (this.part = whole));
  }

  changed(fraction?: number | null): void {
    if (fraction !== undefined)
      this.progress = fraction === null ? null : this.part.start + fraction * this.part.length;
    for (const listener of this.listeners) listener();
  }

  settle(): void {
    const before = this.store.revision;
    this.formats.settle();
    if (this.store.revision !== before) this.changed();
  }

  caughtUp(): void {
    const isNews = this.state !== 'waiting';
    this.state = 'waiting';
    this.lastRun = null;
    this.settle();
    if (isNews) this.changed();
  }

  private async readEndFirst(content: SniffedInput): Promise<void> {
    const names = this.inputs.map((input) => (typeof input === 'string' ? input : input.name));
    // The last run is shown early only for a single input, and not for a file in a folder or after a log rotation.
    if (names.length > 1 || names[0] !== content.name || this.state !== 'reading') return;
    this.lastRun = await readLastRun(content, async (stretch) => {
      const loader = new Loader([stretch]);
      await loader.load();
      return loader.store;
    });
    await this.beforeRest?.();
    this.changed(0);
  }

  private async readAll(): Promise<void> {
    for (const [index, input] of this.inputs.entries()) {
      this.store.origin = { input: index, workflow: null };
      await this.inPart(index / this.inputs.length, 1 / this.inputs.length, () => this.read(input)).catch(
        (error: unknown) => {
          throw asUserError(error, typeof input === 'string' ? withoutCredentials(input) : input.name);
        },
      );
      await this.formats.endInput();
    }
    this.formats.settle();
    const [first] = this.store.runs;
    if (first && this.store.runs.every((run) => run.isUnreadable))
      throw new UserError(`${first.source.name}: ${[...first.caveats][0]}`);
  }

  private async read(input: string | Input): Promise<void> {
    if (typeof input !== 'string') return this.readInput(input);
    await this.sources.find((source) => source.recognises(input))?.read(input, this);
  }
}
