import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findCause, headline } from '../source/diagnosis/cause.ts';

const TRACEBACK = 'Traceback (most recent call last):\n  File "m.py", line 3\nKeyError: 7';
const MODULE_FAILURE = 'MODULE FAILURE\nSee stdout/stderr for the exact error';

const CASES = [
  ['a message that says something', { msg: 'No package matching x', stderr: 'noise' }, 'No package matching x'],
  ['stderr, past an empty phrase', { msg: 'non-zero return code', stderr: 'denied\n', stdout: 'trying' }, 'denied'],
  [
    'the same in the words of 2.19',
    { msg: 'The command exited with a non-zero return code.', stderr: 'denied' },
    'denied',
  ],
  ['stdout, with no stderr', { msg: 'non-zero return code', stderr: '', stdout: 'E: no' }, 'E: no'],
  [
    'the first failed item',
    { msg: 'All items completed', results: [{ stderr: 'fine' }, { failed: true, msg: 'second' }] },
    'second',
  ],
  ['stderr in a nested object', { results: { returncode: 0, stderr: 'not found', results: [{}] } }, 'not found'],
  ['stderr in a msg that is an object', { msg: { cmd: 'oc', stderr: 'refused' } }, 'refused'],
  [
    "never the task's own arguments",
    { rc: 2, cmd: ['ls', 'x'], invocation: { module_args: { msg: 'hello' } } },
    'rc 2: ls x',
  ],
  ["a module's crash", { msg: MODULE_FAILURE, module_stderr: TRACEBACK }, TRACEBACK],
  [
    'the same through a terminal',
    { msg: MODULE_FAILURE, module_stderr: 'Shared connection to a closed.\r\n', module_stdout: TRACEBACK },
    `${TRACEBACK}\nShared connection to a closed.`,
  ],
  ['failed_when', { rc: 0, failed_when_result: true, stdout: '' }, 'failed_when was true'],
  ['an assertion', { msg: 'Assertion failed', assertion: 'x > 1' }, 'Assertion failed: x > 1'],
  ['a list of messages', { msg: ['one', 'two'] }, 'one\ntwo'],
  ['no_log', { censored: 'the output has been hidden' }, 'the output has been hidden'],
];

for (const [name, data, expected] of CASES)
  test(`the cause is ${name}`, () => assert.equal(findCause(data).text, expected));

test("a cause's headline is the line that says most", () => {
  assert.equal(headline(TRACEBACK), 'KeyError: 7');
  assert.equal(
    headline('Reading lists\nWarning: cannot cache\nE: Unable to locate package x'),
    'E: Unable to locate package x',
  );
  assert.equal(headline('Job failed:\nport in use'), 'Job failed: port in use');
});
