import assert from 'node:assert/strict';
import { test } from 'node:test';
import { banner, failure, fixture, play, recap, runOf } from '../support/read.ts';
import { verdict } from '../support/unfinished.ts';

const ok = (...hosts) => hosts.map((host) => `ok: [${host}]`);
const fails = (host) => failure(host, { msg: 'full' });
const ABORT = banner('NO MORE HOSTS LEFT');

test('with results hidden, a host that only the recap names was stopped if there is just one play', async () => {
  const end = ABORT + recap({ a: { failed: 1 }, b: { ok: 1 } });
  assert.deepEqual(await verdict(play('Site', ['T', fails('a')]) + end), ['failed', true, 'a,b', '']);
  assert.deepEqual(await verdict(play('Site') + play('Site', ['T', fails('a')]) + end), ['failed', false, 'a', 'b']);
});

test('an error stops all hosts of its play; a missing role, those that did not skip it', async () => {
  const start = (...lines) => play('Site', ['First', ...ok('a', 'b')], ['Role', ...lines, 'ERROR! not found']);
  assert.deepEqual(await verdict(start()), ['failed', true, 'a,b', '']);
  const rest = `${banner('TASK [Last]')}ok: [b]\n${recap({ a: { ok: 1 }, b: { ok: 2, skipped: 1 } })}`;
  assert.deepEqual(await verdict(start('skipping: [b]') + rest), ['failed', true, 'a', '']);
});

test('a failed run_once task stops the hosts that were in step with it, even if it is rescued', async () => {
  const start = [
    ['First', ...ok('a', 'b')],
    ['Once', fails('a')],
  ];
  assert.deepEqual(await verdict(play('Site', ...start) + recap({ a: { ok: 1, failed: 1 }, b: { ok: 1 } })), [
    'failed',
    true,
    'a,b',
    '',
  ]);
  const rescued = (...hosts) =>
    play('Site', ...start, ['Mend', ...ok(...hosts)]) + recap({ a: { ok: 2, rescued: 1 }, b: { ok: hosts.length } });
  assert.deepEqual(await verdict(rescued('a')), ['failed', true, 'b', '']);
  assert.deepEqual(await verdict(rescued('a', 'b')), ['ok', false, '', '']);
});

test('where the play never shows the other hosts, a rescued failure passes with a caveat', async () => {
  const text = play('One', ['T', ...ok('a', 'b')]) + play('Two', ['Once', fails('a')], ['Mend', ...ok('a')]);
  const run = await runOf(text + recap({ a: { ok: 2, rescued: 1 }, b: { ok: 1 } }));
  assert.equal(run.status, 'ok');
  assert.match(run.caveats[0], /The log has no result for b .* run_once/);
});

test("a failure in one host's own include or handler stops no other", async () => {
  const end = recap({ a: { ok: 2, rescued: 1 }, b: { skipped: 1 } });
  const included = play(
    'Site',
    ['Include', 'skipping: [b]', 'included: /srv/x.yml for a'],
    ['Try', fails('a')],
    ['Mend', ...ok('a')],
  );
  assert.deepEqual(await verdict(included + end), ['ok', false, '', '']);
  const handler = `${play('Site', ['T', 'changed: [a]', ...ok('b')])}${banner('RUNNING HANDLER [H]')}${fails('a')}\n`;
  assert.deepEqual(await verdict(handler + recap({ a: { ok: 1, changed: 1, failed: 1 }, b: { ok: 1 } })), [
    'failed',
    false,
    'a',
    'b',
  ]);
});

test('a host whose error was cleared is not retried, and the run says why', async () => {
  const run = await runOf(
    play('One', ['T', fails('a'), ...ok('b')]) +
      play('Two', ['T', ...ok('a', 'b')]) +
      recap({ a: { ok: 1, failed: 1 }, b: { ok: 2 } }),
  );
  assert.deepEqual([run.status, run.retry_hosts], ['failed', []]);
  assert.match(run.caveats[0], /failed and then ran a later play/);
});

test('a play for one host casts no doubt on a host that had no more plays', async () => {
  const run = await runOf(fixture('demo.log'));
  assert.deepEqual(run.unfinished, []);
  assert.deepEqual(run.caveats, []);
});
