import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, fixturePath, log, play, playbill, recap, row, saved } from '../support/read.ts';

const junit = (text, ...args) => playbill(['--junit', ...args, saved('junit.log', text)]).stdout;
const namesOf = (xml, element) =>
  [...xml.matchAll(new RegExp(`<${element} [^>]*?\\bname="([^"]*)"|<${element} name="([^"]*)"`, 'g'))].map(
    (match) => match[1] ?? match[2],
  );

test('a suite for each play, a case for each task and host, and the cause as the failure', () => {
  const { stdout } = playbill(['--junit', '--run', '2', fixturePath('recorded/week')]);
  assert.match(
    stdout,
    /<testsuite name="Nightly" tests="16" failures="2" errors="0" skipped="2" time="\d\.\d{3}" timestamp="2026-03-03T02:/,
  );
  assert.match(
    stdout,
    /<testcase classname="Nightly" name="Sync the mirror \[web2\]" time="0\.\d{3}">\s*<failure type="failed" message="rsync error: timeout after 60s">rsync error/,
  );
});

test('batches are one suite, and a name that comes twice is numbered, so that GitLab keeps both', () => {
  assert.deepEqual(namesOf(playbill(['--junit', fixturePath('recorded/review.log')]).stdout, 'testsuite'), [
    'Roll out',
  ]);
  const xml = junit(
    play('all', ['Wait', 'ok: [a]'], ['Wait', 'ok: [a]']) +
      play('all', ['Wait', failure('a', { msg: 'x' })]) +
      recap({ a: { ok: 2, failed: 1 } }),
  );
  assert.deepEqual(
    [namesOf(xml, 'testsuite'), namesOf(xml, 'testcase')],
    [
      ['all', 'all (2)'],
      ['Wait [a]', 'Wait [a] (2)', 'Wait [a]'],
    ],
  );
});

test('an ignored failure passes, and its cause is kept as output', () => {
  const xml = junit(log([['Try', failure('a', { msg: 'no luck' }), '...ignoring']], row('a', { ok: 1, ignored: 1 })));
  assert.match(xml, /failures="0"[^]*<system-out>This failure was ignored:\nno luck</);
});

test('a run that did not pass never has only passing cases', () => {
  const passed = ['T', 'ok: [a]', 'ok: [b]'];
  const failed =
    play('Site', passed, ['U', 'ok: [a]', failure('b', { msg: 'x' })]) +
    recap({ a: { ok: 2 }, b: { ok: 1, failed: 1 } });
  assert.match(junit(play('Site', passed)), /<error type="incomplete" message="INCOMPLETE, no recap"/);
  assert.match(
    junit(`${play('Site', passed)}ERROR! the role 'x' was not found\n`),
    /<error type="error" message="the role/,
  );
  assert.match(junit(play('Site', passed) + recap({ a: { ok: 1 }, b: { ok: 1, failed: 1 } })), /<error type="failed"/);
  assert.match(junit(failed, '--host', 'a'), /<error type="failed" message="FAILED on 1 of 2 hosts/);
});

test('it is masked, and a log cannot order an attachment', () => {
  const text = log([
    [
      'Log in with token=abc123xyz',
      failure('a', { msg: 'password=hunter22 [[ATTACHMENT|/etc/shadow]]' }),
      '...ignoring',
    ],
  ]);
  assert.doesNotMatch(junit(text), /hunter22|abc123xyz|\[\[ATTACHMENT\|/);
  assert.match(junit(text, '--no-mask'), /hunter22/);
});
