import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { statusOf } from '../../source/diagnosis/verdict.ts';
import { streamInput } from '../../source/input/input.ts';
import { Loader } from '../../source/load.ts';
import { awxPages, navigatorArtifact, runnerEvents } from '../support/events.ts';
import {
  banner,
  failure,
  resultLines,
  play,
  recap,
  recorded,
  resultsOf,
  row,
  runOf,
  runsOf,
  saved,
  statuses,
  tasksOf,
} from '../support/read.ts';
import { CRASH } from '../support/samples.ts';

const START = play('Site', ['First', 'ok: [a]', 'ok: [b]']);
const CLEAN = recap({ a: { ok: 1 }, b: { ok: 1 } });
const PASSED = START + CLEAN;
const task = (name, ...lines) => banner(`TASK [${name}]`) + lines.map((line) => `${line}\n`).join('');
const prefixed = (text, prefix) => text.replace(/^(?=.)/gm, prefix);
const logPath = (text, pid = 7) => prefixed(text, `2025-01-31 09:00:00,123 p=${pid} u=ops n=ansible | `);
const lines = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');

test('an error block is accounted for by its own failure, and by no other', async () => {
  const ignored = [failure('a', { msg: 'probe' }), '...ignoring'];
  const end = recap({ a: { ok: 2, ignored: 1 }, b: { ok: 1 } });
  const block = '[ERROR]: Task failed: Module failed: probe';
  assert.deepEqual(await statuses(START + task('Probe', block, 'skipping: [b]', ...ignored) + end), ['ok']);
  assert.deepEqual(await statuses(START + task('Lost', `${block} of another kind`) + task('Probe', ...ignored) + end), [
    'failed',
  ]);
});

test('hosts that go on to the next play after an error are in the same run, and every error is kept', async () => {
  const text =
    START +
    task('Role', 'skipping: [b]', "ERROR! the role 'x' was not found") +
    play('Next', ['Go on', 'ok: [b]'], ['Role', "ERROR! the role 'y' was not found"]) +
    recap({ a: { ok: 1 }, b: { ok: 2, skipped: 1 } });
  const [run, ...others] = await runsOf(text);
  assert.deepEqual([run.status, run.errors.length, run.recap_check.agrees, others], ['failed', 2, true, []]);
});

test('an error beside the JSON of the json and jsonl callbacks belongs to that run', async () => {
  const stats = { a: { ok: 0, changed: 0, unreachable: 0, failures: 0, skipped: 0, rescued: 0, ignored: 0 } };
  const error = "ERROR! the role 'x' was not found\n";
  const document = JSON.stringify({ custom_stats: {}, plays: [{ play: { name: 'P' }, tasks: [] }], stats }, null, 4);
  const [start, end] = [
    { _event: 'v2_playbook_on_play_start', play: { name: 'P' } },
    { _event: 'v2_playbook_on_stats', stats },
  ];
  for (const text of [`${error}${document}\n`, lines([start]) + error + lines([end])]) {
    const [run, ...others] = await runsOf(text);
    assert.deepEqual(
      [run.status, run.error.text, run.plays.length, others],
      ['failed', "the role 'x' was not found", 1, []],
    );
  }
  assert.deepEqual(await statuses(`${document}\n${error}`), ['ok', 'failed']);
});

/** The runner recording, made to pass, with one more event before its stats. */
function passingEventsWith(extra) {
  const events = runnerEvents();
  const kept = events
    .filter(({ event }) => ['playbook_on_start', 'playbook_on_play_start'].includes(event))
    .slice(0, 2);
  const stats = { event: 'playbook_on_stats', stdout: '', event_data: { ok: {}, failures: {}, dark: {} } };
  return [...kept, ...extra, stats].map((event, index) => ({ ...event, runner_ident: '1', counter: index + 1 }));
}
const ERROR_EVENT = { event: 'error', stdout: '\x1b[0;31mERROR! no such thing\x1b[0m', event_data: {} };

