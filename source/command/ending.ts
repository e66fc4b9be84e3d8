import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';

// How the program ends when that is not by its own choice.

/** The terminal has been closed. */
export class HangUp extends Error {}

/** Once this exists Node does not end the program by itself, which would close a playbook's pipe. */
export class Endings {
  private interrupt: (reason: unknown) => void = () => {};
  private readonly interruption = new Promise<never>((_resolve, reject) => (this.interrupt = reject));

  constructor() {
    // Nothing may be waiting for it any more.
    this.interruption.catch(() => {});
    process.on('uncaughtException', this.interrupt);
    // Past `ulimit -f` a write should only fail, but Ink's own handler would make this signal fatal.
    process.on('SIGXFSZ', () => {});
    // A writer that cares hears of its own failure.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

    // On its way out Node resets the terminals that it started with, and Node 20 aborts if one of them has gone.
    const terminals = [0, 1, 2].filter((fd) => isatty(fd));
    process.on('exit', () => {
      for (const fd of terminals) if (!isatty(fd)) closeSync(fd);
    });
  }

  readonly hangUp = (): void => this.interrupt(new HangUp());

  /** Rejects as soon as there is a hang-up or an uncaught error, so that the caller can still clean up. */
  unlessInterrupted<Result>(work: Promise<Result>): Promise<Result> {
    return Promise.race([this.interruption, work]);
  }
}

/** A shell tells being killed from an exit with the same status. */
export function dieBy(signal: NodeJS.Signals): void {
  process.removeAllListeners(signal).kill(process.pid, signal);
}

/** Requests, workers and watchers may still be about; only what has been written must be waited for. */
export async function exit(status: number): Promise<never> {
  for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write('', flushed));
  process.exit(status);
}
