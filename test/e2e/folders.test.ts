import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { bodyOf } from '../../source/analysis/bodies.ts';
import { isoTime } from '../../source/util/time.ts';
import { openApp } from '../support/app.ts';
import { runnerEvents } from '../support/events.ts';
import { PLAYBILL, quote } from '../../scripts/pty.ts';
import {
  banner,
  fixturePath,
  folderWith,
  log,
  play,
  playbill,
  recap,
  recorded,
  row,
  runOf,
  runsOf,
  storeOf,
} from '../support/read.ts';

const WEEK = fixturePath('recorded/week');

const passing = (name) => log([[name, `ok: [a] => {"msg": "${name}"}`]], row('a', { ok: 1 }));
const prefixed = (prefix, text) => text.replace(/^(?=.)/gm, prefix);
const onDay = (day, name, zone = '') => prefixed(`2026-03-${day}T02:00:00${zone} `, passing(name));
const jsonOf = (...args) => JSON.parse(playbill(['--json', ...args]).stdout);
const orderOf = (files) =>
  jsonOf(folderWith(files))
    .runs.map(({ plays }) => plays[0].tasks[0].name)
    .join(' ');

test('a rotated and gzipped week opens as seven runs in the order of their starts', () => {
  const { runs, skipped } = jsonOf(WEEK);
  assert.deepEqual(
    runs.map(({ started }) => started.slice(0, 16)),
    [2, 3, 4, 5, 6, 7, 8].map((day) => `2026-03-0${day}T02:00`),
  );
  assert.deepEqual(
    skipped.map(({ path }) => path),
    [join(WEEK, 'README')],
  );
  assert.match(playbill([WEEK]).stdout, /Skipped 1 file\n.*README: holds no Ansible output/);
  assert.match(playbill(['--csv', WEEK]).stderr, /skipped .*README/);
});

test('start times decide the order, across files and zones', () => {
  assert.equal(
    orderOf({ 'a.log': onDay('02', 'two') + onDay('04', 'four'), 'b.log': onDay('01', 'one') + onDay('03', 'three') }),
    'one two three four',
  );
  assert.equal(
    orderOf({ 'a.log': onDay('02', 'later', '-05:00'), 'b.log': onDay('02', 'earlier', '+0100') }),
    'earlier later',
  );
});

test('with no times, names decide: as people count, and as logrotate does', () => {
  const named = (...names) =>
    orderOf(
      Object.fromEntries(names.map((name) => [name, name.endsWith('.gz') ? gzipSync(passing(name)) : passing(name)])),
    );
  for (const names of [
    ['build-2.log', 'build-10.log'],
    ['build.2', 'build.10'],
    ['run.log.10.gz', 'run.log.2.gz', 'run.log.1', 'run.log'],
    ['run.log-20260301.gz', 'run.log-20260302', 'run.log'],
  ])
    assert.equal(named(...names.toReversed()), names.join(' '));
  assert.equal(
    orderOf({ 'a.log': onDay('09', 'late'), 'b.log': passing('undated'), 'c.log': onDay('01', 'early') }),
    'early undated late',
  );
});

test('files that are named one by one keep the order that they were given in', () => {
  const folder = folderWith({ 'a.log': onDay('01', 'one'), 'b.log': onDay('02', 'two') });
  assert.deepEqual(
    jsonOf(join(folder, 'b.log'), join(folder, 'a.log')).runs.map(({ started }) => started.slice(8, 10)),
    ['02', '01'],
  );
});

