import assert from 'node:assert/strict';
import { test } from 'node:test';
import { STRATEGIES } from '../support/kinds.ts';
import { resultLines, recorded, resultOf, runOf, runsOf, statuses } from '../support/read.ts';
import { end, entry, PASSED, stamped, start, TASK, TEXT } from '../support/zuul.ts';

test('each playbook of the text is a run, and output that looks like a result is not one', async () => {
  for (const text of [TEXT, TEXT.replace(/^.{26} \| ?/gm, '')]) {
    const runs = await runsOf(text);
    assert.deepEqual(
      runs.map(({ status, playbook, details }) => `${details['Zuul phase']} ${playbook.replace(/.*\//, '')} ${status}`),
      ['pre pre.yaml ok', 'run test.yaml failed', 'post post.yaml ok'],
    );
    assert.deepEqual(resultLines(runs[1]), [
      'Install the tools: builder ok',
      'Install the tools: tester ok',
      'Probe the mirrors: builder failed ignored (ok skipped failed)',
      'Probe the mirrors: tester skipped (skipped)',
      'Show the plan: builder ok',
      'Show the plan: tester skipped',
      'Deploy with the inner playbook: builder ok',
      'Deploy with the inner playbook: tester skipped',
      'Run the tests: builder ok',
      'Run the tests: tester failed',
      'Publish: builder changed',
    ]);
  }
});

test("a command's output is its own host's stdout, and explains its failure", async () => {
  const [, run] = await runsOf(TEXT);
  const { data, cause } = resultOf(run, 'Run the tests', 'tester');
  assert.deepEqual([data.rc, data.stdout], [1, 'test_basket ... ok\nAssertionError: the total is 12, not 13']);
  assert.match(cause, /the total is 12/);
  assert.match(resultOf(run, 'Probe the mirrors', 'builder').cause, /Could not resolve host: far/);
  const plan = resultOf(run, 'Show the plan', 'builder');
  assert.deepEqual([plan.data, plan.delegate], [{ plan: 'full' }, 'localhost']);
  assert.match(run.recap_check.reason, /job-output.json has them all/);
});

test('a nested playbook never decides, whether a command or a debug task prints it', async () => {
  const asOutput = (log) => log.split('\n').map((line) => `node | ${line}`);
  for (const name of ['kinds.log', 'kinds.new.log', 'broken.log', 'kinds.json.log', 'kinds.unixy.plain.log']) {
    const inner = recorded(name);
    assert.deepEqual(
      await statuses(stamped(...TASK, ...asOutput(inner), 'node | ok: Runtime: 0:00:09', ...PASSED)),
      ['ok'],
      name,
    );
    assert.deepEqual(await statuses(stamped(...TASK, ...inner.split('\n'), ...PASSED)), ['ok'], name);
  }
  const passing = asOutput(recorded('strategies.log'));
  assert.deepEqual(await statuses(stamped(...TASK, ...passing)), ['incomplete']);
  assert.deepEqual(await statuses(stamped(...TASK, ...passing, 'node | ERROR', 'node | {', 'node | }')), ['failed']);
});

test('a playbook that did not parse is a failed run, with the error', async () => {
  for (const lead of [['ANSIBLE PARSE ERROR', 'Using ansible.cfg as config file'], []]) {
    const runs = await runsOf(stamped(start(), ...lead, "ERROR! the role 'web' was not found", end('NORMAL')));
    assert.deepEqual(
      runs.map((run) => [run.status, run.error.text]),
      [['failed', "the role 'web' was not found"]],
    );
  }
});

test('the rarer forms of a failure are read, also from a few pasted lines', async () => {
  const forms = [
    [
      ['node | ERROR', 'node | {', 'node |   "msg": "no route",', 'node |   "unreachable": true', 'node | }'],
      'unreachable',
      /no route/,
    ],
    [
      ['node | MODULE FAILURE:', 'node | Traceback (most recent call last):', 'node | ERROR: KeyError'],
      'failed',
      /KeyError/,
    ],
    [['node | ERROR: The file was not found'], 'failed', /was not found/],
  ];
  for (const [lines, status, cause] of forms) {
    const result = resultOf(await runOf(stamped(...TASK, ...lines)), 'Test', 'node');
    assert.equal(result.status, status);
    assert.match(result.cause, cause);
  }
  assert.deepEqual(resultLines(await runOf(forms[0][0].join('\n'))), ['null: node unreachable']);
  const loop = await runOf(
    stamped(
      'LOOP [Copy]',
      'node | changed: "a"',
      'node | ERROR: Item: b',
      'node | {',
      'node |   "msg": "no b"',
      'node | }',
    ),
  );
  const { items, cause } = resultOf(loop, 'Copy', 'node');
  assert.deepEqual(
    [items.map(({ label, status }) => `${label} ${status}`), cause],
    [['a changed', 'b failed'], 'no b'],
  );
});

test('a failure that no_log hides still fails the run, by the recap', async () => {
  const lines = [
    'node | Output suppressed because no_log was given',
    'PLAY RECAP',
    'node | ok: 0 changed: 0 unreachable: 0 failed: 1',
  ];
  const run = await runOf(stamped(...TASK, ...lines));
  assert.deepEqual([run.status, run.retry_hosts], ['failed', ['node']]);
  assert.match(run.recap_check.reason, /no_log/);
});

test("another program's lines with a bar are not taken for Zuul's", async () => {
  assert.deepEqual(await statuses(`db | ERROR\ndb | ok\n${recorded('strategies.log')}db | ERROR\n`), ['ok']);
  const starless = recorded('strategies.log').replace(/ \*{3,}$/gm, '');
  assert.deepEqual(resultLines(await runOf(starless)).toSorted(), STRATEGIES.toSorted());
});

/** As Zuul writes it: each playbook's object starts in the first column. */
const jobOutput = (...playbooks) => `[\n${playbooks.map((each) => JSON.stringify(each, null, 4)).join(',\n')}\n]\n`;

test('JSON with no failure does not prove a pass, and one that lacks a playbook is incomplete', async () => {
  const whole = await runsOf(jobOutput(entry('run', null), entry('post', '0')));
  assert.deepEqual(
    whole.map(({ status }) => status),
    ['ok', 'ok'],
  );
  assert.match(whole[1].caveats[0], /does not prove that the job passed/);
  for (const playbooks of [
    [entry('pre', '0'), entry('post', '0')],
    [entry('run', '0'), entry('post', '1')],
  ]) {
    const last = (await runsOf(jobOutput(...playbooks))).at(-1);
    assert.deepEqual([last.status, /playbook.* is missing/.test(last.caveats[0])], ['incomplete', true]);
  }
  await assert.rejects(runsOf(jobOutput(entry('run', '0')).slice(0, -60)), /is cut off or not valid/);
});

test('a log that ends early is not a job that passed', async () => {
  const prepared = [start('PRE-RUN'), ...TASK, 'node | ok', ...PASSED, end('NORMAL', 'PRE-RUN')];
  const [early] = await runsOf(stamped(...prepared));
  assert.deepEqual([early.status, early.caveats], ['incomplete', ["The log ends before the job's run phase."]]);
  const uploading = (await runsOf(stamped(start(), ...TASK, 'node | ok', ...PASSED, start('POST-RUN'), ...TASK))).at(
    -1,
  );
  assert.deepEqual([uploading.status, /uploads this log/.test(uploading.caveats[0])], ['incomplete', true]);
});
