// The place of a task whose file was edited after the run.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { findPlaces } from '../../source/project/places.ts';
import { Project } from '../../source/project/project.ts';
import { failure, folderWith, inputOf, noProject, play, storeOf } from '../support/read.ts';

/** The places of the task "Check", which the log puts at line 1 of a file outside the project that has this text. */
async function placesIn(text) {
  const path = join(folderWith({ 'tasks/main.yml': text }), 'tasks/main.yml');
  const log = play('Site', ['Check', `task path: ${path}:1`, failure('a', { msg: 'broken' })]);
  const [run] = (await storeOf(inputOf(log))).runs;
  const places = await findPlaces(new Project(noProject), run.failures()[0]);
  assert.deepEqual(
    places.map((place) => place.path),
    [path],
  );
  return places[0];
}

const OTHER = '- name: Prepare\n  ping:\n';

test('a task that has moved in a file outside the project is found at its new line', async () => {
  assert.equal((await placesIn(`${OTHER}- name: Check\n  fail:\n`)).line, 3);
});

test('the task that has taken the place of a deleted task is not shown as its source', async () => {
  const { line, excerpt, remark } = await placesIn(OTHER);
  assert.deepEqual([line, excerpt], [null, null]);
  assert.match(remark, /no longer has a task of this name/);
});
