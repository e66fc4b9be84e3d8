// Archives, logs of records and AWX's download. test/property/wrappings.test.ts shows that each reads as its log does.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Loader } from '../../source/load.ts';
import { openApp } from '../support/app.ts';
import { failure, folderWith, play, playbill, recap, recorded, resultsOf, runOf, saved } from '../support/read.ts';
import { doubled, RECORDS, tarOf, zipOf } from '../support/wrappings.ts';

const failing = (msg) => play('Site', ['Try', failure('a', { msg })]) + recap({ a: { failed: 1 } });
const FAILED = failing('the disk is full');
const PASSED = play('Site', ['Try', 'ok: [b]']) + recap({ b: { ok: 1 } });

const ARCHIVES = { tar: tarOf, 'tar.gz': (files) => gzipSync(tarOf(files)), zip: zipOf };

function report(input, options = {}) {
  const { status, stdout, stderr } = playbill(['--json'], { input, ...options });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

const statusesIn = (input, options?) => report(input, options).runs.map((run) => run.status);
const causeIn = async (text) => resultsOf(await runOf(text)).at(-1).cause;

function assertRefused(args, input, message) {
  const { status, stdout, stderr } = playbill(args, { input });
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, message);
}

for (const [kind, pack] of Object.entries(ARCHIVES)) {
  test(`a ${kind} reads as its folder, from a file and from a pipe, and says what it skipped`, () => {
    const archive = pack({
      'job/1.log': PASSED,
      'job/deep/2.log.gz': gzipSync(FAILED),
      'job/notes.txt': 'Call Friday.',
    });
    assert.deepEqual(statusesIn(archive).toSorted(), ['failed', 'ok']);
    const { status, stdout, stderr } = playbill(['--exit-code', saved(`job.${kind}`, archive)]);
    assert.equal(status, 1);
    assert.match(stdout, /the disk is full/);
    assert.match(stdout + stderr, /notes\.txt/);
  });

  test(`nothing is written under the names in a ${kind}`, () => {
    const root = folderWith({ 'work/keep': '', 'temporary/keep': '' });
    const archive = pack({ '../escaped.log': FAILED, [join(root, 'absolute.log')]: FAILED });
    const env = { ...process.env, TMPDIR: join(root, 'temporary') };
    assert.deepEqual(statusesIn(archive, { cwd: join(root, 'work'), env }), ['failed', 'failed']);
    assert.deepEqual(readdirSync(root, { recursive: true }).toSorted(), [
      'temporary',
      'temporary/keep',
      'work',
      'work/keep',
    ]);
  });

  test(`a ${kind} that is cut off is refused, although its first log passed`, () => {
    const archive = pack({ '1.log': PASSED, '2.log': recorded('kinds.log') });
    assertRefused(['--exit-code'], archive.subarray(0, archive.length * 0.7), /damaged|cut off/);
  });

  test(`ansible-runner's artifacts in a ${kind} are read from their stdout when they have no events`, () => {
    const archive = pack({ 'artifacts/7/stdout': PASSED, 'artifacts/7/rc': '254', 'artifacts/7/status': 'timeout' });
    const [run, ...others] = report(archive).runs;
    assert.deepEqual([resultsOf(run).length, run.details['Runner status'], others], [1, 'timeout (rc 254)', []]);
    assert.notEqual(run.status, 'ok');
  });
}

test('a link in a tar is not followed', () => {
  const target = saved('outside.log', FAILED);
  assert.ok(existsSync(target));
  assert.deepEqual(statusesIn(tarOf({ 'link.log': { link: target }, 'run.log': PASSED })), ['ok']);
});

test('a zip that is damaged, locked or larger than the limit is refused with the reason', () => {
  const files = { 'run.log': PASSED };
  assertRefused([], zipOf(files, { checksum: 1 }), /checksum is wrong/);
  assertRefused([], zipOf(files, { size: 20 }), /damaged/);
  assertRefused([], zipOf(files, { flags: 1 }), /password/);
  assertRefused([], zipOf(files, { size: 4_100_000_000 }), /4000 MB, which is the limit/);
});

test('an archive cannot be followed', async () => {
  const loader = new Loader([saved('followed.zip', zipOf({ 'run.log': recorded('kinds.log') }))], true);
  await assert.rejects(loader.load(), /--follow takes one log/);
});

