import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { failure, fixturePath, inputOf, log, row } from '../support/read.ts';

const DEMO = fixturePath('demo.log');
const SMALL = { width: 80, height: 24 };

test('among equal matches failures come first and skipped tasks last, and other runs are listed by number', async (t) => {
  const first = log([['Prune cache, old', 'ok: [a]']], row('a', { ok: 1 }));
  const second = log([
    ['Prune cache', 'skipping: [a]'],
    ['Prune cache again', 'ok: [a]'],
    ['Prune cache, and then a lot of other words', failure('a', { msg: 'x' })],
  ]);
  const app = await openApp(t, inputOf(first + second));
  await app.press('/');
  await app.type('prune cache');
  assert.match(
    app.pane('Find'),
    /FAILED Prune cache, and.* ok Prune cache again Site ok Prune cache, old Site run 1 skipped Prune cache Site$/,
  );
  await app.press('Down', 'Down', 'Enter');
  assert.deepEqual([/run 1\/2/.test(app.lines[0]), app.cursors[1]], [true, 'ok Prune cache, old']);
});

test('an abbreviation finds a task, underlines its letters, and previews what Enter opens', async (t) => {
  const app = await openApp(t, DEMO, SMALL);
  await app.press('/');
  await app.type('instdock');
  assert.match(app.cursors[0], /^changed Install Docker \(base\)/);
  assert.deepEqual(app.styled(4), ['Inst', 'Dock']);
  assert.match(app.screen, /changed on web1, web2, web3, web4; skipped on db1, lb1\n.*\n +stdout: Docker version/);
  await app.press('Enter');
  assert.match(app.cursors[1], /^changed Install Docker/);
});

test('a host and a play have previews too', async (t) => {
  const app = await openApp(t, DEMO, SMALL);
  await app.press('/');
  await app.type('web2');
  assert.match(app.screen, /results in 12 tasks.*\n +FAILED +Wait for the services/);
  await app.press('Ctrl-u');
  await app.type('deploy the shop');
  assert.match(app.screen, /10 tasks: 2 failed/);
});

test('Ctrl-f makes a filter of the query, unless that would leave no task', async (t) => {
  const app = await openApp(t, DEMO, SMALL);
  await app.press('/');
  await app.type('web2.shop');
  await app.press('Ctrl-f');
  assert.match(app.screen, /No task of this run is a close match for "web2.shop"/);
  await app.press('Ctrl-u');
  await app.type('install');
  await app.press('Ctrl-f');
  assert.match(app.screen, /Filter: search "install"[^]*2 Tasks \d\/2 [^]*The filter keeps 2 tasks in 1 play/);
});

test('Enter takes the match of all that was typed, even if the search has not caught up', async (t) => {
  const names = [...Array.from({ length: 3000 }, (_, number) => `Open port ${number}`), 'Pre-fetch the image'];
  const app = await openApp(t, inputOf(log(names.map((name) => [name, 'ok: [a]']))));
  await app.press('/');
  await app.type('zzz');
  assert.match(app.screen, /No name matches/);
  await app.type('\x15prefetch\r');
  assert.equal(app.cursors[1], 'ok Pre-fetch the image');
});

test('hosts, statuses, runs and commands are found by the same abbreviations, which are underlined', async (t) => {
  const app = await openApp(t, [fixturePath('demo-earlier.log'), DEMO], SMALL);
  for (const [key, query, chosen] of [
    ['@', 'wb3', /^web3/],
    ['s', 'unrch', /unreachable/],
    ['R', 'erlr', /^1 /],
    [':', 'tmln', /timeline/],
  ]) {
    await app.press(key);
    await app.type(query);
    assert.match(app.cursors[0], chosen);
    if (key !== 'R') assert.ok(app.styled(4).join('').startsWith(query));
    await app.press('Esc');
  }
});

test('in the status menu, Space ticks what was typed and j still moves', async (t) => {
  const app = await openApp(t, DEMO, SMALL);
  await app.press('s', 'j', 'Space', 'c', 'h', 'g', 'Space', 'Enter');
  assert.match(app.screen, /Filter: status failed,unreachable,changed/);
});

test('/ in a view narrows its rows, Enter selects one among all, and Esc leaves the cursor where it was', async (t) => {
  const edit = (file) => `--- before: ${file}\n+++ after: ${file}\n@@ -1 +1 @@\n-0\n+1\n\nchanged: [a]`;
  const files = ['/etc/hosts', '/etc/nginx/nginx.conf', '/etc/motd'];
  const app = await openApp(t, inputOf(log(files.map((file, index) => [`Edit ${index}`, edit(file)]))), SMALL);
  await app.press('D', '/');
  await app.type('ngxconf');
  assert.deepEqual([/nginx\.conf/.test(app.cursors[0]), /motd/.test(app.screen)], [true, false]);
  assert.ok(app.styled(4).includes('conf'));
  await app.press('Enter');
  assert.deepEqual([/nginx\.conf/.test(app.cursors[0]), /motd/.test(app.screen)], [true, true]);
  await app.press('/', 'm', 'o', 'Esc');
  assert.match(app.cursors[0], /nginx\.conf/);
});

test('in a run with no task the finder says so, and not that nothing matches', async (t) => {
  const broken = 'ERROR! the playbook: site.yml could not be found\n';
  const app = await openApp(
    t,
    inputOf(`${log([['Install', 'ok: [a]']], row('a', { ok: 1 }))}ansible-playbook site.yml\n${broken}`),
  );
  await app.press('2', '/');
  assert.match(app.screen, /This run has no tasks\. Type to search the other runs\./);
  await app.press('z', 'q');
  assert.match(app.screen, /No name matches/);
});
