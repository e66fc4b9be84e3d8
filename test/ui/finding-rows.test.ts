// In every view that lists rows, / finds a row and Enter goes to its result.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Ledger } from '../../source/recorder/ledger.ts';
import { recordingsOf } from '../../source/sources/disk/own-store.ts';
import { openApp } from '../support/app.ts';
import { failure, fixturePath, folderWith, inputOf, play } from '../support/read.ts';
import { copyOfRollout } from '../support/recordings.ts';

const DEMO = fixturePath('demo.log');

/** Finds a row of the open view and selects it. */
async function find(app, query, row) {
  await app.press('/');
  await app.type(query);
  assert.match(app.cursors[0], row);
  await app.press('Enter');
  assert.match(app.cursors[0], row, app.screen);
}

async function open(app, task, host?) {
  await app.press('Enter');
  assert.match(app.screen, /2 Tasks/);
  assert.ok(
    app.cursors.some((row) => row.includes(task)),
    app.screen,
  );
  if (host) assert.ok(app.title.startsWith(host), app.title);
}

test('a failure is found by its cause, its task or its host', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('!');
  await find(app, 'free extents', /Take a snapshot/);
  await find(app, 'legacy agent', /Stop the legacy agent/);
  await find(app, 'cache1', /Load the catalogue/);
  await open(app, 'Load the catalogue', 'cache1');
});

test('one host of a cause is found once the hosts are listed', async (t) => {
  const failures = ['alpha', 'beta', 'gamma'].map((host) => failure(host, { msg: 'no room' }));
  const app = await openApp(t, inputOf(play('Site', ['Unpack', ...failures])));
  await app.press('!', 'Space');
  await app.press('/');
  await app.type('gamma');
  assert.doesNotMatch(app.screen, /beta +Unpack/);
  await app.press('Down', 'Enter');
  await open(app, 'Unpack', 'gamma');
});

test("Ansible's own error is found among the failures, and Enter shows it", async (t) => {
  const text = play('Site', ['Unpack', failure('a', { msg: 'no room' })], ['Notify', 'ERROR! The handler is missing']);
  const app = await openApp(t, inputOf(text));
  await app.press('!', 'G');
  await find(app, 'handler', /The handler is missing/);
  await open(app, 'Notify');
  assert.match(app.pane('Result'), /The handler is missing/);
});

test('a task is found in the timings', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('t');
  await find(app, 'wrt conf', /Write the configuration/);
  await open(app, 'Write the configuration');
});

test('a warning is found by its text', async (t) => {
  const warned = (task, text) => [task, `[WARNING]: ${text}`, 'ok: [a]'];
  const text = play('Site', warned('Fetch', 'The mirror is old'), warned('Unpack', 'The disk is slow'), ['End']);
  const app = await openApp(t, inputOf(text));
  await app.press('W');
  await find(app, 'disk', /The disk is slow/);
  await open(app, 'Unpack');
});

test('a finding of the history is found by its kind', async (t) => {
  const app = await openApp(t, fixturePath('recorded/week'));
  await app.press('Enter', 'T');
  await find(app, 'flaky', /Sync the mirror/);
  await open(app, 'Sync the mirror', 'web2');
  assert.match(app.pane('Result'), /rsync error/);
});

test("Enter on a playbook's row in the history opens the selected run", async (t) => {
  const app = await openApp(t, fixturePath('recorded/week'));
  await app.press('Enter', 'T');
  await find(app, 'nightly', /Nightly/);
  await app.press(...'hhhhhh', 'Enter');
  assert.match(app.screen, /2 Tasks/);
  assert.match(app.lines[0], /OK on 3 hosts/);
});

test('a host is found among all the runs of a deployment, and Enter goes to its failure', async (t) => {
  process.env.XDG_STATE_HOME = folderWith({});
  const folder = recordingsOf('/tmp/rollout');
  for (const name of ['a', 'b']) copyOfRollout(undefined, {}, join(folder, name));
  const app = await openApp(t, folder, { ledger: new Ledger(), run: 2 });
  await app.press('H', 'Tab');
  await find(app, 'shop2', /^shop2/);
  await open(app, 'Join the balancer', 'shop2');
  await app.press('Esc');
  await find(app, 'failed', /^shop4/);
  await open(app, 'Try the queue', 'shop4');
});

test('a difference from the dry run is found by its host', async (t) => {
  const dry = play('Site', ['Migrate', 'skipping: [alpha]'], ['Restart', 'skipping: [beta]']);
  const real = play('Site', ['Migrate', 'changed: [alpha]'], ['Restart', 'changed: [beta]']);
  const app = await openApp(t, [inputOf(dry), inputOf(real)], { run: 2 });
  await app.press('C', 'D');
  await find(app, 'beta', /Restart/);
  await open(app, 'Restart', 'beta');
  assert.ok(app.cursors.includes('changed beta'), 'the result is that of the real run');
});
