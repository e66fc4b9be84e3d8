// This import comes first, because other modules open descriptors as they load.
import { inherited } from './source/recorder/inheritance.ts';
import { chosenJob } from './source/analysis/choice.ts';
import { dieBy, Interruptions, exit, HangUp } from './source/command/exit.ts';
import { saveCode } from './source/command/engine.ts';
import { parseOptions, withInventory, type Options } from './source/command/options.ts';
import { printError, outputFault } from './source/command/output.ts';
import { parseRunOptions } from './source/command/run-options.ts';
import { StandardInput } from './source/command/standard-input.ts';
import { Loader } from './source/load.ts';
import { BINARY } from './source/input/faults.ts';
import { UserError } from './source/util/limits.ts';

const EXIT = { read: 0, runFailed: 1, nothingToRetry: 1, hostsMissing: 3, hungUp: 129 };

const interruptions = new Interruptions();
const standardInput = new StandardInput(interruptions.hangUp);
let loader: Loader | undefined;

async function main(): Promise<number> {
  if (inherited)
    return (await import('./source/command/run.ts')).run(
      parseRunOptions(process.argv.slice(3)),
      inherited,
      interruptions,
    );
  const flags = readFlags();
  const targets = flags.targets.map((target) => (target === '-' ? standardInput.open() : target));
  const options = await withInventory(flags);
  loader = new Loader(targets, options.follows && options.targets[0] !== '-', options.project);
  // The printing code and the explorer are each imported only when needed, so that a report does not wait for Ink.
  if (options.report) {
    const { print, printRetryHosts } = await import('./source/command/print.ts');
    if (options.report !== 'retry') {
      await interruptions.unlessInterrupted(print(loader, options));
      saveCode('report');
    } else {
      const list = await interruptions.unlessInterrupted(printRetryHosts(loader, options));
      saveCode('report');
      if (list !== 'whole') return list === 'empty' ? EXIT.nothingToRetry : EXIT.hostsMissing;
    }
  } else
    await (await import('./source/command/explore.ts')).explore(loader, options, standardInput.relay, interruptions);

  // The user may have quit before the end, and only the whole input can tell that the run passed.
  if (!options.setsExitCode) stopReading();
  await standardInput.passRest();
  if (!options.setsExitCode) return EXIT.read;
  await interruptions.unlessInterrupted(loader.finish());
  const spansTime = options.query?.runs !== undefined;
  return loader.store.runs.length > 0 && chosenJob(loader.store, options.run, spansTime).status === 'ok'
    ? EXIT.read
    : EXIT.runFailed;
}

function readFlags(): Options {
  // --help, --version and --completion print their text and exit at once, so a failed write is seen only at exit.
  const checkOutput = () => {
    const fault = outputFault(process.stdout.errored);
    if (fault) process.exitCode = printError(fault);
  };
  process.on('exit', checkOutput);
  try {
    return parseOptions();
  } catch (error) {
    standardInput.holdIfAskedFor();
    throw error;
  } finally {
    process.off('exit', checkOutput);
  }
}

function stopReading(): void {
  loader?.stop();
  standardInput.relay?.detach();
}

/** Reports an error and returns the exit status. A piped playbook still runs to its end, and its output is shown. */
async function fail(error: unknown): Promise<number> {
  const { relay } = standardInput;
  stopReading();
  if (error instanceof HangUp) {
    if (relay?.isOpen) await standardInput.passAll();
    dieBy('SIGHUP');
    return EXIT.hungUp;
  }
  const status = printError(error);
  // Binary input does not come from a playbook and may never end, so it is not passed through.
  if (error instanceof UserError && (relay?.wasReadWhole || error.message.endsWith(BINARY))) return status;
  // The output that is passed through scrolls the error message away, so print the message again.
  if (await standardInput.passAll()) printError(error);
  return status;
}

// A dumb terminal cannot move its cursor, so treat it like a file.
if (process.env.TERM === 'dumb') process.stdout.isTTY = process.stderr.isTTY = false;
await exit(await main().catch(fail));
