// A run is never ok while a line that could not be read may hide a failure.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { outline, play, recap, recorded, runOf } from '../support/read.ts';

const CLEAN = play('Web', ['Try', 'ok: [a]']) + recap({ a: { ok: 1 } });

test('visible colour codes are repaired, however their escape character is spelt', async () => {
  const coloured = recorded('kinds.colour.log');
  const expected = await runOf(coloured);
  for (const spelling of [
    'ESC',
    '^[',
    '\\e',
    '\\033',
    '\\x1b',
    '\\u001b',
    '#033',
    '<0x1b>',
    '%1B',
    '&#27;',
    '?',
    '␛',
    '{esc}',
    '',
  ]) {
    const run = await runOf(coloured.replaceAll('\x1b', spelling));
    assert.deepEqual([outline(run), run.recap, run.caveats], [outline(expected), expected.recap, []], spelling);
  }
});

test("other programs' failures and totals are no reason for doubt", async () => {
  for (const line of [
    'fatal: not a git repository',
    'Download failed: [Errno 111] Connection refused',
    'BUILD FAILED! See the report.',
    'Tests: ok=12 failed=1 skipped=3',
    '[ERROR] lint found 3 problems',
    'What does `fatal: [a]` mean?',
    '\x1b]0;ops@jump\x07$ ls\b\b  \b\b\x0f',
  ]) {
    const run = await runOf(`${CLEAN}${line}\n`);
    assert.deepEqual([run.status, run.caveats], ['ok', []], line);
  }
});
