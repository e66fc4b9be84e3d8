import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  banner,
  failure,
  log,
  resultLines,
  play,
  playbill,
  recap,
  resultsOf,
  row,
  runOf,
  runsOf,
  saved,
  statuses,
} from '../support/read.ts';

const summaryOf = (text) => playbill(['--summary', saved('alarm.log', text)]).stdout;
const broke = (host, msg = 'it broke') => failure(host, { msg });
const logged = (day, pid, text, time = '10:00') =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => `2026-04-${day} ${time}:00,100 p=${pid} u=ops n=ansible | ${line}\n`)
    .join('');

test('hosts outside the last play, and those of an ad-hoc play, are not unfinished', async () => {
  const first = play('All', ['Clock', 'ok: [a]', 'ok: [b]']);
  const ends = (ok) => recap({ a: { ok, failed: 1 }, b: { ok: 1 } });
  const logs = [
    first + play('One', ['Gathering Facts', 'ok: [a]'], ['Fit', broke('a')]) + ends(2),
    first + play('One', ['Look', 'ok: [a]'], ['Measure', 'ok: [a]'], ['Fit', broke('a')]) + ends(3),
    play('Ansible Ad-Hoc', ['shell', 'ok: [b]', broke('a')]) + ends(0),
  ];
  for (const text of logs) {
    const run = await runOf(text);
    assert.deepEqual([run.status, run.retry_hosts, run.unfinished], ['failed', ['a'], []]);
  }
  assert.deepEqual(
    (await runOf(first + play('One', ['Fit', broke('a')]) + ends(1))).unfinished.map(({ host }) => host),
    ['b'],
  );
});

