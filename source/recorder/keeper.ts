import { spawn, type StdioOptions } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { isInOwnStore } from '../sources/disk/own-store.ts';
import { LEAVE_ALL } from '../terminal/terminal.ts';
import { UserError } from '../util/limits.ts';
import { withPlugin, type PluginSettings } from './environment.ts';
import type { ByteString, Inheritance } from './inheritance.ts';
import { PRIVATE } from './new-recording.ts';
import { unpackPython } from './python-files.ts';
import { pythons } from './pythons.ts';

type Stdio = Extract<StdioOptions, unknown[]>;

/**
 * A message from the keeper.
 *
 * `starting` or `refused` answers the job. `asking` and `answered` mark the start and the end of a prompt, and `going
 * on` says that Ansible has printed a banner since. `dismissed` means that the user pressed Ctrl-] at a prompt.
 * `unsaved` means that the console's text can no longer be written to the recording. `ended` brings the command's
 * status, and `done` acknowledges a request.
 */
interface Message {
  message: 'starting' | 'refused' | 'asking' | 'answered' | 'going on' | 'dismissed' | 'unsaved' | 'ended' | 'done';
  terminal?: boolean;
  status?: number | null;
  question?: string;
  reason?: string;
}

/**
 * Our link to the keeper (python/keeper/), a small process that starts the user's command and carries its output. The
 * command therefore survives if playbill crashes or is killed, or if the terminal is closed.
 */
export class Keeper extends EventEmitter<Record<Message['message'], [Message]>> {
  isRunning = true;
  /** The prompt at which the command is waiting, or null if there is none. */
  question: string | null = null;
  /** Whether the command has a terminal of its own, which the explorer can hide. */
  hasTerminal = false;
  /** The exit status, or the negative of the signal that killed the command. Null if the keeper itself was killed. */
  readonly ended: Promise<number | null>;
  private readonly closed: Promise<null>;
  private readonly awaitingDone: (() => void)[] = [];

  private constructor(private readonly link: Duplex) {
    super();
    this.closed = new Promise((resolve) => link.on('close', () => resolve(null)));
    link.on('error', () => {});
    createInterface({ input: link })
      .on('error', () => {})
      .on('line', (line) => {
        const received = JSON.parse(line) as Message;
        this.emit(received.message, received);
      });
    this.on('starting', ({ terminal }) => (this.hasTerminal = terminal === true));
    this.on('asking', ({ question = '' }) => (this.question = question));
    this.on('answered', () => (this.question = null));
    this.on('done', () => this.awaitingDone.shift()?.());
    this.ended = new Promise((resolve) => {
      this.once('ended', ({ status = null }) => {
        this.isRunning = false;
        this.question = null;
        resolve(status);
      });
    });
    void this.closed.then(() => this.isRunning && this.emit('ended', { message: 'ended' }));
  }

  /** Starts the command. If this throws, the command has not been started. `toResume` is null without `--resume`. */
  static async start(
    command: readonly ByteString[],
    inherited: Inheritance,
    settings: PluginSettings,
    toResume: readonly object[] | null,
  ): Promise<Keeper> {
    const home = mkdtempSync(join(tmpdir(), 'playbill-'));
    try {
      unpackPython(home);
      const { descriptors, mostOpenFiles } = inherited;
      const resumeFile = toResume ? join(home, 'resume.json') : undefined;
      if (resumeFile) writeFileSync(resumeFile, JSON.stringify(toResume), PRIVATE.file);
      const environment = withPlugin(inherited.environment, home, { ...settings, resumeFile });
      const [recording, isInStore] = [settings.folder, isInOwnStore(settings.folder)];
      const job = { command, environment, descriptors, mostOpenFiles, recording, isInStore, leave: LEAVE_ALL };
      const failed: string[] = [];
      for (const python of pythons()) {
        const keeper = await Keeper.startWith(python, home, stdioWith(descriptors), job);
        if (keeper) return keeper;
        failed.push(python);
      }
      throw new UserError(failed.length > 0 ? `no python3 works (tried ${failed.join(', ')})` : 'there is no python3');
    } catch (error) {
      rmSync(home, { recursive: true, force: true });
      throw error;
    }
  }

  /**
   * Starts the keeper with one Python. Returns null if that Python does not work. The command has then not been
   * started, so another Python can be tried.
   */
  private static async startWith(python: string, home: string, stdio: Stdio, job: object): Promise<Keeper | null> {
    const { PATH, HOME } = process.env;
    const child = spawn(python, ['-I', '-S', '-B', join(home, 'keeper'), String(stdio.length)], {
      env: { PATH, HOME, LC_CTYPE: 'C.UTF-8' },
      stdio: [...stdio, 'pipe'],
    });
    if (!(await once(child, 'spawn').catch(() => null))) return null;
    const keeper = new Keeper(child.stdio[stdio.length] as Duplex);
    keeper.link.write(`${JSON.stringify(job)}\n`);
    let refusal: string | undefined;
    keeper.once('refused', ({ reason }) => (refusal = reason));
    if (await Promise.race([once(keeper, 'starting'), keeper.closed])) return keeper;
    if (refusal) throw new UserError(refusal);
    return null;
  }

  /**
   * Sends a request, and waits until the keeper has carried it out. `hide` takes the user's terminal for the explorer.
   * `show` gives it to the command, and `lend` gives it only for a prompt.
   */
  request(message: 'hide' | 'show' | 'lend' | 'interrupt' | 'compress'): Promise<void> {
    return this.send({ message });
  }

  /** Sends a signal to the command and to all that it has started, as `timeout` does. */
  signal(signal: NodeJS.Signals): Promise<void> {
    return this.send({ message: 'signal', signal: constants.signals[signal] });
  }

  private async send(request: object): Promise<void> {
    this.link.write(`${JSON.stringify(request)}\n`);
    await Promise.race([new Promise<void>((done) => this.awaitingDone.push(done)), this.closed]);
  }
}

/** The `stdio` option that gives a child the standard streams and these descriptors, each under its own number. */
export function stdioWith(descriptors: readonly number[]): Stdio {
  const wanted = [0, 1, 2, ...descriptors];
  return Array.from({ length: Math.max(...wanted) + 1 }, (_, fd) => (wanted.includes(fd) ? fd : 'ignore'));
}
