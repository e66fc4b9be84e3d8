// The times of a text log, and the task that a log ends in while it retries.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostTimesOf } from '../../source/analysis/timeline/host-times.ts';
import { inputOf, log, row, runOf, storeOf, tasksOf } from '../support/read.ts';

/** Each line with the second at which Ansible printed it. Slow takes 300 s, and `a` answers it after 57. */
const LINES: [number, string][] = [
  [0, 'PLAY [Site] ****'],
  [1, 'TASK [Quick] ****'],
  [2, 'ok: [a]'],
  [3, 'ok: [b]'],
  [3, 'TASK [Slow] ****'],
  [30, 'ok: [b] => (item=x)'],
  [60, 'ok: [a]'],
  [303, 'ok: [b] => (item=y)'],
  [303, 'PLAY RECAP ****'],
  [303, row('a', { ok: 2 })],
  [303, row('b', { ok: 2 })],
];

/** Two minutes before midnight. */
const iso = (second) => new Date(Date.UTC(2026, 2, 2, 23, 58, second)).toISOString();
const logPath = (second) => `${iso(second).slice(0, 19).replace('T', ' ')},000 p=11 u=ops n=ansible | `;
const printedLater = (index) => `2026-03-04T11:30:00.${100 + index}0000Z `;

async function timesOf(text) {
  const [run] = (await storeOf(inputOf(text))).runs;
  const times = hostTimesOf(run);
  const slow = run.tasks().at(-1);
  return [slow.duration, times && slow.results().map((result) => times.of(slow, result))];
}

const PREFIXES = {
  'a log_path file': logPath,
  'a log_path file that a CI job prints': (second, index) => printedLater(index) + logPath(second),
  "a container's log that a CI job prints": (second, index) => `${printedLater(index)}${iso(second)} `,
  'times with no date behind those of a CI job': (second, index) =>
    `${printedLater(index)}[${iso(second).slice(11, 19)}] `,
  "a time in the job's name": (second) => `${iso(second)} deploy-2026-03-02T09:00:00 | `,
  'seconds since 1970': (second) => `${Date.parse(iso(second)) / 1000} `,
};

for (const [name, prefixAt] of Object.entries(PREFIXES)) {
  test(`durations and the timeline go by the run's own clock: ${name}`, async () => {
    const text = LINES.map(([second, line], index) => `${prefixAt(second, index)}${line}\n`).join('');
    assert.deepEqual(await timesOf(text), [
      300,
      [
        { start: 2000, end: 302_000 },
        { start: 2000, end: 59_000 },
      ],
    ]);
    assert.match((await runOf(text)).started, /^2026-03-0[24]T/);
  });
}

test('hosts get no times from prefixes that profile_tasks contradicts', async () => {
  const stamp = (previous, total) => `Monday 02 March 2026  09:00:00 +0000 (${previous})    ${total} ****`;
  const lines = LINES.map(([, line]) => line);
  lines.splice(5, 0, stamp('0:00:02.000', '0:00:03.000'));
  lines.push(stamp('0:05:00.000', '0:05:03.000'));
  assert.deepEqual(await timesOf(lines.map((line, index) => `${printedLater(index)}${line}\n`).join('')), [300, null]);
});

const retry = (host, name, left = 9) => `FAILED - RETRYING: [${host}]: ${name} (${left} retries left).`;
const namesOf = async (text) => tasksOf(await runOf(text)).map(({ name }) => name);

test('a log that ends in RETRYING lines ends in the task that they name', async () => {
  const retries = [retry('a', 'Wait for a'), retry('b', 'Wait for b'), retry('a', 'Wait for a', 8)];
  for (const above of [
    ['Start', 'changed: [a]', 'changed: [b]'],
    ['Start', 'changed: [c]'],
    ['include_role : tape'],
    ['Bring in', 'included: tape for a, b'],
  ]) {
    const last = (await storeOf(inputOf(log([[...above, ...retries]])))).runs[0].tasks().at(-1);
    assert.deepEqual([last.name, last.attempts, last.retryingHosts().length], ['Wait for a', 3, 2], above[0]);
  }
});

test('the task is there once when its banner comes, and not at all when its results are hidden', async () => {
  const start = ['Start', 'changed: [a]', retry('a', 'Wait')];
  const run = await runOf(log([start, ['db : Wait', 'changed: [a]']], row('a', { ok: 2, changed: 2 })));
  assert.deepEqual(
    tasksOf(run).map(({ name, results }) => [name, results[0].retries]),
    [
      ['Start', 0],
      ['db : Wait', 1],
    ],
  );
  assert.deepEqual(await namesOf(log([start], row('a', { ok: 2, changed: 1 }))), ['Start']);
});

test("another host's form of a templated name is no new task", async () => {
  assert.deepEqual(await namesOf(log([['Wait for a', 'ok: [a]', retry('b', 'Wait for b')]])), ['Wait for a']);
});