test('hidden skips and includes get a quiet remark, and a missing result does not', () => {
  const tasks = [['Look', 'ok: [a]'], ['Bring in more'], ['More', 'ok: [a]']];
  assert.match(
    summaryOf(log(tasks, row('a', { ok: 2, skipped: 3 }))),
    /add up to Ansible's recap, except that skipped/,
  );
  assert.match(summaryOf(log(tasks, row('a', { ok: 3 }))), /add up to Ansible's recap, except that included/);
  assert.match(summaryOf(log(tasks, row('a', { ok: 9 }))), /do not add up/);
});

test('a traceback under a warning is no crash, unless it starts in the program', async () => {
  const traceback = (file, last) => [
    'Traceback (most recent call last):',
    `  File "/usr/${file}", line 3, in run`,
    '    go()',
    last,
  ];
  const queue = 'lib/ansible/executor/task_queue_manager.py';
  const withLines = (...lines) => log([['Look', ...lines, 'ok: [a]']], row('a', { ok: 1 }));
  assert.deepEqual(await statuses(withLines('[WARNING]: A callback failed.', '', ...traceback(queue, 'KeyError: 1'))), [
    'ok',
  ]);
  assert.deepEqual(await statuses(withLines('[DEPRECATION WARNING]: Old.', '', ...traceback(queue, 'Message: Old.'))), [
    'ok',
  ]);
  assert.deepEqual(
    await statuses(log([['Look', '[WARNING]: Low.', ...traceback('bin/ansible-playbook', 'MemoryError')]])),
    ['failed'],
  );
});

test("in an excerpt, a failed host's last result is not the rescued one", async () => {
  const marks = async (tasks, rescued) =>
    resultsOf(await runOf(log(tasks, row('a', { ok: 9, failed: 1, rescued })))).map((result) => result.rescued);
  assert.deepEqual(await marks([['End', broke('a')]], 2), [false]);
  assert.deepEqual(
    await marks(
      [
        ['Try', broke('a')],
        ['End', broke('a')],
      ],
      2,
    ),
    [true, false],
  );
});

test("ansible-vault's errors in a log_path file are warnings, and a playbook's own is a run", async () => {
  const passed = logged('01', 5, log([['Look', 'ok: [a]']], row('a', { ok: 1 })));
  const undecrypted = 'ERROR! Decryption failed (no vault secrets were found that could decrypt) on v.yml';
  for (const error of [
    `${undecrypted} for v.yml`,
    'ERROR! input is already encrypted',
    '[ERROR]: Input is not vault encrypted data. for v.yml',
  ]) {
    const runs = await runsOf(passed + logged('02', 6, error));
    assert.deepEqual(
      runs.map((run) => [run.status, run.warnings[0].text.split(':')[0]]),
      [['ok', 'ansible-vault']],
    );
  }
  assert.deepEqual(await statuses(passed + logged('02', 6, undecrypted)), ['ok', 'failed']);
});

test('failures that are printed after the recap go to their tasks', async () => {
  const item = (label) => `failed: [b] (item=${label}) => {"msg": "no ${label}"}`;
  const tasks = [
    ['Probe', 'ok: [b]', '...ignoring'],
    ['Look', 'ok: [a]', 'ok: [b]'],
    ['Fit', 'ok: [b]'],
    ['meta'],
    ['Load', 'ok: [b] => (item=x)'],
  ];
  const text = play('Site', ...tasks) + recap({ a: { ok: 2, failed: 1, ignored: 1 }, b: { ok: 3, failed: 1 } });
  const runs = await runsOf(`${text}${[broke('a', 'first'), broke('a', 'second'), item('y'), item('z')].join('\n')}\n`);
  assert.deepEqual([runs.length, runs[0].recap_check.agrees], [1, true]);
  assert.deepEqual(
    resultLines(runs[0]).filter((line) => line.includes('failed')),
    ['Probe: a failed ignored', 'Fit: a failed', 'Load: b failed (ok failed failed)'],
  );
});

test('a failure after a recap that does not count it is another run', async () => {
  assert.deepEqual(await statuses(`${log([['Look', 'ok: [a]']], row('a', { ok: 1 }))}${broke('a')}\n`), [
    'ok',
    'failed',
  ]);
  assert.deepEqual(await statuses(`${log([['Look', broke('a')]], row('a', { failed: 1 }))}${broke('a')}\n`), [
    'failed',
    'failed',
  ]);
});

test('a log with every line twice reads as it does with each once', async () => {
  const body = [
    'fatal: [a]: FAILED! => {',
    '    "lines": [',
    '        "x",',
    '        "x",',
    '        "y"',
    '    ],',
    '    "msg": "it broke"',
    '}',
  ];
  const text = log(
    [
      ['Look', 'ok: [a]', 'ok: [b]'],
      ['Fit', ...body, 'changed: [b]'],
    ],
    `${row('a', { ok: 1, failed: 1 })}\n${row('b', { ok: 2, changed: 1 })}`,
  );
  const essence = (runs) =>
    runs.map((run) => [run.status, run.recap_check, resultLines(run), resultsOf(run).map(({ data }) => data)]);
  for (const doubled of [text.replace(/.*\n/g, '$&$&'), text.replace(/.+\n/g, 'job | $&job | $&')])
    assert.deepEqual(essence(await runsOf(doubled)), essence(await runsOf(text)));
});

test('a process id that returns days later is a new run, also after a killed one', async () => {
  const [passed, failed] = [
    log([['Look', 'ok: [a]']], row('a', { ok: 1 })),
    log([['Look', broke('a')]], row('a', { failed: 1 })),
  ];
  assert.deepEqual(
    await statuses(logged('01', 7, `${passed}Playbook done\n`) + logged('02', 8, passed) + logged('05', 7, failed)),
    ['ok', 'ok', 'failed'],
  );
  assert.deepEqual(
    await statuses(logged('01', 7, play('Other', ['Wait'])) + logged('02', 8, passed) + logged('05', 7, failed)),
    ['incomplete', 'ok', 'failed'],
  );
  const slow =
    logged('01', 7, play('Site', ['Wait'])) + logged('01', 7, `ok: [a]\n${recap({ a: { ok: 1 } })}`, '23:00');
  assert.deepEqual(await statuses(slow), ['ok']);
});

test('the summary names the task in which a log stops, and the error of a run that did nothing', () => {
  assert.match(summaryOf(log([['Gathering Facts']])), /The log ends in the task "Gathering Facts"/);
  assert.match(summaryOf(`${play('Site')}${recap({})} [ERROR]: No matching task "x" found.\n`), /No matching task "x"/);
});

test('messages that a paste has joined are found, and so is a host with brackets in its name', async () => {
  const joined = `TASK [Fit] ***** task path: /s/a.yml:3 Friday 07 March 2025 (0:00:01.000) 0:00:02.000 **** ${broke('a')}\n`;
  assert.deepEqual(resultLines(await runOf(joined)), ['Fit: a failed']);
  assert.deepEqual(resultLines(await runOf(log([['Look', 'ok: [[x]]', 'changed: [db-[hidden]]']]))), [
    'Look: [x] ok',
    'Look: db-[hidden] changed',
  ]);
});

test('a redacted count is not known, and vouches for nothing', async () => {
  const run = (counts) => runOf(`${log([['Look', 'ok: [a]']])}${banner('PLAY RECAP')}${row('a', counts)}\n\n`);
  const known = await run({ ok: '$REDACTED$' });
  assert.deepEqual([known.status, known.recap.a.ok, known.recap_check.agrees], ['ok', undefined, true]);
  assert.equal((await run({ ok: 1, failed: '$REDACTED$' })).status, 'incomplete');
});

test('a page of ARA 1.7 has its labels above their values', async () => {
  const page = (status, gap) =>
    [
      'Task result details',
      'Status',
      status,
      'Play',
      'Mills',
      'Task',
      'Status',
      'Host',
      'mill1',
      'Module / Action',
      'ansible.builtin.user (/s/a.yml:4)',
      'Field\tValue',
      'msg\t',
      'no such group',
    ].join(gap);
  for (const [status, gap] of [
    ['FAILED', '\n'],
    ['UNREACHABLE', '\n\n'],
  ]) {
    const [task] = (await runOf(page(status, gap))).plays[0].tasks;
    assert.deepEqual([task.name, task.action, task.path], ['Status', 'ansible.builtin.user', '/s/a.yml:4']);
    assert.deepEqual(
      task.results.map((each) => [each.host, each.status, each.cause]),
      [['mill1', status.toLowerCase(), 'no such group']],
    );
  }
});
