import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { runsToCompare } from '../../source/analysis/choice.ts';
import { hostPattern } from '../../source/analysis/filter.ts';
import { comparisonQuery } from '../../source/analysis/queries.ts';
import { openApp } from '../support/app.ts';
import { failure, fixture, fixturePath, inputOf, log } from '../support/read.ts';

const DEMO = fixturePath('demo.log');
const EARLIER = fixturePath('demo-earlier.log');

test('what broke: causes in order of weight, and Enter leads to the result', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('!');
  assert.match(
    app.screen,
    /4 causes[^]*FAILED +2 hosts +Wait for the services.* curl.*\n.*UNREACH +cache1 +Load the catalogue .*\n.*rescued +db1 .*\n.*ignored +4 hosts/,
  );
  await app.press('j', 'j', 'Enter');
  assert.match(app.pane('Result'), /Cause failed, rescued · msg the volume group/);
});

test('what broke: 400 hosts with one problem are one row, and another status code is another', async (t) => {
  const problem = (index, code) =>
    failure(`app${index}.example.com`, {
      msg: `app${index} at 10.0.${index % 250}.7: HTTP ${code} at 2025-01-31T09:00:${10 + (index % 50)}Z, request ${(0xabc10000 + index).toString(16)}`,
    });
  const lines = [...Array.from({ length: 400 }, (_, index) => problem(index, 503)), problem(400, 404)];
  const app = await openApp(t, inputOf(log([['Call home', ...lines]])));
  await app.press('!');
  assert.match(app.screen, /2 causes[^]*400 hosts .*503.*\n.* app400 .*404/);
  await app.press('Space', 'j', 'j', 'Enter');
  assert.equal(app.cursors[2], 'FAILED app1.example.com');
});

test('the odd one out: c groups the hosts, and d compares two of them', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('/');
  await app.type('kernel');
  await app.press('Enter', 'c');
  assert.match(app.pane('Hosts'), /^ok web3 stdout: 5\.10\.0-28 ▸ ok 5 hosts stdout: 6\.1\.0-26/);
  await app.press('g', 'd', 'j', 'd');
  assert.match(app.screen, /▾ stdout\n +-"5\.10\.0-28"\n +\+"6\.1\.0-26"/);
  assert.match(app.screen, /▸ start/);
});

test('the odd one out: long strings are compared line by line', async (t) => {
  const result = (host, word) =>
    `ok: [${host}] => ${JSON.stringify({ stdout: Array.from({ length: 50 }, (_, line) => (line === 30 ? word : `line ${line}`)).join('\n') })}`;
  const app = await openApp(t, inputOf(log([['T', result('a', 'left'), result('b', 'right')]])));
  await app.press('3', 'd', 'j', 'd');
  assert.match(app.screen, /line 29\n +-left\n +\+right\n +line 31/);
  assert.doesNotMatch(app.screen, /line 10/);
});

test('what happened where: counts, a strip, the stopping task; o sorts and Enter filters', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('H');
  assert.match(app.cursors[0], /^▸ web2 FAILED \d+ \d+ [.ci ]+F .*Wait for the services/);
  await app.press('o');
  assert.match(app.cursors[0], /^▸ cache1 UNREACHABLE 0 0 U/);
  await app.press('Enter');
  assert.match(app.lines[1], /Filter: host cache1/);
});

test('what happened where: 5,000 hosts', async (t) => {
  const lines = Array.from({ length: 5000 }, (_, index) =>
    index === 4321 ? failure(`n${index}`, { msg: 'full' }) : `ok: [n${index}]`,
  );
  const app = await openApp(t, inputOf(log([['T', ...lines]])));
  await app.press('H');
  assert.match(app.cursors[0], /^▸ n4321 /);
  await app.press('G');
  assert.match(app.cursors[0], /^▸ n4999 /);
});

test('where the time went: by task, role and play, as profile_tasks has it', async (t) => {
  const [, name, seconds] = /^=+ *\n(.+?) -+ ([\d.]+)s/m.exec(fixture('demo.log'));
  const app = await openApp(t, DEMO);
  await app.press('t');
  assert.ok(app.cursors[0].startsWith(name.replace(/^\S+ : /, '')));
  assert.ok(Math.abs(/([\d.]+)s/.exec(app.cursors[0])[1] - seconds) < 0.06);
  assert.match(app.screen, /become healthy \(shop\) +4 attempts +\d\.\ds +\d+% █/);
  assert.equal(app.styled(7).length, 1);
  assert.doesNotMatch(app.styled(7)[0], /█/, 'the cursor would make the longest bar look empty');
  await app.press('o');
  assert.match(app.screen, /by role[^]*postgres +\d tasks/);
  await app.press('o');
  assert.match(app.screen, /by play[^]*Deploy the shop/);
  await app.press('o', 'Enter');
  assert.ok(app.cursors[1].includes(name.replace(/^\S+ : /, '').slice(0, 20)));
});

