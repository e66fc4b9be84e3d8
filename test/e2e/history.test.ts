import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { findHistory } from '../../source/analysis/history/history.ts';
import { historyQuery } from '../../source/analysis/queries.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { openApp } from '../support/app.ts';
import { runnerEvents } from '../support/events.ts';
import {
  banner,
  failure,
  fixturePath,
  folderWith,
  inputOf,
  play,
  playbill,
  recap,
  row,
  saved,
  storeOf,
} from '../support/read.ts';

const WEEK = fixturePath('recorded/week');
const SMALL = { width: 80, height: 24 };

const historyOf = (...args) => JSON.parse(playbill(['--history', '--json', ...args]).stdout).history;
const brief = ({ findings }) => findings.map(({ kind, task, hosts, since }) => `${kind} ${task} ${hosts} ${since}`);

const LINES = {
  '.': (host) => [`ok: [${host}]`, { ok: 1 }],
  c: (host) => [`changed: [${host}]`, { ok: 1, changed: 1 }],
  '-': (host) => [`skipping: [${host}]`, { skipped: 1 }],
  F: (host) => [failure(host, { msg: `no reply from ${host}` }), { failed: 1 }],
  U: (host) => [`fatal: [${host}]: UNREACHABLE! => {"msg": "no route", "unreachable": true}`, { unreachable: 1 }],
  i: (host) => [`${failure(host, { msg: 'no' })}\n...ignoring`, { ok: 1, ignored: 1 }],
  /** An ok result that the log hides. */
  h: () => [null, { ok: 1 }],
};

/** Runs of one task, from a mark per run for each host. A blank leaves the host out of that run. */
function runsFrom(marksByHost, title = 'TASK [T]') {
  const count = Math.max(...Object.values<string>(marksByHost).map(({ length }) => length));
  return Array.from({ length: count }, (_, run) => {
    const results = Object.entries<string>(marksByHost).flatMap(([host, marks]) =>
      LINES[marks[run]] ? [[host, ...LINES[marks[run]](host)]] : [],
    );
    const lines = results.flatMap(([, line]) => (line ? [`${line}\n`] : []));
    const task = lines.length > 0 ? banner(title) + lines.join('') : '';
    return (
      play('Site', ['First', 'ok: [other]']) +
      task +
      recap({ other: { ok: 1 }, ...Object.fromEntries(results.map(([host, , counts]) => [host, counts])) })
    );
  });
}

async function historyOfLogs(logs) {
  return findHistory((await storeOf(...logs.map((text) => inputOf(text)))).runs, NO_FILTER, UNPACED);
}

const findingsOf = async (logs) =>
  (await historyOfLogs(logs)).findings.map(({ kind, hosts, since }) => `${kind} ${hosts} ${since + 1}`).join('; ');

test('a real week shows every kind of finding, from a folder, one log_path file, runner artifacts and ARA', () => {
  const artifacts = runnerEvents('week.runner.log.gz').map((event) => [
    `artifacts/${9 - event.runner_ident}/job_events/${event.counter}-${event.uuid}.json`,
    JSON.stringify(event),
  ]);
  const oneFile = JSON.parse(playbill(['--json', WEEK]).stdout).runs.map(({ source }) =>
    source.endsWith('.gz') ? gunzipSync(readFileSync(source)) : readFileSync(source),
  );
  const inputs = [
    WEEK,
    saved('ansible.log', Buffer.concat(oneFile)),
    folderWith(Object.fromEntries(artifacts)),
    fixturePath('recorded/week.sqlite.gz'),
  ];
  for (const input of inputs) {
    const history = historyOf(input);
    const expected = [
      'failing Verify the certificate web1 5',
      'flaky Sync the mirror web2 2',
      'slower Back up the database db1 5',
      'always-changed Touch the marker db1,web1,web2 1',
      'fixed Rotate the audit log db1 4',
    ];
    assert.deepEqual(brief(history), expected, input);
    assert.deepEqual(history.findings[1].causes, [
      { cause: 'rsync error: timeout after 180s', hosts: ['web2'], runs: [2, 4, 6] },
    ]);
  }
});

