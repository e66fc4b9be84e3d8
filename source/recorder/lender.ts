import type { Lender } from '../terminal/lender.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Keeper } from './keeper.ts';

/** Someone who has pressed a key this recently is still browsing, and their next Enter must not answer a prompt. */
const BROWSING_MILLISECONDS = 30_000;

/** Lends the terminal to the command of `playbill run` for a prompt, and takes it back when the command goes on. */
export class CommandLender implements Lender {
  private isLent = false;
  private isOver = false;
  /** True once the explorer has shown that the command is waiting. Only the `P` key then hands the terminal over. */
  private waitsForUser = false;

  constructor(
    private readonly terminal: Terminal,
    private readonly keeper: Keeper,
  ) {
    keeper.on('asking', () => this.lendIfAsked());
    keeper.on('answered', () => (this.waitsForUser = false));
    for (const message of ['going on', 'dismissed', 'ended'] as const) keeper.on(message, () => void this.takeBack());
  }

  lendIfAsked(): void {
    if (this.keeper.question === null || !this.terminal.isOnScreen) return;
    this.waitsForUser ||= this.terminal.keyboard.idleMilliseconds < BROWSING_MILLISECONDS;
    if (!this.waitsForUser) this.lend();
  }

  lend(): void {
    if (this.isOver || this.isLent) return;
    this.isLent = true;
    this.terminal.restore();
    process.stdout.write(
      '\nplaybill: the command has the terminal until it goes on. Ctrl-] returns to the explorer.\n',
    );
    void this.keeper.request('lend');
  }

  end(): void {
    this.isOver = true;
  }

  private async takeBack(): Promise<void> {
    if (!this.isLent || this.isOver) return;
    this.waitsForUser = this.keeper.question !== null;
    await this.keeper.request('hide');
    this.isLent = false;
    this.terminal.take();
    this.lendIfAsked();
  }
}
