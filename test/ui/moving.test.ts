import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { oneHost } from '../../source/analysis/filter.ts';
import { openApp } from '../support/app.ts';
import { banner, failure, fixturePath, inputOf, play, recap, saved } from '../support/read.ts';

const DEMO = fixturePath('demo.log');
const SMALL = { width: 80, height: 24 };

const PASSING =
  play('First', ['One', 'ok: [a]', 'ok: [b]'], ['Two', 'changed: [a]', 'ok: [b]']) +
  `${banner('PLAY [Nobody]')}skipping: no hosts matched\n` +
  play('Second', ['Three', 'ok: [a]', 'changed: [b]'], ['Four', 'changed: [a]', 'ok: [b]']) +
  recap({ a: { ok: 4, changed: 2 }, b: { ok: 4, changed: 1 } });

const taskUnderCursor = (app) => app.cursors.find((row) => /Overview|One|Two|Three|Four|no task ran/.test(row));

test('Down and Up cross from one play to the next, and the plays pane follows', async (t) => {
  const app = await openApp(t, inputOf(PASSING), SMALL);
  const walked = [];
  for (const key of ['Down', 'Down', 'Down', 'Down', 'Down', 'Up', 'Up', 'Up', 'Up', 'Up']) {
    await app.press(key);
    walked.push(
      app.cursors
        .slice(0, 2)
        .map((row) => row.split(' ')[1])
        .join(' '),
    );
  }
  assert.deepEqual(walked.slice(0, 5), ['First One', 'First Two', 'Second Three', 'Second Four', 'Second Four']);
  assert.deepEqual(walked.slice(5), ['Second Three', 'First Two', 'First One', 'Overview', 'Overview']);
});

test('a play with no task says so, and Down goes on from it', async (t) => {
  const app = await openApp(t, inputOf(PASSING), SMALL);
  await app.press('1', 'j', 'j');
  assert.equal(taskUnderCursor(app), 'PLAY Nobody no task ran');
  await app.press('2', 'j');
  assert.equal(taskUnderCursor(app), 'changed Three 1 of 2 hosts');
  assert.doesNotMatch(app.pane('Tasks'), /Nobody/);
});

test('in a run of 12,000 tasks, the cursor reaches both ends and crosses between any two plays', async (t) => {
  const steps = (number) => Array.from({ length: 1000 }, (_, at) => [`Step ${number}.${at}`, 'ok: [a]']);
  const plays = Array.from({ length: 12 }, (_, number) => play(`Play ${number}`, ...steps(number)));
  const app = await openApp(t, inputOf(plays.join('') + recap({ a: { ok: 12_000 } })), SMALL);
  await app.press('G');
  assert.equal(app.cursors[1], 'ok Step 11.999');
  for (let number = 11; number > 0; number--) {
    await app.press('1', 'k', 'j', '2', 'k');
    assert.equal(app.cursors[1], `ok Step ${number - 1}.999`);
  }
  await app.press('G', 'g');
  assert.match(app.screen, /› RUN +Overview/);
});

test('what changed on one host is one list, below the plays', async (t) => {
  const app = await openApp(t, inputOf(PASSING), SMALL);
  await app.press('@', 'a', 'Enter', 's', 'c', 'Enter');
  assert.equal(app.pane('Tasks'), 'PLAY First changed Two PLAY Second changed Four');
  await app.press('j');
  assert.match(app.screen, /2 Tasks 2\/2/);
});

test('one row of the status menu has the failed and the unreachable hosts', async (t) => {
  const app = await openApp(t, DEMO, { width: 120, height: 40 });
  await app.press('s', 'j');
  assert.equal(app.cursors[0], '[ ] failed or unreachable 3');
  await app.press('Enter');
  assert.match(app.pane('Tasks'), /FAILED Wait for the .* UNREACH Load the catalogue/);
  await app.press('s', 'j', 'j', 'Space', 'Enter');
  assert.match(app.lines[1], /Filter: status failed +Esc/);
});

const JUMPS = {
  'the next failure': [[], ['e']],
  'the failures': [['!', 'j'], ['Enter']],
  'the changes': [['D', 'j', 'j'], ['Enter']],
  'the timings': [['t', 'j', 'j'], ['Enter']],
  'the hosts': [['H', 'j', 'j', 'j'], ['Enter']],
  'the finder': [['/', 'd', 'o', 'c', 'k'], ['Enter']],
  'a search of all output': [['/', 'Tab', 'l', 'e', 'g', 'a', 'c', 'y'], ['Enter']],
  'the raw log': [['r', 'PgUp', 'PgUp'], ['Enter']],
};

