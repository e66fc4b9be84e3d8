import { fstatSync } from 'node:fs';
import { chosenRun } from './source/analysis/choice.ts';
import { parseOptions } from './source/command/options.ts';
import { fileInput, streamInput } from './source/input/input.ts';
import { Loader, type Target } from './source/readers/loader.ts';
import { Refusal } from './source/util/limits.ts';
import { statusOf } from './source/diagnosis/verdict.ts';
import { Relay } from './source/terminal/relay.ts';
import { printable } from './source/util/printable.ts';

const EXIT = { read: 0, runFailed: 1, nothingToRetry: 1, refused: 2, crashed: 70 };
const STANDARD_INPUT = 'standard input';

let relay: Relay | undefined;
let loader: Loader | undefined;

function open(target: string): Target {
  if (target !== '-') return target;
  if (fstatSync(0).isFile()) return fileInput(STANDARD_INPUT, { fd: 0 });
  if (process.stdin.isTTY) throw new Refusal('standard input is the terminal; name a log, or pipe one in');
  relay = new Relay(process.stdin);
  return streamInput(STANDARD_INPUT, relay.chunks);
}

async function main(): Promise<number> {
  const options = parseOptions();
  loader = new Loader(options.targets.map(open), options.follows && options.targets[0] !== '-');
  // Each is loaded only when it is needed: a report must not wait for Ink.
  if (options.report === 'retry') {
    const hasHosts = await (await import('./source/command/print.ts')).printRetryHosts(loader, options);
    if (!hasHosts) return EXIT.nothingToRetry;
  } else if (options.report) await (await import('./source/command/print.ts')).print(loader, options);
  else await (await import('./source/command/explore.ts')).explore(loader, options, relay ?? null);
  if (!options.setsExitCode) return EXIT.read;
  // The user may have quit before the end, and only the whole input can tell that the run passed.
  await finishInput(true);
  return loader.store.runs.length > 0 && statusOf(chosenRun(loader.store, options.run)) === 'ok'
    ? EXIT.read
    : EXIT.runFailed;
}

/** Closing the pipe of a running playbook would kill it, so the rest of its output is passed through. */
async function finishInput(keepsReading: boolean): Promise<void> {
  if (!keepsReading) relay?.detach();
  if (relay?.isOpen && loader?.store.runs.length) {
    process.stderr.write('playbill: the pipe is still open; passing the rest of its output through.\n');
    relay.passTo(process.stdout.isTTY ? process.stdout : process.stderr);
    await relay.ended;
  }
  if (keepsReading) await loader?.finish();
}

function complain(error: unknown): number {
  const isRefusal = error instanceof Refusal;
  const text = isRefusal
    ? error.message
    : `internal error; please report it: ${error instanceof Error ? error.stack : String(error)}`;
  process.stderr.write(`playbill: ${isRefusal ? printable(text) : text.split('\n').map(printable).join('\n')}\n`);
  return isRefusal ? EXIT.refused : EXIT.crashed;
}

const status = await main().catch(complain);
loader?.stop();
await finishInput(false);
// Requests, workers and watchers may still be about; only what has been written must be waited for.
process.stdout.on('error', () => {}).write('', () => process.exit(status));
