import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostPattern } from '../../source/analysis/filter.ts';
import { openApp } from '../support/app.ts';
import { failure, fixture, fixturePath, folderWith, inputOf, log, recorded } from '../support/read.ts';

const DEMO = fixturePath('demo.log');
const HEALTH = 'Wait for the services to become healthy';

for (const [width, height] of [
  [100, 30],
  [80, 24],
]) {
  test(`at ${width}x${height} the first screen shows what broke, where and why`, async (t) => {
    const app = await openApp(t, DEMO, { width, height });
    assert.match(app.lines[0], /demo\.log +FAILED on 3 of 7 hosts/);
    assert.match(app.screen, new RegExp(`${HEALTH}[^]*web[24]\\.shop\\.example[^]*curl: \\(7\\) Failed to connect`));
    assert.match(app.pane('Result'), /FAILED after 4 attempts · stderr/);
    assert.match(app.pane('Hosts'), /FAILED web2\S* 1 of 3 items failed ▸ FAILED web4/);
    assert.equal(app.lines.length, height);
  });
}

test('a syntax error is on the first screen', async (t) => {
  const app = await openApp(t, fixturePath('recorded/broken.new.log'), { width: 80, height: 24 });
  assert.match(app.screen, /FAILED, stopped by an error[^]*YAML parsing failed[^]*broken\.yml:4/);
});

test('in a folder it opens on the last run that failed, and says that later ones passed', async (t) => {
  const app = await openApp(t, folderWith({ '1.log': recorded('kinds.log'), '2.log': recorded('strategies.log') }));
  assert.match(app.lines[0], /run 1\/2 +FAILED.*1 later run passed/);
  await app.press('R', 'Down', 'Enter');
  assert.match(app.lines[0], /run 2\/2 +OK on 2 hosts/);
});

test('the header warns when the results do not add up, and the details say for whom', async (t) => {
  const app = await openApp(t, fixturePath('recorded/kinds.hidden.log'));
  assert.match(app.lines[0], /recap differs: ok hidden/);
  await app.press('i');
  assert.match(app.screen, /alpha: ok \+2, skipped \+2/);
});

test('each pane drives the next, by arrows and Enter alone', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('Left', 'Left', 'Left', 'Left', 'Left', 'Up', 'Up', 'Enter', 'Down', 'Down', 'Down');
  assert.match(app.cursors.join('|'), /Prepare every host.*\|changed Install base packages/);
  await app.press('Enter', 'Enter', 'Down');
  assert.equal(app.cursors[2], 'ok curl');
  assert.match(app.pane('Result'), /stdout: Setting up curl/);
});

test('failed, unreachable, ignored and rescued have words of their own, and the last two label no play', async (t) => {
  const app = await openApp(t, DEMO, { width: 160, height: 45 });
  assert.match(app.pane('Plays'), /^changed Prepare every host 4 ignored.* changed Set up the database 1 rescued/);
  await app.press('1');
  assert.match(app.pane('Plays'), /FAILED Deploy.*UNREACH Warm/);
  await app.press('!');
  assert.match(app.screen, /FAILED[^]*UNREACH[^]*rescued[^]*ignored/);
  assert.deepEqual(app.styled(35), ['rescued ']);
});

test('a pane collapses to its title, and zooms with no side borders', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('1', 'x');
  assert.doesNotMatch(app.screen, /Prepare every host/);
  assert.match(app.screen, /1 Plays 3\/4 › FAILED +Deploy/);
  await app.press('x', '4', 'z');
  assert.doesNotMatch(app.screen, /│|Plays/);
  await app.press('Esc');
  assert.match(app.screen, /Prepare every host/);
});

test('it follows the size of the window, and says when that is too small', async (t) => {
  const app = await openApp(t, DEMO);
  await app.resize({ width: 39, height: 12 });
  assert.match(app.screen, /too small/);
  await app.resize({ width: 40, height: 10 });
  assert.match(app.screen, /4 Result/);
});

test('e and E walk the real failures, and go round', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('e', 'e');
  assert.match(app.screen, /3 of 3 failures/);
  assert.match(app.pane('Result'), /Cause UNREACHABLE.*cache1.shop.example/);
  await app.press('e', 'E');
  assert.match(app.screen, /3 of 3 failures/);
});

test("a host filter gives that host's timeline, and clearing it keeps the selection", async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('@');
  await app.type('web3');
  await app.press('Enter');
  assert.match(app.lines[1], /Filter: host web3\.shop\.example/);
  assert.doesNotMatch(app.pane('Plays') + app.pane('Tasks'), /FAILED|database/);
  await app.press('2', 'j');
  const before = app.cursors.slice(1);
  await app.press('Esc');
  assert.deepEqual(app.cursors.slice(1), before);
  assert.match(app.pane('Plays'), /database/);
});