for (const [name, [before, jump]] of Object.entries(JUMPS)) {
  test(`Esc leads back to the screen that was left by way of ${name}`, async (t) => {
    const app = await openApp(t, DEMO, SMALL);
    const first = app.screen;
    await app.press(...before);
    const left = app.screen;
    await app.press(...jump);
    assert.notEqual(app.screen, left);
    await app.press('j', 'k');
    assert.match(app.lines.at(-1), /Esc back/);
    await app.press('Esc');
    assert.equal(app.screen, left);
    await app.press('Esc');
    assert.equal(app.screen, first);
  });
}

test('Esc returns to the field of the result that the user left', async (t) => {
  const app = await openApp(t, DEMO, SMALL);
  await app.press('.', 'r', 'c', 'Enter', 'e', 'e');
  assert.match(app.title, /^cache1/);
  await app.press('Esc', 'Esc');
  assert.match(app.title, /^web2 .*\.rc\b/);
  assert.equal(app.cursors.at(-1), 'rc: 7');
});

test('Esc undoes jumps and filters one at a time, the last first', async (t) => {
  const app = await openApp(t, DEMO, SMALL);
  const where = () => `${/Filter: (.*?)(?: {2}|$)/.exec(app.lines[1])?.[1] ?? 'all'}: ${app.title}`.split(' · ')[0];
  await app.press('s', 'f', 'Enter', 'e', 'e', '@', 'c', 'a', 'Enter');
  const steps = [];
  for (let count = 0; count < 4; count++) {
    await app.press('Esc');
    steps.push(where());
  }
  const status = 'status failed,unreachable';
  assert.deepEqual(steps, [`${status}: cache1`, `${status}: web4`, `${status}: web2`, 'all: web2']);
});

test('Esc brings back the filter that a jump had to clear, and the run that was left', async (t) => {
  const app = await openApp(t, [fixturePath('demo-earlier.log'), DEMO], {
    filter: { hosts: oneHost('db1.shop.example') },
  });
  await app.press('r', 'G', '/');
  await app.type('fatal: [cache1');
  await app.press('Enter', 'Enter');
  assert.match(app.screen, /filters were cleared to show this result/);
  await app.press('Esc');
  assert.match(app.screen, /Filter: host db1[^]*Raw log/);
  await app.press('q', 'R', '1', 'Enter');
  assert.match(app.lines[0], /run 1\/2/);
  await app.press('Esc');
  assert.match(app.screen, /run 2\/2[^]*Choose a run/);
});

test('a run that passed opens on its recap, with the hosts in their natural order', async (t) => {
  const text =
    play('Site', ['T', 'ok: [web10]', 'changed: [web2]']) + recap({ web10: { ok: 1 }, web2: { ok: 1, changed: 1 } });
  const app = await openApp(t, inputOf(text), SMALL);
  assert.match(
    app.pane('Overview'),
    /1 task reported a change on 1 host .* host ok changed failed web2 1 1 0 web10 1 0 0 /,
  );
  await app.press('Down');
  assert.match(app.title, /^web2/);
});

test('a dry run opens on its changes, unless it failed or has none', async (t) => {
  const dry = (line, counts) =>
    inputOf(
      '$ ansible-playbook --check site.yml\n' +
        play('Site', ['T', line, 'ok: [b]']) +
        recap({ a: counts, b: { ok: 1 } }),
    );
  const app = await openApp(t, dry('changed: [a]', { ok: 1, changed: 1 }), SMALL);
  assert.match(app.screen, /─ What would change/);
  await app.press('Esc');
  assert.match(app.screen, /4 Overview/);
  assert.match((await openApp(t, dry('ok: [a]', { ok: 1 }))).pane('Overview'), /would change anything/);
  assert.match((await openApp(t, dry(failure('a', { msg: 'full' }), { failed: 1 }))).pane('Result'), /full/);
});

test('an input with one result opens on it, and what has no name gets no pane', async (t) => {
  const app = await openApp(t, inputOf('db1 | SUCCESS => {\n    "changed": false,\n    "ping": "pong"\n}\n'), SMALL);
  assert.match(app.cursors.at(-1), /Fields/);
  assert.doesNotMatch(app.screen, /unnamed|Plays|Tasks/);
  await app.press('Tab', '1', 'h', 'Tab', 'j');
  assert.match(app.cursors.at(-1), /ping|changed/);
});

