// When later work makes up for a lost handler, a missed task or a failure.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { exactlyPending, owedAt } from '../../source/analysis/owed.ts';
import { jobOf } from '../../source/diagnosis/jobs.ts';
import { consulted, logOf, say } from '../support/project.ts';
import { folderWith, inputOf, storeOf } from '../support/read.ts';

const listed = (all) => all.map(({ name, hosts }) => `${name}: ${hosts}`);

test('a handler that a host lost in one play is not listed if a later play does its work there', async () => {
  const first = {
    name: 'Site',
    hosts: 'all',
    tasks: [say('Copy', { notify: 'Restart it' }), say('Check'), { meta: 'clear_host_errors' }],
    handlers: [say('Restart it')],
  };
  const lines = ['PLAY Site', 'Copy | a:c b:c', 'Check | a:F b:-', 'meta', 'HANDLER Restart it | b:.', 'PLAY Later'];
  for (const [name, results, lost] of [
    ['Restart it', 'a:. b:.', []],
    ['Restart it', 'a:- b:.', ['Restart it: a']],
    ['Restart it', 'a:F b:.', ['Restart it: a']],
    ['Do something else', 'a:. b:.', ['Restart it: a']],
  ]) {
    const site = [first, { name: 'Later', hosts: 'all', tasks: [say(name)] }];
    const { store, run } = await consulted({ 'site.yml': site }, [...lines, `${name} | ${results}`]);
    assert.deepEqual(listed(owedAt(store, run)), lost, `${name} | ${results}`);
  }
});

const WRITE = say('Write', { register: 'written' });
const WARM = say('Warm the cache', { when: 'written is changed' });
const siteOf = (...tasks) => ({ 'site.yml': [{ name: 'Site', hosts: 'all', tasks }] });

test('a task to check by hand stays listed on each host until a later real run passes it there', async () => {
  const failed = `$ ansible-playbook -i prod site.yml\n${logOf(['PLAY Site', 'Write | a:c b:c', 'Check | a:F b:F'])}`;
  for (const [options, results, owed] of [
    ['-i prod', 'a:- b:-', ['Warm the cache: a,b']],
    ['-i prod', 'a:c b:-', ['Warm the cache: b']],
    ['-i prod', 'a:c b:c', []],
    ['-i prod --check', 'a:c b:c', ['Warm the cache: a,b']],
    ['-i staging', 'a:c b:c', ['Warm the cache: a,b']],
  ]) {
    const write = `Write | ${results.replaceAll('-', '.')}`;
    const again = logOf(['PLAY Site', write, 'Check | a:. b:.', `Warm the cache | ${results}`]);
    const log = `${failed}$ ansible-playbook ${options} site.yml\n${again}`;
    const { store, run } = await consulted(siteOf(WRITE, say('Check'), WARM), log);
    assert.deepEqual(listed(owedAt(store, run)), owed, `${options}: ${results}`);
  }
});

test('a task is not listed if the variable that it reads was registered again with no change', async () => {
  const site = siteOf(WRITE, say('Write more', { register: 'written' }), say('Check'), WARM);
  const { store, run } = await consulted(site, [
    'PLAY Site',
    'Write | a:c b:.',
    'Write more | a:. b:c',
    'Check | a:F b:F',
  ]);
  assert.deepEqual(listed(owedAt(store, run)), ['Warm the cache: b']);
});

const [FAILED, PASSED] = ['a:F', 'a:.'].map((result) => logOf(['PLAY Site', `Deploy | ${result}`]));

async function statusOfJob(...inputs) {
  const store = await storeOf(...inputs);
  assert.equal(store.runs.length, 2);
  return jobOf(store, store.runs[1]).status;
}

test("where only the files' names have dates, a pass makes up only for a failure that is not later", async () => {
  for (const [day, status] of [
    ['07', 'failed'],
    ['09', 'ok'],
  ]) {
    const files = { 'failed-2026-03-08.log': FAILED, [`passed-2026-03-${day}.log`]: PASSED };
    const folder = folderWith(files);
    assert.equal(await statusOfJob(...Object.keys(files).map((name) => join(folder, name))), status, day);
  }
});

test('unset takes a variable away from the commands that follow it', async () => {
  const command = '+ ansible-playbook -i aws_ec2.yml site.yml\n';
  const exported = '+ export AWS_PROFILE=prod\n';
  for (const [before, between, status] of [
    [exported, '+ unset AWS_PROFILE\n', 'failed'],
    [exported, '+ unset OTHER AWS_PROFILE\n', 'failed'],
    ['', `${exported}+ unset AWS_PROFILE\n`, 'ok'],
    ['', exported, 'failed'],
    ['', '+ unset AWS_PROFILE\n', 'failed'],
    ['+ unset KUBECONFIG\n', '+ unset -v VAULT_ADDR\n', 'failed'],
    ['+ unset AWS_PROFILE\n', '+ unset AWS_PROFILE\n', 'ok'],
  ])
    assert.equal(await statusOfJob(inputOf(before + command + FAILED + between + command + PASSED)), status, between);
});

test('a handler is not called lost if an always section may have run it and the log hides results', async () => {
  const block = { block: [say('Check')], rescue: [say('Give up')], always: [{ meta: 'flush_handlers' }] };
  const tasks = [say('Copy', { notify: 'Restart it' }), block];
  const site = [{ name: 'Site', hosts: 'all', tasks, handlers: [say('Restart it')] }];
  const lines = ['PLAY Site', 'Copy | a:c', 'Check | a:r', 'Give up | a:F', 'HANDLER Restart it | a:o'];
  const { run } = await consulted({ 'site.yml': site }, lines);
  assert.ok(run.plan);
  assert.equal(exactlyPending(run), null);
});
