import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { BUNDLE, PLAYBILL, Pty, quote } from '../test/support/pty.mjs';

const ROUNDS = 7;
const KEY_GAP_MILLISECONDS = 30;

// Reading the extra certificates slows Node's start, and so flatters every ratio to it.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);

/** The median of each measure. They take turns, so that a busy moment costs them all alike. */
export async function sideBySide(measures, rounds = ROUNDS) {
  const samples = measures.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) samples[index].push(await measure());
  }
  return samples.map(median);
}

export function timeCommand(program, args, extraEnv = {}) {
  const start = performance.now();
  const { status, error, stderr } = spawnSync(program, args, {
    env: { ...env, ...extraEnv },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw error ?? new Error(`${program} failed: ${stderr}`);
  return performance.now() - start;
}

export const timeNode = () => timeCommand(process.execPath, ['-e', '0']);
export const timeSummary = (path) => timeCommand(process.execPath, [BUNDLE, '--summary', path]);

/** Milliseconds from sending `keys` to the last byte of the screen that shows `wanted`. */
export async function timeUntil(pty, keys, wanted) {
  const start = performance.now();
  pty.send(keys);
  await pty.waitFor(wanted);
  return pty.lastByteAt - start;
}

export async function timeScreen(command, wanted) {
  const pty = await Pty.open(`exec ${command}`);
  const milliseconds = await timeUntil(pty, '\n', wanted);
  await pty.close();
  return milliseconds;
}

/** The same, for a screen that takes more than a text to recognise. */
export async function timeOpening(command, isWanted) {
  const pty = await Pty.open(`exec ${command}`);
  const milliseconds = await timeUntil(pty, '\n', () => isWanted(pty.screen));
  await pty.close();
  return milliseconds;
}

export const timeFirstFrame = (path, wanted = '1 Plays') => timeScreen(`${PLAYBILL} ${quote(path)}`, wanted);

/** From the start to the answer to a key that is pressed as soon as there is a frame. */
export async function timeFirstKey(path) {
  const pty = await Pty.open(`exec ${PLAYBILL} ${quote(path)}`);
  const start = performance.now();
  await timeUntil(pty, '\n', '1 Plays');
  await timeUntil(pty, '?', 'half a page');
  const milliseconds = pty.lastByteAt - start;
  await pty.close();
  return milliseconds;
}

/** The wait for a key that is pressed as soon as the screen shows `wanted`. */
export async function timeKeyAfter(command, wanted) {
  const pty = await Pty.open(`exec ${command}`);
  await timeUntil(pty, '\n', wanted);
  const milliseconds = await timeUntil(pty, '?', 'half a page');
  await pty.close();
  return milliseconds;
}

/** The explorer at 120x40, with the whole log read. */
export async function explore(path, nodeOptions = '') {
  const pty = await Pty.run(`exec ${quote(process.execPath)} ${nodeOptions} ${quote(BUNDLE)} ${quote(path)}`);
  await pty.waitFor(() => /FAILED|OK on/.test(pty.lines[0]) && !pty.lines[0].includes('%'));
  await delay(300);
  return pty;
}

export async function timeInExplorer(path, measure) {
  const pty = await explore(path);
  const milliseconds = await measure(pty);
  await pty.close();
  return milliseconds;
}

/** The wait for the help, which is asked for while the view of `key` is being worked out. */
export async function timeKeyMeanwhile(pty, key) {
  await timeUntil(pty, key, 'Reading the');
  return timeUntil(pty, '?', 'half a page');
}

/** Time and bytes for each key, at about the pace of a held key. Every key must change the screen. */
export async function timeKeys(pty, keys) {
  const samples = [];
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
export async function timeHeldKey(pty, key, presses) {
  let released = 0;
  for (let count = 0; count < presses; count++) {
    released = performance.now();
    pty.send(key);
    await delay(10);
  }
  await delay(1000);
  return pty.lastByteAt - released;
}

export async function press(pty, keys) {
  pty.send(keys);
  await delay(400);
}

export const peakMegabytes = (pty) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pty.pid}/status`, 'utf8'))[1]) / 1000;

export async function heapGrowth(path, count) {
  const pty = await explore(
    path,
    `--expose-gc --import ${quote(fileURLToPath(new URL('probe.mjs', import.meta.url)))}`,
  );
  const heap = async () => {
    pty.output = '';
    process.kill(pty.pid, 'SIGUSR2');
    await pty.waitFor(() => /heap \d+/.test(pty.output));
    return Number(/heap (\d+)/.exec(pty.output)[1]) / 1e6;
  };
  // Up through play after play, so that the rows and results keep being new ones, and then from the end again.
  const nextKeys = (index) => {
    const [, play, task] = /1 Plays (\d+)[^]*2 Tasks (\d+)/.exec(pty.screen) ?? [];
    if (index % 50 !== 49 && Number(task) > 1) return 'k';
    return play === '1' ? '1G2G' : '1k2G';
  };
  const walk = async (keys) => {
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
