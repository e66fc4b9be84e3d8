import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { openSync } from 'node:fs';
import { test } from 'node:test';
import { PLAYBILL, quote } from '../../scripts/pty.ts';
import {
  failure,
  fixture,
  fixturePath,
  log,
  resultLines,
  play,
  playbill,
  recap,
  recorded,
  resultsOf,
  saved,
  tasksOf,
} from '../support/read.ts';

const DEMO = fixturePath('demo.log');
const EARLIER = fixturePath('demo-earlier.log');
const firstRun = (...args) => JSON.parse(playbill(['--json', ...args]).stdout).runs[0];

test('the summary is the default off a terminal, and fits a screen', () => {
  const { stdout, status } = playbill([DEMO]);
  assert.equal(status, 0);
  assert.match(
    stdout,
    /FAILED on 3 of 7 hosts[^]*FAILED on 2 hosts: shop : Wait.*\n +web[24]\.shop\.example, log line \d+[^]*curl: \(7\)/,
  );
  assert.match(
    stdout,
    /--limit cache1\.shop\.example,web2\.shop\.example,web4\.shop\.example\n[^]*Slowest tasks[^]*add up to Ansible's recap/,
  );
  assert.ok(stdout.split('\n').length <= 34);
});

test('standard input is read from a pipe or a file', () => {
  const expected = playbill([DEMO]).stdout.replace(DEMO, 'standard input');
  assert.equal(playbill([], { input: fixture('demo.log') }).stdout, expected);
  assert.equal(playbill(['-'], { stdio: [openSync(DEMO, 'r')] }).stdout, expected);
});

test('--exit-code is 1 when the job, or the one chosen, failed or is incomplete', () => {
  const status = (...args) => playbill(['--exit-code', ...args]).status;
  const cut = saved('cut.log', fixture('demo-earlier.log').slice(0, 3000));
  assert.deepEqual(
    [status(DEMO), status(EARLIER), status(cut), status(DEMO, cut), status('--run', '2', DEMO, EARLIER)],
    [1, 0, 1, 1, 0],
  );
  assert.equal(status('--host', 'db1', DEMO), 1);
});

test('--host, --status, --search and --run narrow the reports', () => {
  assert.deepEqual(
    [...new Set(resultsOf(firstRun('--host', 'web*,!web[234]*', DEMO)).map(({ host }) => host))],
    ['web1.shop.example'],
  );
  assert.deepEqual(resultLines(firstRun('--status', 'rescued', DEMO)), [
    'postgres : Take a snapshot: db1.shop.example failed rescued',
  ]);
  assert.equal(resultsOf(firstRun('--status', 'failed', DEMO)).length, 2);
  assert.deepEqual(
    tasksOf(firstRun('--search', 'dokcer', DEMO)).map(({ name }) => name),
    ['base : Install Docker'],
  );
  assert.equal(firstRun('--run', '2', EARLIER, DEMO).number, 2);
  assert.match(playbill(['--search', 'dokcer', DEMO]).stdout, /1 task matched\n +base : Install Docker/);
  assert.match(playbill(['--host', 'zzz', DEMO]).stdout, /No host of this run matches zzz/);
});

const REFUSALS = [
  ['a missing file', () => ['nowhere.log'], /nowhere\.log: no such file/],
  ['an empty file', () => [saved('empty', '')], /is empty/],
  ['a binary file', () => [process.execPath], /is binary/],
  ['prose', () => [saved('notes', 'Remember the milk.\n')], /holds no Ansible output/],
  ['a good file and a bad one', () => [DEMO, saved('notes', '{"a": 1}')], /notes: holds no Ansible output/],
  ['a directory', () => [fixturePath('playbooks')], /is a directory/],
  [
    "another program's database",
    () => [saved('other.db', `SQLite format 3\0${'\0'.repeat(500)}`)],
    /not a readable one of ARA's/,
  ],
  ['an unknown flag', () => ['--no-colour', DEMO], /unknown flag --no-colour/],
  ['an unknown status', () => ['--status', 'broken', DEMO], /--status takes/],
  ['a run that is not there', () => ['--run', '3', DEMO], /no run 3: the input has 1 run/],
  ['two reports', () => ['--json', '--markdown', DEMO], /choose one/],
  ['one run to compare', () => ['--compare', DEMO], /needs two runs/],
];

for (const [name, args, message] of REFUSALS) {
  test(`${name} gets one line and status 2`, () => {
    const { status, stdout, stderr } = playbill(args());
    assert.deepEqual([status, stdout, stderr.split('\n').length], [2, '', 2]);
    assert.match(stderr, message);
  });
}

test('| head ends --json quietly', () => {
  const path = saved('long.log', recorded('kinds.colour.log').repeat(300));
  const { stderr } = spawnSync(
    'sh',
    ['-c', `{ ${PLAYBILL} --json ${quote(path)}; echo "status $?" >&2; } | head -c 10`],
    { encoding: 'utf8' },
  );
  assert.equal(stderr, 'status 0\n');
});

