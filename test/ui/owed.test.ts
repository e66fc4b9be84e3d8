// What a deployment still owes, and where its hosts stand, from recordings that an older release made.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { Ledger } from '../../source/recorder/ledger.ts';
import { ownStore, recordingsOf } from '../../source/sources/disk/own-store.ts';
import { openApp } from '../support/app.ts';
import { fixturePath, folderWith, playbill } from '../support/read.ts';
import { copyOfRollout, ROLLOUT } from '../support/recordings.ts';

/** The kept rollout's first batch, which passes, as a run of its own an hour later. `names` renames its hosts. */
function laterRun(events, names, opening = {}) {
  const stop = events.findLastIndex(({ event }) => event === 'batch');
  const first = events.findIndex(({ event, play }) => event === 'batch' && play === 2);
  const hosts = ['shop1', 'shop2'];
  const recap = Object.fromEntries(hosts.map((host) => [host, { ok: 6, changed: 4 }]));
  const { time } = events[stop];
  const kept = [
    { ...events[0], command: [...events[0].command, '-l', 'some'], ...opening },
    events[1],
    { event: 'plan', time, plays: [{ name: events[first].name, hosts }] },
    { ...events[first], play: 1, play_hosts: hosts },
    ...events.slice(first + 1, stop),
    { event: 'recap', time, hosts: recap, retry: [] },
    { event: 'end', time, status: 0 },
  ];
  const text = JSON.stringify(kept.map((event) => ({ ...event, time: event.time + 3600 })));
  return JSON.parse(text.replace(/shop[12]/g, (host) => names[host] ?? host));
}

/** A store with the failed rollout, and a later run that passed on shop1 and shop3. */
function storeWith(opening) {
  process.env.XDG_STATE_HOME = folderWith({});
  const folder = recordingsOf('/tmp/rollout');
  copyOfRollout(undefined, {}, join(folder, 'a'));
  const later = copyOfRollout(
    (events) => laterRun(events, { shop2: 'shop3' }, opening),
    { status: 0 },
    join(folder, 'b'),
  );
  const manifest = JSON.parse(readFileSync(join(later, 'recording.json'), 'utf8'));
  const changed = { ...manifest, time: manifest.time + 3600, command: ['make'] };
  writeFileSync(join(later, 'recording.json'), JSON.stringify(changed));
  return folder;
}

const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).map(
    (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'hex'),
  );
const ask = (...words) => playbill(words, { env: { XDG_STATE_HOME: process.env.XDG_STATE_HOME } }).stdout;
const owedIn = (path) =>
  JSON.parse(ask('--json', path))
    .runs.at(-1)
    .owed.map(({ name, hosts }) => `${name}: ${hosts}`);

test("a later run's header names what is still owed, and X settles it without changing a recording", async (t) => {
  const folder = storeWith();
  const before = contentsOf(folder);
  const app = await openApp(t, join(folder, 'b'), { ledger: new Ledger() });
  assert.match(app.screen, /OK on 2 hosts.*\n Handler owed, use --resume: Restart the shop \(shop\), on shop4 /);
  await app.press('H', 'Tab');
  assert.match(app.cursors.at(-1), /^shop4 +unknown +Restart the shop/);
  await app.press('X', 'Enter');
  assert.match(app.screen, /Handler owed/);
  await app.press('X');
  assert.match(app.screen, /Mark "Restart the shop \(shop\)" as dealt with on shop4\?/);
  await app.press('y');
  assert.match(app.screen, /Marked as dealt with on shop4/);
  assert.doesNotMatch(app.screen, /Handler owed/);
  assert.deepEqual([owedIn(folder), contentsOf(folder)], [[], before]);
});

test('a dry run and a run of another inventory pay nothing', () => {
  for (const opening of [{ check: true }, { inventories: ['/tmp/rollout/staging'] }])
    assert.deepEqual(owedIn(join(storeWith(opening), 'a')), ['shop : Restart the shop: shop3,shop4']);
  assert.deepEqual(owedIn(join(storeWith(), 'a')), ['shop : Restart the shop: shop4']);
});

test('without its playbook, a recording says that tasks which wait for a change are not known', () => {
  const failed = join(storeWith(), 'a');
  assert.match(ask('--project', folderWith({}), failed), /run --resume\n.*could not match this run to its playbook/);
  assert.match(ask('--project', fixturePath('rollout'), failed), /To finish: .*run --resume\n(?!.*could not match)/);
});

test('a damaged line of the ledger costs nothing', () => {
  const folder = storeWith();
  const [owed, file] = [owedIn(folder), join(dirname(ownStore()), 'owed.jsonl')];
  writeFileSync(file, readFileSync(file, 'utf8').slice(0, 60));
  appendFileSync(file, '\nnull\n[]\n{"version":1}\n{"version":1,"debts":[{}],"payments":[7]}');
  assert.deepEqual([owed.length, owedIn(folder)], [1, owed]);
});

test("the hosts view and --by-host give each host's latest outcome across the runs", async (t) => {
  const folder = storeWith();
  const app = await openApp(t, folder, { ledger: new Ledger(), run: 2 });
  await app.press('H');
  assert.doesNotMatch(app.screen, /shop5/);
  await app.press('Tab');
  assert.match(app.screen, /1 failed, 3 not reached, 3 finished\n.*\n› shop4 +FAILED +\d{4}-\S+ \S+ +Restart the shop/);
  const { fleet } = JSON.parse(ask('--by-host', '--json', folder));
  assert.deepEqual(
    fleet.filter(({ host }) => /[234]/.test(host)).map(({ host, state, run, owed }) => [host, state, run, owed.length]),
    [
      ['shop4', 'failed', 1, 1],
      ['shop2', 'finished', 1, 0],
      ['shop3', 'finished', 2, 0],
    ],
  );
  const note = ask('--by-host', '--markdown', folder);
  assert.match(note, /- \d{4}-\S+ \d\d:\d\d:\d\d UTC: FAILED on `shop4`, in `shop : Try the queue`/);
  assert.match(
    note,
    /- Changed on `shop3, shop4`, which did not finish: `Leave the balancer, shop : Choose the release`/,
  );
});

test('X has nothing to mark for a recording outside the store', async (t) => {
  const app = await openApp(t, ROLLOUT, { ledger: new Ledger() });
  await app.press('H', 'X');
  assert.match(app.screen, /remembers lost handlers only for recordings in your own store/);
});

test("a plain log names a lost handler's source, and says when to run it", () => {
  assert.match(
    ask('--project', fixturePath('rollout'), fixturePath('recorded/rollout.log')),
    /Restart the shop, on shop3, shop4; .*source: roles\/shop\/handlers\/main.yml:1\n.*before the hosts go back into service/,
  );
});
