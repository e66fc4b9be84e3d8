// How the built program starts under any name, and what it says when it cannot go on.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BUNDLE } from '../../scripts/pty.ts';
import { fixturePath, folderWith, saved } from '../support/read.ts';
import { CAUSE } from '../support/shell.ts';

const DEMO = fixturePath('demo.log');
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const node = (...words) => spawnSync(process.execPath, words, { encoding: 'utf8' });
const withPlanted = (code, ...words) => node('--require', saved('planted.cjs', code), BUNDLE, ...words);

for (const type of ['commonjs', 'module', undefined]) {
  test(`a copy named playbill runs below somebody else's package.json of type ${type}`, () => {
    const manifest = JSON.stringify({ name: 'other', version: '9.9.9', type });
    const copy = join(folderWith({ 'package.json': manifest, 'bin/playbill': readFileSync(BUNDLE) }), 'bin/playbill');
    chmodSync(copy, 0o755);
    const run = (...words) => spawnSync(copy, words, { encoding: 'utf8' });
    assert.ok(run('--version').stdout.startsWith(`${version} (`));
    assert.match(run('--help').stdout, /Examples\n +playbill install\.log/);
    const { status, stdout, stderr } = run(fixturePath('recorded/ara.sqlite.gz'));
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, /kinds\.yml: FAILED/);
  });
}

const head = spawnSync('git', ['rev-parse', 'HEAD'], { encoding: 'utf8' }).stdout?.trim();

test('--version names the commit', { skip: !head && 'this is not a clone' }, () => {
  const [, commit] = /^[\d.]+ \(([\da-f]{7,})(?:-dirty)?\)\n$/.exec(node(BUNDLE, '--version').stdout);
  assert.ok(head.startsWith(commit));
});

test('a crash report names the version, and the file and line that each call is on', () => {
  const code = `Array.prototype.toSorted = () => { throw new Error('a planted fault'); };`;
  const { status, stderr } = withPlanted(code, DEMO);
  assert.equal(status, 70);
  assert.ok(stderr.includes(`\nplaybill ${node(BUNDLE, '--version').stdout.trim()}, Node ${process.version}`));
  const [, file, line] = /a planted fault\n.*planted\.cjs.*\n +at (source\/\S+):(\d+)\n/.exec(stderr);
  assert.match(readFileSync(file, 'utf8').split('\n')[line - 1], /\.toSorted\(/);
  assert.doesNotMatch(stderr, /playbill:\d/);
});

test('work that never ends is a bug, and never a status of 0', () => {
  const { status, stderr } = withPlanted('Promise.race = () => new Promise(() => {});', '--exit-code', DEMO);
  assert.equal(status, 70);
  assert.match(stderr, /stopped before it had finished/);
});

test('a Node that is too old is told so', () => {
  const { status, stderr } = withPlanted('delete process.getBuiltinModule;', DEMO);
  assert.equal(status, 2);
  assert.match(stderr, /^playbill: this is Node v[\d.]+, and playbill needs Node 20\.19 or later\n$/);
});

test('npm run dev opens a log and records a command, from source', () => {
  const dev = (...words) =>
    execFileSync('npm', ['run', '-s', 'dev', '--', ...words], { encoding: 'utf8', stdio: 'pipe' });
  assert.ok(dev(DEMO).includes(CAUSE));
  const out = folderWith({});
  assert.ok(dev('run', '--out', out, 'cat', DEMO).includes(CAUSE));
  assert.ok(node(BUNDLE, out).stdout.includes(CAUSE));
});
