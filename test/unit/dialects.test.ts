import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KINDS } from '../support/kinds.ts';
import {
  banner,
  fixture,
  log,
  resultLines,
  recorded,
  resultOf,
  resultsOf,
  row,
  runOf,
  runsOf,
  taskNamed,
  tasksOf,
} from '../support/read.ts';

const without = (pattern, lines) => lines.filter((line) => !pattern.test(line));
const lines = (...all) => `${all.join('\n')}\n`;

test('Ansible 1.x: the texts below a failure are its body, and "fatal" is unreachable', async () => {
  const text = fixture('written/ansible-1.log');
  const isMessage = /^(?:[A-Z]{4}|ok|changed|skipping|fa[it]|std|msg|sudo|old\d|\.\.\.)/;
  const logged = text.replace(/^.+/gm, (line) =>
    isMessage.test(line) && !line.startsWith('sudo') ? `2015-04-21 14:43:11,691 p=7 u=ops |  ${line}` : line,
  );
  for (const each of [text, logged, text.replace(/^/gm, 'default: ')]) {
    const run = await runOf(each);
    assert.deepEqual([run.status, run.caveats, run.recap_check.agrees], ['failed', [], true]);
    const [, item] = resultOf(run, 'ntp | probe the peers', 'old1').items;
    assert.deepEqual([item.label, item.data.rc, item.data.stdout], ['tock', 1, 'probing tock']);
    assert.match(item.data.stderr, /^Error resolving tock.*\n\nno server suitable/);
    assert.equal(resultOf(run, 'ntp | start ntpd', 'old1').cause, 'no service or tool found for: ntpd');
    assert.equal(resultOf(run, 'ntp | start ntpd', 'old2').cause, 'sudo: a password is required');
    assert.equal(resultOf(run, 'Gathering Facts', 'old4').status, 'unreachable');
    assert.match(
      resultOf(run, 'ntp | write ntp.conf', 'old3').cause,
      /^AnsibleUndefinedVariable.*'pool' is undefined$/,
    );
    assert.equal(taskNamed(run, 'ntp | start ntpd').handler, true);
  }
});

test('Ansible 1.x: a paste of one failure, ad-hoc results, a cow and an error', async () => {
  const pasted = await runOf(lines('failed: [db] => {"failed": true}', 'msg: no such user', '', 'What is wrong?'));
  assert.equal(resultsOf(pasted)[0].cause, 'no such user');

  const adHoc = lines(
    'a | FAILED | rc=2 >>',
    'no such file',
    'b | success | rc=0 >>',
    'fine',
    'c | FAILED >> {',
    '    "msg": "no pkg"',
    '}',
    'd | FAILED => SSH Error',
  );
  assert.deepEqual(
    resultsOf(await runOf(adHoc)).map(({ host, status, data }) => `${host} ${status} ${data.stdout ?? data.msg}`),
    ['a failed no such file', 'b ok fine', 'c failed no pkg', 'd unreachable SSH Error'],
  );
  const cow = await runOf(
    lines(' __________________', '< NOTIFIED: reload >', ' ------------------', '   \\  ^__^', '', 'changed: [a]'),
  );
  assert.deepEqual(
    tasksOf(cow).map(({ name, handler }) => [name, handler]),
    [['reload', true]],
  );
  assert.match((await runOf('ERROR: the playbook: site.yml could not be found\n')).error.text, /^the playbook/);
});

test('a later run of the default callback is read as one', async () => {
  for (const first of [
    fixture('written/ansible-1.log'),
    recorded('kinds.unixy.plain.log'),
    fixture('written/zuul-job-output.txt'),
  ]) {
    assert.deepEqual(resultLines((await runsOf(first + recorded('kinds.log'))).at(-1)), KINDS);
  }
});

for (const name of ['kinds.unixy.log', 'kinds.unixy.plain.log']) {
  test(`${name} has the results of the default callback, and says why an include's differ`, async () => {
    const [run, ...others] = await runsOf(recorded(name));
    assert.deepEqual([without(/^Include/, resultLines(run)), others], [without(/^Include/, KINDS), []]);
    assert.deepEqual([run.playbook, taskNamed(run, 'Tell the team').handler], ['kinds.yml', true]);
    assert.equal(resultOf(run, 'Loop with mixed items', 'beta').cause, 'bad is not allowed');
    assert.match(resultOf(run, 'Crash a module', 'beta').cause, /no such volume/);
    assert.equal(resultOf(run, 'Delegate', 'alpha').data.stdout, 'delegated');
    assert.equal(run.warnings.length, 2);
    assert.match(run.recap_check.reason, /^the unixy callback/);
  });
}

test("unixy: a command's output is not taken for a task or a host", async () => {
  const apt = ['Reading lists...', '  syntax ok', 'Building the tree...'];
  const run = await runOf(
    lines(
      '- Site (in check mode) on hosts: all -',
      'Ping (check mode)...',
      '  a ok',
      '  b ok',
      'Install...',
      '  a done | stdout: Start',
      ...apt,
      '  b done | stdout: Start',
      ...apt,
      'Migrate once...',
      '  a done | stdout: Migrated',
      'Verify...',
      '  b ok',
      '  a failed | msg: It is down | stderr: refused',
      '  Ran out of hosts!',
    ),
  );
  assert.deepEqual(resultLines(run), [
    'Ping: a ok',
    'Ping: b ok',
    'Install: a changed',
    'Install: b changed',
    'Migrate once: a changed',
    'Verify: a failed',
    'Verify: b ok',
  ]);
  for (const host of 'ab') assert.equal(resultOf(run, 'Install', host).data.stdout, ['Start', ...apt].join('\n'));
  assert.deepEqual(resultOf(run, 'Verify', 'a').data, { msg: 'It is down', stderr: 'refused' });
  assert.deepEqual([run.aborted, run.details['Check mode']], [true, 'yes']);
});

