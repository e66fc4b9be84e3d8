// Real runs beside their projects. TEST_ANSIBLE_BIN chooses the Ansible.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderWith, playbill } from '../support/read.ts';
import { playOf, projectWith, say, yamlOf } from './run-support.ts';

const STOP = { name: 'Check', fail: { msg: 'no room' }, when: 'inventory_hostname == "web1"' };
const change = (name, notify) => say(name, { changed_when: true, notify });
const site = (tasks, more = {}) => yamlOf(playOf(tasks, { hosts: 'web', ...more }));
const cfg = (lines) => `[defaults]\ninventory = hosts\nretry_files_enabled = yes\n${lines}\n`;
const role = (folder, tasks) => ({
  [`${folder}/tasks/main.yml`]: yamlOf(...tasks),
  [`${folder}/handlers/main.yml`]: yamlOf(say('Restart it')),
});

/** Runs site.yml, keeping only standard output, then makes the `edits` and reads the log beside the project. */
function runAndRead(files, edits = {}) {
  const project = projectWith({ 'ansible.cfg': cfg(''), ...files });
  const { stdout: input, status } = project.exec('ansible-playbook', 'site.yml');
  for (const [name, text] of Object.entries(edits)) writeFileSync(project.pathOf(name), text);
  const ask = (flag) => playbill([flag, '-i', 'hosts'], { input, cwd: project.folder }).stdout;
  const [run] = JSON.parse(ask('--json')).runs;
  const retried = project.has('site.retry')
    ? readFileSync(project.pathOf('site.retry'), 'utf8').trim().split('\n')
    : [];
  const lost = run.pending_handlers?.map(({ handler, hosts }) => `${handler}: ${hosts}`);
  return { status, run, retried, lost, sources: ask('--summary').match(/(?<=^ {2})Source.*/gm) };
}

test("ansible.cfg's any_errors_fatal and roles_path are followed, also out of the project", () => {
  const elsewhere = folderWith(role('app', [change('Copy', 'Restart it'), STOP]));
  const { run, retried, lost, sources } = runAndRead({
    'ansible.cfg': cfg(`any_errors_fatal = True\nroles_path = missing:${elsewhere}`),
    'site.yml': site([], { roles: ['app'] }),
    'old/app/tasks/main.yml': yamlOf(STOP),
  });
  assert.deepEqual([run.retry_hosts, lost], [retried, ['app : Restart it: web1,web2,web3']]);
  assert.match(sources.join(), new RegExp(`^Source[^,]*(?:, found by name: )?${elsewhere}/app/tasks/main.yml:6$`));
});

test("with ansible.cfg's force_handlers, a handler whose result is hidden is not called lost", () => {
  const files = { 'site.yml': site([change('Copy', 'Reload'), STOP], { handlers: [say('Reload')] }) };
  const lostWith = (setting) => runAndRead({ ...files, 'ansible.cfg': cfg(`display_ok_hosts = no\n${setting}`) }).lost;
  assert.deepEqual([lostWith(''), lostWith('force_handlers = yes')], [['Reload: web1'], undefined]);
});

test("a collection's role and the project's role of the same short name are told apart", () => {
  const { lost, sources } = runAndRead({
    'ansible.cfg': cfg('collections_path = .deps'),
    'site.yml': yamlOf(
      playOf([], { name: 'Own', roles: ['proxy'] }),
      playOf([], { collections: ['acme.base'], roles: ['proxy'] }),
    ),
    ...role('roles/proxy', [change('Copy', 'Restart it'), say('Check')]),
    ...role('.deps/ansible_collections/acme/base/roles/proxy', [change('Copy', 'proxy : Restart it'), STOP]),
  });
  assert.deepEqual(lost, ['acme.base.proxy : Restart it: web1']);
  assert.match(
    sources.join(),
    /^Source[^/]*acme\/|^Source[^/]*\.deps\/ansible_collections\/acme\/base\/roles\/proxy\/tasks\/main.yml:6$/,
  );
});