test('where the time went: a log with no timings says how to get them', async (t) => {
  const app = await openApp(t, fixturePath('recorded/kinds.log'));
  await app.press('t');
  assert.match(app.screen, /ANSIBLE_CALLBACKS_ENABLED=profile_tasks/);
});

test('where is this string: it is found as it reads, and Enter opens the result there', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('/', 'Tab');
  await app.type('"lag_bytes": 0');
  const line =
    fixture('demo.log')
      .split('\n')
      .findIndex((each) => each.includes('lag_bytes')) + 1;
  assert.match(app.cursors[0], new RegExp(`^${line} Read the replica's state db1 `));
  await app.press('Enter');
  assert.match(app.cursors.join('|'), /\[1\]: .*"role"|lag_bytes/);
  assert.match(app.screen, new RegExp(`Result · db1 · \\.stdout · log line ${line}`));
});

test('where is this string: smart case, regular expressions, and the filters', async (t) => {
  const app = await openApp(t, DEMO, { filter: { hosts: hostPattern('web1,web2') } });
  await app.press('/', 'Tab');
  await app.type('docker VERSION');
  assert.match(app.screen, /: 0 lines/);
  await app.press('Ctrl-u', 'Ctrl-r');
  await app.type('docker version \\d+');
  assert.match(app.screen, /by regex: 2 lines/);
  await app.type('(');
  assert.match(app.screen, /Invalid regular expression/);
});

test('where is this string: a pattern that never finishes holds up no key', async (t) => {
  const app = await openApp(t, inputOf(log([['T', `ok: [h] => {"msg": "${'a'.repeat(80)}"}`, 'ok: [i]']])));
  await app.press('/', 'Tab', 'Ctrl-r');
  app.ink.stdin.write('(a+)+b');
  await app.waitFor(/searching/);
  // Long enough for the search to be under way; the test holds either way.
  await delay(300);
  await app.press('Esc');
  assert.match(app.screen, /1 Plays/);
});

test('what it warned about: each once, with its task', async (t) => {
  const warning = (host) => `[WARNING]: Platform linux on host ${host} is using the discovered Python`;
  const app = await openApp(
    t,
    inputOf(
      log([
        ['A', 'ok: [a]'],
        ['B', warning('a'), 'ok: [a]', warning('b'), 'ok: [b]', '[DEPRECATION WARNING]: Old.'],
      ]),
    ),
  );
  await app.press('W');
  assert.match(app.screen, /Warnings: 2[^]*warning +2x +Platform.*\n +deprecation +1x +Old\./);
  await app.press('Enter');
  assert.equal(app.cursors[1], 'ok B');
});

test("what the log really says: at the selected line, with all that is not Ansible's", async (t) => {
  const app = await openApp(
    t,
    inputOf(
      `build 7 started\n${log([['T', 'ok: [a]', failure('b', { msg: 'no' })]])}${'filler\n'.repeat(90)}Finished: FAILURE\n`,
    ),
  );
  await app.press('r');
  assert.match(app.cursors[0], /^7 fatal: \[b\]/);
  await app.press('/');
  await app.type('finished');
  await app.press('Enter');
  assert.equal(app.cursors[0], '98 Finished: FAILURE');
  await app.press('g');
  assert.equal(app.cursors[0], '1 build 7 started');
  await app.press('j', 'j', 'j', 'j', 'j', 'Enter');
  assert.equal(app.cursors[2], 'ok a');
});

test('what changed: in the explorer', async (t) => {
  const app = await openApp(t, [EARLIER, DEMO], { query: comparisonQuery((store) => runsToCompare(store, null)) });
  assert.match(app.cursors[0], /^NEW FAILURE .*become healthy \(shop\) ok -> failed, 2 hosts/);
  assert.match(app.screen, /changed twice +Install Docker \(base\)/);
  await app.press('Enter');
  assert.match(app.screen, /run 2\/2[^]*curl: \(7\)/);
});

test('how to tell someone: y y copies the cause, and says so', async (t) => {
  const app = await openApp(t, DEMO);
  await app.press('y', 'y');
  assert.match(
    app.asked.copied[0],
    /^curl: \(7\) Failed to connect to web[24]\.shop\.example port 9200: Connection refused$/m,
  );
  assert.match(app.lines.at(-1), /Sent the cause/);
});
