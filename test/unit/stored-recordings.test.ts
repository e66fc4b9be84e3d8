// How the ledger is rebuilt from the recordings in the store.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Ledger } from '../../source/recorder/ledger.ts';
import { whyNothingResumed } from '../../source/recorder/resume.ts';
import { mayAffectDebts } from '../../source/recorder/stored-recordings.ts';
import { recordingsOf } from '../../source/sources/disk/own-store.ts';
import { fixturePath, folderWith, storeOf } from '../support/read.ts';
import { copyOfRollout } from '../support/recordings.ts';

const LOST = ['shop : Restart the shop: shop3,shop4'];

/** Starts an empty store, and returns the path that a recording of this name has in it. */
function inNewStore(name) {
  process.env.XDG_STATE_HOME = folderWith({});
  return join(recordingsOf('/tmp/rollout'), name);
}

async function openDebts() {
  const ledger = new Ledger();
  await ledger.catchUp();
  return ledger.open;
}

const owed = async () => (await openDebts()).map(({ name, hosts }) => `${name}: ${hosts}`);

test('a recording that passed is read only if it may have run a handler that is owed', async () => {
  copyOfRollout(undefined, {}, inNewStore('failed'));
  const debts = await openDebts();
  const isRead = (more) => {
    const run = { playbook: 'site.yml', started: '2026-12-30T09:00:00.000Z', check: false, status: 'ok', ...more };
    return mayAffectDebts(folderWith({ 'list.json': JSON.stringify({ version: 1, runs: [run] }) }), debts);
  };
  assert.equal(isRead({}), true);
  assert.equal(isRead({ playbook: '../rollout/site.yml' }), true);
  assert.equal(isRead({ playbook: 'backup.yml' }), false);
  assert.equal(isRead({ started: '2026-12-28T09:00:00.000Z' }), false);
  assert.equal(isRead({ check: true }), false);
});

test('a recording that cannot be read at present is tried again the next time', async () => {
  const manifest = join(copyOfRollout(undefined, {}, inNewStore('failed')), 'recording.json');
  const text = readFileSync(manifest, 'utf8');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(text), version: 99 }));
  assert.deepEqual(await owed(), []);
  writeFileSync(manifest, text);
  assert.deepEqual(await owed(), LOST);
});

test('--resume says so if the plugin loaded in only some of the runs of a command', async () => {
  const { runs } = await storeOf(copyOfRollout(undefined, {}, inNewStore('failed')), fixturePath('demo.log'));
  runs.find(({ record }) => record).record.resumed = new Map();
  assert.match(whyNothingResumed(new Ledger(), runs).join('\n'), /nothing was resumed in the runs .* did not load in/);
});
