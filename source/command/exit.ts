import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';

// How the playbill process exits, especially after a hang-up, an uncaught error or a signal.

/** The error that stands for a closed terminal. */
export class HangUp extends Error {}

/**
 * Turns uncaught errors and hang-ups into a rejected promise. Node would otherwise exit at once, which would close the
 * pipe of a running playbook and kill it.
 */
export class Interruptions {
  private interrupt: (reason: unknown) => void = () => {};
  private readonly interruption = new Promise<never>((_resolve, reject) => (this.interrupt = reject));

  constructor() {
    // An interruption may come when nothing awaits it, and must not count as an unhandled rejection.
    this.interruption.catch(() => {});
    process.on('uncaughtException', this.interrupt);
    // A write beyond `ulimit -f` should only fail, but Ink's own handler would make this signal fatal.
    process.on('SIGXFSZ', () => {});
    // Code that needs to know about a failed write checks for that itself.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

    // On its way out Node resets the terminals that it started with, and Node 20 aborts if one of them has gone.
    const terminals = [0, 1, 2].filter((fd) => isatty(fd));
    process.on('exit', () => {
      for (const fd of terminals) if (!isatty(fd)) closeSync(fd);
    });
  }

  readonly hangUp = (): void => this.interrupt(new HangUp());

  /** Waits for `work`, but rejects as soon as there is a hang-up or an uncaught error, so the caller can clean up. */
  unlessInterrupted<Result>(work: Promise<Result>): Promise<Result> {
    return Promise.race([this.interruption, work]);
  }
}

/** Kills this process with a signal. A shell treats that differently from an exit with the equivalent status. */
export function dieBy(signal: NodeJS.Signals): void {
  process.removeAllListeners(signal).kill(process.pid, signal);
}

/** Flushes the output and exits, without waiting for any requests, workers or watchers that are still active. */
export async function exit(status: number): Promise<never> {
  for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write('', flushed));
  process.exit(status);
}
