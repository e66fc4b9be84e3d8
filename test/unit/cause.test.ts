import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findCause } from '../../source/diagnosis/cause/cause.ts';
import { excerpt, headline, leadOf } from '../../source/diagnosis/cause/excerpt.ts';
import { YAML_QUOTE } from '../support/samples.ts';
import { failure, log, recorded, resultsOf, runOf, runsOf, taskNamed } from '../support/read.ts';

const TRACEBACK = 'Traceback (most recent call last):\n  File "m.py", line 3\nKeyError: 7';
const MODULE_FAILURE = 'MODULE FAILURE\nSee stdout/stderr for the exact error';

const RC = { msg: 'non-zero return code', rc: 3, cmd: 'load' };
const CURL_METER =
  '  % Total    % Received % Xferd  Average Speed\n          Dload  Upload\n\r  0     0    0     0 --:--:--  0:00:01 --:--:--     0';
const status = (code) => ({ msg: `Status code was ${code} and not [200]: HTTP Error ${code}`, status: code });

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
    TRACEBACK,
  ],
  ['failed_when', { rc: 0, failed_when_result: true, stdout: '' }, 'failed_when was true'],
  ['an assertion', { msg: 'Assertion failed', assertion: 'x > 1' }, 'Assertion failed: x > 1'],
  ['a list of messages', { msg: ['one', 'two'] }, 'one\ntwo'],
  [
    'a vague message with its `err`',
    { msg: 'Creating volume data failed', rc: 5, err: 'Insufficient free space' },
    'Creating volume data failed\nInsufficient free space',
  ],
  [
    'a vague message with its stream',
    { msg: 'Failed to download the repository', stderr: 'the disk quota is used up' },
    'Failed to download the repository\nthe disk quota is used up',
  ],
  [
    'a vague message with its failures',
    { msg: 'Depsolve Error occurred', failures: ['nothing provides a', 'nothing provides b'] },
    'Depsolve Error occurred\nnothing provides a\nnothing provides b',
  ],
  [
    'a message once, where it quotes its stream',
    { msg: "'apt' failed: E: Broken  packages", stderr: 'E: Broken packages\n' },
    "'apt' failed: E: Broken  packages",
  ],
  [
    'each failed object of a table, and no other',
    {
      msg: 'Some checks failed',
      checks: { a: { msg: 'fine' }, b: { failed: true, msg: 'low memory' }, c: { failed: true, msg: 'old kernel' } },
    },
    'Some checks failed\nlow memory\nold kernel',
  ],
  [
    "stdout's error, where stderr has none",
    { ...RC, stderr: 'Cloning into x', stdout: 'ERROR: no tag' },
    'ERROR: no tag',
  ],
  [
    'stderr, where stdout only counts no errors',
    { ...RC, stderr: 'bad flag', stdout: '0 errors, failed=0' },
    'bad flag',
  ],
  ["the status, past wget's dots", { ...RC, stderr: '   0K .......... ..... 100% 1M=0s' }, 'rc 3: load'],
  [
    "the status, past git's counter",
    { ...RC, stderr: 'Receiving objects:  5% (1/20)\rReceiving objects: 100% (20/20)' },
    'rc 3: load',
  ],
  ["curl's error, without its meter", { ...RC, stderr: `${CURL_METER}curl: (28) Too slow` }, 'curl: (28) Too slow'],
  [
    'the status, and then a lone warning',
    { ...RC, stderr: 'WARNING: cannot cache' },
    'rc 3: load\nWARNING: cannot cache',
  ],
  [
    "stdout, past Python's warning",
    { ...RC, stderr: '/a/b.py:3: DeprecationWarning: old\n  import imp', stdout: 'the pool is empty' },
    'the pool is empty\nrc 3: load',
  ],
  [
    "ssh's error, without its debug lines",
    { msg: 'Failed to connect to the host via ssh: OpenSSH_9.2\r\ndebug1: No such file\r\nkex: bad banner' },
    'Failed to connect to the host via ssh: kex: bad banner',
  ],
  ['an error in changed_when', { rc: 0, stdout: '7', changed_when_result: "'x' is undefined" }, "'x' is undefined"],
  [
    'failed_when, beside the output that it judged',
    { rc: 0, stdout: '7', failed_when_result: true },
    '7\nfailed_when was true',
  ],
  [
    "a reply's errors",
    { ...status(422), json: { id: 1, errors: [{ message: 'name is taken' }] } },
    `${status(422).msg}\nname is taken`,
  ],
  [
    "a page's words",
    { ...status(502), content: '<html><head><title>t</title></head><h1>No upstream</h1></html>' },
    `${status(502).msg}\nNo upstream`,
  ],
  [
    'a whole reply with no known field',
    { ...status(409), json: { holder: 'ci' } },
    `${status(409).msg}\n{"holder":"ci"}`,
  ],
  [
    "a result's exception",
    { msg: 'Unexpected failure during module execution.', exception: TRACEBACK },
    'Unexpected failure during module execution.\nKeyError: 7',
  ],
  [
    'never an exception that may be unrelated',
    { msg: 'Sync failed', exception: 'WARNING: The below traceback may *not* be related\n  File "x"\n' },
    'Sync failed',
  ],
  ['a traceback that was bytes', { msg: `b'${TRACEBACK.replaceAll('\n', '\\n')}\\n'` }, TRACEBACK],
  ['no_log', { censored: 'the output has been hidden' }, 'the output has been hidden'],
];

for (const [name, data, expected] of CASES)
  test(`the cause is ${name}`, () => assert.equal(findCause(data).text, expected));
