import { posix } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { alreadyShow } from '../../ingest/run-so-far.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import { streamInput, type Chunks, type Folder } from '../../input/input.ts';
import type { Spooler } from '../../input/spool.ts';
import type { Workflow } from '../../store/origin.ts';
import type { Run } from '../../store/run.ts';
import type { RawLog } from '../../store/source.ts';
import { UserError } from '../../util/limits.ts';
import { shellCommand } from '../../util/shell.ts';
import type { Loading } from '../format.ts';
import { ConsoleText } from './console-text.ts';
import { FILES, NO_RUN, readEnd, readManifest, secondsFrom, timeIn, type End, type Manifest } from './manifest.ts';
import { RecordingFile } from './recording-file.ts';
import { exitOf, ProcessEvents } from './process-events.ts';

const POLL_MILLISECONDS = 100;

const NO_PLUGIN = "playbill's plugin did not load in this run, so it is read from its text, as any log is.";
const NO_END = 'The recording has no end: the command is still running, or the recording was cut short.';

const eventsFile = (number: number) => `events-${number}.jsonl`;

/** Reads one recording, and keeps up with it if it is followed. */
export class RecordingReader {
  private end: End | null = null;

  /** `listed` holds the runs made from list.json. They are filled in, not replaced, since they may be on screen. */
  constructor(
    private readonly folder: Folder,
    private readonly loading: Loading,
    private readonly spooler: Spooler,
    private readonly workflow: Workflow,
    private readonly listed: StructuredRun[] = [],
  ) {}

  async read(): Promise<void> {
    const { folder, loading } = this;
    const manifest = await readManifest(folder);
    this.end = await readEnd(folder);
    let runs = this.hasEvents ? [] : await this.readAsText();
    if (this.hasEvents) {
      // Runs that were printed before the plugin started are read again by `ConsoleText.join`.
      for (const run of runs) loading.store.removeRun(run);
      runs = await this.readEvents(manifest);
    }
    if (loading.isStopped) return;
    if (runs.length === 0 && this.end?.status === 0 && !this.end.problem) throw new UserError(NO_RUN);
    if (runs.length === 0) runs = [await this.emptyRun()];
    for (const run of runs) run.update({ fetch: null });
    this.describe(runs, manifest);
    for (const { run } of this.listed) loading.store.removeRun(run);
  }

  private get hasEvents(): boolean {
    return RecordingFile.exists(this.folder, eventsFile(1));
  }

  /** Waits, and returns whether to read the files again. end.json is written last, so one more read follows it. */
  private async waitForMore(): Promise<boolean> {
    const { loading } = this;
    if (this.end || !loading.follows || loading.isStopped) return false;
    loading.caughtUp();
    await delay(POLL_MILLISECONDS);
    const isEnough = loading.enough.aborted;
    this.end = await readEnd(this.folder);
    return this.end !== null || !isEnough;
  }

  private async readAsText(): Promise<Run[]> {
    const { store } = this.loading;
    const before = store.runs.length;
    const file = await this.open(FILES.console);
    try {
      if (file)
        await this.loading.readInput({ ...streamInput(this.folder.name, this.textOf(file)), hasDerivedLines: true });
    } catch (error) {
      if (!(error instanceof UserError) || store.runs.length > before) throw error;
    }
    const runs = store.runs.slice(before);
    if (file?.isDamaged) runs.at(-1)?.update({ reported: 'incomplete' });
    if (file?.isDamaged) runs.at(-1)?.addCaveat('The recording was cut short: its text is damaged.');
    return runs;
  }

  private async *textOf(file: RecordingFile): Chunks {
    do yield* file.more();
    while ((await this.waitForMore()) && !this.hasEvents);
  }

