const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGQUIT'] as const;

/** Passes on to the command the signals that ask a program to end. playbill itself waits for the command to react. */
export class Signals {
  /** Resolves at the first signal that is passed on. */
  readonly received: Promise<void>;
  /** Whether the user's editor is open. Ctrl-c and Ctrl-\ are then meant for the editor, and are not passed on. */
  isEditing = () => false;
  private readonly waiting: NodeJS.Signals[] = [];
  private send = (signal: NodeJS.Signals): unknown => this.waiting.push(signal);

  constructor() {
    // SIGHUP may only mean that the terminal was lost, which must not end the run.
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

  /** Sets where signals go, and sends the ones that arrived while the command was being started. */
  passTo(send: (signal: NodeJS.Signals) => unknown): void {
    this.send = send;
    for (const signal of this.waiting.splice(0)) send(signal);
  }
}