const RULES = [
  ['two breaks are flaky', { a: '.F.F.' }, 'flaky a 2'],
  ['a flaky task that fails now is not also failing', { a: '.F.F' }, 'flaky a 2'],
  ['failing at the start is no break', { a: 'F.F' }, 'failing a 3'],
  ['one break on each of two hosts is not flaky', { a: '.F..', b: '..F.' }, 'fixed a,b 4'],
  ['unreachable is a failure', { a: '.UU' }, 'failing a 2'],
  ['a run that did not reach it does not fix it', { a: '.F ' }, 'host-missing a 3; failing a 2'],
  ['nor does it make two failures of one', { a: '.F F' }, 'failing a 2'],
  ['a run on other hosts does not fix it', { a: '.F ', b: '...' }, 'host-missing a 3; failing a 2'],
  ['skipping a task does not fix it', { a: '.F-' }, 'now-skipped a 3'],
  ['nor does ignoring its failure', { a: '.Fi' }, ''],
  ['ignored failures are not flaky', { a: '.i.i.' }, ''],
  ['it is not fixed while another host fails', { a: 'F..', b: '..F' }, 'failing b 3'],
  ['a flaky host does not hide one that is failing', { a: '.F.F.', b: '...FF' }, 'failing b 4; flaky a 2'],
  ['hidden ok results are passes', { a: 'FhFhFh' }, 'flaky a 3'],
  ['four changes in four runs', { a: 'cccc', b: 'c...' }, 'always-changed a 1'],
  ['an install and two upgrades are too few', { a: 'ccc' }, ''],
  ['so are first changes on one host after another', { a: 'c...', b: ' c..', c: '  c.', d: '   c' }, ''],
  ['a run that did not reach it leaves it always changed', { a: 'cc Ucc' }, 'always-changed a 1; fixed a 5'],
  ['one quiet run ends that', { a: 'cc.cc' }, ''],
  ['and so does a hidden ok', { a: 'hccc' }, ''],
];

for (const [name, marks, expected] of RULES)
  test(name, async () => assert.equal(await findingsOf(runsFrom(marks)), expected));

test('a failure that no later run reached is listed last, and is not called failing today', async (t) => {
  for (const marks of [
    { a: 'F   ', b: '.F.F' },
    { a: 'FF  ', b: '...F' },
  ]) {
    const [gone, live] = [runsFrom({ a: marks.a }, 'TASK [Gone]'), runsFrom({ b: marks.b })];
    const text = live.map((run, at) => (marks.a[at] === 'F' ? gone[at] : '') + run).join('');
    const { stdout } = playbill(['--history', saved('stale.log', text)]);
    assert.match(stdout, /(?:Flaky|Failing): T\n[^]*Failed when it last ran: Gone\n.*No later run shows/);
    const app = await openApp(t, inputOf(text), { ...SMALL, query: historyQuery() });
    assert.match(app.screen, /(?:flaky|FAILING) +T .*\n +last failed +Gone/);
  }
});

test('a handler that ran on some nights is not always changed', async () => {
  assert.equal(await findingsOf(runsFrom({ a: 'chccc' }, 'RUNNING HANDLER [Restart]')), '');
  assert.equal(await findingsOf(runsFrom({ a: 'cccc' }, 'RUNNING HANDLER [Restart]')), 'always-changed a 1');
});

test('slower takes 1.5 times and 5 s, between medians', async () => {
  const timed = (...seconds) =>
    seconds.map((each, day) => {
      const at = (second, text) =>
        `2026-03-1${day} 02:00:${String(second).padStart(2, '0')},000 p=7 u=ops n=ansible | ${text.trim()}\n`;
      const [word, counter] = each === 0 ? ['skipping', 'skipped'] : ['ok', 'ok'];
      return (
        at(0, banner('PLAY [Site]')) +
        at(0, banner('TASK [T]')) +
        at(each, `${word}: [a]`) +
        at(each, banner('PLAY RECAP')) +
        at(each, row('a', { [counter]: 1 }))
      );
    });
  assert.equal(await findingsOf(timed(10, 10, 10, 15, 15, 15)), 'slower a 4');
  for (const seconds of [
    [10, 10, 10, 14, 14, 14],
    [1, 1, 1, 5, 5, 5],
    [20, 20, 20, 29, 29, 29],
    [10, 10, 10, 10, 10, 59],
    [0, 0, 0, 20, 20, 20],
  ])
    assert.equal(await findingsOf(timed(...seconds)), '', seconds.join());
});

test('a playbook is known by its file, else by its first play, and check mode stands apart', async () => {
  const run = (command, name) =>
    (command && `+ ansible-playbook ${command}\n`) + play(name, ['T', 'ok: [a]']) + recap({ a: { ok: 1 } });
  const { playbooks } = await historyOfLogs([
    run('/ci/1/site.yml', 'Web'),
    run('/ci/2/site.yml', 'Web'),
    run('/ci/2/site.yml', 'Renamed'),
    run('', 'Web'),
    run('/other/site.yml', 'Db'),
    run('backup.yml', 'Db'),
    run('', 'Db'),
    run('--check backup.yml', 'Db'),
  ]);
  assert.deepEqual(
    playbooks.map(({ name, runs }) => `${name} ${runs.length}`),
    ['/ci/1/site.yml 4', '/other/site.yml 1', 'backup.yml 1', 'Db 1', 'backup.yml (check mode) 1'],
  );
});

test('tasks of one name stay apart, by play and by turn', async () => {
  const run = (second) => play('Web', ['Wait', 'ok: [a]'], ['Wait', second]) + play('Db', ['Wait', 'ok: [b]']);
  const { playbooks } = await historyOfLogs([run('ok: [a]'), run(failure('a', { msg: 'x' }))]);
  assert.deepEqual(
    playbooks[0].tasks.map(({ severities }) => severities.join('')),
    ['11', '16', '11'],
  );
});