test('twelve includes with one name, each inside the one before, are each followed to their own file', () => {
  const next = (at) => ({ include_tasks: `{{ stages[${at}] }}.yml` });
  const stages = Array.from({ length: 12 }, (_, at) => `stage${at}`);
  const files = stages.map((stage, at) => [
    `${stage}.yml`,
    yamlOf(change('Work', `Note ${at % 2}`), at < 11 ? next(at + 1) : STOP),
  ]);
  const handlers = [say('Note 0'), say('Note 1')];
  const { run, lost, sources } = runAndRead({
    'site.yml': site([next(0)], { vars: { stages }, handlers }),
    ...Object.fromEntries(files),
  });
  assert.deepEqual([run.project.remarks, lost], [[], ['Note 0: web1', 'Note 1: web1']]);
  assert.match(sources.join(), /^Source[^:]*: stage11.yml:6$/);
});

test('includes with one name keep their own lines in a loop, after a skip, and where hosts part', () => {
  const { run, lost } = runAndRead({
    'site.yml': site(
      [
        { include_tasks: '{{ unused }}.yml', when: 'false' },
        { include_tasks: '{{ item }}.yml', loop: ['outer', 'outer'], loop_control: { index_var: 'round' } },
        { include_tasks: '{{ inventory_hostname }}.yml' },
        STOP,
      ],
      { handlers: ['First', 'Second', 'Own', 'Other'].map((name) => say(name)) },
    ),
    'outer.yml': yamlOf({ include_tasks: 'round{{ round }}.yml' }),
    'round0.yml': yamlOf(change('Work', 'First')),
    'round1.yml': yamlOf(change('Work', 'Second')),
    'web1.yml': yamlOf(change('Work', 'Own')),
    'web2.yml': yamlOf(change('Work', 'Other')),
    'web3.yml': yamlOf(say('Work')),
  });
  assert.deepEqual([run.project.remarks, lost], [[], ['First: web1', 'Second: web1', 'Own: web1']]);
});

test('keywords that were added after the run do not overrule it', () => {
  for (const [onPlay, onTask] of [
    [{ any_errors_fatal: true }],
    [{ max_fail_percentage: 0 }],
    [{}, { run_once: true }],
  ]) {
    const files = (play?, task?) => ({ 'site.yml': site([{ ...STOP, ...task }], { serial: 2, ...play }) });
    const { run, retried } = runAndRead(files(), files(onPlay, onTask));
    assert.deepEqual([run.project.playbooks, run.aborted, run.retry_hosts], [['site.yml'], false, retried]);
  }
});

test('a task that was replaced after the run is not the source', () => {
  const { sources } = runAndRead(
    { 'site.yml': site([{ name: 'Show', debug: { msg: '{{ nope }}' } }]) },
    { 'site.yml': site([say('Other')]) },
  );
  assert.deepEqual(sources, ['Source: site.yml; the log gives line 5, which has changed since']);
});

test('a run that a missing role failed for one host is not ok, even without standard error', () => {
  const { status, run } = runAndRead({
    'site.yml': site([say('Greet'), { include_role: { name: 'absent' }, when: STOP.when }, say('More')]),
  });
  assert.equal(status, 2);
  assert.ok(['failed', 'incomplete'].includes(run.status), run.status);
});

test("a recording is read with its own folder and inventory, unless it is another's and names more than that", () => {
  const project = projectWith({
    'site.yml': site([], { roles: ['app'] }),
    'roles/app/tasks/main.yml': yamlOf(say('Open', { when: 'is_open' })),
    'roles/app/defaults/main.yml': 'is_open: true\n',
    'live/hosts': '[web]\nweb1 ansible_connection=local\n',
    'live/group_vars/web.yml': 'is_open: false\n',
  });
  const outside = folderWith({});
  cpSync(project.pathOf('live'), outside, { recursive: true });
  const placesFor = (inventory, ...flags) => {
    rmSync(project.pathOf('out'), { recursive: true, force: true });
    assert.equal(project.run('--out', 'out', 'ansible-playbook', '-i', inventory, 'site.yml').status, 0);
    const { stdout } = playbill([
      '--by-host',
      '--host',
      'web1',
      '--all',
      '--status',
      'skipped',
      ...flags,
      project.pathOf('out'),
    ]);
    return /is_open is set for web1.*?: (.*)/.exec(stdout)?.[1].replaceAll(outside, '') ?? stdout;
  };
  const defaults = 'roles/app/defaults/main.yml:1 (role default)';
  assert.equal(placesFor('live'), `live/group_vars/web.yml:1, ${defaults}`);
  assert.equal(placesFor(join(outside, 'hosts')), `/group_vars/web.yml:1, ${defaults}`);
  assert.equal(placesFor(outside), defaults);
});
