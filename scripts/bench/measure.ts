// Runs a program, on a terminal or not, and times it. All times are in milliseconds.
import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { Pty, quote, type Wanted } from '../pty.ts';
import { bundleOf, type Build } from './builds.ts';

/** The pause between two keys, which is about the repeat rate of a key that is held down. */
const KEY_GAP = 30;

/** A module that is loaded ahead of playbill, and prints the process's peak memory as it ends. */
const PEAK_PROBE = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

/** A small parent for a command whose peak memory counts. Linux starts a child's peak at its parent's size. */
export const SMALL_PARENT = ['timeout', '1h'];

/**
 * The whole environment of a measured program. Nothing else is passed on: NODE_EXTRA_CA_CERTS, for example, slows
 * Node's start, and would make every ratio to that start look better.
 */
export const environmentOf = ({ cache }: Build): NodeJS.ProcessEnv => ({
  PATH: process.env.PATH,
  LC_ALL: 'C.UTF-8',
  HOME: cache,
  XDG_CACHE_HOME: cache,
});

/** Runs a program and times it. By default it runs in the build's cache folder, where it cannot find a project. */
export async function run(build: Build, [program = '', ...words]: string[], options: SpawnOptions = {}) {
  const start = performance.now();
  const usual = { cwd: build.cache, env: environmentOf(build), signal: build.signal };
  const child = spawn(program, words, { ...usual, ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close') as Promise<[number]>]);
  if (status !== 0) throw new Error(`${program} exited with ${status}: ${stderr.slice(-5000)}`);
  return { time: performance.now() - start, stderr };
}

export const timeNode = async (build: Build) => (await run(build, [process.execPath, '-e', '0'])).time;

/** Times lnav as it indexes the lines of a file and exits. The variable LNAV can give its path. */
export const timeLnav = async (build: Build, path: string) =>
  (await run(build, [process.env.LNAV ?? 'lnav', '-n', '-q', path])).time;

export async function summarise(build: Build, path: string, cwd = build.cache) {
  const command = [...SMALL_PARENT, process.execPath, '--import', PEAK_PROBE, bundleOf(build), '--summary', path];
  const { time, stderr } = await run(build, command, { cwd });
  return { time, megabytes: Number(/^peak (\d+)$/m.exec(stderr)?.[1]) / 1000 };
}

/** Starts the explorer at 120x40, and hands `visit` the time until the screen showed `wanted`. */
export async function explore<Result>(
  build: Build,
  words: string[],
  wanted: Wanted,
  visit: (pty: Pty, time: number) => Result | Promise<Result>,
): Promise<Result> {
  const command = [process.execPath, bundleOf(build), ...words].map(quote).join(' ');
  const pty = await Pty.open(`exec ${command}`, { cwd: build.cache, env: environmentOf(build) });
  build.signal?.addEventListener('abort', () => pty.close());
  try {
    return await visit(pty, await timeUntil(pty, '\n', wanted));
  } finally {
    await pty.close();
  }
}

export const timeScreen = (build: Build, words: string[], wanted: Wanted) =>
  explore(build, words, wanted, (_, time) => time);

/** Matches the explorer's header once it has a verdict and has stopped showing progress. */
export const IS_READ = /^(?!.*%).*(?:FAILED|OK on)/;

/** Opens the explorer once to fill the code cache. Every figure except the cold start is measured after this. */
export function fillCodeCache(build: Build, path: string) {
  return explore(build, [path], IS_READ, async (pty) => {
    await press(pty, 'jk');
    pty.send('q');
    await pty.exited;
  });
}

/** The time from sending `keys` to the last byte of the screen that shows `wanted`. */
export async function timeUntil(pty: Pty, keys: string, wanted: Wanted) {
  const start = performance.now();
  pty.send(keys);
  await pty.waitFor(wanted);
  return pty.lastByteAt - start;
}

/** The mean time and bytes of a key's frame. Every key must change the screen. */
export async function timeKeys(pty: Pty, keys: Iterable<string>) {
  let [time, bytes, count] = [0, 0, 0];
  for (const key of keys) {
    pty.output = '';
    time += await timeUntil(pty, key, () => pty.output !== '');
    await delay(KEY_GAP);
    bytes += Buffer.byteLength(pty.output);
    count++;
  }
  return { time: time / count, bytes: bytes / count };
}

/** Sends keys without timing them, and returns once the screen has stopped changing. */
export async function press(pty: Pty, keys: string) {
  pty.send(keys);
  do await delay(150);
  while (performance.now() - pty.lastByteAt < 100);
}

export const peakMegabytes = (pty: Pty) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pty.pid}/status`, 'utf8'))?.[1]) / 1000;
