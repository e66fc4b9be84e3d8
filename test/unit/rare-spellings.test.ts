// Less usual ways of writing a task, a command or an inventory, which Ansible accepts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { exactlyPending } from '../../source/analysis/owed.ts';
import { commandToResume, whyNoCommand } from '../../source/analysis/recorded-command.ts';
import { endingOf } from '../../source/diagnosis/ending/ending.ts';
import { hostsOfPattern } from '../../source/project/inventory/patterns.ts';
import { AnsibleOptions } from '../../source/util/ansible-options.ts';
import { consulted, say } from '../support/project.ts';

const COPY = say('Copy', { notify: 'Restart it' });
const siteOf = (...tasks) => [{ name: 'Site', hosts: 'all', tasks, handlers: [say('Restart it')] }];
const lostIn = (run) => exactlyPending(run)?.map(({ name, hosts }) => `${name}: ${hosts}`);

test('a task with action or local_action and no name is known by its module', async () => {
  const tasks = [
    { action: 'command touch /tmp/x', notify: 'Restart it' },
    { local_action: { module: 'ansible.builtin.debug', msg: 'hello' } },
    { local_action: 'fail msg=broken' },
  ];
  const lines = ['PLAY Site', 'command | a:c', 'ansible.builtin.debug | a:.', 'fail | a:F'];
  const { run } = await consulted({ 'site.yml': siteOf(...tasks) }, lines);
  assert.deepEqual(lostIn(run), ['Restart it: a']);
});

test('an import that is written with action is followed', async () => {
  for (const action of ['import_tasks copy.yml', { module: 'import_tasks', file: 'copy.yml' }]) {
    const files = { 'site.yml': siteOf({ action }, say('Check')), 'copy.yml': [COPY] };
    const { run } = await consulted(files, ['PLAY Site', 'Copy | a:c', 'Check | a:F']);
    assert.deepEqual(lostIn(run), ['Restart it: a'], JSON.stringify(action));
  }
});

const WORDS = ['ansible-playbook', '-l', 'web', '--', '-C', 'site.yml'];
const INVOCATION = { words: WORDS, folder: '/srv', environment: {}, withheld: [], wrapper: null, isTrusted: true };

test('every word after -- is a playbook, even one that looks like an option', () => {
  const options = new AnsibleOptions(WORDS);
  assert.deepEqual(
    [options.operands, options.has('check'), options.valuesOf('limit')],
    [WORDS.slice(4), false, ['web']],
  );
});

test('a narrower limit goes before the -- of a recorded command', () => {
  assert.equal(
    commandToResume(INVOCATION, '--limit web2'),
    'cd /srv && playbill run --resume ansible-playbook --limit web2 -- -C site.yml',
  );
});

test("no command is offered for a run that a program started through Ansible's Python API", () => {
  assert.equal(whyNoCommand(INVOCATION), null);
  assert.match(whyNoCommand({ ...INVOCATION, words: ['deploy.py', 'prod'] }), /not started as ansible-playbook/);
});

test('the hosts of a regular expression that only Python can read are not guessed', () => {
  const inventory = { hosts: ['web1', 'db1'], members: new Map() };
  assert.deepEqual(hostsOfPattern(inventory, ['~(web)1']), ['web1']);
  assert.equal(hostsOfPattern(inventory, ['~(?P<kind>web)1']), null);
});

test('an inventory that does not put a host in a play that it ran is not used for the states of hosts', async () => {
  const site = [{ name: 'Site', hosts: 'web', serial: 1, tasks: [say('Check')] }];
  const notReached = async (hosts) => {
    const { run } = await consulted({ 'site.yml': site, hosts }, ['PLAY Site', 'Check | a:F']);
    return endingOf(run)
      .hosts()
      .flatMap(({ host, state }) => (state === 'not-reached' ? host : []));
  };
  assert.deepEqual(await notReached('[web]\na\nb\n'), ['b']);
  assert.deepEqual(await notReached('[db]\na\n[web]\nb\n'), []);
});
