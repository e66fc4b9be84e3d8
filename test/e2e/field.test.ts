import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parsePath, valueAt } from '../../source/analysis/field/path.ts';
import { openApp } from '../support/app.ts';
import { failure, fixturePath, inputOf, log, play, playbill, recap, saved } from '../support/read.ts';

const AUDIT = fixturePath('recorded/audit.log');
const EVENTS = fixturePath('recorded/audit.runner.log.gz');

const ok = (host, data) => `ok: [${host}] => ${JSON.stringify(data)}`;
const tablesOf = (path, input, ...args) =>
  JSON.parse(playbill(['--field', path, '--json', ...args, input]).stdout).field.tasks;
const run = (text, ...args) => playbill([...args, saved('field.log', text)]);

async function moveTo(app, pattern) {
  for (let moves = 0; !app.cursors.some((cursor) => pattern.test(cursor)); moves++) {
    assert.ok(moves < 40, app.screen);
    await app.press('j');
  }
}

test('a path has keys, indexes, [] and fromjson', () => {
  const data = { a: { 'b c': [{ n: 1 }, { n: 2 }] }, text: '{"x": [7]}' };
  const at = (path) => valueAt(data, parsePath(path).segments);
  assert.deepEqual(['.a["b c"][-1].n', 'a."b c"[].n', '.text | fromjson | .x[0]', '.a.none', '.constructor'].map(at), [
    2,
    [1, 2],
    7,
    undefined,
    undefined,
  ]);
  const { status, stderr } = playbill(['--field', '.a | length', AUDIT]);
  assert.deepEqual([status, /"\s*\| length" is not valid in a path/.test(stderr)], [2, true]);
});

test('values come rarest first over all batches, with a row for the hosts that lack the field', () => {
  const [{ task, values, without }, ...others] = tablesOf('.stdout', AUDIT, '--search', 'openssl');
  assert.deepEqual([task, others], ['Read the OpenSSL version', []]);
  assert.deepEqual(
    values.map(({ value, hosts }) => [value, hosts.length]),
    [
      ['1.1.1w', 1],
      ['3.0.15', 18],
    ],
  );
  assert.deepEqual(without, [{ reason: 'skipped', hosts: ['web04'] }]);
});

test('items are matched by label, though one host loops in another order', () => {
  const tables = tablesOf('.msg.limit', AUDIT);
  const odd = tables
    .map(({ item, values }) => [item, values.length > 1 ? values[0].hosts : []])
    .toSorted(([a], [b]) => a.localeCompare(b));
  assert.deepEqual(odd, [
    ['nofile', ['web01']],
    ['nproc', []],
  ]);
});

test('each reason for no value is told apart, and a host that failed earlier is not lost', () => {
  const text = log([
    ['Reach', ...['a', 'b', 'c', 'd'].map((host) => `ok: [${host}]`), failure('e', { msg: 'down' })],
    ['Read', ok('a', { stdout: 'x' }), ok('b', { rc: 0 }), 'ok: [c]', ok('d', { censored: 'hidden' })],
  ]);
  const [{ without }] = tablesOf('stdout', saved('field.log', text));
  assert.deepEqual(
    without.map(({ reason, hosts }) => `${hosts} ${reason}`),
    ['b absent', 'c unprinted', 'd hidden', 'e no-result'],
  );
});

test('a number and its text are two values and look it, and the order of keys makes none', () => {
  const text = log([
    ['Read', ok('a', { v: 1 }), ok('b', { v: '1' }), ok('c', { v: { x: 1, y: 2 } }), ok('d', { v: { y: 2, x: 1 } })],
  ]);
  assert.match(
    run(text, '--field', 'v').stdout,
    /3 values on 4 hosts\n +On 1 host: a\n +1\n +On 1 host: b\n +"1"\n +On 2 hosts: c, d/,
  );
  assert.match(
    run(text, '--field', 'nothing').stdout,
    /No result has the field \.nothing\. Ansible never prints gathered facts/,
  );
});

