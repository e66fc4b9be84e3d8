import assert from 'node:assert/strict';
import { test } from 'node:test';
import { executionsByPlay } from '../source/formats/ara/batches.ts';
import { joinedPlays } from '../source/store/joined.ts';
import { align } from '../source/util/align.ts';
import { openApp } from './support/app.ts';
import {
  banner,
  failure,
  fixturePath,
  inputOf,
  play,
  playbill,
  recap,
  runOf,
  recorded,
  storeOf,
} from './support/read.ts';

const REVIEW = fixturePath('recorded/review.log');

const playsOf = async (text) => joinedPlays((await storeOf(inputOf(text))).runs[0]);
const shapeOf = (plays) =>
  plays.map(({ batches, tasks }) => [batches.length, tasks.map(({ name, parts }) => `${name}:${parts.length}`)]);

test('batches are one row, a task holds the hosts of all, and a host tells its batch', async (t) => {
  const app = await openApp(t, REVIEW, { width: 80, height: 24 });
  assert.equal(app.pane('Plays'), 'changed Roll out 3 batches');
  assert.match(app.screen, /2 Tasks 1\/6/);
  await app.press('j', '3', 'G');
  assert.match(app.screen, /3 Hosts 20\/20/);
  assert.equal(app.cursors[2], 'changed web20 batch 3');
  await app.press('4', 'z');
  assert.match(app.pane('Result'), /batch: 3 of 3/);
});

test('the JSON keeps a play for each banner', async () => {
  const { plays } = await runOf(recorded('review.log'));
  assert.deepEqual(
    plays.map(({ tasks }) => tasks[0].results.length),
    [7, 7, 6],
  );
});

test('a task that only some batches ran keeps its place, and one that ran twice stays two', async () => {
  const text =
    play('Web', ['Stop', 'ok: [a]'], ['Wait', 'ok: [a]'], ['Start', 'ok: [a]'], ['Wait', 'ok: [a]']) +
    play(
      'Web',
      ['Stop', 'ok: [b]'],
      ['Wait', 'ok: [b]'],
      ['Migrate', 'ok: [b]'],
      ['Start', 'ok: [b]'],
      ['Wait', 'ok: [b]'],
    );
  assert.deepEqual(shapeOf(await playsOf(text)), [[2, ['Stop:2', 'Wait:2', 'Migrate:1', 'Start:2', 'Wait:2']]]);
});

test('two plays of one name on the same hosts are not batches', async () => {
  const text = play('all', ['One', 'ok: [a]']) + play('all', ['Two', 'ok: [a]']) + recap({ a: { ok: 2 } });
  assert.deepEqual(shapeOf(await playsOf(text)), [
    [1, ['One:1']],
    [1, ['Two:1']],
  ]);
});

test('align loses nothing, and a row has one key and at most one member of each sequence', () => {
  const sequences = ['abcab', 'cab', 'bxa', ''].map((text, at) => text.split('').map((key) => ({ key, at })));
  const rows = align(sequences, ({ key }) => key);
  assert.deepEqual(new Set(rows.flat()), new Set(sequences.flat()));
  for (const row of rows) {
    assert.equal(new Set(row.map(({ key }) => key)).size, 1);
    assert.equal(new Set(row.map(({ at }) => at)).size, row.length);
  }
});

test('timings, grouping and failures cover all batches', async (t) => {
  const at = (second, text) => `2026-01-05 09:00:${second},000 p=7 u=ops n=ansible | ${text.trim()}\n`;
  const batch = (host, start, end, stdout) =>
    at(start, banner('PLAY [Web]')) +
    at(start, banner('TASK [Build]')) +
    at(end, `ok: [${host}] => {"stdout": "${stdout}"}`) +
    at(end, banner('TASK [Check]')) +
    at(end + 1, failure(host, { msg: 'no reply' }));
  const app = await openApp(t, inputOf(batch('a', 10, 14, 'x') + batch('b', 20, 23, 'x') + batch('c', 30, 35, 'y')));
  await app.press('t');
  assert.match(app.screen, /12\.0s .*Build/);
  await app.press('!');
  assert.match(app.cursors[0], /FAILED 3 hosts Check no reply/);
  await app.press('Esc', '2', 'g', 'c');
  assert.match(app.pane('Hosts'), /2 hosts/);
});

test("ARA's results are placed in the batches that ran them", () => {
  const { runs } = JSON.parse(playbill(['--json', fixturePath('recorded/review.sqlite.gz')]).stdout);
  const hosts = runs[0].plays.map(({ tasks }) =>
    tasks[0].results
      .map(({ host }) => host)
      .toSorted()
      .join(),
  );
  assert.deepEqual(hosts, ['web01,web02', 'web04,web13', 'web19,web20']);
});

test("under serial, an ARA task's time is that of its results, though only the first batch has any", () => {
  const at = (second) => `2026-03-02T09:00:${String(second).padStart(2, '0')}Z`;
  const plays = [0, 30].map((second, id) => ({ id, name: 'Roll', started: at(second) }));
  const task = { id: 1, play: 0, started: at(1), ended: at(50) };
  const executions = executionsByPlay(plays, [task], [{ task: 1, started: at(1), ended: at(4) }]);
  assert.equal(executions.get(plays[0])[0].duration, 3);
});
