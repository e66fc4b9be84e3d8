import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findCause } from '../../source/diagnosis/cause/cause.ts';
import { headline } from '../../source/diagnosis/cause/excerpt.ts';
import { failure, log, resultOf, resultsOf, row, runOf } from '../support/read.ts';

const MODULE_FAILURE = 'MODULE FAILURE\nSee stdout/stderr for the exact error';
const RULE = '#'.repeat(30);
const until = (count) => `the until condition was still false after ${count}`;
const APT = "'apt-get install mill' failed: E: Sub-process /usr/bin/dpkg returned an error code (1)";

const CASES = [
  [
    'the condition, and not the boilerplate of 2.19',
    { msg: 'Task failed: Action failed: Unknown error.', failed_when_result: true },
    'failed_when was true',
  ],
  [
    'in a field of any name',
    { outcome: 'The quota of 3 volumes was exceeded: access denied' },
    'The quota of 3 volumes was exceeded: access denied',
  ],
  [
    'in `message`, past the boilerplate of 2.19',
    { msg: 'Unknown error.', message: 'the file has two documents' },
    'the file has two documents',
  ],
  [
    'beside a vague message',
    { msg: 'Request failed', answer: 'HTTP Error 403: Forbidden', url: '/a' },
    'Request failed\nHTTP Error 403: Forbidden',
  ],
  [
    'deep in a reply',
    {
      msg: 'Could not create the bucket',
      reply: { Error: { Code: 'Taken', Message: 'somebody else owns that name' } },
    },
    'Could not create the bucket\nsomebody else owns that name',
  ],
  [
    'in the lines of a list that speak of it',
    { journal: ['started the pump', 'valve 2 failed to open', 'valve 3 failed to open'] },
    'valve 2 failed to open\nvalve 3 failed to open',
  ],
  ['not in a path or a state', { dest: '/var/log/error', state: 'failed' }, 'the result gives no reason'],
  [
    'not in what the task was given',
    { item: 'no such file', invocation: { module_args: { line: 'error: denied' } } },
    'the result gives no reason',
  ],
  [
    'not beside a message that explains itself',
    { msg: 'The port is already taken', note: 'an older error was cleared' },
    'The port is already taken',
  ],
  [
    "in dpkg's lines",
    {
      msg: APT,
      stderr: APT.slice(31),
      stdout: 'Unpacking mill\ndpkg: error processing package mill:\n its script returned 3\nDone',
    },
    `${APT}\ndpkg: error processing package mill:\n its script returned 3`,
  ],
  [
    'in the output behind make',
    { rc: 2, stderr: 'make: *** [all] Error 1', stdout: 'cc -c a.c\na.c:3: error: no such type\nleaving' },
    'make: *** [all] Error 1\na.c:3: error: no such type',
  ],
  [
    'never a framed banner',
    {
      msg: MODULE_FAILURE,
      module_stderr: `${RULE}\nErrors are reported to the desk\n${RULE}\n`,
      module_stdout: 'the shell is locked',
    },
    'the shell is locked',
  ],
  [
    'never what ssh prints beside a terminal',
    {
      msg: MODULE_FAILURE,
      module_stderr: 'No such luck, says the sign\nConnection to a closed.',
      module_stdout: 'the shell is locked',
    },
    'the shell is locked',
  ],
  [
    'never a legal notice',
    {
      unreachable: true,
      msg: 'Failed to connect to the host via ssh: \nUnauthorized access is prohibited.\nop@a: Too many tries',
    },
    'Failed to connect to the host via ssh: op@a: Too many tries',
  ],
  [
    "still a command's own framed error",
    { rc: 1, stderr: `${RULE}\nthe disk is full\n${RULE}` },
    `${RULE}\nthe disk is full\n${RULE}`,
  ],
  [
    'never a message of success',
    { msg: 'OK (12 bytes)', status: 200, failed_when_result: true },
    'failed_when was true',
  ],
  [
    'the retries, and not a success below them',
    { attempts: 5, msg: 'OK (2 bytes)', state: { message: 'Reconcile succeeded' } },
    until('5 attempts'),
  ],
  [
    'the retries, and then the last error',
    { attempts: 3, rc: 1, stderr: 'connection refused' },
    `${until('3 attempts')}\nconnection refused`,
  ],
  [
    'the retries, and then what the object says',
    { attempts: 9, found: [{ conditions: [{ message: 'it lacks one replica' }] }] },
    `${until('9 attempts')}\nit lacks one replica`,
  ],
  ['the error alone, after one attempt', { attempts: 1, rc: 1, stderr: 'connection refused' }, 'connection refused'],
];

for (const [name, data, expected] of CASES)
  test(`the reason is ${name}`, () => assert.equal(findCause(data).text, expected));

test('the headline is the reason, and not the status that was passed on or the count of retries', () => {
  assert.equal(
    headline(`${APT}\ndpkg: error processing mill:\n it has no space left`),
    'dpkg: error processing mill: it has no space left',
  );
  assert.equal(headline(`${until('3 attempts')}\nconnection refused`), 'connection refused');
});

const causesOf = async (...lines) => resultsOf(await runOf(log([['Try', ...lines]]))).map(({ cause }) => cause);
const FATAL = 'fatal: [a]: FAILED! =>';

