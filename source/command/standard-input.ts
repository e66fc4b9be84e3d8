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
    relay.isSavedIn(bytes);
    return { ...streamInput(NAME, chunks), bytes };
  }

  /** For a command line that was refused. A pipe that it does not ask for is a script's, and may never end. */
  holdIfAskedFor(): void {
    if (process.stdin.isTTY || fstatSync(0).isFile()) return;
    const inputs = inputsOnCommandLine();
    if (inputs.length === 0 || inputs.includes('-')) this.holdPipe();
  }

  /** After the user has quit: what is still to come. */
  async passRest(): Promise<void> {
    if (!this.relay?.isOpen) return;
    note(['the pipe is still open; passing the rest of its output through.']);
    for await (const lines of this.relay.rest()) await show(lines);
  }

  /** After a failure: all that the user has not seen, and what is still to come. Returns whether there was any. */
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
    // A playbook under nohup outlives its terminal.
    process.on('SIGHUP', this.hangUp);
    return (this.relay = new Relay(process.stdin));
  }
}

/** A failure to write is passed over, since the pipe must be read to its end all the same. */
async function show(lines: string[]): Promise<void> {
  // Anywhere but on a terminal, standard output is the report's.
  const outlet = process.stdout.isTTY ? process.stdout : process.stderr;
  // A prompt may have put the terminal in raw mode, where a newline alone does not return the carriage.
  await new Promise((written) => outlet.write(lines.join(outlet.isTTY ? '\r\n' : '\n'), written));
  // Signals are heard only between turns.
  await nextTurn();
}
