import assert from 'node:assert/strict';
import { test } from 'node:test';
import { executionsByPlay } from '../../source/formats/ara/batches.ts';
import { joinedPlays } from '../../source/store/joined.ts';
import { align } from '../../source/util/align.ts';
import { inputOf, play, recap, recorded, runOf, storeOf } from '../support/read.ts';

const playsOf = async (text) => joinedPlays((await storeOf(inputOf(text))).runs[0]);
const shapeOf = (plays) =>
  plays.map(({ batches, tasks }) => [batches.length, tasks.map(({ name, parts }) => `${name}:${parts.length}`)]);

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

test("under serial, an ARA task's time is that of its results, though only the first batch has any", () => {
  const at = (second) => `2026-03-02T09:00:${String(second).padStart(2, '0')}Z`;
  const plays = [0, 30].map((second, id) => ({ id, name: 'Roll', started: at(second) }));
  const task = { id: 1, play: 0, started: at(1), ended: at(50) };
  const executions = executionsByPlay(plays, [task], [{ task: 1, started: at(1), ended: at(4) }]);
  assert.equal(executions.get(plays[0])[0].duration, 3);
});