test('files that are named out of order have their history in the order of time', () => {
  const names = ['nightly.log', 'nightly.log.6.gz', 'nightly.log.1'].map((name) => `${WEEK}/${name}`);
  const { playbooks, findings } = historyOf(...names);
  assert.deepEqual([playbooks[0].runs, findings[0].since], [[2, 3, 1], 3]);
});

test('filters apply, and --run gives the history up to that run', () => {
  assert.deepEqual(brief(historyOf('--host', 'web2', WEEK)), [
    'flaky Sync the mirror web2 2',
    'always-changed Touch the marker web2 1',
  ]);
  assert.deepEqual(brief(historyOf('--search', 'certifcate', WEEK)), ['failing Verify the certificate web1 5']);
  assert.deepEqual(
    historyOf('--status', 'failed', WEEK).findings.map(({ kind }) => kind),
    ['failing', 'flaky', 'fixed'],
  );
  assert.deepEqual(brief(historyOf('--run', '3', '--host', 'db1', WEEK))[0], 'failing Rotate the audit log db1 2');
});

test('the report has dates, causes and the grid, and shows an error that no task has', () => {
  const { stdout } = playbill(['--history', '--markdown', WEEK]);
  assert.match(
    stdout,
    /### Failing: `Verify the certificate`\n\n- On `web1`\. It has failed since run 5 \(2026-03-06\)\./,
  );
  assert.match(stdout, /\| `Sync the mirror` \| `\[\.F\.F\.F\.\]` \|/);
  assert.match(
    playbill(['--history', WEEK, fixturePath('recorded/broken.log')]).stdout,
    /Last: .*FAILED, stopped by an error\n +We were unable to read/,
  );
});

test('T shows the findings on top; h and l pick a run, C compares it with the last good one, and Enter goes there', async (t) => {
  const app = await openApp(t, WEEK, SMALL);
  await app.press('T');
  assert.match(app.cursors[0], /^FAILING Verify the certificate .*\. \. \. \. F F \[F\]/);
  assert.match(app.screen, /flaky .*\n +slower .*▂.*█.*\n +always changed .*\n +fixed .*\n +Nightly/);
  await app.press('h', 'h', 'h', 'l');
  assert.match(app.screen, /run 5 \(2026-03-06\), .*failed on web1: the certificate has expired/);
  await app.press('C');
  assert.match(app.screen, /Comparing run 4 \(failed\) with run 5/);
  await app.press('Esc', 'j', 'E', 'Enter');
  assert.match(app.lines[0], /run 4\/7/);
  assert.match(`${app.title} ${app.pane('Result')}`, /^web2 .*Cause FAILED .*timeout after 120s/);
  await app.press('T');
  assert.match(app.cursors[0], /^flaky .*\. F \. \[F\] \. F \./);
});

test("@ gives one host's history", async (t) => {
  const app = await openApp(t, WEEK, { ...SMALL, query: historyQuery() });
  await app.press('@');
  await app.type('db1');
  await app.press('Enter');
  assert.match(app.screen, /3 findings/);
  assert.doesNotMatch(app.screen, /FAILING|flaky/);
});

test("--history fetches all of ARA's runs, with no question asked", async (t) => {
  const app = await openApp(t, fixturePath('recorded/week.sqlite.gz'), { ...SMALL, query: historyQuery() });
  assert.match(app.screen, /History: 7 runs, 2026-03-02 to 2026-03-08; 5 findings/);
});

test('365 runs fit 80 columns: no failure is lost in a shared mark, and each run can be picked', async (t) => {
  const logs = runsFrom({ a: `${'.'.repeat(100)}F${'.'.repeat(224)}${'F'.repeat(40)}` });
  const app = await openApp(t, inputOf(logs.join('')), { ...SMALL, query: historyQuery() });
  assert.match(app.cursors[0], /^flaky T a \.+f\.+[fF]F+$/);
  await app.press('[', '[', 'E');
  assert.match(app.screen, /\.{30}\[F\]\.{30,}\n run 101: failed on a/);
});

test('a task that only the last run has is not said to have failed since then', () => {
  const passing = play('Site', ['Install', 'ok: [a]']) + recap({ a: { ok: 1 } });
  const failing =
    play('Site', ['Install', 'ok: [a]'], ['Migrate', failure('a', { msg: 'no table' })]) +
    recap({ a: { ok: 1, failed: 1 } });
  const { stdout } = playbill(['--history', '--summary', saved('new-task.log', passing + failing)]);
  assert.match(stdout, /It failed in run 2, the only run that reached it\./);
});

test("the legend stands under a finding where there is room, and takes none from the finding's own lines", async (t) => {
  const screenAt = async (height) => {
    const app = await openApp(t, WEEK, { width: 80, height });
    await app.press('T');
    return app.screen;
  };
  assert.match(await screenAt(24), /the certificate has expired *\n \. ok  c changed/);
  const low = await screenAt(18);
  assert.match(low, /In 3 runs, on web1/);
  assert.doesNotMatch(low, /c changed|prints it all/);
});