test('wrappings inside each other have a limit', () => {
  const nested = (depth) => (depth === 0 ? FAILED : gzipSync(nested(depth - 1)));
  assert.deepEqual(statusesIn(nested(8)), ['failed']);
  assertRefused([], nested(9), /more than 8 wrappings/);
});

test("GitHub's zip gives each job once, and keeps the steps of a job that it does not have whole", () => {
  const archive = zipOf({
    '0_deploy.txt': FAILED,
    'deploy/3_Run the playbook.txt': FAILED,
    'deploy/system.txt': 'Waiting for a runner',
    'smoke/2_Check.txt': PASSED,
  });
  assert.deepEqual(statusesIn(archive).toSorted(), ['failed', 'ok']);
  assert.equal(playbill(['--exit-code'], { input: archive }).status, 1);
});

test('xz, zstd and bzip2 are refused with the command that unpacks them', () => {
  const starts = { xz: '\xfd7zXZ\0\0\x04', zstd: '\x28\xb5\x2f\xfd\x04\x58', bzip2: 'BZh91AY&SY\x01' };
  for (const [program, start] of Object.entries(starts)) {
    const path = saved(`a log.${program}`, Buffer.from(start, 'latin1'));
    assertRefused([path], '', new RegExp(`${program} -dc '[^']+a log.${program}' \\| playbill`));
  }
});

test('a warning on standard error does not break the result that it interrupts', async () => {
  const records = [
    'stdout F TASK [Try] ****',
    'stdout P fatal: [a]: FAI',
    'stderr F [WARNING]: the first',
    'stdout F LED! => {',
    'stderr F [WARNING]: the second',
    'stdout F     "msg": "the disk is full"',
    'stdout F }',
  ];
  const run = await runOf(records.map((record) => `2026-03-01T12:00:00.5Z ${record}\n`).join(''));
  assert.equal(resultsOf(run)[0].cause, 'the disk is full');
  assert.deepEqual(
    run.warnings.map(({ text, line }) => [text, line > 0]),
    [
      ['the first', true],
      ['the second', true],
    ],
  );
});

test('a result keeps the number of its line in the file, after split lines too', async () => {
  const records = ['P TASK [T', 'P r', 'F y] ****', `F ${failure('a', { msg: 'no' })}`];
  const run = await runOf(records.map((record) => `2026-03-01T12:00:00.5Z stdout ${record}\n`).join(''));
  assert.deepEqual([run.plays[0].tasks[0].name, resultsOf(run)[0].line], ['Try', 4]);
});

test('a run with a line that journalctl left out is not passed', () => {
  const journal = RECORDS.journal(play('Site', ['Try', 'ok: [b]', 'LONG']) + recap({ b: { ok: 1 } }));
  assert.deepEqual(statusesIn(journal), ['ok']);
  const { status, stdout } = playbill(['--exit-code'], { input: journal.replace('"LONG"', 'null') });
  assert.notEqual(status, 0);
  assert.match(stdout, /--all/);
});

for (const kind of ['Docker', 'CRI', 'journal', 'JSON lines', 'CSV']) {
  test(`-f follows a log of ${kind} records through a record that is half written`, async (t) => {
    const records = RECORDS[kind](
      play('Site', ['Start', 'ok: [a]'], ['Try', failure('a', { msg: 'the disk is full' })]),
    );
    const cut = records.indexOf('disk');
    const path = saved(`followed ${kind}`, records.slice(0, cut));
    const app = await openApp(t, path, { follows: true });
    await app.waitFor(/Start/);
    appendFileSync(path, records.slice(cut));
    await app.waitFor(/the disk is full/);
  });
}

test("AWX's doubled backslashes are undone", async () => {
  for (const msg of ['no file "app.conf"', 'Traceback:\n  File "x"\nKeyError: 1', 'cannot open "C:\\new\\table.txt"'])
    assert.equal(await causeIn(doubled(failing(msg))), await causeIn(failing(msg)));
  assert.equal(await causeIn(doubled(failing('no file "app.conf"'))), 'no file "app.conf"');
});

test('a log that only holds Windows paths is left alone', async () => {
  for (const msg of ['C:\\new\\table.txt is locked', 'no share \\\\files\\node1', 'CORP\\nagios may not log in'])
    assert.equal(await causeIn(failing(msg)), msg);
});
