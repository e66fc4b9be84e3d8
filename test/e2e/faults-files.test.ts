// Full disks, and names that Node cannot take.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PLAYBILL } from '../../scripts/pty.ts';
import { CAUSE, DEMO, sh } from '../support/shell.ts';

for (const flag of [
  '--summary',
  '--markdown',
  '--json',
  '--csv',
  '--junit',
  '--retry',
  '--help',
  '--version',
  '--completion=fish',
]) {
  test(`${flag} to a full disk is one line and status 2`, () => {
    const { stderr, status } = sh(`${PLAYBILL} ${flag} ${DEMO} >/dev/full`);
    assert.deepEqual([stderr, status], ['playbill: cannot write to standard output: no space left on device\n', 2]);
  });
}

test('a report of which the disk takes only the start is not passed off as written', () => {
  const { stderr, status } = sh(`ulimit -f 1; ${PLAYBILL} --summary ${DEMO} >report`);
  assert.deepEqual([stderr, status], ['playbill: cannot write to standard output: file too large\n', 2]);
});

test('a full disk on standard error does not change the exit status', () => {
  assert.equal(sh(`${PLAYBILL} missing.log 2>/dev/full`).status, 2);
  assert.equal(sh(`${PLAYBILL} --csv ${DEMO} 2>/dev/full`).status, 0);
});

test('a reader that has seen enough is no fault', () => {
  assert.equal(sh(`{ ${PLAYBILL} --json ${DEMO}; echo $? >&2; } | true`).stderr, '0\n');
});

test('a full TMPDIR is named as the reason that a gzip file cannot be read', () => {
  const { stderr, status } = sh(`gzip <${DEMO} >run.gz; ulimit -f 1; TMPDIR=. ${PLAYBILL} run.gz`);
  assert.deepEqual(
    [stderr, status],
    ['playbill: run.gz: cannot keep a temporary copy in . (TMPDIR): file too large\n', 2],
  );
});

const LATIN_1 = `name=$(printf 'caf\\351.log'); cp ${DEMO} "$name"`;

test('a name that is not UTF-8 is not called missing, and the advice works', () => {
  const { stderr, stdout } = sh(`${LATIN_1}; ${PLAYBILL} "$name"; ${PLAYBILL} <"$name"`);
  assert.match(stderr, /^playbill: caf.\.log: has a name that is not valid UTF-8.*pipe it in\n$/);
  assert.ok(stdout.includes(CAUSE));
});

test('in a folder such a name is skipped with the same reason, and a real U+FFFD is read', () => {
  const { stdout, stderr } = sh(`${LATIN_1}; cp ${DEMO} real\ufffd.log; ${PLAYBILL} --json .`);
  assert.match(stderr, /^playbill: skipped .*caf.\.log.* not valid UTF-8[^\n]*\n$/);
  assert.equal(JSON.parse(stdout).runs.length, 1);
});
