import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BUNDLE, quote } from '../../scripts/pty.ts';
import { fixturePath, playbill } from '../support/read.ts';
import { DEMO, folderWithPipes, sh } from '../support/shell.ts';

const PLAYBILL = `${quote(process.execPath)} ${quote(BUNDLE)}`;

test('a named pipe is read to its end, and gives the same run as the file', () => {
  const { folder } = folderWithPipes('pipe');
  const { stdout, stderr } = sh(`cat ${DEMO} > pipe & ${PLAYBILL} --json pipe`, folder);
  assert.equal(stderr, '');
  const [file] = JSON.parse(playbill(['--json', fixturePath('demo.log')]).stdout).runs;
  assert.deepEqual(JSON.parse(stdout).runs, [{ ...file, source: 'pipe' }]);
});

test('a named pipe that is closed with nothing in it is an error', () => {
  const { status, stderr } = sh(`: > pipe & ${PLAYBILL} --summary pipe`, folderWithPipes('pipe').folder);
  assert.equal(status, 2);
  assert.match(stderr, /pipe.*empty/);
});
