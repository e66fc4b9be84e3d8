const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGQUIT'] as const;

/** The signals that ask a program to end. They are meant for the command, and playbill waits for what it makes of them. */
export class Signals {
  /** Resolves at the first signal that is passed on. */
  readonly received: Promise<void>;
  /** While the explorer's editor runs, Ctrl-c and Ctrl-\ are its keys. */
  isEditing = () => false;
  private readonly waiting: NodeJS.Signals[] = [];
  private send = (signal: NodeJS.Signals): unknown => this.waiting.push(signal);

  constructor() {
    // A hang-up cannot be told from a lost terminal, which must not end the run.
    process.on('SIGHUP', () => {});
    this.received = new Promise((resolve) => {
      for (const signal of PASSED_ON)
        process.on(signal, () => {
          if (signal !== 'SIGTERM' && this.isEditing()) return;
          this.send(signal);
          resolve();
        });
    });
  }

  /** Also hands over the signals that came while the command was being started. */
  passTo(send: (signal: NodeJS.Signals) => unknown): void {
    this.send = send;
    for (const signal of this.waiting.splice(0)) send(signal);
  }
}