test('whatever in a folder is no log is skipped and named, and no run is counted twice', () => {
  const binary = Buffer.from(Array.from({ length: 4000 }, (_, index) => index % 7));
  const folder = folderWith({
    'run.log': passing('T'),
    empty: '',
    'old/x.log': passing('U'),
    'image.png': binary,
    'image.gz': gzipSync(binary),
    'bad.gz': Buffer.from([0x1f, 0x8b, 1, 2, 3, 4, 5, 6, 7, 8, 9]),
  });
  symlinkSync('run.log', join(folder, 'latest.log'));
  symlinkSync('nowhere', join(folder, 'dangling'));
  spawnSync('mkfifo', [join(folder, 'pipe')]);
  const { runs, skipped } = jsonOf(folder);
  assert.deepEqual(
    runs.map(({ source }) => source),
    [join(folder, 'run.log')],
  );
  const reasons = Object.fromEntries(skipped.map(({ path, reason }) => [path.slice(folder.length + 1), reason]));
  const expected = {
    empty: /is empty/,
    old: /is a folder/,
    'image.png': /binary/,
    'image.gz': /binary/,
    'bad.gz': /damaged/,
    'latest.log': /same file as .*run.log/,
    dangling: /no such file/,
    pipe: /not an ordinary file/,
  };
  assert.equal(skipped.length, Object.keys(expected).length);
  for (const [name, reason] of Object.entries(expected)) assert.match(reasons[name], reason);
});

test("logs beside an artifact are read with it, and files in the runner's own directory are named", () => {
  const artifact = (path) =>
    Object.fromEntries(
      runnerEvents().map((event) => [`${path}/job_events/${event.counter}-e.json`, JSON.stringify(event)]),
    );
  const counts = (files) => {
    const { runs, skipped = [] } = jsonOf(folderWith(files));
    return [runs.length, skipped.length];
  };
  assert.deepEqual(counts({ ...artifact('7'), 'a.log': passing('T') }), [2, 0]);
  assert.deepEqual(counts({ ...artifact('7'), ...artifact('8'), 'notes.txt': 'notes' }), [2, 1]);
  assert.deepEqual(counts({ ...artifact('artifacts/7'), 'ansible.log': passing('T') }), [1, 1]);
});

test('a folder with no log is refused', () => {
  for (const files of [{}, { 'notes.txt': 'nothing here' }]) {
    const { status, stderr } = playbill([folderWith(files)]);
    assert.deepEqual([status, /is a directory with no Ansible log/.test(stderr)], [2, true]);
  }
});

test('a thousand files, half of them gzipped, work with 256 descriptors', () => {
  const files = Array.from({ length: 1000 }, (_, index) => {
    const text = passing(`night ${index}`);
    return index % 2 ? [`${index}.log.gz`, gzipSync(text)] : [`${index}.log`, text];
  });
  const folder = folderWith(Object.fromEntries(files));
  for (const target of [quote(folder), `${quote(folder)}/*`]) {
    const { stdout, stderr } = spawnSync('sh', ['-c', `ulimit -n 256 && ${PLAYBILL} --json ${target}`], {
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    assert.equal(stderr, '');
    // The bodies are read again at the end, when most files have been closed.
    const tasks = JSON.parse(stdout).runs.map(({ plays }) => plays[0].tasks[0]);
    assert.equal(tasks.filter(({ name, results }) => results[0].data.msg === name).length, 1000);
  }
});

test('a closed file that has been rotated away is not taken for its successor', async () => {
  const folder = folderWith(
    Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`${index}.log`, passing(`night ${index}`)])),
  );
  const [first, second] = (await storeOf(folder)).runs;
  renameSync(join(folder, '1.log'), join(folder, '0.log'));
  const load = (run) => bodyOf(run, run.tasks()[0].firstResult);
  await assert.rejects(load(first), /overwritten/);
  await assert.rejects(load(second), /moved or removed/);
});

test('a start has a zone only where the input has one', () => {
  const times = {
    '2026-03-02 02:00:00,000 p=4 u=ops n=ansible | ': '2026-03-02T02:00:00',
    '[2026-03-02T02:00:00.125Z] ': '2026-03-02T02:00:00.125Z',
    '2026/03/02 02:00:00 -0500 ': '2026-03-02T02:00:00-05:00',
    '2026-03-02 02:00:00 - 4711 - ': '2026-03-02T02:00:00',
    'Monday 02 March 2026  02:00:00 +0100 (0:00:00.02)': '2026-03-02T02:00:00+01:00',
    'Mar  2 02:00:00 jump ansible: ': null,
    '02:00:00 ': null,
    '2026-13-45 02:00:00 ': null,
  };
  assert.deepEqual(Object.keys(times).map(isoTime), Object.values(times));
});

