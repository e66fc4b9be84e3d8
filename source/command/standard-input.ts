import { fstatSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { streamInput, type Input } from '../input/input.ts';
import { Spooler } from '../input/spool.ts';
import { fileInput } from '../sources/disk/log-file.ts';
import { Relay } from '../terminal/relay.ts';
import { UserError } from '../util/limits.ts';
import { note } from './output.ts';
import { inputsOnCommandLine } from './refused-flags.ts';

const NAME = 'standard input';

/** Standard input as a log. If it is a pipe, a playbook may be writing to it, and would die if it were closed. */
export class StandardInput {
  relay: Relay | null = null;

  constructor(private readonly hangUp: () => void) {}

  open(): Input {
    if (process.stdin.isTTY) throw new UserError('standard input is the terminal; name a log, or pipe one in');
    if (fstatSync(0).isFile()) return fileInput(NAME, { fd: 0 });
    const relay = this.holdPipe();
    const { bytes, chunks } = new Spooler().copy(relay.chunks);
    relay.setSavedCopy(bytes);
    return { ...streamInput(NAME, chunks), bytes };
  }

  /**
   * Keeps the pipe open after a usage error, if the command line would have read it. Any other pipe belongs to a
   * calling script, and may never end.
   */
  holdIfAskedFor(): void {
    if (process.stdin.isTTY || fstatSync(0).isFile()) return;
    const inputs = inputsOnCommandLine();
    if (inputs.length === 0 || inputs.includes('-')) this.holdPipe();
  }

  /** Shows the rest of the pipe's output after the user has quit. */
  async passRest(): Promise<void> {
    if (!this.relay?.isOpen) return;
    note(['the pipe is still open; passing the rest of its output through.']);
    for await (const lines of this.relay.rest()) await show(lines);
  }

  /**
   * After an error, shows the output that the user has not seen and all that follows. Returns whether there was any.
   */
  async passAll(): Promise<boolean> {
    let last: string[] | undefined;
    for await (const lines of this.relay?.rest({ withBacklog: true }) ?? []) {
      if (!last) note(["passing the pipe's output through, so that none is lost."]);
      await show((last = lines));
    }
    if (last?.at(-1)) await show(['', '']);
    return last !== undefined;
  }

  private holdPipe(): Relay {
    // A playbook under nohup outlives its terminal, so the pipe must be read after a hang-up too.
    process.on('SIGHUP', this.hangUp);
    return (this.relay = new Relay(process.stdin));
  }
}

/** Prints lines from the pipe. Errors in writing are ignored, because the pipe must still be read to its end. */
async function show(lines: string[]): Promise<void> {
  // If standard output is not a terminal, it is reserved for the report.
  const outlet = process.stdout.isTTY ? process.stdout : process.stderr;
  // A prompt may have put the terminal in raw mode, where a newline alone does not return the carriage.
  await new Promise((written) => outlet.write(lines.join(outlet.isTTY ? '\r\n' : '\n'), written));
  // Node handles signals only between turns of the event loop.
  await nextTurn();
}
