import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findCause } from '../../source/diagnosis/cause/cause.ts';
import { hintForFailure, hintForMessage } from '../../source/diagnosis/hints.ts';
import { HINT_RULES } from '../../source/diagnosis/hints/rules.ts';
import { command, GATHERED, type Case } from '../support/hint-cases/case.ts';
import { MODULES } from '../support/hint-cases/modules.ts';
import { PLATFORMS } from '../support/hint-cases/platforms.ts';
import { PLAYBOOKS } from '../support/hint-cases/playbooks.ts';
import { failure, fixture, log, recorded, resultsOf, runOf, runsOf, tasksOf } from '../support/read.ts';

const ruleOf = (hint) => HINT_RULES.find((rule) => rule.hint === hint)?.name ?? null;
const ruleFor = async (data) => ruleOf(resultsOf(await runOf(log([['Try', failure('a', data)]])))[0].hint);

/** What real Ansible printed for each fault, as `[the rule that it was made for, the rule that it got]`. */
async function recordedFaults(text, ...exceptions: string[]) {
  const [tasks, ...errors] = await runsOf(text);
  const failures = tasksOf(tasks).flatMap((task) =>
    task.results
      .filter(({ status }) => ['failed', 'unreachable'].includes(status))
      .map(({ hint }) => [task.name, ruleOf(hint)]),
  );
  const stops = errors.map((run) => [
    /([\w-]+)\.yml/.exec(run.playbook)[1].replaceAll('-', ' '),
    ruleOf(run.error ? run.error.hint : (resultsOf(run).at(-1)?.hint ?? hintForMessage(run.warnings[0].text))),
  ]);
  return [...failures, ...stops].filter(([fault]) => !exceptions.includes(fault));
}

const RECORDED = [
  // 2.14 still has `include`, and only misses its file.
  ...(await recordedFaults(recorded('faults.log'), 'removed include')),
  ...(await recordedFaults(recorded('faults.new.log'))),
  ...(await recordedFaults(fixture('faults/more/logs/old.log'))),
  // From 2.19 a failure does not quote its condition, so these get the hint for any mapping.
  ...(await recordedFaults(fixture('faults/more/logs/new.log'), 'fact prefix', 'unknown group of hosts')),
];

/** Most of these need what a local connection cannot give, such as Windows, another Python, or systemd. */
const WRITTEN = [...PLAYBOOKS, ...PLATFORMS, ...MODULES];

const ruleOfCase = ([, data, circumstances]: Case) =>
  ruleOf(hintForFailure(findCause(data), { label: null, module: null, hasFacts: () => false, ...circumstances }));

function assertCases(cases: Case[]) {
  for (const each of cases) assert.equal(ruleOfCase(each), each[0], JSON.stringify(each[1]));
}

for (const { name, hint } of HINT_RULES) {
  test(`the hint for ${name}`, () => {
    const got = RECORDED.filter(([fault]) => fault === name).map(([, rule]) => rule);
    got.push(...WRITTEN.filter(([rule]) => rule === name).map(ruleOfCase));
    assert.deepEqual(new Set(got), new Set([name]));
    // A hint is put into Markdown as it is, so anything that Markdown would interpret must be in backticks.
    assert.doesNotMatch(hint.replace(/`[^`]+`/g, ''), /[*`<>[\]]|\b_|_\b/);
    // A small result pane shows three rows of a hint, and at 80 columns a row is sure to hold 69 characters.
    assert.ok(hint.match(/\S.{0,68}(?= |$)/g).length <= 3, 'the hint needs more than three rows');
  });
}

test('words that only look like a well-known error get no hint', async () => {
  assert.deepEqual(new Set(RECORDED.filter(([fault]) => fault === 'no hint').map(([, rule]) => rule)), new Set([null]));
  for (const data of [
    { msg: 'the pool is too small' },
    command("TypeError: 'port' is undefined"),
    { ...command(''), stdout: 'fatal: [b]: FAILED! => {"msg": "Missing sudo password"}' },
    { ...command(''), item: { mode: '__omit_place_holder__1f' }, stderr: 'disk full' },
    { msg: 'git@git.example: Permission denied (publickey).' },
    { msg: 'could not connect to the database: Connection refused' },
    { msg: 'MODULE FAILURE', module_stderr: "AttributeError: 'NoneType' object has no attribute 'port'" },
  ])
    assert.equal(await ruleFor(data), null, JSON.stringify(data));
});

test("a loop's hint is that of the cause that it shows, not of the error that then ended it", async () => {
  const hintOfLoop = async (ofItem, ofLoop) => {
    const item = `failed: [a] (item=x) => ${JSON.stringify({ item: 'x', msg: ofItem })}`;
    const [{ cause, hint }] = resultsOf(await runOf(log([['Loop', item, failure('a', { msg: ofLoop })]])));
    assert.equal(cause, ofItem);
    return hint;
  };
  assert.equal(await hintOfLoop('disk quota exceeded', "'port' is undefined"), null);
  assert.equal(await hintOfLoop('checksum mismatch', 'Missing sudo password'), null);
  assert.match(await hintOfLoop('Missing sudo password', "'port' is undefined"), /^sudo needs a password/);
});

test('each rule has its own name, and each case has a rule', () => {
  const names = new Set<string | null>(HINT_RULES.map(({ name }) => name));
  assert.equal(names.size, HINT_RULES.length);
  for (const [name] of [...WRITTEN, ...RECORDED]) assert.ok(name === 'no hint' || names.has(name), String(name));
});

