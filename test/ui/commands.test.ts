import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { banner, failure, fixture, fixturePath, inputOf, log, play, recap, row } from '../support/read.ts';

const DEMO = fixturePath('demo.log');
const SMALL = { width: 80, height: 24 };

test(': lists the views and actions that apply, narrows as one types, and does the one chosen', async (t) => {
  const two = await openApp(t, [fixturePath('demo-earlier.log'), DEMO], { height: 70 });
  await two.press(':');
  assert.match(two.pane('Views and actions'), /R choose another run T history.* C compare this run/);
  const app = await openApp(t, DEMO, { height: 70 });
  await app.press(':');
  assert.match(
    app.pane('Views and actions'),
    /^: ! failures, grouped by cause D changes.* @ filter by host.* J switch/,
  );
  assert.doesNotMatch(app.pane('Views and actions'), /history|another run|following|Enter|Tab|move down/);
  await app.type('wranings');
  assert.equal(app.pane('Views and actions'), ': wranings W warnings and deprecations');
  await app.press('Enter');
  assert.match(app.screen, /Warnings: \d/);
});

test('a command from the menu acts on the row of the view below it', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('!', 'j', ':');
  await app.type('raw log');
  await app.press('Enter');
  assert.match(app.cursors[0], /fatal: \[cache1/);
});

test('the footer starts with the same keys in every pane, and adds what fits of the keys of the row', async (t) => {
  const core = ' Tab pane  / find  @ host  s status  x collapse  ! failures  ? help';
  const [small, wide] = [await openApp(t, DEMO, SMALL), await openApp(t, DEMO, { width: 160 })];
  for (const key of ['1', '2', '4', '3']) {
    await small.press(key);
    await wide.press(key);
    assert.equal(small.lines.at(-1), `${core}  q quit`);
    assert.ok(wide.lines.at(-1).startsWith(core));
  }
  assert.match(wide.lines.at(-1), /J JSON +c group same results +d mark to compare/);
  const lone = await openApp(t, inputOf(log([['T', failure('a', {})]])), { width: 160 });
  assert.match(lone.lines.at(-1), /J JSON/);
  assert.doesNotMatch(lone.lines.at(-1), /group|other host/);
  await small.resize({ width: 40, height: 24 });
  assert.match(small.lines.at(-1), /^ Tab pane .* \? help$/);
});

test('hosts sort naturally within a status, and e follows that order', async (t) => {
  const lines = ['ok: [web10]', failure('db11', {}), 'ok: [web2]', failure('db9', {}), 'ok: [Web1]'];
  const app = await openApp(t, inputOf(log([['T', ...lines]])));
  assert.equal(app.pane('Hosts'), 'FAILED db9 FAILED db11 ok Web1 ok web2 ok web10');
  assert.equal(app.cursors[2], 'FAILED db9');
  await app.press('e');
  assert.equal(app.cursors[2], 'FAILED db11');
});

test('a long cause is not printed again below itself, and its field can still be opened and copied', async (t) => {
  const msg = 'the disk is full\nand so is the other one';
  const app = await openApp(t, inputOf(log([['T', failure('a', { msg })]])));
  assert.equal(app.screen.match(/the disk is full/g).length, 1);
  await app.press('4', '.', 'Enter', 'y', 'y');
  assert.deepEqual([app.screen.match(/the disk is full/g).length, app.asked.copied], [2, [msg]]);
});

test('filtering to a failed host lands on its failure', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('1', 'g', '@');
  await app.type('web4');
  await app.press('Enter');
  assert.match(app.pane('Result'), /become healthy \(shop\) ▾ Cause FAILED.*connect to web4/);
});