const NOT_JSON =
  'We were unable to read either as JSON nor YAML, these are the errors we got from each:\nJSON: Expecting value: line 1 column 1 (char 0)\n\n';

test("a YAML error is headed by the parser's reason, and not by the file's lines or by Ansible's guess", () => {
  const reason = 'Syntax Error while loading YAML. did not find expected key';
  const openings = [
    [`${NOT_JSON}Syntax Error while loading YAML.\n  did not find expected key`, reason],
    ['Syntax Error while loading YAML.\n  did not find expected key', reason],
    ['Syntax Error while loading YAML.\n', 'Syntax Error while loading YAML.'],
    ['Syntax Error while loading YAML script, site.yml', 'Syntax Error while loading YAML script, site.yml'],
    [
      'YAML parsing failed: Tabs are usually invalid in YAML.',
      'YAML parsing failed: Tabs are usually invalid in YAML.',
    ],
  ];
  for (const [opening, wanted] of openings) {
    const text = [opening, ...YAML_QUOTE].join('\n');
    assert.deepEqual([headline(text), leadOf(text)], [wanted, wanted]);
  }
  const brief = excerpt([openings[0][0], ...YAML_QUOTE].join('\n').split('\n'), 1);
  assert.deepEqual(brief, [
    '[2 more lines]',
    'Syntax Error while loading YAML.',
    '  did not find expected key',
    '[9 more lines]',
  ]);
});

test("a YAML error in a warning, or deep in a command's output, does not outweigh the error at its end", () => {
  const output = [...Array(12).fill('checking'), 'Syntax Error while loading YAML.', '  bad key', 'ERROR: lint failed'];
  assert.equal(headline(output.join('\n')), 'ERROR: lint failed');
  const warned = '[WARNING]: Failed to parse hosts.yml: Syntax Error while loading YAML.\n  bad key\nERROR: no hosts';
  assert.equal(headline(warned), 'ERROR: no hosts');
});

test("a cause's headline is the line that says most", () => {
  assert.equal(headline(TRACEBACK), 'KeyError: 7');
  assert.equal(
    headline('Reading lists\nWarning: cannot cache\nE: Unable to locate package x'),
    'E: Unable to locate package x',
  );
  assert.equal(headline('Job failed:\nport in use'), 'Job failed: port in use');
});

const causesOf = async (...lines) => resultsOf(await runOf(log([['Try', ...lines]]))).map(({ cause }) => cause);

test('the exception above a vague result is added, at any verbosity', async () => {
  const result = failure('a', { msg: 'Unexpected failure during module execution.' });
  const short =
    'An exception occurred during task execution. To see the full traceback, use -vvv. The error was: KeyError: 7';
  const expected = ['Unexpected failure during module execution.\nKeyError: 7'];
  assert.deepEqual(await causesOf(short, result), expected);
  assert.deepEqual(await causesOf('The full traceback is:', TRACEBACK, result), expected);
});

test('an error block that Ansible printed once is the cause on every host', async () => {
  const [run] = await runsOf(recorded('faults.new.log'));
  const causes = taskNamed(run, 'program not found').results.map(({ cause }) => cause);
  assert.deepEqual(
    causes,
    Array(2).fill("Error executing command.\n[Errno 2] No such file or directory: b'no-such-command'"),
  );
});

test('a host gets no error block that may not be its own', async () => {
  const block = (detail) => `[ERROR]: Task failed: Module failed: Sync failed: ${detail}\nOrigin: /a.yml:1:1\n`;
  const fails = (host) => failure(host, { msg: 'Sync failed.' });
  assert.deepEqual(await causesOf(block('one'), fails('a'), block('two'), fails('b'), fails('c')), [
    'Sync failed.\none',
    'Sync failed.\ntwo',
    'Sync failed.',
  ]);
  assert.deepEqual(await causesOf(block('one'), failure('a', { ...RC, stderr: 'full' })), ['full']);
});

test("Trellis's message under a rule is each failure's own, and never replaces one in the body", async () => {
  const rule = '-'.repeat(51);
  const causes = await causesOf(
    rule,
    'No theme',
    'is active',
    failure('a', {}),
    rule,
    'No key',
    failure('b', {}),
    failure('c', {}),
    rule,
    'A footer',
    failure('d', { msg: 'full' }),
  );
  assert.deepEqual(causes, ['No theme\nis active', 'No key', 'the result gives no reason', 'full']);
});

test('a wrapped body keeps its words, whether a terminal or an editor broke it', async () => {
  const msg =
    'The pump at the north station reported a pressure far below its lower limit, and so the controller closed both of the valves that feed the eastern district until an operator has inspected them in person';
  const line = failure('a', { msg, changed: false });
  const atEdge = (width) => line.match(new RegExp(`.{1,${width}}`, 'g')).map((piece) => piece.trimEnd());
  const atWords = (width) => line.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)`, 'g'));
  for (const width of [80, 81, 82, 83, 100, 132])
    assert.deepEqual(await causesOf(...atEdge(width)), [msg], `edge ${width}`);
  for (const width of [60, 72, 76, 79, 80, 100])
    assert.deepEqual(await causesOf(...atWords(width)), [msg], `words ${width}`);
});

test('a long line is cut around its error', () => {
  const [line] = excerpt([`${'step '.repeat(400)}permission denied on /srv ${'done '.repeat(400)}`], 4);
  assert.match(line, /^step .* \[\.\.\.\] .*permission denied on \/srv .*\[\.\.\.\]$/);
  assert.ok(line.length < 600);
});
