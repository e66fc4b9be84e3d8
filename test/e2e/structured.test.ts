import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { openApp } from '../support/app.ts';
import { awxPages, runnerEvents } from '../support/events.ts';
import { fixturePath, playbill, resultOf, resultsOf, saved, scratch } from '../support/read.ts';
import { assertKinds } from '../support/kinds.ts';

const read = (...args) => JSON.parse(playbill(['--json', ...args]).stdout).runs;

test("a runner's directory gives its arguments, and never its environment", () => {
  mkdirSync(join(scratch, 'artifacts/1/job_events'), { recursive: true });
  for (const event of runnerEvents())
    saved(`artifacts/1/job_events/${event.counter}-${event.uuid}.json`, JSON.stringify(event));
  const command = ['podman', 'run', '-e', 'KEY=hunter2', 'image', 'ansible-playbook', 'kinds.yml'];
  saved('artifacts/1/command', JSON.stringify({ command, env: { KEY: 'hunter2' } }));
  for (const path of ['artifacts/1', 'artifacts/1/job_events', 'artifacts']) {
    const [run] = read(join(scratch, path));
    assertKinds(run);
    assert.equal(run.details['The input shows'], 'ansible-playbook kinds.yml');
    assert.doesNotMatch(JSON.stringify(run), /hunter2/);
    assert.ok(resultsOf(run).every(({ line, started }) => line === null && started !== undefined));
  }
});

test("AWX's pages are one job in any order, and a missing page is said", () => {
  const pages = awxPages().map((page, index) =>
    saved(`page${index}.json`, JSON.stringify(page, null, index % 2 ? 2 : 0)),
  );
  const [run, ...others] = read(...pages.toReversed());
  assertKinds(run);
  assert.deepEqual([others, run.caveats], [[], []]);
  assert.match(read(pages[0], pages.at(-1))[0].caveats.join(), /events of this job are not in the input/);
});

test("ARA's database gives each playbook, and is left as it was", () => {
  mkdirSync(join(scratch, 'ara'));
  const bytes = gunzipSync(readFileSync(fixturePath('recorded/ara.sqlite.gz')));
  const path = saved('ara/ansible.sqlite', bytes);
  const [strategies, kinds] = read(path);
  assertKinds(kinds);
  assert.deepEqual([strategies.status, kinds.details.Controller], ['ok', 'jump1']);
  assert.match(kinds.details.Labels, /nightly/);
  assert.equal(resultOf(kinds, 'Delegate', 'alpha').delegate, 'localhost');
  assert.deepEqual([readdirSync(join(scratch, 'ara')), readFileSync(path)], [['ansible.sqlite'], bytes]);
});

test('with several playbooks in the database, the explorer asks which', async (t) => {
  const app = await openApp(t, fixturePath('recorded/ara.sqlite.gz'));
  assert.match(app.screen, /Choose a run[^]*1 [-\d :]+ OK +strategies\.yml[^]*2 [-\d :]+ FAILED +kinds\.yml/);
  await app.press('Enter');
  assert.match(app.pane('Result'), /No route to host.*action: ping.*task path: \/tmp\/shop\/kinds\.yml:9.*started: /);
  await app.press('i');
  assert.match(app.screen, /Controller: jump1/);
});