test('choosing a host is exact, though its name is a part of others', async (t) => {
  const app = await openApp(t, inputOf(log([['T', 'ok: [web10]', 'ok: [web1]']])));
  await app.press('@');
  await app.type('web1');
  await app.press('Enter');
  assert.equal(app.pane('Hosts'), 'ok web1');
});

test('the status menu takes one status or several', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('s', 'j', 'j', 'j', 'Enter');
  assert.match(app.lines[1], /Filter: status rescued/);
  assert.match(app.pane('Tasks'), /^PLAY Set up the database ok ▾ postgres 1 task \S+ rescued Take a snapshot \S+$/);
  await app.press('s', 'j', 'Space', 'Enter');
  assert.match(app.lines[1], /Filter: status rescued,failed,unreachable/);
});

test('an empty pane says why', async (t) => {
  const app = await openApp(t, DEMO, { filter: { hosts: hostPattern('mail*') } });
  assert.match(app.pane('Result'), /nothing to show for host mail\*/);
  assert.match(app.pane('Tasks'), /nothing to show for host mail\*/);
  await app.press('Esc');
  assert.match(app.pane('Result'), /curl/);
});

test('the finder forgives typing errors, marks the letters, and n goes on', async (t) => {
  const names = [
    'Restart the broker',
    'Install Docker',
    'Label control nodes',
    'Wait for control plane pods',
    'Wait for all control plane pods to be ready',
  ];
  const app = await openApp(t, inputOf(log(names.map((name) => [name, 'ok: [a]']))));
  await app.press('/');
  await app.type('dokcer');
  assert.match(app.cursors[0], /^ok Install Docker/);
  assert.deepEqual(app.styled(4), ['Docker']);
  await app.press('Ctrl-u');
  await app.type('wait contrl pods');
  await app.press('Enter');
  assert.equal(app.cursors[1], `ok ${names[3]}`);
  await app.press('n');
  assert.match(app.cursors[1], /Wait for all control/);
  await app.press('N');
  assert.equal(app.cursors[1], `ok ${names[3]}`);
});

test('the finder also finds plays and hosts', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('/');
  await app.type('set up databse');
  await app.press('Enter');
  assert.match(app.cursors[0], /Set up the database/);
  await app.press('/');
  await app.type('lb1');
  await app.press('Enter');
  assert.match(app.lines[1], /Filter: host lb1/);
});

test('? lists the keys; q closes a view before it quits, and Esc never quits', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('?');
  assert.match(app.screen, /failures, grouped by cause/);
  await app.press('q', 'Esc', 'Esc');
  assert.equal(app.asked.quit, 0);
  await app.press('q');
  assert.equal(app.asked.quit, 1);
});

test('a role and a shared domain are what is cut from a name', async (t) => {
  const hosts = ['one', 'two'].map((name) => `ok: [${name}.${'long.'.repeat(12)}example.com]`);
  const app = await openApp(t, inputOf(log([[`${'role_'.repeat(9)} : Do the thing`, ...hosts]])));
  assert.deepEqual(app.cursors.slice(1), ['ok Do the thing', 'ok one']);
  assert.match(app.title, /^one /);
});

test('with --ascii every mark is ASCII', async (t) => {
  const app = await openApp(t, inputOf(fixture('demo.log')), { isAscii: true });
  for (const key of ['4', 't', 'H', '!', 'W', 'i', '?', 'Esc', 'r', 's']) {
    await app.press(key);
    assert.doesNotMatch(app.screen, /[^\n -~]/, key);
  }
});

test('escape sequences in a log are shown, and never obeyed', async (t) => {
  const attack = '\x1b]52;c;eA==\x07\x9b2J\b\u202e';
  const app = await openApp(
    t,
    inputOf(
      log([
        [`T${attack}`, `[WARNING]: ${attack}`, failure(`h${attack.replace(']', '')}`, { msg: attack, [attack]: 1 })],
      ]),
    ),
  );
  for (const key of ['4', '!', 'W', 'H', 'r', 'Esc', 'Esc', '/']) {
    await app.press(key);
    assert.doesNotMatch(app.ink.lastFrame().replace(/\x1b\[\d+m/g, ''), /[^\P{Cc}\n]|\u202e/u, key);
  }
  assert.match(app.screen, /\^\[\]52;c;eA==\^G<U\+009B>2J\^H<U\+202E>/);
});
