// ansible-runner's artifacts when events are missing, and the messages that it has only as text.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, jsonOf, log, resultLines, row, runOf, storeOf } from '../support/read.ts';
import { CRASH } from '../support/samples.ts';

const runIn = async (files) => JSON.parse(await jsonOf(await storeOf(folderWith(files)))).runs[0];

const STARTED = [
  ['playbook_on_play_start', { name: 'Site' }],
  ['playbook_on_task_start', { task_uuid: 't', name: 'Restart' }],
  ['runner_on_ok', { task_uuid: 't', host: 'web1', res: {} }],
];
const STATS = ['playbook_on_stats', { ok: { web1: 1 }, failures: {} }];

const printed = (text) => text.split('\n').map((line) => ['verbose', {}, line]);
const linesOf = (events) =>
  events.map(([event, data, stdout = ''], at) => JSON.stringify({ event, event_data: data, stdout, counter: at + 1 }));
const runOfEvents = (...events) => runOf(linesOf(events).join('\n'));

test('an artifact with no events is read from its stdout file', async () => {
  const stdout = log([['Restart', 'ok: [web1]']], row('web1', { ok: 1 }));
  const run = await runIn({ stdout, status: 'successful', rc: '0' });
  assert.deepEqual([run.status, resultLines(run)], ['ok', ['Restart: web1 ok']]);
});

test('an artifact with no events and no run in its stdout is refused', async () => {
  await assert.rejects(runIn({ stdout: '', status: 'successful', rc: '0' }), /has no events, and no run/);
});

test('among other artifacts it is listed, is never ok, and fails if the runner says so', async () => {
  const folder = folderWith({
    'whole/stdout': log([['Restart', 'ok: [web1]']], row('web1', { ok: 1 })),
    'whole/rc': '0',
    'empty/stdout': '',
    'empty/rc': '0',
    'broken/stdout': 'ansible-playbook: not found\n',
    'broken/rc': '127',
  });
  const { runs } = JSON.parse(await jsonOf(await storeOf(folder)));
  const statuses = runs.map(({ source, status }) => [source.slice(folder.length).split('/')[1], status]);
  assert.deepEqual(Object.fromEntries(statuses), { whole: 'ok', empty: 'incomplete', broken: 'failed' });
});

test('an event file that is cut off is counted in a caveat, and the later events are still read', async () => {
  const lines = linesOf([...STARTED.slice(0, 2), ...printed('cut off'), STARTED[2], STATS]);
  lines[2] = lines[2].slice(0, 20);
  const run = await runIn(Object.fromEntries(lines.map((line, at) => [`job_events/${at + 1}-e.json`, line])));
  assert.deepEqual(resultLines(run), ['Restart: web1 ok']);
  assert.match(run.caveats.join(), /1 event file could not be read/);
});

test("Ansible's own traceback fails the run", async () => {
  const run = await runOfEvents(...STARTED, ...printed(CRASH.trimEnd()));
  assert.equal(run.status, 'failed');
  assert.match(JSON.stringify(run.errors), /MemoryError: out of room/);
});

test("a module's traceback, or one that Python ignored, does not fail the run", async () => {
  const inModule = 'Traceback (most recent call last):\n  File "/tmp/probe.py", line 3, in main\nOSError: busy';
  for (const text of [
    inModule,
    `The full traceback is:\n${inModule}`,
    `Exception ignored in: <function f>\n${CRASH}`,
  ]) {
    const run = await runOfEvents(...STARTED, ...printed(text), STATS);
    assert.deepEqual([run.status, run.errors], ['ok', []], text);
  }
});

test('a notice of a retry file fails a run whose recap counts no failure', async () => {
  const run = await runOfEvents(...STARTED, ...printed('\tto retry, use: --limit @/srv/site.retry'), STATS);
  assert.equal(run.status, 'failed');
  assert.match(run.caveats.join(), /wrote a retry file/);
});

test('the details have the version that -vv prints', async () => {
  const run = await runOfEvents(...printed('ansible-playbook [core 2.16.3]'), ...STARTED, STATS);
  assert.equal(run.details.Ansible, '2.16.3');
});
