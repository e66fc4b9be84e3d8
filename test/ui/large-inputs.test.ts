import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { inputOf, log, row, runOf } from '../support/read.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const wordFor = (number) => String(number).replace(/\d/g, (digit) => 'ghjklmnpqr'[digit]);
const loop = (host, last) =>
  times(2000, (at) => `ok: [${host}] => (item=${at}) => {"msg": "${at === 1999 ? last : 'same'}"}`);
const LOOPS = log([['Loop', ...loop('a', 'one'), ...loop('b', 'one'), ...loop('c', 'two')]]);

test('Esc leaves a grouping that is under way', async (t) => {
  const app = await openApp(t, inputOf(LOOPS));
  // Each look at the clock finds it a second on, so that any work seems long.
  let now = performance.now();
  t.mock.method(performance, 'now', () => (now += 1000));
  app.ink.stdin.write('c');
  await app.waitFor(/grouping… \d+%/);
  await app.press('Esc');
  assert.doesNotMatch(app.pane('Hosts') + app.lines.find((line) => line.includes('3 Hosts')), /group/);
});

test('the result pane shows the first errors and counts the rest, and each host is stopped once', async (t) => {
  const errors = times(30, (at) => `ERROR! the role ${wordFor(at)} was not found\n`);
  const text = log([['Include', 'ok: [a]', 'ok: [b]', ...errors]], `${row('a', { ok: 1 })}\n${row('b', { ok: 1 })}`);
  const run = await runOf(text);
  assert.deepEqual([run.errors.length, run.retry_hosts], [30, ['a', 'b']]);
  const app = await openApp(t, inputOf(text), { height: 200 });
  assert.match(app.pane('Result'), /10 more errors: press ! to see them all/);
});

test('of very many variants, z shows the rarest and the commonest, and counts the rest', async (t) => {
  const edit = (host, value) =>
    `--- before: /etc/x\n+++ after: /etc/x\n@@ -1 +1 @@\n-0\n+${value}\n\nchanged: [${host}]`;
  const edits = [...times(600, (at) => edit(`h${at}`, wordFor(at))), edit('a', 'usual'), edit('b', 'usual')];
  const app = await openApp(t, inputOf(log([['Set', ...edits]])));
  await app.press('D', 'z');
  assert.match(app.screen, /500 rarest variants and the commonest.*100 more/s);
  await app.press('G');
  assert.match(app.screen, /Variant 601 of 601, on 2 hosts/);
});
