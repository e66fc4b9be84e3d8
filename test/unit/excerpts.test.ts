import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  banner,
  failure,
  fixture,
  log,
  resultLines,
  resultsOf,
  row,
  runOf,
  runsOf,
  statuses,
  tasksOf,
} from '../support/read.ts';

test('a bug report: prose, no play, no recap, and a body that is cut off', async () => {
  const [run, ...others] = await runsOf(fixture('written/bug-report.md'));
  assert.deepEqual([run.status, run.recap, run.plays[0].name, others], ['failed', null, null, []]);
  assert.deepEqual(resultLines(run), [
    'proxy : Check the certificate: edge1 ok',
    'proxy : Check the certificate: edge2 failed (failed)',
  ]);
  const [item] = resultsOf(run)[1].items;
  assert.equal(item.cause, 'unable to load certificate: no start li');
  assert.deepEqual([item.data, item.text.slice(0, 11)], [null, '{"changed":']);
});

test("a terminal's copy: glued and broken banners, a wrapped body and a wrapped recap row", async () => {
  const run = await runOf(fixture('written/terminal-copy.txt'));
  assert.deepEqual(resultLines(run), [
    'Gathering Facts: vm ok',
    'Install the agent: vm changed',
    'Start the agent: vm failed ignored',
  ]);
  assert.equal(resultsOf(run)[2].data.msg, 'Could not find the requested service agent: host');
  assert.deepEqual([run.playbook, run.recap.vm.ignored, run.recap_check.agrees], ['agent.yml', 1, true]);
});

test('a result with no banner goes into a play and a task with no names', async () => {
  const run = await runOf(`So I get this: ${failure('a', { msg: 'no space' })}\n`);
  assert.deepEqual([run.status, run.plays[0].name, resultLines(run)], ['failed', null, ['null: a failed']]);
});

test('indented JSON that lost its indentation is still data', async () => {
  const run = await runOf(log([['T', 'ok: [a] => {', '"msg": {', '"x": [', '1', ']', '}', '}', 'ok: [b]']]));
  assert.deepEqual(
    resultsOf(run).map(({ data }) => data),
    [{ msg: { x: [1] } }, null],
  );
});

test('an indented body that is cut does not swallow what follows', async () => {
  const run = await runOf(log([['T', 'ok: [a] => {', '    "msg": "cut he', failure('b', { msg: 'broken' })]]));
  assert.deepEqual(resultLines(run), ['T: a ok', 'T: b failed']);
});

test('a name may span lines', async () => {
  assert.equal(tasksOf(await runOf(log([['one\ntwo', 'ok: [a]']])))[0].name, 'one\ntwo');
});

test('a run is never passed on the word of a recap that is cut', async () => {
  const start = (line) => log([['T', 'ok: [a]', line]]) + banner('PLAY RECAP');
  assert.deepEqual(await statuses(start(failure('b', { msg: 'x' })) + row('a', { ok: 1 })), ['failed']);
  assert.deepEqual(await statuses(start('ok: [b]') + row('a', { ok: 1 })), ['incomplete']);
  assert.deepEqual(await statuses(start('ok: [b]')), ['incomplete']);
});

test('with no recap, a run is incomplete unless a failure is not ignored', async () => {
  assert.deepEqual(await statuses(log([['T', failure('a', {}), '...ignoring']])), ['incomplete']);
  assert.deepEqual(await statuses(log([['T', failure('a', {})]])), ['failed']);
});

test('an error or an echoed command starts a new run after one with no recap', async () => {
  const passed = log([['T', 'ok: [a]']], row('a', { ok: 1 }));
  assert.deepEqual(
    await statuses(`${log([['T', 'ok: [a]']])}ERROR! The requested handler 'x' was not found\n${passed}`),
    ['failed', 'ok'],
  );
  assert.deepEqual(await statuses(`${log([['T', 'ok: [a]']])}$ ansible-playbook -i hosts.yml site.yml\n${passed}`), [
    'incomplete',
    'ok',
  ]);
  assert.equal((await runOf(`$ ansible-playbook -i hosts.yml -e @vars.yml site.yml\n${passed}`)).playbook, 'site.yml');
});

test('an interrupted run has failed, also when standard error overtook the last results', async () => {
  assert.deepEqual(await statuses(log([['T', ' [ERROR]: User interrupted execution', 'ok: [a]']])), ['failed']);
});

test("another program's ERROR! is not a run", async () => {
  await assert.rejects(
    runsOf('Starting MySQL\nERROR! The server quit without updating PID file\n'),
    /holds no Ansible output/,
  );
});

