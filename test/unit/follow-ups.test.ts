// Tasks whose condition asks for an earlier change, which no second run will do.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rerunOf } from '../../source/analysis/rerun.ts';
import { handlersNotifiedBy } from '../../source/diagnosis/ending/playbook-handlers.ts';
import { followUpsOf } from '../../source/diagnosis/follow-ups.ts';
import { handlerStepOf } from '../../source/diagnosis/planned.ts';
import { consulted, say } from '../support/project.ts';

const WRITE = say('Write', { register: 'written' });
const siteOf = (...later) => ({ 'site.yml': [{ name: 'Site', hosts: 'all', tasks: [WRITE, say('Check'), ...later] }] });
const FAILED = ['PLAY Site', 'Write | a:c b:.', 'Check | a:F b:F'];

async function listed(files, lines = FAILED) {
  const { run } = await consulted(files, lines);
  assert.ok(run.plan);
  return followUpsOf(run).map(({ step, hosts }) => `${step.name}: ${hosts}`);
}

test('each way of asking for a change is known, and only the hosts that changed are listed', async () => {
  for (const more of [
    { when: 'written is changed' },
    { when: ['enabled', 'written.changed | bool'] },
    { when: "written['changed'] or forced" },
    { when: 'written | changed' },
    { when: 'item is changed', loop: '{{ written.results }}' },
    { loop: "{{ written.results | selectattr('changed') }}" },
  ])
    assert.deepEqual(await listed(siteOf(say('Warm', more))), ['Warm: a'], JSON.stringify(more));
  assert.deepEqual(await listed(siteOf({ block: [say('Warm')], when: 'written is changed' })), ['Warm: a']);
});

test('a task that waits for no change, or for another result, is not listed', async () => {
  for (const when of ['written is not changed', 'not written.changed', 'written.changed == false', 'other is changed'])
    assert.deepEqual(await listed(siteOf(say('Warm', { when }))), [], when);
});

test('a task that waits for such a task is listed too, and one that failed itself', async () => {
  const chain = [
    say('Warm', { when: 'written is changed', register: 'warmed' }),
    say('Tell', { when: 'warmed.changed' }),
  ];
  assert.deepEqual(await listed(siteOf(...chain)), ['Warm: a', 'Tell: a']);
  const lines = ['PLAY Site', 'Write | a:c', 'Check | a:.', 'Warm | a:F'];
  assert.deepEqual(await listed(siteOf(chain[0]), lines), ['Warm: a']);
});

test('a run_once task that another host ran later does not move a failed host past the task', async () => {
  const site = siteOf(say('Warm', { when: 'written is changed' }), say('Once', { run_once: true }));
  const lines = ['PLAY Site', 'Write | a:c b:c', 'Check | a:F b:.', 'Warm | b:.', 'Once | b:.'];
  assert.deepEqual(await listed(site, lines), ['Warm: a']);
});

test('a task that a rescued failure passed over is listed, unless the run passed', async () => {
  const block = { block: [say('Try'), say('Warm', { when: 'written is changed' })], rescue: [say('Mend')] };
  const lines = ['PLAY Site', 'Write | a:c b:c', 'Check | a:. b:.', 'Try | a:r b:.', 'Warm | b:.', 'Mend | a:.'];
  assert.deepEqual(await listed(siteOf(block, say('Last')), [...lines, 'Last | a:. b:F']), ['Warm: a']);
  assert.deepEqual(await listed(siteOf(block, say('Last')), [...lines, 'Last | a:. b:.']), []);
});

test('so is one that the failure of a handler passed over', async () => {
  const tasks = [say('Copy', { register: 'copied', notify: 'Restart' }), { name: 'Flush', meta: 'flush_handlers' }];
  const block = { block: [...tasks, say('Warm', { when: 'copied is changed' })], rescue: [say('Mend')] };
  const play = { name: 'Site', hosts: 'all', tasks: [block, say('Last')], handlers: [say('Restart')] };
  const lines = ['PLAY Site', 'Copy | a:c', 'Flush', 'HANDLER Restart | a:r', 'Mend | a:.', 'Last | a:F'];
  assert.deepEqual(await listed({ 'site.yml': [play] }, lines), ['Warm: a']);
});

test('a host that failed in an earlier play misses what follows from a run_once change', async () => {
  const tasks = [{ ...WRITE, run_once: true }, say('Warm', { when: 'written is changed' })];
  const plays = [
    { name: 'First', hosts: 'all', tasks: [say('Check')] },
    { name: 'Site', hosts: 'all', tasks },
  ];
  const lines = ['PLAY First', 'Check | a:F b:.', 'PLAY Site', 'Write | b:c', 'Warm | b:.'];
  assert.deepEqual(await listed({ 'site.yml': plays }, lines), ['Warm: a']);
});

test('a lost handler names the handlers that it would notify', async () => {
  const handlers = [
    say('Restart', { notify: 'up' }),
    say('Wait', { listen: 'up', notify: 'Tell' }),
    say('Tell'),
    say('Other'),
  ];
  const { run } = await consulted({ 'site.yml': [{ ...siteOf()['site.yml'][0], handlers }] }, FAILED);
  assert.deepEqual(handlersNotifiedBy(handlerStepOf(run.plays[0], 'Restart'), run.plays[0]), ['Wait', 'Tell']);
});

test("a log's limit keeps a play on localhost", async () => {
  const lines = ['PLAY Choose', 'Pick | localhost:.', 'PLAY Db', 'Dump | d:.', 'PLAY Site', 'Check | a:F b:.'];
  assert.equal(rerunOf((await consulted({}, lines)).run, ['a']).limit, '--limit a,localhost');
});
