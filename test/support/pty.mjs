// Runs a shell command in a real pseudo-terminal, by way of util-linux's `script`, and keeps the screen that it draws.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { fileURLToPath } from 'node:url';
import xterm from '@xterm/headless';

export const BUNDLE = fileURLToPath(new URL('../../dist/playbill.mjs', import.meta.url));
export const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
export const PLAYBILL = `${quote(process.execPath)} ${quote(BUNDLE)}`;
export const hasPty = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');

const GIVE_UP_MILLISECONDS = 90_000;

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

export class Pty extends EventEmitter {
  /** Every byte that was written to the terminal. */
  output = '';

  /** The command waits for `start`, so that a benchmark can leave the set-up out of its time. */
  static async open(command, { width = 120, height = 40, env = {}, cwd } = {}) {
    const pty = new Pty();
    const setUp = `stty cols ${width} rows ${height}; echo "ready $$ $(tty) ."; read go; printf '\\033[H\\033[2J'`;
    const { TMUX: _tmux, NO_COLOR: _noColour, NODE_EXTRA_CA_CERTS: _certificates, ...inherited } = process.env;
    pty.terminal = new xterm.Terminal({ cols: width, rows: height, allowProposedApi: true });
    pty.child = spawn('script', ['-qefc', `${setUp}; ${command}`, '/dev/null'], {
      cwd,
      env: { ...inherited, SHELL: '/bin/sh', TERM: 'xterm-256color', LC_ALL: 'C.UTF-8', ...env },
    });
    pty.child.stdin.on('error', () => {});
    running.add(pty.child.on('close', () => running.delete(pty.child)));
    pty.child.stdout.setEncoding('utf8').on('data', (text) => {
      pty.output += text;
      pty.lastByteAt = performance.now();
      pty.terminal.write(text, () => pty.emit('screen'));
    });
    pty.exited = once(pty.child, 'close').then(
      ([status]) => new Promise((done) => pty.terminal.write('', () => done(status))),
    );
    await pty.waitFor(/ready \d+ \S+ \./);
    const [, pid, device] = /ready (\d+) (\S+)/.exec(pty.output);
    return Object.assign(pty, { pid: Number(pid), device });
  }

  static async run(command, options) {
    return (await Pty.open(command, options)).start();
  }

  start() {
    this.output = '';
    this.send('\n');
    return this;
  }

  send(keys) {
    this.child.stdin.write(keys);
  }

  get lines() {
    const { active } = this.terminal.buffer;
    return Array.from({ length: this.terminal.rows }, (_, row) =>
      active.getLine(active.baseY + row).translateToString(true),
    );
  }

  get screen() {
    return this.lines.join('\n');
  }

  /** `wanted` is text on the screen, a pattern for it, or a function. */
  async waitFor(wanted) {
    const isMet =
      typeof wanted === 'function'
        ? wanted
        : () => (wanted.test ? wanted.test(this.screen) : this.screen.includes(wanted));
    const signal = AbortSignal.timeout(GIVE_UP_MILLISECONDS);
    while (!isMet()) {
      await once(this, 'screen', { signal }).catch(() => {
        // A program that is left running would keep the tests from ending.
        this.child.kill('SIGKILL');
        throw new Error(`never saw ${wanted} on this screen:\n${this.screen}`);
      });
    }
  }

  stty(...settings) {
    return execFileSync('stty', ['-F', this.device, ...settings], { encoding: 'utf8' });
  }

  resize(width, height) {
    this.terminal.resize(width, height);
    this.stty('cols', String(width), 'rows', String(height));
  }

  /** Hangs up, which ends all that runs in the terminal. */
  close() {
    this.child.kill('SIGKILL');
    return this.exited;
  }
}