  private async readEvents(manifest: Manifest): Promise<Run[]> {
    const { folder, loading } = this;
    const text = await this.openConsole();
    const log = text?.log ?? null;
    const context = {
      manifest,
      isTrusted: () => folder.isInOwnStore?.() ?? false,
      newRun: () => this.newRun(log),
      line: () => (loading.state === 'waiting' ? (log?.lineCount ?? null) : null),
    };
    const processes: ProcessEvents[] = [];
    do {
      await text?.readMore();
      for (let file; (file = await this.open(eventsFile(processes.length + 1)));)
        processes.push(new ProcessEvents(file, context));
      for (const each of processes) await each.readMore(() => loading.changed());
    } while (await this.waitForMore());
    log?.finish();
    if (loading.isStopped) return [];

    for (const each of processes) each.finish(this.end);
    const idle = processes.filter(({ ranNothing }) => ranNothing).flatMap(({ runs }) => runs);
    for (const run of idle) loading.store.removeRun(run);
    const recorded = processes.flatMap(({ runs }) => runs).filter((run) => !idle.includes(run));
    const runs = text ? await text.join(folder.name, recorded, loading.store) : recorded;
    loading.store.arrange(runs);
    return runs;
  }

  private open(name: string): Promise<RecordingFile | null> {
    // The keeper may compress the file between our finding it and opening it.
    const open = () => RecordingFile.open(this.folder, name, this.spooler);
    return open().catch(open);
  }

  private async openConsole(): Promise<ConsoleText | null> {
    const file = await this.open(FILES.console);
    return file && new ConsoleText(file);
  }

  private newRun(log: RawLog | null): StructuredRun {
    const writer = this.listed.shift() ?? new StructuredRun(this.loading.store, this.folder.name, null);
    Object.assign(writer.source, { log, hasDerivedLines: true });
    writer.run.update({ workflow: this.workflow, reported: null, exit: null });
    return writer;
  }

  /** Makes a run for a command that failed, or is not known to have ended, before Ansible printed anything. */
  private async emptyRun(): Promise<Run> {
    const text = await this.openConsole();
    await text?.readMore();
    text?.log.finish();
    const { run } = this.newRun(text?.log ?? null);
    run.addCaveat('The command printed no Ansible run. Its output is the raw log.');
    return run;
  }

  /** Adds the facts about the whole command to its runs: the command line, the folder and the exit status. */
  private describe(runs: Run[], manifest: Manifest): void {
    const { end } = this;
    for (const run of runs) {
      // A run that the plugin did not record may have had its command echoed by a script.
      const command = run.record
        ? shellCommand(run.record.invocation.words)
        : (run.command ?? shellCommand(manifest.command));
      run.update({ workflow: this.workflow, command });
      if (run.record?.invocation.wrapper) run.setDetail('Started by', shellCommand(manifest.command));
      run.setDetail('Folder', run.record?.invocation.folder ?? manifest.folder);
      if (run.record) continue;
      const shell = { ...run.shell, folder: posix.resolve('/', manifest.folder, run.shell.folder) };
      run.update({ shell, started: timeIn(manifest, manifest.time) });
      if (run.plays.length > 0) run.addCaveat(NO_PLUGIN);
    }
    const last = runs.at(-1);
    if (!last) return;
    if (!end || end.problem) last.addCaveat(end ? `The recording's text was cut short: ${end.problem}.` : NO_END);
    if (!end || (end.problem && !last.record)) last.update({ reported: 'incomplete' });
    if (!end) return;
    if (runs.length === 1 && !last.record) last.update({ duration: secondsFrom(manifest.time, end.time) });
    // A script can fail after its playbooks have passed, or because a playbook before the last one failed.
    const isUnexplained = end.status !== 0 && !alreadyShow(runs, 'failed');
    const fitsLast = end.status === 0 || alreadyShow([last], 'failed');
    if (isUnexplained || (fitsLast && !last.exit)) last.update({ exit: exitOf(end.status, end.signal) });
    else if (last.exit?.status !== end.status) last.setDetail("The command's end", exitOf(end.status, end.signal).text);
  }
}
