import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { findHistory } from '../../source/analysis/history/history.ts';
import { describeArguments } from '../../source/analysis/run-arguments.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { failure, inputOf, play, recap, storeOf } from '../support/read.ts';

function runOn(hosts, command = '', hasFailed = false) {
  const lines = hosts.map((host) => (hasFailed ? failure(host, { msg: 'full' }) : `ok: [${host}]`));
  const rows = Object.fromEntries(hosts.map((host) => [host, hasFailed ? { failed: 1 } : { ok: 1 }]));
  return (command && `$ ${command}\n`) + play('Site', ['Deploy', ...lines]) + recap(rows);
}

async function historyOf(...logs) {
  const { runs } = await storeOf(...logs.map((text) => inputOf(text)));
  const { playbooks, findings } = await findHistory(runs, NO_FILTER, UNPACED);
  return [playbooks.map(({ title, runs: own }) => `${title}: ${own.length}`), findings.map(({ kind }) => kind)];
}

const alternating = (good, bad) => [good, bad, good, bad];

test('runs with different inventories have separate histories, though their hosts have the same names', async () => {
  const [staging, production] = ['staging', 'envs/production/hosts'].map(
    (name) => `ansible-playbook -i ${name} site.yml`,
  );
  assert.deepEqual(await historyOf(...alternating(runOn(['web'], staging), runOn(['web'], production, true))), [
    ['site.yml (staging): 2', 'site.yml (production/hosts): 2'],
    ['failing'],
  ]);
});

test('so have runs in different folders, but not in the numbered folders of a CI job', async () => {
  const inFolder = (folder) => runOn(['web'], `cd ${folder} && ansible-playbook -i hosts site.yml`);
  assert.deepEqual((await historyOf(...['dc1', 'dc2', 'dc1'].map(inFolder)))[0], [
    'site.yml (dc1/hosts): 2',
    'site.yml (dc2/hosts): 1',
  ]);
  const jobs = ['/builds/9/shop', '/builds/10/shop', '/builds/11/shop'];
  assert.deepEqual((await historyOf(...jobs.map(inFolder)))[0], ['site.yml: 3']);
});

test('logs that show no command are told apart by their hosts', async () => {
  const [stage, live] = [runOn(['localhost', 'stage1']), runOn(['localhost', 'live1', 'live2'])];
  assert.deepEqual(await historyOf(stage, stage, live, live, runOn(['live2'])), [
    ['Site (on stage1): 2', 'Site (on live1, live2): 3'],
    ['host-missing'],
  ]);
});

test('machines that are made anew for each run share a history', async () => {
  assert.deepEqual((await historyOf(...['vm1', 'vm2', 'vm3'].map((host) => runOn([host]))))[0], ['Site: 3']);
});

test('a playbook that is known only by the first of its plays is not called by that name alone', async () => {
  const text = play('Prepare', ['A', 'ok: [a]']) + play('Deploy', ['B', 'ok: [a]']) + recap({ a: { ok: 2 } });
  assert.deepEqual((await historyOf(text, text))[0], ['"Prepare" and later plays: 2']);
});

test('upgrades that change most tasks are no evidence that a task always changes', async () => {
  const night = (others) => {
    const tasks = [0, 1, 2].map((index) => [`Step ${index}`, `${index < others ? 'changed' : 'ok'}: [a]`]);
    return play('Site', ['Stamp', 'changed: [a]'], ...tasks) + recap({ a: { ok: 4, changed: 1 + others } });
  };
  assert.deepEqual((await historyOf(...[3, 3, 3, 3, 3].map(night)))[1], []);
  assert.deepEqual((await historyOf(...[3, 0, 3, 0, 0].map(night)))[1], ['always-changed']);
});

test("a run's arguments are its inventory, check mode, limit and tags", async () => {
  const command = 'ansible-playbook -i inventories/staging -C -l web1 -t config --skip-tags slow site.yml -e key=x';
  const { runs } = await storeOf(inputOf(runOn(['web1'], command)), inputOf(runOn(['web1'])));
  assert.deepEqual(runs.map(describeArguments), ['-i staging --check --limit web1 --tags config --skip-tags slow', '']);
});
