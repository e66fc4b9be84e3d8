import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { banner, failure, play, playbill, recap, runsOf } from '../support/read.ts';
import { verdict } from '../support/unfinished.ts';

const ok = (...hosts) => hosts.map((host) => `ok: [${host}]`);
const fails = (host) => failure(host, { msg: 'full' });
const ABORT = banner('NO MORE HOSTS LEFT');

const ROLLOUT =
  play('Roll', ['Drain', ...ok('a', 'b')], ['Deploy', ...ok('a', 'b')]) +
  play('Roll', ['Drain', ...ok('e', 'c', 'd')], ['Deploy', fails('d'), 'skipping: [c]', ...ok('e')]) +
  ABORT +
  recap({ a: { ok: 2 }, b: { ok: 2 }, c: { ok: 1, skipped: 1 }, d: { ok: 1, failed: 1 }, e: { ok: 2 } });

const SILENT = play('Site', ['Check', fails('a'), ...ok('b')]) + recap({ a: { failed: 1 }, b: { ok: 1 } });

test('an abort stops the hosts of the last batch, and not those of earlier ones', async () => {
  assert.deepEqual(await verdict(ROLLOUT), ['failed', true, 'c,d,e', '']);
  const { stdout } = playbill([], { input: ROLLOUT });
  assert.match(stdout, /FAILED on 1 of 5 hosts, aborted[^]*2 hosts did not finish.*\n +c, e, stopped after Deploy/);
  assert.match(stdout, /--limit c,d,e\n.*\n +Ansible gave up here, so any later batch or play never started/);
});

test('where a run ends at a failed task with no banner, the others may not have finished', async () => {
  assert.deepEqual(await verdict(SILENT), ['failed', false, 'a', 'b']);
  assert.match(
    playbill([], { input: SILENT }).stdout,
    /1 host may not have finished[^]*--limit a\n.*\n +This leaves out 1 host/,
  );
  const then = (...lines) => play('Site', ['Check', fails('a'), ...ok('b')], ['Next', ...lines]);
  assert.deepEqual(await verdict(then(...ok('a', 'b')) + recap({ a: { ok: 1, failed: 1 }, b: { ok: 2 } })), [
    'failed',
    false,
    'a',
    'b',
  ]);
  assert.deepEqual(await verdict(then(...ok('b')) + recap({ a: { failed: 1 }, b: { ok: 2 } })), [
    'failed',
    false,
    'a',
    '',
  ]);
});

test('--retry prints a host a line, obeys --run and --host, and exits 1 with none', () => {
  const retry = (input, ...flags) => {
    const { stdout, status } = playbill(['--retry', ...flags], { input });
    return [stdout, status];
  };
  const passed = play('Site', ['T', ...ok('a')]) + recap({ a: { ok: 1 } });
  assert.deepEqual(retry(ROLLOUT), ['c\nd\ne\n', 0]);
  assert.deepEqual(retry(passed), ['', 1]);
  assert.deepEqual(retry(ROLLOUT + passed, '--run', '1', '--host', '!d'), ['c\ne\n', 0]);
  assert.match(playbill(['--retry'], { input: SILENT }).stderr, /may not have finished/);
  assert.match(playbill(['--retry'], { input: 'ERROR! the playbook: x could not be found\n' }).stderr, /did not pass/);
});

test('--limit keeps a lone host with a space in its name whole', () => {
  assert.match(playbill([], { input: play('Site', ['T', fails('Lab PC')]) }).stdout, /--limit 'Lab PC,'/);
});

const CLEAN = play('Web', ['Try', 'ok: [a]']) + recap({ a: { ok: 1 } });
const FAILED = play('Db', ['Dump', failure('d', { msg: 'locked' })]) + recap({ d: { failed: 1 } });

test('what looks like a failure or a recap row, or is not text, keeps a run from being ok, and its line is named', async () => {
  const line = CLEAN.split('\n').length;
  for (const [tail, look] of [
    ['xfatal: [d]: FAILED! => {"msg": "locked"}', /a failure/],
    ['fat§al: [d]: FAI§LED! => {"msg": "see [WARNING]: above"}', /a failure/],
    ['{"log": "fatal: [d]: UNREACHABLE! => {}\\n"}', /a failure/],
    ["ERR~OR! the role 'x' was not found", /a failure/],
    ['d | ok=1 changed=0 unreachable=0 failed=1', /a row of a recap/],
    ['d : ok=0 changed=0 unreach§able=1 failed=0', /a row of a recap/],
    [Buffer.from(FAILED.trimStart(), 'utf16le'), /not text/],
    [gzipSync(FAILED), /not text/],
    ['\0'.repeat(500), /not text/],
  ]) {
    const input = Buffer.concat([Buffer.from(CLEAN), Buffer.from(tail)]);
    const [run] = await runsOf(input);
    assert.deepEqual([run.status, run.recap_check.agrees], ['incomplete', false], String(tail));
    assert.match(run.caveats[0], new RegExp(`^Line ${line} .*${look.source}`));
  }
  const { stdout, status } = playbill(['--exit-code'], { input: `${CLEAN}\0\0\0\0` });
  assert.deepEqual(
    [status, /INCOMPLETE, partly unread[^]*Line \d+ is not text/.test(stdout), /add up/.test(stdout)],
    [1, true, false],
  );
});

test('UTF-8 that is appended to UTF-16, or text to gzip, is not passed over', () => {
  for (const start of [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), gzipSync(CLEAN)]) {
    const { status, stdout, stderr } = playbill(['--exit-code'], {
      input: Buffer.concat([start, Buffer.from(FAILED)]),
    });
    assert.notEqual(status, 0);
    assert.match(stdout + stderr, /is not text|gzip data is damaged/);
  }
});
