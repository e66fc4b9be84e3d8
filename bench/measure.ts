import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { BUNDLE, CACHE, PLAYBILL, Pty, quote, type Wanted } from '../scripts/pty.ts';

const ROUNDS = 7;
const KEY_GAP_MILLISECONDS = 30;

// Reading the extra certificates slows Node's start, and so flatters every ratio to it.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
export const median = (values: number[]) => percentile(values, 0.5);

/** The median of each measure. They take turns, so that a busy moment costs them all alike. */
export async function sideBySide<const Measures extends Array<() => number | Promise<number>>>(
  measures: Measures,
  rounds = ROUNDS,
) {
  const trials = measures.map((measure) => ({ measure, samples: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { measure, samples } of trials) samples.push(await measure());
  }
  return trials.map(({ samples }) => median(samples)) as { [Index in keyof Measures]: number };
}

export function timeCommand(program: string, args: string[], extraEnv: NodeJS.ProcessEnv = {}) {
  const start = performance.now();
  const { status, error, stderr } = spawnSync(program, args, {
    env: { ...env, ...extraEnv },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw error ?? new Error(`${program} failed: ${stderr}`);
  return performance.now() - start;
}

export const timeNode = () => timeCommand(process.execPath, ['-e', '0']);
export const timeSummary = (path: string) => timeCommand(process.execPath, [BUNDLE, '--summary', path]);

/** Milliseconds from sending `keys` to the last byte of the screen that shows `wanted`. */
export async function timeUntil(pty: Pty, keys: string, wanted: Wanted) {
  const start = performance.now();
  pty.send(keys);
  await pty.waitFor(wanted);
  return pty.lastByteAt - start;
}

export async function timeScreen(command: string, wanted: Wanted) {
  const pty = await Pty.open(`exec ${command}`);
  const milliseconds = await timeUntil(pty, '\n', wanted);
  await pty.close();
  return milliseconds;
}

/** The same, for a screen that takes more than a text to recognise. */
export async function timeOpening(command: string, isWanted: (screen: string) => boolean) {
  const pty = await Pty.open(`exec ${command}`);
  const milliseconds = await timeUntil(pty, '\n', () => isWanted(pty.screen));
  await pty.close();
  return milliseconds;
}

export const timeFirstFrame = (path: string, wanted = '1 Plays') => timeScreen(`${PLAYBILL} ${quote(path)}`, wanted);

/** From the start to the answer to a key that is pressed as soon as there is a frame. */
export async function timeFirstKey(path: string) {
  const pty = await Pty.open(`exec ${PLAYBILL} ${quote(path)}`);
  const start = performance.now();
  await timeUntil(pty, '\n', '1 Plays');
  await timeUntil(pty, '?', 'grouped by cause');
  const milliseconds = pty.lastByteAt - start;
  await pty.close();
  return milliseconds;
}

/** Measures something as soon as the screen shows `wanted`. */
export async function timeAfter(command: string, wanted: Wanted, measure: (pty: Pty) => Promise<number>) {
  const pty = await Pty.open(`exec ${command}`);
  await timeUntil(pty, '\n', wanted);
  const milliseconds = await measure(pty);
  await pty.close();
  return milliseconds;
}

/** The wait for a key that is pressed as soon as the screen shows `wanted`. */
export const timeKeyAfter = (command: string, wanted: Wanted) =>
  timeAfter(command, wanted, (pty) => timeUntil(pty, '?', 'grouped by cause'));

/** Opens the hosts view, and then opens and closes the help over it until the view shows `wanted`. */
export async function longestKeyUntil(pty: Pty, wanted: RegExp) {
  const waits = [await timeUntil(pty, 'H', '─ Hosts: ')];
  while (!wanted.test(pty.screen))
    waits.push(await timeUntil(pty, '?', '─ Keys'), await timeUntil(pty, '?', '─ Hosts: '));
  return Math.max(...waits);
}

/** The explorer at 120x40, with the whole log read. */
export async function explore(path: string, nodeOptions = '', extraEnv: NodeJS.ProcessEnv = {}) {
  const command = `exec ${quote(process.execPath)} ${nodeOptions} ${quote(BUNDLE)} ${quote(path)}`;
  const pty = await Pty.run(command, { env: extraEnv });
  await pty.waitFor(() => /^.*(?:FAILED|OK on)/.test(pty.screen) && !/^.*%/.test(pty.screen));
  await delay(300);
  return pty;
}

/** One visit, as a user's first. Every figure but the cold start is measured after it. */
export async function fillCodeCache(path: string) {
  rmSync(join(CACHE, 'playbill'), { recursive: true, force: true });
  const pty = await explore(path);
  pty.send('q');
  await pty.exited;
}

export async function timeInExplorer(path: string, measure: (pty: Pty) => Promise<number>) {
  const pty = await explore(path);
  const milliseconds = await measure(pty);
  await pty.close();
  return milliseconds;
}

/** The wait for the help, which is asked for while the view of `key` is being worked out. */
export async function timeKeyMeanwhile(pty: Pty, key: string) {
  await timeUntil(pty, key, 'Reading the');
  return timeUntil(pty, '?', 'grouped by cause');
}

export interface KeySample {
  milliseconds: number;
  bytes: number;
}

/** Time and bytes for each key, at about the pace of a held key. Every key must change the screen. */
export async function timeKeys(pty: Pty, keys: string[]) {
  const samples: KeySample[] = [];
  for (const key of keys) {
    pty.output = '';
    const start = performance.now();
    pty.send(key);
    await pty.waitFor(() => pty.output !== '');
    await delay(KEY_GAP_MILLISECONDS);
    samples.push({ milliseconds: pty.lastByteAt - start, bytes: Buffer.byteLength(pty.output) });
  }
  return samples;
}

/** Milliseconds from the last of many presses, which come faster than frames do, to the last byte that is drawn. */
export async function timeHeldKey(pty: Pty, key: string, presses: number) {
  let released = 0;
  for (let count = 0; count < presses; count++) {
    released = performance.now();
    pty.send(key);
    await delay(10);
  }
  await delay(1000);
  return pty.lastByteAt - released;
}

export async function press(pty: Pty, keys: string) {
  pty.send(keys);
  await delay(400);
}

export const peakMegabytes = (pty: Pty) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pty.pid}/status`, 'utf8'))?.[1]) / 1000;

/** Loaded ahead of playbill: on SIGUSR2 it collects garbage and reports the heap's size through the terminal's title. */
const HEAP_PROBE = String.raw`data:text/javascript,process.on('SIGUSR2', () => {
  gc();
  process.stdout.write('\x1b]2;heap ' + process.memoryUsage().heapUsed + '\x07');
})`;

export async function heapGrowth(path: string, count: number) {
  const pty = await explore(path, `--expose-gc --import ${quote(HEAP_PROBE)}`);
  const heap = async () => {
    pty.output = '';
    process.kill(pty.pid, 'SIGUSR2');
    await pty.waitFor(() => /heap \d+/.test(pty.output));
    return Number(/heap (\d+)/.exec(pty.output)?.[1]) / 1e6;
  };
  // Up through play after play, so that the rows and results keep being new ones, and then from the end again.
  const nextKeys = (index: number) => {
    const [, play, task] = /1 Plays (\d+)[^]*2 Tasks (\d+)/.exec(pty.screen) ?? [];
    if (index % 50 !== 49 && Number(task) > 1) return 'k';
    return play === '1' ? '1G2G' : '1k2G';
  };
  const walk = async (keys: number) => {
    for (let index = 0; index < keys; index++) {
      pty.send(nextKeys(index));
      await Promise.race([once(pty, 'screen'), delay(200)]);
    }
    await delay(300);
  };
  await press(pty, '2');
  await walk(300);
  const before = await heap();
  await walk(count);
  const growth = (await heap()) - before;
  await pty.close();
  return growth;
}
