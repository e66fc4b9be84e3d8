import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { constants } from 'node:os';
import { NO_FILTER } from '../analysis/filter.ts';
import { Scope } from '../analysis/scope.ts';
import { faultOf } from '../input/faults.ts';
import { Loader } from '../load.ts';
import { Project } from '../project/project.ts';
import { earlierRecordings } from '../recorder/earlier.ts';
import { withValuesHidden } from '../recorder/hidden-values.ts';
import type { Inheritance } from '../recorder/inheritance.ts';
import { Keeper, stdioWith } from '../recorder/keeper.ts';
import { Ledger } from '../recorder/ledger.ts';
import { bytesIn, createRecording, writeList } from '../recorder/new-recording.ts';
import { handlersToResume, NOT_RESUMED, whyNothingResumed } from '../recorder/resume.ts';
import { Signals } from '../recorder/signals.ts';
import { Masker } from '../report/masking/masker.ts';
import { render } from '../report/render.ts';
import { withSources } from '../report/sources.ts';
import { closingSummary } from '../report/summary.ts';
import { ownStore, recordingsOf } from '../sources/disk/own-store.ts';
import { messageOf } from '../util/limits.ts';
import { shellCommand, shellWord } from '../util/shell.ts';
import { dieBy, HangUp, type Interruptions } from './exit.ts';
import { saveCode } from './engine.ts';
import { printError, note, withProgress } from './output.ts';
import type { RunOptions } from './run-options.ts';

const LARGE_STORE_BYTES = 1e9;
const STATUS = { unknown: 70, notExecutable: 126, notFound: 127, killed: 128 };

/**
 * Runs `playbill run`. Whatever goes wrong in playbill, the command runs to its end, and playbill exits with the
 * command's status.
 */
export async function run(options: RunOptions, inherited: Inheritance, interruptions: Interruptions): Promise<number> {
  const { command, keepsOnlyPrinted } = options;
  let recording: string | undefined;
  let keeper: Keeper;
  const ledger = new Ledger();
  if (options.resumes) await withProgress('Reading earlier recordings', (pace) => ledger.catchUp(pace));
  const signals = new Signals();
  try {
    recording = createRecording(
      options.out ?? recordingsOf(process.cwd()),
      keepsOnlyPrinted ? withValuesHidden(command) : command,
    );
    const [words, settings] = [inherited.words.slice(-command.length), { folder: recording, keepsOnlyPrinted }];
    keeper = await Keeper.start(words, inherited, settings, options.resumes ? handlersToResume(ledger) : null);
  } catch (error) {
    // The command has not started, so the recording's folder holds nothing of value.
    if (recording) rmSync(recording, { recursive: true, force: true });
    const reason = faultOf(error, '') ?? messageOf(error);
    const warnings = [`this run is not recorded: ${reason}`, ...(options.resumes ? [NOT_RESUMED] : [])];
    note(warnings);
    return exitLikeCommand(await runUnrecorded(command, inherited, signals).finally(() => note(warnings)));
  }

  ledger.current = recording;
  signals.passTo((signal) => keeper.signal(signal));
  if (keeper.hasTerminal && process.stdout.isTTY && !options.isPlain) {
    await watch(recording, keeper, ledger, options, signals, interruptions).catch(
      (error: unknown) => error instanceof HangUp || printError(error),
    );
    await keeper.request('show');
  }
  const status = await keeper.ended;
  if (status === null) note(['the process that held the command was killed, so its exit status is not known.']);
  await conclude(recording, keeper, ledger, options).catch(printError);
  saveCode('report');
  return exitLikeCommand(status ?? STATUS.unknown);
}

async function watch(
  recording: string,
  keeper: Keeper,
  ledger: Ledger,
  { hasMouse, isAscii }: RunOptions,
  signals: Signals,
  interruptions: Interruptions,
): Promise<void> {
  const earlier = new Loader(earlierRecordings(recording));
  // Earlier recordings are used only to estimate the time left, so a failure to read them does not matter.
  earlier.load().catch(() => {});
  const start = { filter: NO_FILTER, run: null, query: null, project: new Project(), ledger, earlier: earlier.store };
  const loader = new Loader([recording], true);
  const { exploreCommand } = await import('./explore.ts');
  await exploreCommand(loader, { ...start, hasMouse, isAscii }, keeper, signals, interruptions).finally(() =>
    loader.stop(),
  );
}

async function conclude(recording: string, keeper: Keeper, ledger: Ledger, options: RunOptions): Promise<void> {
  await summarise(recording, ledger, options).finally(() => keeper.request('compress'));
  const size = options.out === null ? bytesIn(ownStore()) : 0;
  if (size > LARGE_STORE_BYTES)
    note([`the recordings in ${ownStore()} take ${(size / 1e9).toFixed(1)} GB. playbill never deletes one; you can.`]);
}

/** Prints the summary, and where the recording is. */
async function summarise(recording: string, ledger: Ledger, { out, command, resumes }: RunOptions): Promise<void> {
  const project = new Project();
  const loader = new Loader([recording], false, project);
  const { store } = loader;
  await loader.finish().catch((error: unknown) => {
    if (resumes) note(whyNothingResumed(ledger, []));
    throw error;
  });
  await withProgress('Reading earlier recordings', (pace) => ledger.consult(store.runs, pace));
  ledger.enter(recording, store.runs);
  const masker = new Masker();
  await masker.learnFromRuns(store.runs);
  // This summary often goes to a CI job's log, where the console has not shown these values.
  for (const each of store.runs) {
    const words = each.record?.invocation.words ?? command;
    if (each.command === shellCommand(words)) each.update({ command: shellCommand(withValuesHidden(words)) });
  }
  const scopes = store.runs.map((each) => new Scope(each, NO_FILTER));
  const content = await withSources(await closingSummary(store, scopes), project, false);
  process.stderr.write(`\n${render(content, false, masker)}\n`);
  note([
    ...(resumes ? whyNothingResumed(ledger, store.runs) : []),
    out === null
      ? 'recorded. To open it, run playbill in this folder.'
      : `recorded. To open it: playbill ${shellWord(recording)}`,
  ]);
  try {
    writeList(recording, store.runs);
  } catch {
    // The list only makes later starts quicker, and the disk may be full.
  }
}

/** Runs the command directly. Returns its exit status, or the negative of the signal that killed it. */
async function runUnrecorded(command: string[], { descriptors }: Inheritance, signals: Signals): Promise<number> {
  const [program = '', ...words] = command;
  try {
    const child = spawn(program, words, { stdio: stdioWith(descriptors) });
    signals.passTo((signal) => child.kill(signal));
    const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return status ?? -constants.signals[signal];
  } catch (error) {
    note([`cannot start ${program}: ${faultOf(error, program)}`]);
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? STATUS.notFound : STATUS.notExecutable;
  }
}

/**
 * Returns playbill's exit status, or dies of the SIGINT or SIGTERM that killed the command. A shell's loop stops at
 * Ctrl-c only if its child died of the signal.
 */
function exitLikeCommand(status: number): number {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) if (status === -constants.signals[signal]) dieBy(signal);
  return status < 0 ? STATUS.killed - status : status;
}
