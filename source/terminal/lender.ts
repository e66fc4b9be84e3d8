import type { Relay } from './relay.ts';
import type { Terminal } from './terminal.ts';

/** An unfinished line counts as a prompt only if no output follows it for this long. */
const QUIET_MILLISECONDS = 60;
const CONTEXT_LINES = 12;

const PLAY_BANNER = /PLAY (?:\[|RECAP)/;
const BANNER = /(?:PLAY|TASK|HANDLER) (?:\[|RECAP)/;
const RESULT = /(?:ok|changed|skipping|fatal|failed): \[/;

/** Lends the terminal to a playbook for a prompt, and takes it back when the playbook goes on. */
export interface Lender {
  lend(): void;
  lendIfAsked(): void;
  end(): void;
}

/** Lends the terminal to a playbook whose output is piped into playbill. */
export class PipeLender implements Lender {
  private isLent = false;
  private isPromptHidden = false;
  private isOver = false;
  private wasQuiet = true;
  private quiet: NodeJS.Timeout | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly relay: Relay,
  ) {
    relay.onData = (chunk) => {
      clearTimeout(this.quiet);
      if (this.isLent && this.goesOn(chunk.toString())) this.takeBack();
      // A play's password prompts bypass the pipe and come just before its banner, so they may have been written over
      // the explorer.
      else if (this.wasQuiet && PLAY_BANNER.test(chunk.toString())) terminal.redraw();
      this.wasQuiet = false;
      this.quiet = setTimeout(() => {
        this.wasQuiet = true;
        // Lend the terminal without waiting for a key. Ansible reads the same terminal at a prompt, and might get that
        // key.
        this.lendIfAsked();
      }, QUIET_MILLISECONDS);
    };
    void relay.ended.then(() => this.isLent && this.takeBack());
  }

  /** Lends the terminal if the playbook is at a prompt, unless the editor has the terminal. */
  lendIfAsked(): void {
    if (this.relay.isOpen && this.relay.prompt && !this.terminal.isEditing) this.lend();
  }

  lend(): void {
    const { terminal, relay } = this;
    if (this.isOver) return;
    // `pause` sets the terminal's mode itself, to hide what is typed. Other prompts expect the usual mode.
    if (relay.prompt === 'pause') terminal.leaveScreen();
    else terminal.restore();
    // A prompt that did not come through the pipe asks for a secret.
    this.isPromptHidden = relay.prompt === null;
    if (this.isPromptHidden) terminal.stty('-echo');
    if (this.isLent) return;
    this.isLent = true;
    process.stdout.write('\r\nplaybill: the playbook has the terminal; the explorer returns when it goes on.\r\n');
    relay.passTo(process.stdout, CONTEXT_LINES);
  }

  end(): void {
    this.isOver = true;
    if (this.isLent) this.terminal.stty('echo');
  }

  /**
   * Whether output shows that the playbook is past its prompt. Results do not show that for a password prompt, which
   * may still come after the last results of the current task.
   */
  private goesOn(output: string): boolean {
    return BANNER.test(output) || (!this.isPromptHidden && RESULT.test(output));
  }

  private takeBack(): void {
    if (this.isOver) return;
    this.isLent = false;
    this.relay.passTo(null);
    if (!this.terminal.isRaw) this.terminal.stty('echo');
    this.terminal.take();
  }
}