test('every format that has a time gives a start, and a bare log gives none', async () => {
  for (const name of [
    'kinds.hidden.log',
    'concurrent.log',
    'kinds.json.log',
    'kinds.jsonl.log',
    'kinds.runner.log',
    'ara.sqlite.gz',
    '../written/ara-page.txt',
  ])
    assert.match(jsonOf(fixturePath(`recorded/${name}`)).runs[0].started, /^20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d/, name);
  assert.equal((await runOf(recorded('kinds.log'))).started, null);
  assert.equal(
    (await runOf(`Starting Ansible Pull at 2026-03-02 02:00:00\n${passing('T')}`)).started,
    '2026-03-02T02:00:00',
  );
});

test('a log_path file that a CI job printed keeps its own start', async () => {
  const text = prefixed('[2026-04-09T10:00:00Z] 2026-03-02 02:00:00,000 p=7 u=ops n=ansible | ', passing('T'));
  assert.equal((await runOf(text)).started, '2026-03-02T02:00:00');
});

test('logs with prefixes are read when their lines end in carriage returns', () => {
  for (const prefix of ['2026-03-02 02:00:00,000 p=7 u=ops n=ansible | ', '[2026-03-02T02:00:00Z] ', '']) {
    const [run] = jsonOf(folderWith({ 'a.log': prefixed(prefix, passing('T')).replaceAll('\n', '\r') })).runs;
    assert.deepEqual([run.status, run.plays[0].name], ['ok', 'Site']);
  }
});

test('a killed run and its restart each have their own start', async () => {
  const start = play('Site', ['One', 'ok: [a]']);
  const text =
    prefixed('2026-03-01T02:00:00Z ', start) + prefixed('2026-03-02T02:00:00Z ', start + recap({ a: { ok: 1 } }));
  assert.deepEqual(
    (await runsOf(text)).map(({ started }) => started.slice(0, 10)),
    ['2026-03-01', '2026-03-02'],
  );
});

test('the header, the details and the menu of runs show the date, and the menu narrows as you type', async (t) => {
  // The menu also searches each run's path, so the folders above the clone must stay out of it.
  const app = await openApp(t, 'fixtures/recorded/week', { width: 80, height: 24 });
  assert.match(app.lines[0], /run 7\/7 +FAILED on 1 of 3 hosts +2026-03-08 02:00/);
  assert.match(app.screen, /Skipped 1 file: README/);
  await app.press('i');
  assert.match(app.pane('This run'), /Started: 2026-03-08T02:00:\d\d/);
  await app.press('G');
  assert.match(app.pane('This run'), /README: holds no Ansible output/);
  await app.press('R');
  await app.type('ok');
  assert.match(app.pane('Choose a run'), /^\/ ok 1 2026-03-02 02:00 OK on 3 hosts Nightly \S+ nightly.log.6.gz$/);
  await app.press('Ctrl-u');
  await app.type('failed 03-05');
  await app.press('Enter');
  assert.match(app.lines[0], /run 4\/7/);
  await app.press('R', 'j', 'Enter');
  assert.match(app.screen, /Nothing matches/);
});

test('a run in which no host matched says so in every report', () => {
  const text = `${banner('PLAY [Site]')}skipping: no hosts matched\n${banner('PLAY RECAP')}\n`;
  const folder = folderWith({ 'a.log': passing('T'), 'b.log': text });
  for (const flags of [
    ['--summary'],
    ['--markdown'],
    ['--json'],
    ['--csv'],
    ['--junit'],
    ['--retry'],
    ['--changes'],
    ['--field', 'msg'],
    ['--history'],
    ['--compare'],
  ]) {
    const { stdout, stderr } = playbill([...flags, folder]);
    assert.match(stdout + stderr, /No host matched, so this run did nothing/, flags[0]);
  }
  assert.match(playbill([join(folder, 'b.log')]).stdout, /^\S+: NO HOST MATCHED\n/);
  assert.match(
    playbill(['-'], { input: `${banner('PLAY [Db]')}skipping: no hosts matched\n${passing('T')}` }).stdout,
    /^(?![^]*NO HOST)standard input: OK/i,
  );
});