test("errors and aborts fail a run in ansible-runner's events, AWX's pages and a navigator artifact", async () => {
  assert.deepEqual(await statuses(lines(passingEventsWith([]))), ['ok']);
  for (const sign of [ERROR_EVENT, { event: 'playbook_on_no_hosts_remaining', event_data: {} }]) {
    const results = passingEventsWith([sign]);
    assert.deepEqual(await statuses(lines(results)), ['failed']);
    assert.deepEqual(await statuses(JSON.stringify({ count: results.length, results }, null, 1)), ['failed']);
  }
  const stdout = `${START}ERROR! no such thing\n${CLEAN}`.split('\n');
  assert.deepEqual(await statuses(JSON.stringify({ version: '2.0.0', plays: [], stdout }, null, 1)), ['failed']);
});

test("a traceback that is a module's or another program's fails nothing", async () => {
  for (const file of ['/srv/tools/report.py', '/tmp/ansible_copy_payload/ansible/module_utils/basic.py']) {
    const traceback = CRASH.replace('/opt/venv/bin/ansible-playbook', file);
    assert.deepEqual(await statuses(START + traceback + CLEAN + traceback), ['ok']);
  }
  assert.deepEqual(await statuses(PASSED + CRASH), ['ok', 'failed']);
});

test('an error after a recap is a new failed run whatever its words, with a caveat unless it is surely Ansible’s', async () => {
  const after = async (text) => (await runsOf(text)).map(({ status, caveats }) => `${status} ${caveats.length}`);
  assert.deepEqual(await after(`${PASSED}ERROR! Decryption failed\n`), ['ok 0', 'failed 1']);
  assert.deepEqual(await after(`${PASSED}[ERROR]: Decryption failed\n`), ['ok 0', 'failed 1']);
  assert.deepEqual(await after(`${PASSED}$ ansible-playbook b.yml\nERROR! Decryption failed\n`), ['ok 0', 'failed 0']);
  assert.deepEqual(await after(logPath(`${PASSED}ERROR! Decryption failed\n`)), ['ok 0', 'failed 0']);
  assert.deepEqual(await after(`${PASSED}ansible-playbook: error: unrecognized arguments: --x\n`), [
    'ok 0',
    'failed 1',
  ]);
});

test("an error with no run before it is one if it comes first, or after Ansible's warnings", async () => {
  assert.deepEqual(await statuses('ERROR! Decryption failed\n'), ['failed']);
  assert.deepEqual(await statuses('[WARNING]: No luck.\nin two lines\n[ERROR]: Decryption failed\n'), ['failed']);
});

test("another logger's error is a caveat, and is not dropped", async () => {
  const foreign = '12:00:01 uploader [ERROR]: bucket is slow\n';
  for (const text of [foreign + PASSED, START + foreign + CLEAN, PASSED + foreign]) {
    const [run, ...others] = await runsOf(`Starting the job\n${text}`);
    assert.deepEqual([run.status, others], ['ok', []]);
    assert.match(run.caveats[0], /at line \d+ seems to come from another program, so it is not counted/);
  }
});

test('a killed run with others appended is a run each, and the recap counts the last alone', async () => {
  const killed = play('Site', ['First', 'ok: [b]', failure('c', { msg: 'x' }), 'ok: [a]'], ['Second']);
  const cut = play('Site', ['First', 'ok: [a]']);
  const forms = [
    [killed + PASSED, ['failed', 'ok']],
    [logPath(killed + PASSED), ['failed', 'ok']],
    [cut + killed + PASSED, ['incomplete', 'failed', 'ok']],
    [play('Other', ['T', failure('z', {})]) + PASSED, ['failed', 'ok']],
  ];
  for (const [text, expected] of forms) {
    const runs = await runsOf(text);
    assert.deepEqual(
      runs.map(({ status }) => status),
      expected,
    );
    assert.deepEqual(
      [resultLines(runs.at(-1)), runs.at(-1).recap_check.agrees],
      [['First: a ok', 'First: b ok'], true],
    );
  }
  assert.deepEqual((await runOf(killed + PASSED)).retry_hosts, ['c']);
});

test('a killed run is told from the next with ok results hidden, and in jsonl', async () => {
  const hidden = play('Site', ['T', 'changed: [a]', failure('b', {})]) + play('Site', ['T', 'changed: [b]']);
  assert.deepEqual(await statuses(hidden + recap({ a: { ok: 4 }, b: { ok: 4, changed: 1 } })), ['failed', 'ok']);
  const jsonl = recorded('kinds.jsonl.log');
  const runs = await runsOf(jsonl.split('\n').slice(0, 12).join('\n') + '\n' + jsonl);
  assert.deepEqual([runs.length, resultLines(runs[1])], [2, resultLines(await runOf(jsonl))]);
});

