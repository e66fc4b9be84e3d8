import assert from 'node:assert/strict';
import { test } from 'node:test';
import { navigatorArtifact } from '../support/events.ts';
import { assertKinds, KINDS } from '../support/kinds.ts';
import { fixture, resultLines, recorded, resultsOf, runOf, runsOf, taskNamed } from '../support/read.ts';

for (const form of ['json', 'jsonl', 'runner']) {
  test(`${form} gives the same run as text, also between other lines`, async () => {
    const [run, ...others] = await runsOf(
      `[WARNING]: No inventory\n${recorded(`kinds.${form}.log`)}\tto retry, use: --limit @x.retry\n`,
    );
    assertKinds(run);
    assert.deepEqual(others, []);
  });
}

test('a JSON document inside a log_path file is a run among the others', async () => {
  const document = recorded('kinds.json.log').replace(/^[^]*?^\{$/m, '2025-01-31 09:00:00,123 p=7 u=ops n=ansible | {');
  const runs = await runsOf(recorded('concurrent.log') + document);
  assert.equal(runs.length, 3);
  assertKinds(runs[2]);
});

test('a document that is cut is refused, and beside other runs is not passed over', async () => {
  const cut = recorded('kinds.json.log').slice(0, 9000);
  await assert.rejects(runsOf(cut), /JSON at line \d+ is cut off/);
  assert.deepEqual(
    (await runsOf(recorded('strategies.log') + cut)).map((run) => run.status),
    ['ok', 'incomplete'],
  );
});

test('a stream that is cut keeps its results', async () => {
  const [run, ...others] = await runsOf(recorded('kinds.jsonl.log').slice(0, 6000));
  assert.deepEqual([resultLines(run).slice(0, 5), others], [KINDS.slice(0, 5), []]);
  assert.match(run.caveats.join(), /Line 14 looks like a failure.*cut off/);
});

test("an error in a runner's events stops its run", async () => {
  const events = recorded('broken.log')
    .split('\n')
    .map((stdout, index) => JSON.stringify({ event: 'error', counter: index + 1, stdout, event_data: {} }));
  const run = await runOf(events.join('\n'));
  assert.deepEqual([run.status, run.plays], ['failed', []]);
  assert.match(run.error.text, /broken\.yml/);
});

for (const version of ['1.0.0', '2.0.0']) {
  test(`a navigator artifact of schema ${version}`, async () => {
    const run = await runOf(JSON.stringify(navigatorArtifact(version), null, 4));
    assertKinds(run);
    assert.equal(taskNamed(run, 'Tell the team').handler, true);
  });
}

for (const [how, save] of [
  ['as copied', (text) => text],
  ['with CRLF and no trailing blanks', (text) => text.replace(/ *\n/g, '\r\n')],
  ['with every line padded', (text) => text.replaceAll('\n', '   \n')],
  ['with bare carriage returns', (text) => text.replaceAll('\n', '\r')],
]) {
  test(`a result's page, ${how}, comes out typed`, async () => {
    const run = await runOf(save(fixture('written/ara-page.txt')));
    assert.deepEqual(resultLines(run), ['users : Create the accounts: web1 failed (changed failed)']);
    const [{ items, cause }] = resultsOf(run);
    assert.deepEqual(items[0].data, { changed: true, comment: null, item: { name: 'app', uid: 1200 }, mode: '0750' });
    assert.deepEqual(items[1].data, {
      changed: false,
      comment: null,
      failed: true,
      item: { name: 'backup' },
      rc: 9,
      stderr: cause,
      stdout: '42',
    });
    assert.equal(cause, 'useradd: group backup exists\nnothing was changed');
    const { Controller, User, Ansible, Arguments } = run.details;
    assert.deepEqual(
      [run.playbook, Controller, User, Ansible, Arguments],
      ['/srv/shop/site.yml', 'jump1', 'deploy', '2.16.3', 'verbosity: 1\ncheck: False'],
    );
    assert.deepEqual([run.plays[0].tasks[0].tags, run.plays[0].tasks[0].duration], [['accounts'], 2.25]);
  });
}

test('a loop whose items were unreachable is so itself, though the json callback does not say it', async () => {
  const hosts = { a: { msg: 'All items completed', results: [{ item: 1, unreachable: true, msg: 'no route' }] } };
  const document = {
    plays: [{ play: { name: 'P' }, tasks: [{ task: { name: 'T' }, hosts }] }],
    stats: { a: { unreachable: 1 } },
  };
  const [{ status, cause }] = resultsOf(await runOf(JSON.stringify(document)));
  assert.deepEqual([status, cause], ['unreachable', 'no route']);
});

test("under the free strategy, a runner's copies of an included task are one task", async () => {
  const events = [
    ['a', 'first'],
    ['b', 'first'],
    ['a', 'copy 1'],
    ['b', 'copy 2'],
  ].flatMap(([host, id]) =>
    ['playbook_on_task_start', 'runner_on_ok'].map((event) => ({
      event,
      event_data: { host, task_uuid: id, task: id.slice(0, 4), task_path: `f.yml:${id.length}` },
    })),
  );
  const run = await runOf(events.map((event) => JSON.stringify(event)).join('\n'));
  assert.deepEqual(
    run.plays[0].tasks.map(({ results }) => results.length),
    [2, 2],
  );
});