test('unixy: a failure in a task that has no line is not given to the task before it', async () => {
  const run = await runOf(lines('Executing playbook a.yml', 'Ping...', '  a ok', '  a failed | msg: no vars file'));
  assert.deepEqual(resultLines(run), ['Ping: a ok', 'null: a failed']);
});

test('counter_enabled: a loop that it does not print excuses no failure that it does', async () => {
  const run = await runOf(recorded('kinds.counter_enabled.log'));
  const failures = (all) => all.filter((line) => /failed|unreachable/.test(line) && !line.startsWith('Loop'));
  assert.deepEqual(failures(resultLines(run)), failures(KINDS));
  assert.match(run.recap_check.reason, /prints no result for a loop/);
  assert.match(run.caveats[0], /does not name handlers/);
  assert.equal(resultOf(run, 'Delegate', 'beta').delegate, 'localhost');
});

test("timestamp: each banner's time gives the durations, in any format and past midnight", async () => {
  const run = await runOf(recorded('kinds.timestamp.log'));
  assert.deepEqual(resultLines(run), KINDS);
  assert.ok(taskNamed(run, 'Run in the background').duration >= 2);
  for (const [first, second] of [
    ['23:59:58', '00:00:03'],
    ['2026-03-01 23:59:58', '2026-03-02T00:00:03'],
  ]) {
    const text = lines(`TASK [One] *** ${first}`, 'ok: [a]', `PLAY RECAP *** ${second}`, row('a', { ok: 1 }));
    assert.equal(taskNamed(await runOf(text), 'One').duration, 5);
  }
});

test("profile_tasks' closing table gives the times of tasks whose name is their own", async () => {
  const run = await runOf(recorded('kinds.profile-table.log'));
  const printed = Number(/^Run in the background -+ ([\d.]+)s/m.exec(recorded('kinds.profile-table.log'))[1]);
  assert.equal(taskNamed(run, 'Run in the background').duration, printed);
  assert.equal(taskNamed(run, 'Enable a site').duration, null);

  const table = lines(`${'='.repeat(79)} `, 'web : Wait -- for it - 123.45s');
  const text = log([['web : Wait -- for it', 'ok: [a]']], row('a', { ok: 1 })) + banner('TASKS RECAP') + table;
  assert.equal(tasksOf(await runOf(text.replace(/^/gm, 'ci | ')))[0].duration, 123.45);
});

test("TripleO's lines are tasks and results, also in a log_path file", async () => {
  const text = fixture('written/tripleo.log');
  for (const each of [text, text.replace(/^(?=.)/gm, '2026-03-02 09:00:00,500 p=7 u=stack n=ansible | ')]) {
    const run = await runOf(each);
    assert.deepEqual(resultLines(run), [
      'Check the bridge: compute-0 ok',
      'Check the bridge: compute-1 ok',
      'Pull images | all of them: compute-0 changed (changed skipped)',
      'Pull images | all of them: compute-1 failed ignored',
      'command: compute-0 changed',
      'command: compute-1 changed',
      'null: compute-0 ok',
      'Wait for libvirt: compute-0 ok',
      'Wait for libvirt: compute-1 failed',
    ]);
    const { cause, retries } = resultOf(run, 'Wait for libvirt', 'compute-1');
    assert.deepEqual(
      [cause, retries, run.recap_check.agrees],
      ['the until condition was still false after 2 attempts\nlibvirtd | is not running', 1, true],
    );
    assert.deepEqual(
      [run.warnings[0].text, run.started.slice(0, 16)],
      ['The registry is not trusted', '2026-03-02T09:00'],
    );
    assert.equal(resultOf(run, 'Check the bridge', 'compute-1').delegate, 'undercloud');
  }
});

test('TripleO: under its free strategy a result goes to its own task, not to the latest', async () => {
  const line = (id, state, rest) =>
    `2026-03-02 09:00:01.5 | ${`525400aa-0001-0002-0003-00000000000${id}`} | ${state.padStart(10)} | ${rest}`;
  const run = await runOf(
    lines(
      line(1, 'TASK', 'Pull'),
      line(1, 'OK', 'Pull | a'),
      line(2, 'TASK', 'Start'),
      line(1, 'FATAL', 'Pull | b | error={"msg": "no"}'),
      line(2, 'OK', 'Start | a'),
    ),
  );
  assert.deepEqual(resultLines(run), ['Pull: a ok', 'Pull: b failed', 'Start: a ok']);
});

test('a host can have a space in its name, in unixy, in Zuul and in events with no data', async () => {
  const texts = [
    recorded('kinds.unixy.plain.log').replaceAll('beta', 'Build Box'),
    recorded('kinds.runner.bare.log').replaceAll('beta', 'Build Box'),
    fixture('written/zuul-job-output.txt').replaceAll('tester', 'Build Box'),
  ];
  for (const text of texts) {
    const run = (await runsOf(text)).find(({ status }) => status === 'failed');
    assert.deepEqual([run.retry_hosts[0], run.recap['Build Box'].failed, run.caveats], ['Build Box', 1, []]);
    assert.equal(resultsOf(run).findLast(({ status }) => status === 'failed').host, 'Build Box');
  }
});

test("no-break spaces from a web page do not hide a dialect's failure", async () => {
  for (const text of [recorded('kinds.unixy.plain.log'), fixture('written/tripleo.log')]) {
    const copied = text.replace(/^.*(?:failed \||FATAL).*$/gm, (line) => line.replaceAll(' ', '\u00a0'));
    assert.deepEqual(resultLines(await runOf(copied)), resultLines(await runOf(text)));
  }
});