test('f shows the field under the cursor; a value unfolds, copies all its hosts and leads to a result', async (t) => {
  const app = await openApp(t, AUDIT);
  await app.press('j', 'j', '4');
  await moveTo(app, /^stdout: /);
  await app.press('f');
  assert.match(
    app.pane('.stdout: 2 values on 19 of 20 hosts'),
    /▸ 1 host 1\.1\.1w web13 ▸ 18 hosts 3\.0\.15 .* ▸ 1 host No value: skipped web04/,
  );
  await app.press('j', 'y', 'y');
  assert.equal(app.asked.copied[0].split(',').length, 18);
  await app.press('Space', 'j', 'j', 'Enter');
  assert.match(app.screen, /› ok +Read the OpenSSL version[^]*› +ok +web02 /);
  await app.press('f');
  assert.match(app.cursors[0], /^web02 batch 1/);
});

test("f on an item's field asks for that item on every host", async (t) => {
  const app = await openApp(t, AUDIT);
  await app.press('G', '4');
  await moveTo(app, /^limit: "?1024/);
  await app.press('f');
  assert.match(app.pane('.msg.limit'), /item nofile ▸ 1 host "?1024"? web01 ▸ 19 hosts "?65536/);
});

test("f works on gathered facts, in a result and in the run's details", async (t) => {
  const app = await openApp(t, EVENTS);
  await app.press('j', '4');
  await moveTo(app, /^ansible_user_shell/);
  await app.press('f');
  assert.match(app.screen, /\.ansible_facts\.ansible_user_shell: 1 value on 6 hosts/);
  await app.press('Esc', 'i');
  await moveTo(app, /Facts of/);
  await app.press('Space', 'j', 'f');
  assert.match(app.screen, /\.ansible_facts\.\w+: 1 value on 6 hosts/);
});

test('with no field under the cursor, f takes the output or says what to do', async (t) => {
  const app = await openApp(
    t,
    inputOf(
      log([
        ['Bare', 'ok: [a]'],
        ['Read', ok('a', { rc: 0, stdout: 'x' })],
      ]),
    ),
  );
  await app.press('g', 'f');
  assert.match(app.lines.at(-1), /Select a field in the result pane \(4\)/);
  await app.press('j', 'f');
  assert.match(app.screen, /\.stdout: 1 value on 1 host/);
});

test('a value under a secret key is masked in every report, however short', () => {
  const text = log([['Read', ok('a', { db: { password: 'q7!' } }), ok('b', { db: { password: 'hunter2-long' } })]]);
  for (const path of ['.db.password', '.db'])
    for (const form of ['--summary', '--markdown', '--csv', '--json'])
      assert.match(run(text, '--field', path, form).stdout, /^(?![^]*(?:q7!|hunter2))[^]*\*\[1\][^]*\*\[2\]/);
  assert.match(run(text, '--field', '.db.password', '--csv', '--no-mask').stdout, /a,ok,q7!/);
});

test('CSV keeps text as text, and a negative number a number', () => {
  const values = ['=2+3', '+1', '-x', '@a', '\t=1', '\x1b[31m=1', 'a;=1', 'one,"two"\nthree', -5, 'bell\x07'];
  const text = log([['=task', ...values.map((stdout, index) => ok(`h${index}`, { stdout }))]]);
  const cells = ["'=2+3", "'+1", "'-x", "'@a", `"'\t=1"`, "'=1", '"a;=1"', '"one,""two""\nthree"', '-5', 'bell^G'];
  const rows = cells.map((cell, index) => `Site,'=task,h${index},ok,${cell}\n`);
  assert.equal(run(text, '--field', '.stdout', '--csv').stdout, `play,task,host,status,value\n${rows.join('')}`);
});

test('CSV alone has every result with its cause, and says on standard error that the run failed', () => {
  const text =
    play(
      'Site',
      ['Try', 'changed: [a]', failure('b', { msg: 'no' }), '...ignoring'],
      ['Check', 'skipping: [a]', failure('b', { msg: 'down' })],
    ) + recap({ a: { ok: 1, changed: 1, skipped: 1 }, b: { ok: 1, ignored: 1, failed: 1 } });
  const { stdout, stderr } = run(text, '--csv');
  assert.deepEqual(stdout.split('\n').slice(1), [
    'Site,Try,a,changed,',
    'Site,Try,b,ignored,no',
    'Site,Check,a,skipped,',
    'Site,Check,b,failed,down',
    '',
  ]);
  assert.match(stderr, /Run 1 did not pass: FAILED on 1 of 2 hosts/);
});