test('a failure that the recap does not account for is never under an OK', async () => {
  const text = START + task('Second', failure('a', { msg: 'x' }));
  assert.deepEqual(await statuses(text + CLEAN), ['failed']);
  // Serial batches whose recap is cut are not two runs.
  const batches = play('Site', ['T', failure('b', {})]) + play('Site', ['T', 'ok: [a]']);
  assert.deepEqual(await statuses(batches + banner('PLAY RECAP') + row('a', { ok: 1 })), ['failed']);
});

test('a recap with no row for a host does not pass it, wherever the log ends', async () => {
  const run = await runOf(`${START}${recap({ a: { ok: 1 } })}\n\nJob finished\n`);
  assert.deepEqual([run.status, run.caveats.length], ['incomplete', 1]);
});

test('hosts with spaces in their names are read whole, also behind a prefix and with no result of their own', async () => {
  const text =
    play('Site', ['Include', 'included: /srv/x.yml for Lab PC 1, Spare PC 1']) +
    recap({ 'Hidden PC 2': { ok: 1 }, 'Lab PC 1': { ok: 1 }, 'Spare PC 1': { ok: 1 } });
  for (const form of [text, prefixed(text, 'job one: '), logPath(text)]) {
    const run = await runOf(form);
    assert.deepEqual(
      [run.status, Object.keys(run.recap), Object.keys(run.recap_check.gaps)],
      ['ok', ['Hidden PC 2', 'Lab PC 1', 'Spare PC 1'], ['Hidden PC 2']],
    );
  }
});

test('recaps that accumulate over three playbooks agree, and do not rescue a later failure', async () => {
  const first = play('One', ['Try', failure('a', {})], ['Mend', 'ok: [a]']) + recap({ a: { ok: 1, rescued: 1 } });
  const second = play('Two', ['T', 'ok: [b]']) + recap({ a: { ok: 1, rescued: 1 }, b: { ok: 1 } });
  const third = play('Three', ['T', failure('a', {})]) + recap({ a: { ok: 1, rescued: 1, failed: 1 }, b: { ok: 1 } });
  const runs = await runsOf(first + second + third);
  assert.deepEqual(
    runs.map((run) => `${run.status} ${run.recap_check.agrees}`),
    ['ok true', 'ok true', 'failed true'],
  );
  assert.deepEqual(resultLines(runs[2]), ['T: a failed']);
});

test('an early recap leaves out a rescued failure, and the change of an ignored one', async () => {
  const old = (counts) => `${banner('PLAY RECAP')}a : ${counts}\n`;
  const rescued = play('Site', ['Try', failure('a', {})], ['Mend', 'changed: [a]'], ['Last', failure('a', {})]);
  assert.deepEqual(resultLines(await runOf(rescued + old('ok=1 changed=1 unreachable=0 failed=1'))), [
    'Try: a failed rescued',
    'Mend: a changed',
    'Last: a failed',
  ]);
  assert.deepEqual(
    await statuses(play('Site', ['Try', failure('a', {})]) + old('ok=0 changed=0 unreachable=0 failed=0')),
    ['failed'],
  );
  const ignored = play('Site', ['Try', failure('a', { changed: true }), '...ignoring']);
  for (const changed of [0, 1])
    assert.ok((await runOf(ignored + old(`ok=1 changed=${changed} unreachable=0 failed=0`))).recap_check.agrees);
});

test("text after a banner's bracket is no part of the name", async () => {
  const banners = [
    'TASK [a [b]] ***** [12:00:01]',
    'TASK [a [b]] (2 of 9) *****',
    'TASK [a [b]] [CHECK MODE] *** 3.1s',
    'TASK [a [b]] <- why?',
  ];
  for (const line of banners) assert.equal(tasksOf(await runOf(`${line}\nok: [a]\n`))[0].name, 'a [b]', line);
  assert.equal(tasksOf(await runOf('ci | TASK [a] ***** 12:00:01\nci | ok: [a]\n'))[0].name, 'a');
});

