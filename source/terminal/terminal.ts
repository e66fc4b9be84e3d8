import { spawnSync } from 'node:child_process';
import { openSync, writeSync } from 'node:fs';
import type { ConnectOpts, SocketConstructorOpts } from 'node:net';
import { ReadStream } from 'node:tty';
import { UserError } from '../util/limits.ts';
import { runEditor } from './editor.ts';
import { Keyboard } from './keyboard.ts';
import { Screen } from './screen.ts';

/**
 * Makes the terminal send the mouse wheel as arrow keys. The user's own setting is saved and restored (XTSAVE and
 * XTRESTORE). A terminal that cannot do that is left with the setting on, which is the default in nearly all but xterm.
 */
const ALTERNATE_SCROLL = { on: '\x1b[?1007s\x1b[?1007h', asBefore: '\x1b[?1007r' };

/** Switches to the alternate screen, hides the cursor, turns wrapping off and turns bracketed paste on. */
const ENTER = `\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h${ALTERNATE_SCROLL.on}`;
const LEAVE = `\x1b[0m${ALTERNATE_SCROLL.asBefore}\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l`;

/** Turns reports of clicks and of the wheel on or off. They use the SGR format, which works at any window size. */
const MOUSE = { on: '\x1b[?1000h\x1b[?1006h', off: '\x1b[?1006l\x1b[?1000l' };

/** Undoes all that the explorer can have set. */
export const LEAVE_ALL = MOUSE.off + LEAVE;

/** Opens a paused stream of the user's keys. It reads /dev/tty if standard input is not the terminal. */
function openKeys(onKeys: (chunk: Buffer) => void): ReadStream {
  if (process.stdin.isTTY) return process.stdin.pause().on('data', onKeys);
  // Without `onread`, a paused stream goes on reading, and takes keys meant for an editor or a prompt.
  const buffer = Buffer.alloc(1 << 16);
  const callback = (length: number) => {
    onKeys(Buffer.from(buffer.subarray(0, length)));
    return true;
  };
  const options: SocketConstructorOpts & ConnectOpts = { onread: { buffer, callback } };
  try {
    return new ReadStream(openSync('/dev/tty', 'r'), options).pause();
  } catch {
    throw new UserError('there is no terminal to read keys from; use --summary, or ssh -t');
  }
}

/** The user's terminal: taking it over, drawing on it, and giving it back as it was. */
export class Terminal {
  readonly keyboard = new Keyboard();
  private readonly screen = new Screen(this.size);
  private readonly input: ReadStream;
  private frame = '';
  private isTaken = false;
  private isClosed = false;
  private hasMouse = false;
  private hasEditor = false;

  /** `isShared` tells whether a playbook on the other end of a pipe may be reading from this terminal too. */
  constructor(
    private readonly isShared: () => boolean,
    onGone = () => {},
  ) {
    this.input = openKeys((chunk) => this.keyboard.feed(chunk));
    // SIGHUP may come later than these signs of a closed terminal, or not at all.
    this.input.on('end', onGone).on('error', onGone);
    process.stdout.on('error', onGone);
  }

  get size(): { width: number; height: number } {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  get isRaw(): boolean {
    return this.input.isRaw;
  }

  get isOnScreen(): boolean {
    return this.isTaken;
  }

  get isEditing(): boolean {
    return this.hasEditor;
  }

  take(): void {
    if (this.isTaken || this.isClosed || this.hasEditor) return;
    this.isTaken = true;
    // Raw mode is set anew, since whoever had the terminal may have changed it.
    this.input.setRawMode(false).setRawMode(true).resume();
    // Keep translating Enter to a newline, so that the user can answer a prompt that playbill has not noticed.
    if (this.isShared()) this.stty('icrnl');
    process.stdout.write(ENTER + (this.hasMouse ? MOUSE.on : ''));
    this.redraw();
  }

  /** Gives the terminal to the user's editor until that ends. Returns what to tell the user. */
  async edit(path: string, line: number): Promise<string> {
    if (!this.isTaken) return '';
    this.hasEditor = true;
    this.restore();
    const message = await runEditor(path, line);
    this.hasEditor = false;
    this.keyboard.noteActivity();
    this.take();
    return message;
  }

  /** Sets the terminal up again after playbill was stopped and continued, since the shell has used it in between. */
  retake(): void {
    if (!this.isTaken) return;
    this.leaveScreen();
    this.take();
  }

  /** Turns mouse reports on or off. While they are on, the user must hold Shift to select text. */
  setMouse(isOn: boolean): void {
    this.hasMouse = isOn;
    if (this.isTaken) process.stdout.write(isOn ? MOUSE.on : MOUSE.off);
  }

  draw(frame: string): void {
    this.frame = frame;
    const bytes = this.isTaken ? this.screen.update(frame) : '';
    if (bytes) this.paint(bytes);
  }

  redraw(): void {
    if (this.isTaken) this.paint(this.screen.reset(this.size) + this.screen.update(this.frame));
  }

  /** Clears the screen after a resize, so that the next frame is drawn whole. */
  resized(): void {
    this.frame = '';
    this.redraw();
  }

  /** Gives up the screen and the keys, but leaves the terminal's mode alone, because an open prompt has set its own. */
  leaveScreen(): void {
    if (!this.isTaken) return;
    this.isTaken = false;
    this.input.pause();
    try {
      writeSync(1, (this.hasMouse ? MOUSE.off : '') + LEAVE);
    } catch {
      // The terminal has gone.
    }
  }

  /** Gives up the screen and the keys, and ends raw mode. It is safe to call this at any time, and more than once. */
  restore(): void {
    this.leaveScreen();
    if (this.input.isRaw) this.input.setRawMode(false);
  }

  close(): void {
    this.isClosed = true;
    this.restore();
  }

  stty(...settings: string[]): void {
    spawnSync('sh', ['-c', 'stty "$@" </dev/tty', 'sh', ...settings], { stdio: 'ignore' });
  }

  private paint(bytes: string): void {
    // A playbook writes its password prompts wherever the cursor is. Leave the cursor at the start of the last row but
    // one, where a prompt can be read and its final newline does not scroll the screen.
    const parkCursor = this.isShared() ? `\x1b[${this.size.height - 1};1H` : '';
    process.stdout.write(bytes + parkCursor);
  }
}
