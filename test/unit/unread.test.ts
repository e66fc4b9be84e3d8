// A run is never ok while a line that could not be read may hide a failure.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { resultLines, play, recap, recorded, runOf } from '../support/read.ts';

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
    assert.deepEqual([resultLines(run), run.recap, run.caveats], [resultLines(expected), expected.recap, []], spelling);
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

test('a second callback may repeat a failure, but no other failure passes for a repeat', async () => {
  const fatal = 'fatal: [b]: FAILED! => {"msg": "jammed"}';
  const repeat = (host, task, msg) => `[${host}]: Ansible FAILED! => playbook: s.yml; TASK: ${task}; {"msg": "${msg}"}`;
  const agrees = async (lines, after = '', counts: object = { failed: 1 }) => {
    const text = play('Web', ['Load', 'ok: [a]', ...lines]) + recap({ a: { ok: 1 }, b: counts }) + after;
    return (await runOf(text)).recap_check.agrees;
  };
  assert.equal(await agrees([fatal, repeat('b', 'Load', 'All items completed')]), true);
  assert.equal(await agrees([fatal, 'alert: b FAILED! => with {"msg": "jammed"}']), true);
  assert.equal(await agrees([fatal], `\nERROR MESSAGE SUMMARY ****\n${repeat('b', 'Load', 'jammed')}\n`), true);
  assert.equal(await agrees([fatal, repeat('a', 'Load', 'jammed')]), false);
  assert.equal(await agrees([fatal, repeat('b', 'Start', 'torn')]), false);
  assert.equal(await agrees([fatal, repeat('b', 'Load', 'jammed') + repeat('a', 'Load', 'jammed')]), false);
  assert.equal(await agrees([fatal, '...ignoring', repeat('b', 'Load', 'jammed')], '', { ok: 1, ignored: 1 }), false);
});