test('an ERROR! alone reads the same in a code fence, and after prose if it is in the words of Ansible', async () => {
  const fence = '```';
  for (const [before, error, after] of [
    [`${fence}\n`, 'Unexpected Exception, this is probably a bug: 7', `${fence}\n`],
    [`\n${fence}console\n\n`, 'Unable to retrieve file contents', `${fence}\n`],
    ['I get this:\n', "'when' is not a valid attribute for a RoleMetadata", ''],
    ['I get this:\n', 'failed at splitting arguments, either an unbalanced jinja2 block or quotes: a="', ''],
  ]) {
    const run = await runOf(`${before}ERROR! ${error}\n${after}`);
    assert.deepEqual([run.status, run.errors.map(({ text }) => text)], ['failed', [error]]);
  }
});

test("the first failures are the rescued ones, by the recap's count", async () => {
  const run = await runOf(
    log(
      [
        ['A', failure('a', {})],
        ['B', failure('a', {})],
      ],
      row('a', { failed: 1, rescued: 1 }),
    ),
  );
  assert.deepEqual(resultLines(run), ['A: a failed rescued', 'B: a failed']);
});

test('an old recap has four counters, and calls a rescued failure failed', async () => {
  const run = await runOf(
    log(
      [
        ['A', failure('a', {})],
        ['Rescue', 'ok: [a]'],
      ],
      'a : ok=1    changed=0    unreachable=0    failed=1',
    ),
  );
  assert.deepEqual(
    [run.status, run.recap.a, run.recap_check.agrees],
    ['failed', { ok: 1, changed: 0, unreachable: 0, failed: 1 }, true],
  );
});

test('two "...ignoring" after interleaved loops are for one host each', async () => {
  const item = (host) => `failed: [${host}] (item=x) => {"msg": "no"}`;
  assert.deepEqual(resultLines(await runOf(log([['T', item('a'), item('b'), '...ignoring', '...ignoring']]))), [
    'T: a failed ignored (failed)',
    'T: b failed ignored (failed)',
  ]);
});

test('ad-hoc output in which a host answers again stays one run, so its failure is not left behind', async () => {
  const [run, ...others] = await runsOf(
    'a | FAILED | rc=1 >>\nno\nb | CHANGED | rc=0 >>\nyes\nb | CHANGED | rc=0 >>\nyes\n',
  );
  assert.deepEqual([run.status, tasksOf(run).length, others], ['failed', 2, []]);
});

test("ansible-pull's checkout is a detail of the run that follows", async () => {
  const revision = 'ab12'.repeat(10);
  const checkout = `localhost | CHANGED => {\n    "after": "${revision}",\n    "before": null,\n    "changed": true\n}\n`;
  const [run, ...others] = await runsOf(checkout + log([['T', 'ok: [a]']], row('a', { ok: 1 })));
  assert.deepEqual([run.details.Checkout, others], [`${revision} (changed, line 1)`, []]);
});

test("a free play's loop is one result though banners come between its items", async () => {
  const tasks = [
    ['A', 'ok: [a] => (item=1)'],
    ['B', 'ok: [b]'],
    ['A', 'changed: [a] => (item=2)'],
    ['B', 'ok: [a]'],
    ['A', 'ok: [b] => (item=1)'],
  ];
  assert.deepEqual(resultLines(await runOf(log(tasks))), [
    'A: a changed (ok changed)',
    'A: b ok (ok)',
    'B: a ok',
    'B: b ok',
  ]);
});

test('a name that comes back for the same hosts is another task', async () => {
  assert.equal(
    tasksOf(
      await runOf(
        log([
          ['debug', 'ok: [a]', 'ok: [b]'],
          ['debug', 'ok: [a]', 'ok: [b]'],
        ]),
      ),
    ).length,
    2,
  );
});

test('a skipped meta task is not held against the recap, but a lost line is', async () => {
  assert.equal(
    (
      await runOf(
        log(
          [
            ['T', 'ok: [a]'],
            ['meta', 'skipping: [a]'],
          ],
          row('a', { ok: 1 }),
        ),
      )
    ).recap_check.agrees,
    true,
  );
  const { gaps, reason } = (await runOf(log([['T', 'ok: [a]']], row('a', { ok: 3, changed: 2 })))).recap_check;
  assert.deepEqual(
    [gaps, reason],
    [{ a: { ok: 2, changed: 2 } }, 'lines are missing: the log is cut, or is an excerpt'],
  );
});

test('with results hidden, a serial batch can go on with the task of the one before it', async () => {
  const run = await runOf(`${log([['Restart', 'changed: [a]']])}${banner('PLAY [Site]')}changed: [b]\n`);
  assert.deepEqual(resultLines(run), ['Restart: a changed', 'Restart: b changed']);
});

test('a recap row in later prose is a quotation, unless it tells of a new failure', async () => {
  const passed = `${log([['T', 'ok: [a]']], row('a', { ok: 1 }))}${'Some words.\n'.repeat(10)}`;
  assert.deepEqual(
    (await runsOf(passed + row('b', { ok: 4 }))).map(({ recap }) => Object.keys(recap)),
    [['a']],
  );
  assert.deepEqual(await statuses(passed + row('a', { failed: 1 })), ['ok', 'failed']);
});
