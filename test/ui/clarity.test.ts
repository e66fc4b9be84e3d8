// Things on the screen that could be taken for something else.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { minuteOf } from '../../source/util/time.ts';
import { openApp } from '../support/app.ts';
import { banner, failure, fixturePath, inputOf, log, recap, row, saved } from '../support/read.ts';

const SMALL = { width: 80, height: 24 };

test('a fraction is always a place in a list', async (t) => {
  const lines = JSON.stringify({ msg: 'x', lines: Array(40).fill(1) });
  const app = await openApp(t, inputOf(log([['T', 'ok: [a]', 'ok: [b]', `fatal: [c]: FAILED! => ${lines}`]])), SMALL);
  assert.match(app.pane('Tasks'), /FAILED T 1 of 3 hosts/);
  await app.press('4', '=');
  assert.match(app.screen, /4 Result · c · \d+ more lines · log line \d+/);
  await app.press('G');
  assert.match(app.screen, /4 Result · c · \.lines\[39\] · end/);
});

test('a time zone does not read as a span of time', () => {
  const zones = ['-04:00', '+05:30', '+10:00', '+00:00', 'Z', ''];
  assert.deepEqual(
    zones.map((zone) => minuteOf(`2018-06-05T04:07:52${zone}`).slice(11)),
    ['04:07 UTC-4', '04:07 UTC+5:30', '04:07 UTC+10', '04:07 UTC', '04:07 UTC', '04:07'],
  );
});

test('the finder leaves a host that skipped the task, and keeps one that ran it', async (t) => {
  const tasks = [
    ['Elect', 'skipping: [b]', 'ok: [a] => {"msg": "elected"}'],
    ['Report', 'ok: [a]', 'ok: [b]'],
  ];
  const app = await openApp(t, inputOf(log(tasks)));
  await app.press('3', 'j', '/');
  await app.type('elect');
  await app.press('Enter');
  assert.deepEqual([app.cursors[2], app.pane('Result')], ['ok a', '▾ Fields msg: elected']);
  await app.press('/');
  await app.type('report');
  await app.press('Enter');
  assert.deepEqual(app.cursors.slice(1), ['ok Report', 'ok b']);
});

const diff = (host, at, ...lines) =>
  [
    `--- before: /etc/app.conf`,
    `+++ after: /etc/app.conf`,
    `@@ -${at} +${at} @@`,
    ...lines,
    '',
    `changed: [${host}]`,
  ].join('\n');

for (const [name, [one, other], wanted] of [
  ['an added line', [diff('a', 1, '-x=1', '+x=2'), diff('b', 7, '-x=1', '+x=3')], /diff: \+x=2.*diff: \+x=3/],
  [
    'a line that only one removes',
    [diff('a', '1,2', '-y', '-x', '+z'), diff('b', 1, '-x', '+z')],
    /diff: -y.*diff: without -y/,
  ],
  [
    'the place of the same edit',
    [diff('a', 1, '-x', '+z'), diff('b', 7, '-x', '+z')],
    /edit from line 1.*edit from line 7/,
  ],
]) {
  test(`c tells diffs apart by ${name}, and not by a hunk's header`, async (t) => {
    const app = await openApp(t, inputOf(log([['Write', one, other]])), SMALL);
    await app.press('c');
    assert.match(app.pane('Hosts'), wanted);
    assert.match(app.screen, /3 Hosts \S+ · 2 groups/);
  });
}

test('a long message is shown whole, and moves no pane', async (t) => {
  const app = await openApp(t, fixturePath('demo.log'), { width: 50, height: 24 });
  const before = app.lines.slice(0, -3);
  await app.press('F');
  assert.match(app.lines.slice(-3).join('').replace(/ +/g, ' '), /The input has ended.*start playbill with -f\. $/);
  assert.deepEqual(app.lines.slice(0, -3), before);
});

test('a problem that does not fit the header is whole in the details', async (t) => {
  const inventory = [saved(`${'a-long-name-'.repeat(5)}.yml`, 'all:\n  hosts: [a\n')];
  const app = await openApp(t, fixturePath('recorded/rollout.log'), { ...SMALL, inventory });
  assert.match(app.screen, /\n Note: inventory .*… +press i for more/);
  await app.press('i');
  assert.match(app.pane('This run'), /line 3 is not valid YAML/);
});

test('at 80x24 a limit of many hosts leaves room for what it leaves out', async (t) => {
  const hosts = Array.from({ length: 200 }, (_, index) => `node${index}`);
  const lines = [...hosts.map((host) => failure(host, { msg: 'no room' })), failure('db', { msg: 'locked' })];
  const rows = [...hosts, 'db'].map((host) => row(host, { failed: 1 })).join('\n');
  const app = await openApp(t, inputOf(log([['T', ...lines]], rows)), SMALL);
  await app.press('!');
  assert.match(
    app.screen.replace(/\s+/g, ' '),
    /y r to copy the --limit for 200 hosts\..*This limit leaves out 1 other host that failed or stopped\./,
  );
});

test(
  'the header, the details and the list of runs agree on a run that is still going',
  { timeout: 60_000 },
  async (t) => {
    const path = saved(
      'going.log',
      log([['First', 'ok: [a]', failure('b', { msg: 'full' })]]) + banner('TASK [Second]'),
    );
    const app = await openApp(t, path, { follows: true });
    await app.waitFor(/RUNNING, failed on 1 host/);
    await app.press('R');
    assert.match(app.cursors[0], /RUNNING, failed on 1 host/);
    await app.press('Esc', 'i');
    assert.match(app.screen, /Outcome: RUNNING, failed on 1 host/);
    assert.doesNotMatch(app.screen, /FAILED|not finish|no recap/);
    appendFileSync(path, `ok: [a]\n${recap({ a: { ok: 2 }, b: { failed: 1 } })}`);
    await app.waitFor(/Outcome: FAILED on 1 of 2 hosts[^]*--limit b/);
  },
);

test('in a wide window the marks of the history stand next to the names', async (t) => {
  const app = await openApp(t, fixturePath('recorded/week'), { width: 160, height: 45 });
  await app.press('T');
  assert.match(app.screen, /FAILING +Verify the certificate +web1 {1,16}\. {2}\. /);
});

for (const [list, command] of [
  ['["ansible-playbook", "-v", "-i", "my hosts", "site.yml"]', "ansible-playbook -v -i 'my hosts' site.yml"],
  ["Running ['ansible-playbook', '--diff', 'site.yml'] now", 'ansible-playbook --diff site.yml'],
  ["cmd: ('ansible-playbook', 'site.yml')", 'ansible-playbook site.yml'],
]) {
  test(`a command that was printed as ${list} is shown as a shell has it`, async (t) => {
    const app = await openApp(t, inputOf(`${list}\n${log([['T', 'ok: [a]']], row('a', { ok: 1 }))}`));
    await app.press('i');
    assert.ok(app.screen.includes(`The input shows: ${command}\n`), app.screen);
  });
}
