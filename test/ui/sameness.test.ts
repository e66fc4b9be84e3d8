import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { failure, inputOf, log, row } from '../support/read.ts';

const open = (t, ...lines) => openApp(t, inputOf(log([['T', ...lines]])), { width: 80, height: 30 });
const result = (host, data) => `ok: [${host}] => ${JSON.stringify(data)}`;

function withDiff(host, added, body = ' => {"changed": true}') {
  const source = `/home/ops/.ansible/tmp/ansible-local-77x/tmp${host}k2/app.j2`;
  return `--- before: /etc/app.conf\n+++ after: ${source}\n@@ -1 +1 @@\n-port=1\n+${added}\n\nchanged: [${host}]${body}`;
}

test('c and d tell results apart by their diffs', async (t) => {
  const app = await open(t, withDiff('h1', 'port=2'), withDiff('h2', 'port=9'), withDiff('h3', 'port=2'));
  await app.press('c');
  assert.match(app.pane('Hosts'), /^changed h2 diff: \+port=9 ▸ changed 2 hosts diff: \+port=2/);
  await app.press('g', 'd', 'j', 'd');
  assert.match(app.screen, /-\+port=9\n +\+\+port=2/);
  assert.doesNotMatch(app.screen, /the same/);
});

test("so they do by the diffs of a loop's items", async (t) => {
  const item = ' => (item=x) => {"changed": true}';
  const app = await open(t, withDiff('h1', 'port=2', item), withDiff('h2', 'port=9', item));
  await app.press('c');
  assert.match(app.screen, /2 groups/);
});

const UNSEEN = {
  'no bodies': ['ok: [h1]', 'ok: [h2]'],
  'bodies that no_log hid': [result('h1', { censored: 'hidden' }), result('h2', { censored: 'hidden' })],
  'loops with no bodies': ['ok: [h1] => (item=x)', 'ok: [h2] => (item=x)'],
};

for (const [name, lines] of Object.entries(UNSEEN)) {
  test(`results with ${name} are not called the same`, async (t) => {
    const app = await open(t, ...lines);
    await app.press('3', 'd', 'j', 'd');
    assert.match(app.screen, /cannot tell whether they differ/);
    await app.press('Esc', 'c');
    assert.match(app.screen, /no fields to compare[^]*2 hosts +\(fields not in the log\)/);
  });
}

test('equal bodies are called the same, and a `start` that is no time is a difference', async (t) => {
  const app = await open(
    t,
    result('h1', { start: 2048 }),
    result('h2', { start: 2048 }),
    result('h3', { start: 4096 }),
  );
  await app.press('3', 'd', 'j', 'd');
  assert.match(app.screen, /The two results are the same/);
  await app.press('Esc', 'c');
  assert.match(app.pane('Hosts'), /^ok h3 start: 4096 ▸ ok 2 hosts start: 2048/);
});

test('C compares the run on the screen with the one before it, whatever was compared earlier', async (t) => {
  const run = (line, counts) => log([['T', line]], row('a', counts));
  const text =
    run('ok: [a]', { ok: 1 }) + run('changed: [a]', { ok: 1, changed: 1 }) + run(failure('a', {}), { failed: 1 });
  const app = await openApp(t, inputOf(text));
  await app.press('C');
  assert.match(app.screen, /Comparing run 2 \(ok\) with run 3/);
  await app.press('R', '2', 'Enter', 'C');
  assert.match(app.screen, /Comparing run 1 \(ok\) with run 2/);
  await app.press('R', '1', 'Enter', 'C');
  assert.match(app.lines.at(-1), /no earlier run/);
});
