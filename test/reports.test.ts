import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import { Masker } from '../source/report/mask.ts';
import { BUNDLE, PLAYBILL, quote } from './support/pty.mjs';
import {
  failure,
  fixture,
  fixturePath,
  log,
  outline,
  playbill,
  recorded,
  resultsOf,
  saved,
  scratch,
  tasksOf,
} from './support/read.ts';
import { SAMPLES } from './support/samples.ts';

const DEMO = fixturePath('demo.log');
const EARLIER = fixturePath('demo-earlier.log');
const firstRun = (...args) => JSON.parse(playbill(['--json', ...args]).stdout).runs[0];

test('the summary is the default off a terminal, and fits a screen', () => {
  const { stdout, status } = playbill([DEMO]);
  assert.equal(status, 0);
  assert.match(
    stdout,
    /FAILED on 3 of 7 hosts[^]*FAILED on 2 hosts: shop : Wait.*\n +web[24]\.shop\.example, line \d+[^]*curl: \(7\)/,
  );
  assert.match(
    stdout,
    /--limit cache1\.shop\.example,web2\.shop\.example,web4\.shop\.example\n[^]*Slowest tasks[^]*add up to Ansible's recap/,
  );
  assert.ok(stdout.split('\n').length <= 30);
});

test('standard input is read from a pipe or a file', () => {
  const expected = playbill([DEMO]).stdout.replace(DEMO, 'standard input');
  assert.equal(playbill([], { input: fixture('demo.log') }).stdout, expected);
  assert.equal(playbill(['-'], { stdio: [openSync(DEMO, 'r')] }).stdout, expected);
});

test('--exit-code is 1 when the last run, or the one chosen, failed or is incomplete', () => {
  const status = (...args) => playbill(['--exit-code', ...args]).status;
  const cut = saved('cut.log', fixture('demo-earlier.log').slice(0, 3000));
  assert.deepEqual(
    [status(DEMO), status(EARLIER), status(cut), status(DEMO, EARLIER), status('--run', '1', DEMO, EARLIER)],
    [1, 0, 1, 0, 1],
  );
  assert.equal(status('--host', 'db1', DEMO), 1);
});

test('--host, --status, --search and --run narrow the reports', () => {
  assert.deepEqual(
    [...new Set(resultsOf(firstRun('--host', 'web*,!web[234]*', DEMO)).map(({ host }) => host))],
    ['web1.shop.example'],
  );
  assert.deepEqual(outline(firstRun('--status', 'rescued', DEMO)), [
    'postgres : Take a snapshot: db1.shop.example failed rescued',
  ]);
  assert.equal(resultsOf(firstRun('--status', 'failed', DEMO)).length, 2);
  assert.deepEqual(
    tasksOf(firstRun('--search', 'dokcer', DEMO)).map(({ name }) => name),
    ['base : Install Docker'],
  );
  assert.equal(firstRun('--run', '2', EARLIER, DEMO).number, 2);
  assert.match(playbill(['--search', 'dokcer', DEMO]).stdout, /1 task matched\n +base : Install Docker/);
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

test("the bundle runs alone, below somebody else's package.json", () => {
  mkdirSync(join(scratch, 'other'));
  saved('other/package.json', '{"name": "other", "version": "9.9.9", "type": "commonjs"}');
  const copy = join(scratch, 'other/playbill.mjs');
  copyFileSync(BUNDLE, copy);
  const run = (...args) => spawnSync(process.execPath, [copy, ...args], { encoding: 'utf8', cwd: scratch }).stdout;
  assert.equal(run('--version').trim(), JSON.parse(readFileSync('package.json', 'utf8')).version);
  assert.match(run('--help'), /Examples\n +playbill install\.log/);
  assert.match(run(fixturePath('recorded/ara.sqlite.gz')), /kinds\.yml: FAILED/);
});

test('every sample gives JSON of the documented shape', () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(
    JSON.parse(readFileSync('docs/output.schema.json', 'utf8')),
  );
  for (const args of [SAMPLES.map(({ name, content }) => saved(name, content)), ['--compare', EARLIER, DEMO]]) {
    assert.ok(validate(JSON.parse(playbill(['--json', ...args]).stdout)), JSON.stringify(validate.errors));
  }
  assert.ok(!validate({ schema: 1, runs: [{ status: 'fine' }] }));
});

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
  assert.ok(markdown.includes(String.raw`--limit 'h'\'';rm$(x)'`));
  for (const flag of ['--summary', '--markdown', '--json'])
    assert.doesNotMatch(playbill([flag], { input: text }).stdout, /[^\P{Cc}\n]/u);
});

const SECRETS = [
  'password=hunter2x',
  '{"db_password": "hunter2x y"}',
  String.raw`{\"api_key\": \"hunter2x\"}`,
  "{u'token': u'hunter2x'}",
  'cloning https://bot:hunter2x@git.example.com/r.git',
  'Authorization: Bearer hunter2x',
  'mysql -u root -phunter2x',
  'login --password hunter2x',
  `ghp_hunter2x${'a'.repeat(28)}`,
  '-----BEGIN RSA PRIVATE KEY-----\nhunter2x\n-----END RSA PRIVATE KEY-----',
];

test('likely secrets are masked, and the words of an error are not', () => {
  for (const secret of SECRETS) assert.doesNotMatch(new Masker().mask(secret), /hunter2x/, secret);
  for (const words of [
    "Access denied for 'root' (using password: YES)",
    'Permission denied (publickey,password).',
    'https://example.com:8443/a@b',
  ]) {
    assert.equal(new Masker().mask(words), words);
  }
});

test('both reports say when they have masked; --json is left whole', () => {
  const input = log([['T', failure('a', { msg: SECRETS.join('\n') })]]);
  for (const flag of ['--summary', '--markdown']) {
    const { stdout } = playbill([flag], { input });
    assert.doesNotMatch(stdout, /hunter2x/);
    assert.match(stdout, /Masking is best effort/);
  }
  assert.doesNotMatch(playbill([DEMO]).stdout, /Masking/);
  assert.match(playbill(['--json'], { input }).stdout, /hunter2x/);
});