const PASTES = [
  [
    'inner quotes with no backslash',
    [`${FATAL} {"changed": false, "msg": "the key "north" was not found", "rc": 1}`],
    'the key "north" was not found',
  ],
  [
    'the same in stderr',
    [`${FATAL} {"msg": "non-zero return code", "rc": 2, "stderr": "ls: "a", "b" denied now"}`],
    'ls: "a", "b" denied now',
  ],
  [
    'a cut in a field of any name',
    [`${FATAL} {"changed": false, "response": "HTTP Error 500: the pool is exha`],
    'HTTP Error 500: the pool is exha',
  ],
  ['typographic quotes', [`${FATAL} {“changed”: false, “msg”: “the gate is shut”}`], 'the gate is shut'],
  ['a body on the next line', [FATAL, '{"msg": "the gate is shut"}'], 'the gate is shut'],
  ['a body after a blank line', [FATAL, '', '  {', '    "msg": "the gate is shut"', '  }'], 'the gate is shut'],
  [
    'flat YAML',
    [
      `${FATAL} changed=true`,
      'cmd:',
      '- load',
      'msg: non-zero return code',
      'rc: 1',
      'stderr: |-',
      'load: no such table',
      'try again',
      'stdout: ""',
    ],
    'load: no such table\ntry again',
  ],
  ['YAML with one space left', [FATAL, ' changed: false', ' msg: the gate is shut'], 'the gate is shut'],
  [
    'real line breaks in a string',
    [
      `${FATAL} {"changed": false, "msg": "Warning: Permanently added 'a' to the list of known hosts.`,
      'no route',
      'giving up"}',
    ],
    'no route\ngiving up',
  ],
];

for (const [name, lines, expected] of PASTES)
  test(`a paste keeps its reason with ${name}`, async () =>
    assert.deepEqual(await causesOf(...lines, 'ok: [b]'), [expected, null]));

test('each sub-event of an error block gives its reason', async () => {
  const box = (number, text) => [
    `+--[ Sub-Event ${number} of 2 ]---`,
    '| ',
    `| ${text}`,
    '| ',
    '| more',
    '+--[ End Sub-Event ]---',
    '',
  ];
  const [cause] = await causesOf(
    '[ERROR]: Two checks failed. (2 sub-exceptions)',
    '',
    ...box(1, 'x is not set'),
    ...box(2, 'y is too large'),
    failure('a', { msg: '' }),
  );
  assert.equal(cause, 'Two checks failed. (2 sub-exceptions)\nx is not set\ny is too large');
});

const NOT_FOUND = { msg: 'Could not find the requested service mill' };
const chain = (tasks, counts) => runOf(log(tasks, row('a', { failed: 1, ...counts })));
const ignored = ['Start', failure('a', NOT_FOUND), '...ignoring'];

test('a fail task in a rescue leads with the rescued failure and its hint, and not with what the rescue ignored', async () => {
  const logs = ['Read the logs', failure('a', { rc: 1, stderr: 'no logs' }), '...ignoring'];
  const run = await chain(
    [['Start', failure('a', NOT_FOUND)], logs, ['Tell', failure('a', { changed: false, msg: 'See above.' })]],
    { ok: 1, ignored: 1, rescued: 1 },
  );
  const { cause, hint } = resultOf(run, 'Tell', 'a');
  assert.equal(cause, `Gave up after "Start" (rescued):\n${NOT_FOUND.msg}\nIts own message: See above.`);
  assert.match(hint, /no service of that name/);
});

test('after an ignored failure, it takes a sign that the task gives up on it', async () => {
  const causeOf = async (name, data, between = []) =>
    resultOf(
      await chain([ignored, ...between, [name, failure('a', data)]], { ok: 1 + between.length, ignored: 1 }),
      name,
      'a',
    ).cause;
  const assertion = (text) => ({ assertion: text, evaluated_to: false, msg: 'no' });
  assert.match(await causeOf('Abort if it did not start', { msg: 'no' }), /^Gave up after "Start" \(ignored\)/);
  assert.match(await causeOf('Check', assertion('started is succeeded')), /^Gave up/);
  assert.equal(await causeOf('Check', assertion('memory > 4')), 'no');
  assert.equal(await causeOf('Add the user', { msg: 'no' }), 'no');
  assert.equal(await causeOf('Stop the agent', { msg: 'no' }), 'no');
  assert.equal(
    await causeOf(
      'Abort',
      { msg: 'no' },
      Array.from({ length: 5 }, (_, at) => [`Step ${at}`, 'ok: [a]']),
    ),
    'no',
  );
});

test("a module's own failure in a rescue, and another host's failure, lead nowhere", async () => {
  const own = await chain(
    [
      ['Start', failure('a', NOT_FOUND)],
      ['Undo', failure('a', { rc: 1, stderr: 'locked' })],
    ],
    { rescued: 1 },
  );
  assert.equal(resultOf(own, 'Undo', 'a').cause, 'locked');
  const other = await runOf(
    log([
      ['Start', failure('b', NOT_FOUND), '...ignoring'],
      ['Abort', failure('a', { msg: 'no' })],
    ]),
  );
  assert.equal(resultOf(other, 'Abort', 'a').cause, 'no');
});
