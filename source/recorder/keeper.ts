import { spawn, type StdioOptions } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { inflateSync } from 'node:zlib';
import { isInOwnStore } from '../sources/disk/own-store.ts';
import { LEAVE_ALL } from '../terminal/terminal.ts';
import { UserError } from '../util/limits.ts';
import { withPlugin, type PluginSettings } from './environment.ts';
import type { ByteString, Inheritance } from './inheritance.ts';
import { PRIVATE } from './new-recording.ts';

/** The files of python/ by their paths, as packed JSON. scripts/build.ts defines it. */
declare const PYTHON_FILES: string;

interface Message {
  message: 'starting' | 'refused' | 'asking' | 'answered' | 'going on' | 'dismissed' | 'unsaved' | 'ended' | 'done';
  terminal?: boolean;
  status?: number | null;
  question?: string;
  reason?: string;
}

/** The process of python/keeper/, which holds the command so that nothing that becomes of this one can harm it. */
export class Keeper extends EventEmitter<Record<Message['message'], [Message]>> {
  isRunning = true;
  /** What the command is waiting for an answer to. */
  question: string | null = null;
  /** It has a terminal of its own, which the explorer can hide. */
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

  /** If this throws, the command has not been started. `toResume` is null without `--resume`. */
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
      const stdio = stdioWith(descriptors);
      // The system's own Python comes first, since that of a version manager can be missing or slow to start.
      const child = spawn('python3', ['-I', '-S', '-B', join(home, 'keeper'), String(stdio.length)], {
        env: { PATH: `/usr/bin:${process.env.PATH}`, HOME: process.env.HOME, LC_ALL: 'C.UTF-8' },
        stdio: [...stdio, 'pipe'],
      });
      await once(child, 'spawn').catch(() => Promise.reject(new UserError('there is no python3')));
      const keeper = new Keeper(child.stdio[stdio.length] as Duplex);
      keeper.link.write(`${JSON.stringify(job)}\n`);
      let reason = 'python3 ended before it had started the command';
      keeper.once('refused', (refusal) => (reason = refusal.reason ?? reason));
      if (await Promise.race([once(keeper, 'starting'), keeper.closed])) return keeper;
      throw new UserError(reason);
    } catch (error) {
      rmSync(home, { recursive: true, force: true });
      throw error;
    }
  }

  /** `hide` leaves the user's terminal to us. `show` gives it back to the command, and `lend` does so for a prompt. */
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

function unpackPython(home: string): void {
  const files = JSON.parse(String(inflateSync(Buffer.from(PYTHON_FILES, 'base64')))) as Record<string, string>;
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), PRIVATE.folder);
    writeFileSync(join(home, path), text, PRIVATE.file);
  }
}

/** Gives a child the standard streams and these descriptors, each under its own number. */
export function stdioWith(descriptors: readonly number[]): Extract<StdioOptions, unknown[]> {
  const wanted = [0, 1, 2, ...descriptors];
  return Array.from({ length: Math.max(...wanted) + 1 }, (_, fd) => (wanted.includes(fd) ? fd : 'ignore'));
}
