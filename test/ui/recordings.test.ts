import assert from 'node:assert/strict';
import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { commandToResume } from '../../source/analysis/recorded-command.ts';
import { recordingsOf } from '../../source/sources/disk/own-store.ts';
import { openApp } from '../support/app.ts';
import { folderWith, storeOf } from '../support/read.ts';
import { copyOfRollout, ROLLOUT } from '../support/recordings.ts';

process.env.XDG_STATE_HOME = folderWith({});

/** The rollout in the user's own store, as if it had been started in another way. */
function own(opening = {}, typed = opening.command, change = (event) => event) {
  const path = join(recordingsOf(folderWith({})), 'one');
  copyOfRollout(([first, ...rest]) => [{ ...first, ...opening }, ...rest.map(change)], {}, path);
  const manifest = JSON.parse(readFileSync(join(path, 'recording.json'), 'utf8'));
  writeFileSync(join(path, 'recording.json'), JSON.stringify({ ...manifest, command: typed ?? manifest.command }));
  return path;
}

test('y r shows the whole command before it copies it, first with its own limit and then with narrower ones', async (t) => {
  const app = await openApp(t, own(), { width: 160 });
  const command = 'cd /tmp/rollout && playbill run --resume ansible-playbook -i production site.yml --diff';
  await app.press('y', 'r');
  assert.ok(app.screen.includes(`${command}\n`));
  assert.match(app.screen, /--resume also runs these lost handlers.*: Restart the shop \(shop\)/);
  assert.deepEqual(app.asked.copied, []);
  await app.press('Enter', 'y', 'r', 'Tab');
  assert.match(app.screen, /leaves out 3 hosts that the run did not reach/);
  await app.press('Enter', 'y', 'r', 'Tab', 'Tab');
  assert.doesNotMatch(app.screen, /leaves out/);
  await app.press('Enter');
  assert.deepEqual(app.asked.copied, [
    command,
    `${command} --limit shop3,shop4`,
    `${command} --limit index1,shop3,shop4,shop5,shop6`,
  ]);
});

test('no narrower limit is offered for a host that add_host made', async (t) => {
  const withoutHost = (event) =>
    event.groups
      ? { ...event, groups: { ...event.groups, all: event.groups.all.filter((host) => host !== 'shop4') } }
      : event;
  const app = await openApp(t, own({}, undefined, withoutHost));
  await app.press('y', 'r');
  assert.match(
    app.screen,
    /\(\*\) The same hosts as before.*\n\n[^]*add_host created shop4 during the run, so no narrower limit is safe/,
  );
});

test('a command that is longer than the screen is copied only after its end has been shown', async (t) => {
  const app = await openApp(t, own({ command: ['ansible-playbook', '-e', `${'word '.repeat(600)}last`, 'site.yml'] }));
  await app.press('y', 'r', 'Enter');
  assert.deepEqual(app.asked.copied, []);
  assert.match(app.screen, /last' site.yml/);
  await app.press('Enter');
  assert.equal(app.asked.copied.length, 1);
});

test('y r copies only the limit where the command cannot be vouched for, and the details say why', async (t) => {
  const shared = own();
  chmodSync(shared, 0o777);
  const cases = [
    [ROLLOUT, /not in your own store/],
    [shared, /not in your own store/],
    [own({ withheld: ['AWS_PROFILE'] }, ['make', 'deploy']), /needs AWS_PROFILE/],
    [own({ command: ['ansible-playbook', '-e', 'key=[secret]'] }, ['./deploy']), /value from a vault/],
    [own({ command: ['ansible-playbook', '-e', '@/dev/fd/63'] }), /read from a pipe/],
    [own({ command: ['ansible-playbook', 'site.yml\u202e'] }), /cannot be shown/],
  ];
  for (const [path, reason] of cases) {
    const app = await openApp(t, path, { height: 50 });
    await app.press('y', 'r', 'Enter', 'y', 'r', 'Tab', 'Enter', 'i');
    assert.deepEqual(app.asked.copied, ['--limit shop3,shop4', '--limit index1,shop3,shop4,shop5,shop6']);
    assert.match(app.screen, reason);
  }
});

test("a result leads to its line in the console's text, and shows its conditions", async (t) => {
  const app = await openApp(t, ROLLOUT, { height: 50 });
  await app.press('2', 'k');
  assert.match(app.screen, /when: sends_traces/);
  await app.press('j', '3', 'r');
  assert.match(app.cursors.at(-1), /^127 fatal: \[shop4\]/);
});

test('a host that has the name of a group is in no limit', async (t) => {
  const withGroup = (event) => (event.groups ? { ...event, groups: { ...event.groups, shop3: ['shop1'] } } : event);
  const app = await openApp(t, own({}, undefined, withGroup), { width: 160 });
  await app.press('y', 'r', 'Tab');
  assert.match(app.screen, /--limit shop4\n[^]*No limit can safely select 1 host that must run again: shop3/);
});

test('only the limit changes, however it was written', () => {
  const again = (line, environment = {}) =>
    commandToResume({ words: line.split(' '), folder: "/it's", environment }, '--limit a');
  const lead = `cd '/it'\\''s' && playbill run --resume ansible-playbook`;
  for (const limit of ['-l web', '-lweb', '--limit web', '--limit=web', '-l x --limit @y'])
    assert.equal(again(`ansible-playbook ${limit} -t x s.yml`), `${lead} -t x s.yml --limit a`);
  assert.equal(again('ansible-playbook -vl web -- -l.yml'), `${lead} -vl web --limit a -- -l.yml`);
  assert.match(
    again('ansible-playbook $(x)', { ANSIBLE_INVENTORY: 'a b' }),
    / ANSIBLE_INVENTORY='a b' playbill run --resume ansible-playbook '\$\(x\)' --limit a$/,
  );
});

test('of many recordings only those of the last job are read, until R, C or T asks for another', async (t) => {
  const folder = folderWith({});
  for (const name of ['a', 'b', 'c']) cpSync(ROLLOUT, join(folder, name), { recursive: true });
  // Runs that failed within the hour are part of the last job, and are read with it.
  assert.ok((await storeOf(folder)).runs.every((run) => run.plays.length > 0));
  for (const list of ['a', 'b'].map((name) => join(folder, name, 'list.json')))
    writeFileSync(list, readFileSync(list, 'utf8').replace(/"started":"\d{4}/, '"started":"2020'));
  assert.deepEqual(
    (await storeOf(folder)).runs.map((run) => run.plays.length > 0),
    [false, false, true],
  );
  const app = await openApp(t, folder, { isAtLatest: true });
  assert.match(app.lines[0], /run 3\/3 .*FAILED on 1 of 7 hosts/);
  await app.press('R', 'Up', 'Up', 'Enter');
  assert.match(app.screen, /run 1\/3 .*FAILED on 1 of 7 hosts[^]*'queue_url' is undefined/);
  await app.press('T');
  assert.match(app.screen, /Try the queue.* F  F  F/);
});