/** The keys that put the cursor on a row, then a piece of the log's line, of the copied text and of the marked result. */
const ROWS = {
  failures: [['!', 'j'], /fatal: \[cache1/, /No route to host/, /cache1.*Load the catalogue/],
  timings: [['t'], /TASK \[postgres : Dump/, /^postgres : Dump the database instead: 7/, /db1.*Dump the database/],
  hosts: [['H', 'j'], /failed: \[web4/, /^web4\.shop\.example +ok=11 changed=7 failed=1/, /web4.*become healthy/],
  comparison: [['C', 'j'], /fatal: \[cache1/, /New failures: Load the catalogue/, /cache1.*Load the catalogue/],
  warnings: [['W'], /WARNING/, /line \d+/, /shop\.example/],
};

for (const [name, [keys, line, copied, marked]] of Object.entries(ROWS)) {
  test(`r, y and d act on the row under the cursor in ${name}`, async (t) => {
    const app = await openApp(t, [fixturePath('demo-earlier.log'), DEMO], { width: 130 });
    await app.press(...keys, 'r');
    assert.match(app.cursors[0], line);
    await app.press('Esc', 'y', 'y', 'd');
    assert.match(app.asked.copied[0], copied);
    assert.match(app.lines.at(-1), marked);
  });
}

test('d marks results in the raw log, and r opens the log of a run in the menu', async (t) => {
  const app = await openApp(
    t,
    inputOf(
      log([['T', failure('a', { rc: 1 }), failure('b', { rc: 2 })]]) + banner('PLAY RECAP') + fixture('demo.log'),
    ),
  );
  await app.press('R', '1', 'Enter', '1', 'r');
  assert.match(app.cursors[0], /^2 PLAY \[Site\]/);
  await app.press('j', 'j', 'j', 'd', 'j', 'd');
  assert.match(app.screen, /▾ rc\n +-1\n +\+2/);
});

test('y and then Ctrl-c quits; y and another key does nothing', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('y', 'q');
  assert.equal(app.asked.quit, 0);
  await app.press('y', 'Ctrl-c');
  assert.equal(app.asked.quit, 1);
});

test('digits in the run menu go to the run of that number, and open none', async (t) => {
  const app = await openApp(t, inputOf(log([['T', 'ok: [a]']], row('a', { ok: 1 })).repeat(40)), SMALL);
  await app.press('R', '3');
  assert.match(app.lines[0], /run 40\/40/);
  assert.match(app.cursors[0], /^3 OK/);
  await app.press('1', 'Enter');
  assert.match(app.lines[0], /run 31\/40/);
  await app.press('s', '2');
  assert.match(app.screen, /Filter by status/);
});

test('the mouse is off until M; then clicks focus, select and fold, and the wheel moves', async (t) => {
  const app = await openApp(t, DEMO, { width: 120, height: 40 });
  await app.mouse('Warm');
  assert.match(app.cursors[0], /Deploy the shop/);
  await app.press('M');
  await app.mouse('▸ FAILED  web4');
  assert.match(app.pane('Hosts'), /▾ FAILED web4/);
  await app.mouse('▸ ok api');
  assert.match(app.cursors.join('|'), /▾ ok api/);
  await app.mouse('Warm');
  assert.match(app.pane('Result'), /cache1/);
  await app.mouse('Warm', 'wheelUp');
  assert.match(app.cursors[0], /Deploy the shop/);
  await app.mouse('1 Plays');
  assert.equal(app.pane('Plays'), '');
  await app.press('M');
  assert.deepEqual(app.asked.mouse, [true, false]);
});

test('with --mouse, a click selects in a table, a second opens, and one chooses in a menu', async (t) => {
  const app = await openApp(t, DEMO, { hasMouse: true });
  await app.press('!');
  await app.mouse('Take a snapshot');
  assert.match(app.cursors[0], /rescued db1/);
  await app.mouse('Take a snapshot');
  assert.match(app.pane('Result'), /failed, rescued/);
  await app.press('s');
  await app.mouse('] ignored');
  assert.deepEqual([/Filter: status ignored/.test(app.screen), app.asked.mouse], [true, [true]]);
});

test('the header and H name the hosts that an abort stopped, and where', async (t) => {
  const text =
    play('Roll', ['Drain', 'ok: [a]', 'ok: [b]'], ['Deploy', failure('a', { msg: 'full' }), 'ok: [b]']) +
    banner('NO MORE HOSTS LEFT') +
    recap({ a: { ok: 1, failed: 1 }, b: { ok: 2 } });
  const app = await openApp(t, inputOf(text), SMALL);
  assert.match(app.screen, /FAILED on 1 of 2 hosts, aborted\n Hosts: 1 failed, 1 stopped +press H for more\n─/);
  await app.press('H', 'j');
  assert.match(app.cursors[0], /^▸ b stopped 2 .* Deploy/);
  assert.match(app.screen, /Did not finish: .*stopped after "Deploy"/);
  const silent = await openApp(t, inputOf(text.replace(banner('NO MORE HOSTS LEFT'), '')), SMALL);
  assert.match(silent.lines[1], /b may not have finished/);
});

test('an error under a clean recap is on the first screen, and in !', async (t) => {
  const tasks = Array.from({ length: 30 }, (_, index) => [`Step ${index}`, 'ok: [a]']);
  const app = await openApp(
    t,
    inputOf(log([...tasks, ['Add a role', 'ERROR! the role is not there']], row('a', { ok: 30 }))),
    SMALL,
  );
  assert.match(app.screen, /FAILED, stopped by an error[^]*› ERROR +Add a role[^]*the role is not there/);
  await app.press('!');
  assert.match(app.cursors[0], /^ERROR Add a role the role is not there/);
});