test('no pane has empty rows while another is cut short', async (t) => {
  const plays = Array.from({ length: 19 }, (_, index) => play(`Play ${index}`, [`Step ${index}`, 'ok: [a]']));
  const last = play('Wide', ['Last', ...[...'abcdef'].map((host) => `ok: [${host}]`)]);
  for (const size of [SMALL, { width: 90, height: 40 }]) {
    const app = await openApp(t, inputOf(plays.join('') + last), size);
    await app.press('g', '3', '2');
    assert.match(app.screen, /1 Plays 1\/20/);
    assert.deepEqual(
      app.lines.filter((line) => line.trim() === ''),
      [],
    );
    assert.ok(app.pane('Plays').match(/Play \d+/g).length >= 3);
  }
});

test('notices take two rows at most, and the details have the others', async (t) => {
  const projectFolder = fixturePath('rollout');
  const options = { ...SMALL, projectFolder, inventory: [`${projectFolder}/production`], filter: { search: 'queue' } };
  const app = await openApp(t, fixturePath('recorded/rollout.log'), options);
  assert.match(
    app.lines.slice(1, 4).join('\n'),
    /^ Filter: .*\n Handler never ran: .*press i for 1 more notice\n─ 1 Plays/,
  );
  await app.press('i');
  assert.match(app.pane('This run'), /Hosts: 1 failed, 1 stopped, 3 not reached, 2 finished .* will not notify/);
});

test('a count of unknown hosts gets no row', async (t) => {
  const text = play('Site', ['T', failure('a', {})]) + banner('NO MORE HOSTS LEFT') + recap({ a: { failed: 1 } });
  const app = await openApp(t, inputOf(text), { ...SMALL, inventory: [saved('hosts.ini', 'a\nb\nc\n')] });
  assert.match(app.lines.slice(0, 2).join('\n'), /FAILED on 1 of 3 hosts.*\n─ 1 Plays/);
  await app.press('H');
  assert.match(app.screen, /─ Hosts: 3 .*\n +1 failed, 2 unknown/);
});

test("the hosts view has the counts of Ansible's recap", async (t) => {
  const app = await openApp(t, DEMO, SMALL);
  await app.press('H');
  assert.match(app.cursors[0], /^▸ web2 FAILED 11 7 /);
  const hidden = play('Site', ['T', failure('a', {})]) + recap({ a: { ok: 5, failed: 1 } });
  const other = await openApp(t, inputOf(hidden), SMALL);
  await other.press('H');
  assert.match(other.cursors[0], /^▾ a FAILED 5 0 /);
});

test('the run menu shows the inventory, check mode, limit and tags, also of runs that are only listed', async (t) => {
  const runWith = (options) => `$ ansible-playbook ${options} site.yml\n${PASSING}`;
  const app = await openApp(t, inputOf(runWith('-i staging -C') + runWith('-i production -l a -t web')), SMALL);
  await app.press('R');
  assert.match(
    app.pane('Choose a run'),
    /1 OK site.yml -i staging --check .* 2 OK site.yml -i production --limit a --tags web/,
  );
  await app.type('staging');
  assert.doesNotMatch(app.pane('Choose a run'), /production/);
  const ara = await openApp(t, fixturePath('recorded/week.sqlite.gz'), SMALL);
  assert.match(ara.cursors[0], /FAILED nightly.yml -i \S*inventory.ini/);
});

test('the help opens on the essentials, and goes on with the keys of the view below it', async (t) => {
  const app = await openApp(t, DEMO, SMALL);
  await app.press('?');
  assert.match(app.pane('Keys'), /^ESSENTIALS j k move down .* \/ find a task .* THE PANES Enter/);
  await app.press('Esc', 'L', '?');
  assert.match(app.pane('Keys'), /q close the view, or quit IN THE TIMINGS AND THE TIMELINE Tab switch/);
});

test('a live run shows the batch that is running, and its clock ticks', { timeout: 60_000 }, async (t) => {
  const stamped = (text) => text.replace(/^(?=.)/gm, '2026-03-02 09:00:00,000 p=1 u=me n=ansible | ');
  const batch = (host) => play('Roll', ['Drain', `ok: [${host}] => {"msg": "drained ${host}"}`]);
  const path = saved('batches.log', stamped(batch('a') + banner('TASK [Deploy]') + 'ok: [a]\n'));
  const app = await openApp(t, path, { ...SMALL, follows: true });
  await app.waitFor(/Following Deploy/);
  appendFileSync(path, stamped(banner('PLAY [Roll]') + banner('TASK [Drain]')));
  await app.waitFor(/Following Drain[^]*No host has answered yet/);
  appendFileSync(path, stamped('ok: [b] => {"msg": "drained b"}\n'));
  await app.waitFor(/msg: drained b/);
  const before = app.lines[0];
  assert.match(before, /RUNNING.* \d+s/);
  await app.waitFor({ test: (screen) => !screen.startsWith(`${before}\n`) });
  assert.match(app.lines[0], /RUNNING.* [1-9]\d*s/);
});
