// Runs a shell command in a real pseudo-terminal, by way of util-linux's `script`, and keeps the screen that it draws.
import { type ChildProcessWithoutNullStreams, execFileSync, spawn, spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { fileURLToPath } from 'node:url';
import xterm, { type Terminal } from '@xterm/headless';

export const BUNDLE = fileURLToPath(new URL('../dist/playbill.mjs', import.meta.url));
export const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
export const PLAYBILL = `${quote(process.execPath)} ${quote(BUNDLE)}`;
export const hasPty = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');

// Tests and scripts that import this file keep playbill's code cache in the checkout, not in the user's home folder.
export const CACHE = fileURLToPath(new URL('../.cache', import.meta.url));
process.env.XDG_CACHE_HOME = CACHE;

/** Variables that describe the developer's own terminal or machine, and would change what playbill does. */
const NOT_INHERITED = new Set(['TMUX', 'STY', 'TERM_PROGRAM', 'NO_COLOR', 'NODE_EXTRA_CA_CERTS']);

const GIVE_UP_MILLISECONDS = 90_000;

interface PtyOptions {
  width?: number;
  height?: number;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** What to wait for: text on the screen, a pattern that the screen matches, or a function that returns true. */
export type Wanted = string | RegExp | (() => boolean);

const running = new Set<ChildProcessWithoutNullStreams>();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

export class Pty extends EventEmitter {
  /** Every byte that was written to the terminal. */
  output = '';

  lastByteAt = 0;
  /** The shell's process id. */
  pid = 0;
  /** The path of the terminal's device. */
  device = '';
  readonly terminal: Terminal;
  readonly child: ChildProcessWithoutNullStreams;
  /** The exit status, once all that was written is on the screen. */
  readonly exited: Promise<number | null>;

  private constructor(command: string, { width = 120, height = 40, env = {}, cwd }: PtyOptions) {
    super();
    const setUp = `stty cols ${width} rows ${height}; echo "ready $$ $(tty) ."; read go; printf '\\033[H\\033[2J'`;
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.has(name)));
    this.terminal = new xterm.Terminal({ cols: width, rows: height, allowProposedApi: true });
    this.child = spawn('script', ['-qefc', `${setUp}; ${command}`, '/dev/null'], {
      cwd,
      env: { ...inherited, SHELL: '/bin/sh', TERM: 'xterm-256color', LC_ALL: 'C.UTF-8', ...env },
    });
    this.child.stdin.on('error', () => {});
    running.add(this.child.on('close', () => running.delete(this.child)));
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => {
      this.output += text;
      this.lastByteAt = performance.now();
      this.terminal.write(text, () => this.emit('screen'));
    });
    this.exited = new Promise((resolve, reject) => {
      this.child.on('error', reject).on('close', (status) => this.terminal.write('', () => resolve(status)));
    });
  }

  /** Sets up the terminal. The command waits for `start`, so that a benchmark does not time the set-up. */
  static async open(command: string, options: PtyOptions = {}) {
    const pty = new Pty(command, options);
    await pty.waitFor(/ready \d+ \S+ \./);
    const [, pid, device] = /ready (\d+) (\S+)/.exec(pty.output) ?? [];
    return Object.assign(pty, { pid: Number(pid), device: String(device) });
  }

  static async run(command: string, options?: PtyOptions) {
    return (await Pty.open(command, options)).start();
  }

  start() {
    this.output = '';
    this.send('\n');
    return this;
  }

  send(keys: string) {
    this.child.stdin.write(keys);
  }

  get lines() {
    const { active } = this.terminal.buffer;
    return Array.from(
      { length: this.terminal.rows },
      (_, row) => active.getLine(active.baseY + row)?.translateToString(true) ?? '',
    );
  }

  get screen() {
    return this.lines.join('\n');
  }

  async waitFor(wanted: Wanted) {
    const isMet = () => {
      if (typeof wanted === 'function') return wanted();
      return typeof wanted === 'string' ? this.screen.includes(wanted) : wanted.test(this.screen);
    };
    const signal = AbortSignal.timeout(GIVE_UP_MILLISECONDS);
    while (!isMet()) {
      await once(this, 'screen', { signal }).catch(() => {
        // A program that is left running would keep the tests from ending.
        this.child.kill('SIGKILL');
        throw new Error(`never saw ${String(wanted)} on this screen:\n${this.screen}`);
      });
    }
  }

  stty(...settings: string[]) {
    return execFileSync('stty', ['-F', this.device, ...settings], { encoding: 'utf8' });
  }

  resize(width: number, height: number) {
    this.terminal.resize(width, height);
    this.stty('cols', String(width), 'rows', String(height));
  }

  /** Hangs up the terminal, which ends the processes that run in it. */
  close() {
    this.child.kill('SIGKILL');
    return this.exited;
  }
}
