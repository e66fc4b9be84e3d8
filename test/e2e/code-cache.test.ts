import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BUNDLE, PLAYBILL, quote } from '../../scripts/pty.ts';
import { failure, folderWith, play, playbill, playbillAsync, saved } from '../support/read.ts';
import { inTerminal, NEEDS_PTY, sh } from '../support/shell.ts';

const [CAUSE, SECRET] = ['the quince is overripe', 'hunter2-zebra-9431'];
const LOG = saved('cached.log', play('Site', ['Pick', failure('web1', { msg: CAUSE, password: SECRET })]));
const NEEDS_ROOT = { skip: process.geteuid?.() !== 0 && 'only root can give a file away' };
const NOBODY = 65534;

const envOf = (home) => ({ HOME: home, XDG_CACHE_HOME: '' });
const folderIn = (home) => join(home, '.cache/playbill');
const filesIn = (home) => fs.readdirSync(folderIn(home)).map((name) => join(folderIn(home), name));
/** A cache that was not used is replaced, so a file that stays was used. */
const identityOf = (path) => `${fs.lstatSync(path).ino} ${fs.lstatSync(path).mtimeMs}`;

const first = folderWith({});
const REPORT = playbill([LOG], { env: envOf(first) }).stdout;

function report(home, env = {}) {
  const { status, stdout, stderr } = playbill([LOG], { env: { ...envOf(home), ...env } });
  assert.deepEqual([status, stdout, stderr], [0, REPORT, '']);
}

/** A home in which a report has been printed. */
function usedHome() {
  const home = folderWith({});
  fs.mkdirSync(folderIn(home), { recursive: true, mode: 0o700 });
  const file = filesIn(first)[0].replace(first, home);
  fs.copyFileSync(filesIn(first)[0], file);
  return { home, file };
}

test('a report leaves a private cache with nothing of the log in it, and the next one uses it', () => {
  assert.ok(REPORT.includes(CAUSE));
  const modes = [join(first, '.cache'), folderIn(first), ...filesIn(first)].map(
    (path) => fs.statSync(path).mode & 0o777,
  );
  assert.deepEqual(modes, [0o700, 0o700, 0o600]);
  const { home, file } = usedHome();
  for (const text of [CAUSE, SECRET, LOG]) assert.ok(!fs.readFileSync(file).includes(text));
  const before = identityOf(file);
  report(home);
  assert.equal(identityOf(file), before);
});

test("the explorer replaces a report's cache once, and both then use it", NEEDS_PTY, async (t) => {
  const { home, file } = usedHome();
  const visit = async () => {
    const pty = await inTerminal(t, `${PLAYBILL} ${quote(LOG)}`, { env: envOf(home) });
    await pty.waitFor(CAUSE);
    pty.send('q');
    assert.equal(await pty.exited, 0);
  };
  const { size } = fs.statSync(file);
  await visit();
  assert.ok(fs.statSync(file).size > size);
  assert.ok(!fs.readFileSync(file).includes(CAUSE));
  const before = identityOf(file);
  await visit();
  report(home);
  assert.deepEqual(filesIn(home).map(identityOf), [before]);
});

function changeHelp(file) {
  const bytes = fs.readFileSync(file);
  bytes[bytes.indexOf('explore a log')] ^= 1;
  fs.writeFileSync(file, bytes);
}

function replaceWithPipe(file) {
  fs.rmSync(file);
  execFileSync('mkfifo', ['-m', '600', file]);
}

for (const [what, spoil, options = {}] of [
  ['has a flipped bit', changeHelp],
  ['is cut short', (file) => fs.truncateSync(file, 100_000)],
  ['is a named pipe', replaceWithPipe],
  ['others can write', (file) => fs.chmodSync(file, 0o620)],
  ["is somebody else's", (file) => fs.chownSync(file, NOBODY, NOBODY), NEEDS_ROOT],
]) {
  test(`a cache that ${what} is replaced`, options, () => {
    const { home, file } = usedHome();
    spoil(file);
    const before = identityOf(file);
    report(home);
    assert.notEqual(identityOf(file), before);
  });
}

test('a folder that others can write is left alone', () => {
  const { home, file } = usedHome();
  fs.rmSync(file);
  fs.chmodSync(folderIn(home), 0o777);
  report(home);
  assert.deepEqual(filesIn(home), []);
});

test("nothing is left in somebody else's home, as under sudo", NEEDS_ROOT, () => {
  const home = folderWith({});
  fs.chownSync(home, NOBODY, NOBODY);
  report(home);
  assert.deepEqual(fs.readdirSync(home), []);
});

test('a home that is not there is not made', () => {
  const parent = folderWith({});
  report(join(parent, 'absent'));
  assert.deepEqual(fs.readdirSync(parent), []);
});

test('a write that fails halfway, as on a full disk, leaves nothing', () => {
  const home = folderWith({});
  const { status, stdout, stderr } = sh(
    `ulimit -f 100; XDG_CACHE_HOME=${quote(home)}/.cache ${PLAYBILL} ${quote(LOG)}`,
  );
  assert.deepEqual([status, stdout, stderr, filesIn(home)], [0, REPORT, '', []]);
});

test('first starts at the same time leave one file', async () => {
  const home = folderWith({});
  for (const { stdout } of await Promise.all([1, 2, 3].map(() => playbillAsync([LOG], envOf(home)))))
    assert.equal(stdout, REPORT);
  assert.equal(filesIn(home).length, 1);
});

test('another build of the same length runs its own code, under any name', () => {
  const { home } = usedHome();
  const other = saved('other.mjs', fs.readFileSync(BUNDLE, 'utf8').replace('explore a log', 'explore a LOG'));
  fs.symlinkSync(other, join(home, 'pb'));
  const { stdout } = sh(`XDG_CACHE_HOME=${quote(home)}/.cache ${quote(process.execPath)} pb --help`, home);
  assert.match(stdout, /explore a LOG/);
});

test("other flags of V8's get a cache of their own, and only the newest four files are kept", () => {
  const { home, file } = usedHome();
  for (const [age, name] of ['code-a', 'code-b', 'code-c', 'code-d.123', 'notes'].entries()) {
    fs.writeFileSync(join(folderIn(home), name), '');
    fs.utimesSync(join(folderIn(home), name), 1000 - age, 1000 - age);
  }
  const before = filesIn(home);
  report(home, { NODE_OPTIONS: '--disallow-code-generation-from-strings' });
  const kept = [file, ...['code-a', 'code-b', 'notes'].map((name) => join(folderIn(home), name))];
  assert.deepEqual(new Set(filesIn(home).filter((path) => before.includes(path))), new Set(kept));
  assert.equal(filesIn(home).length, kept.length + 1);
});

test('a crash before the program can catch it prints little of the source', () => {
  const fault = saved('early.mjs', `process.on = null;`);
  const { status, stderr } = sh(`${quote(process.execPath)} --import ${quote(fault)} ${quote(BUNDLE)}`);
  assert.notEqual(status, 0);
  assert.match(stderr, /TypeError/);
  assert.ok(stderr.length < 5000, `${stderr.length} characters`);
});