test('log text cannot leave its code fence or span, nor act on a terminal or a shell', () => {
  const text = log([['a `b` <img src=x>', failure("h';rm$(x)", { msg: 'one\n````\n# Title\n\x1b]0;title\x07\x9b' })]]);
  const markdown = playbill(['--markdown'], { input: text }).stdout;
  assert.match(markdown, /: ``a `b` <img src=x>``\n/);
  assert.match(markdown, /\n`````text\none\n````\n# Title\n.*\n`````\n/);
  assert.ok(markdown.includes(String.raw`--limit '~^h'\'';rm\$\(x\)$'`));
  for (const flag of ['--summary', '--markdown', '--json'])
    assert.match(playbill([flag], { input: text }).stdout, /^[\P{Cc}\n]*# Title[\P{Cc}\n]*$/u);
});

/** A run in which each host fails with the cause that is given for it. */
const failing = (causes, ...more) =>
  log([['Deploy', ...Object.entries(causes).map(([host, msg]) => failure(host, { msg }))], ...more]);
const IGNORED = ['Probe', failure('z', { msg: 'only a probe' }), '...ignoring'];
const report = (input, ...flags) => playbill(['--summary', ...flags], { input }).stdout;

test('real failures come first, the one on most hosts at the top, whether failed or unreachable', () => {
  const down = (host) => `fatal: [${host}]: UNREACHABLE! => {"msg": "no route", "unreachable": true}`;
  const input = failing(
    { a: 'odd one', b: 'disk full', c: 'disk full' },
    IGNORED,
    ['Ping', ...'def'].map((each, at) => (at ? down(each) : each)),
  );
  assert.match(report(input), /no route[^]*disk full[^]*odd one[^]*only a probe/);
});

test('no ignored failure is shown while a real one is left out, and --all leaves out nothing', () => {
  const causes = Object.fromEntries([...'abcdefghijk'].map((host) => [host, `broken ${host.repeat(3).toUpperCase()}`]));
  const input = failing(causes, IGNORED);
  assert.doesNotMatch(report(input), /only a probe/);
  assert.match(report(input), /4 more causes; --all/);
  for (const text of [...Object.values(causes), 'only a probe']) assert.ok(report(input, '--all').includes(text), text);
});

test('an earlier run in brief says how many causes it leaves out', () => {
  const twoCauses = failing({ a: 'first cause', b: 'second cause' }) + recap({ a: { failed: 1 }, b: { failed: 1 } });
  const last = failing({ a: 'third cause' }, IGNORED) + recap({ a: { failed: 1 }, z: { ok: 1, ignored: 1 } });
  const input = twoCauses + twoCauses + last;
  assert.match(report(input), /run 1 of 3.*\n +first cause\n1 more cause/);
  assert.doesNotMatch(report(input), /only a probe/);
  assert.equal(report(input, '--all').match(/second cause/g).length, 2);
});

test('--all shows every host, every line of a cause, and the causes of all items', () => {
  const msg = Array.from({ length: 30 }, (_, index) => `step ${index}: ${'x'.repeat(600)}.`).join('\n');
  const item = (name) => `failed: [q] (item=${name}) => {"msg": "no package ${name}"}`;
  const input = failing(Object.fromEntries([...'abcdef'].map((host) => [`web-${host}`, msg])), [
    'Install',
    ...['ant', 'bee', 'cat', 'dog'].map(item),
  ]);
  assert.match(report(input), /and 3 more[^]*more lines[^]*no package cat\n +1 more cause in other loop items/);
  const all = report(input, '--all');
  for (const text of [...msg.split('\n'), 'web-f, log line', 'no package dog']) assert.ok(all.includes(text), text);
  assert.doesNotMatch(all, /\d+ more|\[\.\.\.\]/);
});

test('--compare follows a host from one serial batch to another', () => {
  const batch = (...lines) =>
    play('Roll', ['Drain', ...lines.map((line) => line.replace(/^\w+: (\[\w+\]).*/, 'ok: $1'))], ['Deploy', ...lines]);
  const full = saved(
    'full.log',
    batch('ok: [a]', 'ok: [b]') + batch(failure('c', {}), 'ok: [d]') + batch(failure('e', {})),
  );
  const again = saved('again.log', batch('changed: [c]', failure('e', {})));
  const changes = (...files) =>
    JSON.parse(playbill(['--compare', '--json', ...files]).stdout).comparison.changes.map(
      ({ kind, task, hosts }) => `${kind} ${task} ${hosts}`,
    );
  assert.deepEqual(changes(full, again), [
    'still-failing Deploy e',
    'fixed Deploy c',
    'not-run Drain a,b,d',
    'not-run Deploy a,b,d',
  ]);
  assert.deepEqual(changes(again, full).slice(0, 2), ['new-failure Deploy c', 'still-failing Deploy e']);
});

test('--json gives long texts and lists whole, though it writes them in pieces', () => {
  // The odd start puts the two halves of an emoji on either side of a cut.
  const data = {
    stdout: `x${'😀'.repeat(100_000)}"\\\n\u009b`,
    facts: { lines: Array.from({ length: 1234 }, (_, at) => ({ at })), none: null },
  };
  const body = JSON.stringify(data).replace('"at":700', '"at":12345678901234567890');
  const path = saved('long.log', log([['Build', `ok: [a] => ${body}`, `ok: [b] => (item=one) => ${body}`]]));
  const { stdout } = playbill(['--json', path], { maxBuffer: Infinity });
  const [result, loop] = JSON.parse(stdout).runs[0].plays[0].tasks[0].results;
  assert.deepEqual([result.data, loop.items[0].data], [JSON.parse(body), JSON.parse(body)]);
  assert.ok(stdout.includes('{"at":12345678901234567890}'));
  assert.ok(!stdout.includes('\u009b'));
});