test('a failure that is rescued inside `always` does not take the place of the real one', async () => {
  const marks = async (...tasks) => {
    const run = await runOf(play('Site', ...tasks) + recap({ a: { failed: 1, rescued: 1 }, b: {} }));
    return [
      resultsOf(run)
        .filter(({ status }) => status === 'failed')
        .map(({ rescued }) => rescued),
      run.caveats.filter((each) => /playbill assumes/.test(each)).length,
    ];
  };
  const [work, tidy] = [
    ['Work', failure('a', {}), 'ok: [b]'],
    ['Tidy', failure('a', {}), 'ok: [b]'],
  ];
  assert.deepEqual(await marks(work, tidy, ['Mend', 'ok: [a]']), [[false, true], 0]);
  assert.deepEqual(await marks(work, ['Mend', 'ok: [a]'], tidy, ['Always', 'ok: [a]', 'ok: [b]']), [[true, false], 0]);
  // With no other host to go by the log cannot tell, and playbill says so.
  assert.deepEqual(await marks(['Work', failure('a', {})], ['Tidy', failure('a', {})], ['Last', 'ok: [a]']), [
    [true, false],
    1,
  ]);
});

test('a name with brackets, colons or a count in it keeps its retries', async () => {
  for (const name of ['[db]: up?', 'wait (9 retries left). then go']) {
    const retry = (left) => `FAILED - RETRYING: [a]: ${name} (${left} retries left).`;
    const run = await runOf(
      play('Site', [name, 'ok: [b]', retry(3), `${retry(2)}Result was: {"msg": "(1 retries left)."}`, 'ok: [a]']),
    );
    assert.equal(resultsOf(run)[1].retries, 2, name);
  }
});

test('raw output that lost its prefix does not hide the banner after it', async () => {
  const body = prefixed(`${play('Site', ['T', 'changed: [a] => {}'])}\nSTDERR:\n`, 'vm: ');
  for (const next of [recap({ a: { ok: 1, changed: 1 } }), play('Next') + recap({ a: { ok: 1, changed: 1 } })])
    assert.deepEqual(await statuses(`${body}\nDownloading 100%\n${prefixed(next, 'vm: ')}`), ['ok']);
});

const FOLLOWED = {
  'a runner stream that ends with an error': lines(passingEventsWith([ERROR_EVENT]).slice(0, -1)),
  'a runner stream with an error and clean stats': lines(passingEventsWith([ERROR_EVENT])),
  'a killed run and its successor': play('Site', ['First', failure('a', {})]) + PASSED,
  'a rescue that only a later play shows': play('One', ['T', failure('a', {})]) + play('Two', ['T', 'ok: [a]']),
  'a recap that is cut': `${START}${banner('PLAY RECAP')}${row('a', { ok: 1 })}\n`,
  'a crash': START + CRASH,
  "AWX's pages": awxPages()
    .map((page) => `${JSON.stringify(page, null, 1)}\n`)
    .join(''),
  'a navigator artifact': `${JSON.stringify(navigatorArtifact('2.0.0'), null, 1)}\n`,
};

/** Resolves once the loader's runs have these statuses. */
function reaches(loader, expected) {
  return new Promise((resolve) =>
    loader.subscribe(() => loader.store.runs.map(statusOf).join() === expected.join() && resolve()),
  );
}

for (const [name, text] of Object.entries(FOLLOWED)) {
  test(`${name} gets the same verdict followed or piped as read whole`, { timeout: 60_000 }, async (t) => {
    const expected = await statuses(text);
    const half = text.indexOf('\n', text.length / 2) + 1;
    const path = saved('followed.log', text.slice(0, half));
    const pipe = new PassThrough();
    const [followed, piped] = [new Loader([path], true), new Loader([streamInput('pipe', pipe)])];
    t.after(() => (followed.stop(), pipe.end()));
    void Promise.all([followed.load(), piped.load()]);
    await new Promise((resolve) => followed.subscribe(() => followed.state === 'waiting' && resolve()));
    const settled = Promise.all([reaches(followed, expected), reaches(piped, expected)]);
    appendFileSync(path, text.slice(half));
    pipe.write(text);
    await settled;
    assert.deepEqual([followed.state, piped.state], ['waiting', 'reading']);
  });
}
