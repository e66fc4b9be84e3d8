import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { failure, fixturePath, inputOf, log, playbill } from '../support/read.ts';

test("ARA's results are placed in the batches that ran them", () => {
  const { runs } = JSON.parse(playbill(['--json', fixturePath('recorded/review.sqlite.gz')]).stdout);
  const hosts = runs[0].plays.map(({ tasks }) =>
    tasks[0].results
      .map(({ host }) => host)
      .toSorted()
      .join(),
  );
  assert.deepEqual(hosts, ['web01,web02', 'web04,web13', 'web19,web20']);
});

const TRACEBACK = 'Traceback (most recent call last):\n  File "m.py", line 3\nKeyError: 7';
const MODULE_FAILURE = 'MODULE FAILURE\nSee stdout/stderr for the exact error';

const RC = { msg: 'non-zero return code', rc: 3, cmd: 'load' };

const summaryOf = (...lines) => playbill([], { input: log([['Try', ...lines]]) }).stdout;

test("errors that differ in an object's address are one group, and those that differ in a code are not", () => {
  const groups = (...messages) =>
    summaryOf(...messages.map((msg, index) => failure(`h${index}`, { msg }))).match(/^FAILED on/gm).length;
  assert.equal(groups('<Pool object at 0x10a2f30> is closed', '<Pool object at 0x10b9e88> is closed'), 1);
  assert.equal(groups('#<Job:0x000055d0c8a3b2f8> died', '#<Job:0x000055d0c8a41c10> died'), 1);
  assert.equal(groups('org.acme.Pool@4e25154 is closed', 'org.acme.Pool@70dea4e is closed'), 1);
  assert.equal(groups('Update failed (0x80070005)', 'Update failed (0x80070002)'), 2);
});

test('a long output is cut around its error, in a report and on the screen', async (t) => {
  const steps = (word) => Array.from({ length: 40 }, (_, index) => `${word} libgpg-error ${index}`);
  const result = failure('a', {
    ...RC,
    stdout: [...steps('building'), 'main.c:3: error: no type', ...steps('cleaning')].join('\n'),
  });
  assert.match(
    summaryOf(result),
    /\[\d+ more lines\]\n.*building.*\n +main\.c:3: error: no type\n.*\n +\[39 more lines\]/,
  );
  const app = await openApp(t, inputOf(log([['Try', result]])), { width: 80, height: 24 });
  assert.match(app.pane('Result'), /FAILED · stdout main\.c:3: error: no type/);
  await app.press('!');
  assert.match(app.screen, /\n Hosts: a\n Cause: main\.c:3: error: no type/);
});

test('a traceback leads with its exception, also from inside a string', async (t) => {
  const msg = `Start failed: {'log': '${TRACEBACK.replaceAll('\n', '\\n')}\\n', 'rc': 1}`;
  assert.match(summaryOf(failure('a', { msg })), /log line \d+\n +KeyError: 7\n/);
  const app = await openApp(
    t,
    inputOf(log([['Try', failure('a', { msg: MODULE_FAILURE, module_stderr: TRACEBACK })]])),
  );
  assert.match(app.pane('Result'), /FAILED · module_stderr KeyError: 7/);
});

test('a hint stands apart from the log in the result pane, in ! and W, and in the reports', async (t) => {
  const text = log([
    [
      'Try',
      '[WARNING]: Could not match supplied host pattern, ignoring: db',
      failure('a', { msg: 'Missing sudo password' }),
    ],
  ]);
  const app = await openApp(t, inputOf(text));
  assert.match(app.pane('Result'), /Missing sudo password ▾ Hint sudo needs .* `-K`/);
  await app.press('!');
  assert.match(app.screen, /\n Cause: Missing sudo password\n Hint: sudo needs/);
  await app.press('W');
  assert.match(app.screen, /Hint: The inventory has no matching host/);
  assert.match(playbill([], { input: text }).stdout, /\n {4}Missing sudo password\n {2}Hint: sudo needs/);
  assert.match(playbill(['--markdown'], { input: text }).stdout, /Missing sudo password\n```\n\n- Hint: sudo needs/);
});

test('a wrong regular expression gets a clear error, as a flag and in the picker', async (t) => {
  const text = log([['T', 'ok: [a]']]);
  const { status, stderr } = playbill(['--host', '~web('], { input: text });
  assert.deepEqual([status, /host pattern ~web\( is not valid/.test(stderr)], [2, true]);
  const app = await openApp(t, inputOf(text));
  await app.press('@');
  await app.type('~web(');
  assert.match(app.screen, /is not valid/);
});
