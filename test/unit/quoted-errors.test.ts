// A task's message can hold any program's errors, and newer versions of Ansible repeat it in the error's chain of causes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, play, recap, runsOf } from '../support/read.ts';

const traceback = (last) => [
  'Traceback (most recent call last):',
  '  File "/opt/tool.py", line 4, in main',
  '    check()',
  last,
];

const ignored = (msg, ...lines) =>
  play('Probe', ['Ask', ...lines, failure('app1', { msg }), '...ignoring']) + recap({ app1: { ok: 1, ignored: 1 } });

for (const [where, text] of Object.entries({
  'a traceback': ignored(
    '[ERROR]: full',
    '[ERROR]: Task failed: [ERROR]: full',
    '',
    ...traceback('ansible.errors.AnsibleError: [ERROR]: full'),
    '',
  ),
  'a cause': ignored(
    'x: ERROR! y',
    "[ERROR]: Task failed: No file 'x: ERROR! y'",
    '',
    '<<< caused by >>>',
    '',
    "No file 'x: ERROR! y'",
    '',
  ),
  'later lines': ignored(
    'one\nlog: [ERROR]: two\nERROR! three',
    '[ERROR]: Task failed: one',
    'log: [ERROR]: two',
    'ERROR! three',
    '',
  ),
  'a repeated result': ignored(
    'x',
    '[ERROR]: Task failed: tool: fatal: [db]: FAILED! => {}',
    '',
    'tool: fatal: [db]: FAILED! => {}',
    '',
  ),
  "an older version's traceback": ignored(
    'MODULE FAILURE',
    'The full traceback is:',
    ...traceback('RuntimeError: ERROR! no licence'),
  ),
})) {
  test(`an error that an ignored failure quotes in ${where} does not fail the run`, async () => {
    assert.deepEqual(
      (await runsOf(text)).map(({ status, caveats }) => [status, caveats]),
      [['ok', []]],
    );
  });
}

test("an error that follows the ignored failure is still the run's", async () => {
  const lines = [
    '[ERROR]: Task failed: no',
    '',
    failure('app1', { msg: 'no' }),
    '...ignoring',
    '[ERROR]: The role x was not found',
  ];
  const [run] = await runsOf(play('Probe', ['Ask', ...lines]) + recap({ app1: { ok: 1, ignored: 1 } }));
  assert.deepEqual([run.status, run.error.text], ['failed', 'The role x was not found']);
});