test('an error that is only quoted, or that a command got over, gets no hint', () => {
  assertCases([
    [null, { ...command(''), cmd: 'check --for "write: No space left on device"' }],
    [null, command(`curl: (6) Could not resolve host: a\n${'trying the next mirror\n'.repeat(6)}error: bad input`)],
    [null, { msg: "Odd.\n\nThe offending line appears to be:\n\n- name: Mend 'Job for web failed'" }],
    [null, command('This system is not registered with an entitlement server.\nerror: bad input')],
    [null, command("AttributeError: 'str' object has no attribute 'port'")],
    [null, { msg: 'The module met something odd', rc: 127 }],
    [null, command(`(1044, "Access denied for user 'shop'@'db' to database 'till'")`)],
    [null, command('SyntaxError: invalid syntax')],
    [null, { msg: 'Status code was 418 and not [200]: HTTP Error 418' }],
    [null, { msg: "[Errno 2] No such file or directory: b'shop.conf'" }],
    [null, { ...command(''), cmd: 'test -f a && grep b a' }],
    [null, { ...command(''), cmd: 'grep b a | check' }],
    [null, { ...command('error: bad input'), cmd: ['ssh', 'db', 'ls', '|', 'wc'] }],
  ]);
});

test('the last real error decides, and lines that warn or wind up do not', () => {
  const dns = 'curl: (6) Could not resolve host: a';
  const dpkg =
    "dpkg: error processing archive a.deb (--unpack):\n trying to overwrite '/bin/a', which is also in package b 1";
  assertCases([
    ['dns', command(`cat: a: No such file or directory\n${dns}\nmake: *** [all] Error 6\nBuild failed.`)],
    ['disk full', command(`${dns}\ncp: error writing 'a': No space left on device`)],
    ['file conflict', command(`${dpkg}\nE: Sub-process /usr/bin/dpkg returned an error code (1)`)],
    [
      'postgres password',
      command('FATAL:  password authentication failed for user "a"\nFATAL:  no pg_hba.conf entry for host "b"'),
    ],
    [null, command(`${dns}\nerror: the licence is not valid`)],
    [null, command(`${dpkg}\nerror: the licence is not valid`)],
    [null, command('sudo: unable to resolve host a: Name or service not known\nthe pool is too small')],
  ]);
});

test('the words beside a phrase can give it another meaning', () => {
  const curl = (reason) => command(`curl: (7) Failed to connect to db port 80: ${reason}`);
  assertCases([
    ['no route', curl('No route to host')],
    [
      'no route',
      { msg: 'Failed to connect to the host via ssh: ssh: connect to host a port 22: Network is unreachable' },
    ],
    ['shell syntax', { ...command('curl: (6) Could not resolve host: &&'), cmd: ['curl', 'a', '&&', 'b'] }],
    [null, { ...command('error: bad row\n1 | 2'), cmd: ['ssh', 'db', 'ls', '|', 'wc'] }],
    [null, { msg: "Failed to download metadata for repo 'a': repomd.xml GPG signature verification error" }],
    [
      null,
      {
        msg: 'The module failed to execute correctly, you probably need to set the interpreter.',
        module_stderr: 'sh: 1: su: not found',
      },
    ],
  ]);
  const script = "Problem running vault password script /keys ([Errno 13] Permission denied: '/keys').";
  assert.equal(hintForMessage(script), null);
  assert.equal(hintForMessage("Odd.\nOrigin: /site.yml:3:7\n\n3 - name: Mend 'port' is undefined"), null);
});

test("an author's own message gets no hint, but an error in writing it does", () => {
  const msg = "No package matching 'web' suits this host";
  assertCases([
    [null, { changed: false, msg }, { module: 'fail' }],
    [null, { changed: false, msg, assertion: 'web', evaluated_to: false }],
    [null, { changed: false, msg: 'Assertion failed', assertion: "'port' is undefined", evaluated_to: false }],
    ['missing package', { changed: false, msg }, { module: 'apt' }],
    ['undefined variable', { changed: false, msg: "Task failed: 'port' is undefined" }, { module: 'fail' }],
    [
      'no_log',
      { changed: false, censored: "the output has been hidden due to the fact that 'no_log: true'" },
      { module: 'assert' },
    ],
  ]);
});

test('a specific error wins over a general one', () => {
  assertCases([
    ['refused', { ...command('curl: (7) Failed to connect to db port 80: Connection refused'), attempts: 5 }],
    ['disk full', { msg: 'Failed to update apt cache: E:Write error - write (28: No space left on device)' }],
    ['dns', { msg: "Failed to update apt cache: W:Temporary failure resolving 'apt.example'" }],
    ['program not found', { cmd: 'git clone a', msg: 'Error executing command.', rc: 2 }, { module: 'git' }],
    ['undefined variable', { msg: "'ansible_freeram_mb' is undefined" }, GATHERED],
  ]);
});

test('the log tells whether facts were gathered', async () => {
  const use = ['Use', failure('a', { msg: "'ansible_eth1' is undefined" })];
  const ruleAfter = async (line) => ruleOf(resultsOf(await runOf(log([['Gathering Facts', line], use]))).at(-1).hint);
  assert.equal(await ruleAfter('ok: [a]'), 'absent fact');
  assert.equal(await ruleAfter('ok: [b]'), 'missing fact');
});

test('no pattern is slow on a text that keeps starting to match it', () => {
  for (const { name, pattern } of HINT_RULES) {
    const openings = pattern.source.split(/\(\?:|[|()]/).map((part) => part.replace(/(?:\[|\\[A-Za-z]).*|\\/g, ''));
    for (const opening of ['a', ' ', "'", '/', '1', ...openings.filter(Boolean)]) {
      const text = opening.repeat(100_000 / opening.length);
      const before = process.cpuUsage();
      pattern.test(text);
      // At this length a pattern that backtracks without bound takes seconds.
      assert.ok(process.cpuUsage(before).user < 300_000, `${name} on ${opening}`);
    }
  }
});
