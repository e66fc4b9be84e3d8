import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { playbill, resultOf, taskNamed } from '../support/read.ts';
import { playOf, projectWith, say, touch, yamlOf } from './run-support.ts';

const NO_PLUGIN = /plugin did not load/;
const statesOf = ({ hosts }) => Object.fromEntries(hosts.map(({ host, state }) => [host, state]));

const callback = (type) => `from ansible.plugins.callback import CallbackBase
class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = '${type}'
    def v2_playbook_on_stats(self, stats):
        self._display.display('own ${type} callback')
`;

const BECOME = `DOCUMENTATION = '''
name: own
options:
  become_user: {default: root}
  become_pass: {}
'''
from ansible.plugins.become import BecomeBase
class BecomeModule(BecomeBase):
    name = 'own'
    def build_become_command(self, cmd, shell):
        super().build_become_command(cmd, shell)
        return 'env VIA=own ' + self._build_success_command(cmd, shell)
`;

test('the output and the status are as without playbill, and the recording has what the output lacks', () => {
  const guarded = { name: 'Guard', block: [{ name: 'Try', command: '/no/such' }], rescue: [say('Mend')], when: 'true' };
  const project = projectWith({
    'site.yml': yamlOf(
      playOf([{ name: 'Greet', command: 'echo unprinted' }, guarded, { name: 'Break', fail: { msg: 'no' } }]),
      playOf([say('Later')], { name: 'Rest', hosts: 'web,absent' }),
    ),
  });
  const bare = project.exec('ansible-playbook', 'site.yml');
  const { status, stdout, stderr } = project.run('ansible-playbook', 'site.yml');
  assert.deepEqual([status, stdout], [2, bare.stdout]);
  assert.ok(stderr.startsWith(`${bare.stderr}\n`));
  assert.doesNotMatch(stderr, /WARNING/);
  assert.match(
    stderr,
    /Fix this first.*\n {2}Break, on web1\n[^]*playbill run --resume[^]*FAILED on 1 host: Break[^]*playbill: recorded/,
  );

  const report = project.report('--by-host');
  const [run] = report.runs;
  assert.deepEqual([run.status, run.exit_status, run.retry_hosts, run.caveats], ['failed', 2, ['web1'], []]);
  assert.deepEqual(statesOf(report), { web1: 'failed', web2: 'not-reached', web3: 'not-reached' });
  assert.deepEqual(report.hosts[0].groups, ['web']);
  assert.equal(resultOf(run, 'Greet', 'web1').data.stdout, 'unprinted');
  assert.ok(resultOf(run, 'Greet', 'web1').duration > 0);
  assert.equal(resultOf(run, 'Try', 'web1').rescued, true);
  assert.match(resultOf(run, 'Try', 'web1').cause, /No such file/);
  assert.deepEqual(taskNamed(run, 'Mend').when, ['true']);
  assert.deepEqual(
    taskNamed(run, 'Mend').parents.map(({ kind, name }) => [kind, name]),
    [['rescue', 'Guard']],
  );
  assert.equal(project.stored('console.log'), stdout);
  for (const name of ['', ...readdirSync(project.store, { recursive: true })])
    assert.equal(statSync(join(project.store, name)).mode & 0o077, 0, name);
});

test("the user's callbacks, become plugins and environment stay, through make with cd", () => {
  const project = projectWith({
    Makefile: 'all:\n\tcd deploy && ansible-playbook -i ../hosts site.yml\n',
    'deploy/ansible.cfg': '[defaults]\ncallback_plugins = calls\nstdout_callback = shown\nbecome_plugins = becomes\n',
    'deploy/calls/shown.py': callback('stdout'),
    'deploy/calls/beside.py': callback('aggregate'),
    'deploy/becomes/own.py': BECOME,
    'deploy/site.yml': yamlOf(
      playOf([
        {
          name: 'Look',
          command: 'env',
          become: true,
          become_method: 'own',
          become_user: 'nobody',
          vars: { ansible_pipelining: true },
        },
      ]),
    ),
  });
  const { status, stdout } = project.run('make', '-s');
  assert.deepEqual([status, stdout], [0, 'own stdout callback\nown aggregate callback\n']);
  const [run] = project.report().runs;
  const { stdout: variables } = resultOf(run, 'Look', 'web1').data;
  assert.match(variables, /^VIA=own$/m);
  assert.doesNotMatch(variables, /PLAYBILL|BECOME_PLUGINS/);
  assert.deepEqual(
    [run.status, run.details['Started by'], run.details.Folder],
    ['ok', 'make -s', project.pathOf('deploy')],
  );
});

test('ansible-pull is recorded, with the callback of its checkout', () => {
  const project = projectWith({
    'repo/ansible.cfg': '[defaults]\ncallback_plugins = calls\n',
    'repo/calls/beside.py': callback('aggregate'),
    'repo/local.yml': yamlOf(playOf([say('Pulled')], { hosts: 'localhost' })),
  });
  project.exec(
    'sh',
    '-c',
    'cd repo && git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm t',
  );
  const { status, stdout } = project.run(
    'ansible-pull',
    '-U',
    project.pathOf('repo'),
    '-d',
    project.pathOf('checkout'),
    '-i',
    'localhost,',
  );
  assert.equal(status, 0, stdout);
  assert.match(stdout, /own aggregate callback/);
  const run = project.report().runs.at(-1);
  assert.deepEqual([run.status, run.caveats, resultOf(run, 'Pulled', 'localhost').data.msg], ['ok', [], 'fine']);
});

test("an ad-hoc command is read from its text, says so, and keeps ansible.cfg's become plugins", () => {
  const project = projectWith({
    'ansible.cfg': '[defaults]\ninventory = hosts\nbecome_plugins = becomes\n',
    'becomes/own.py': BECOME,
  });
  const words = [
    'ansible',
    'web1',
    '-b',
    '--become-method=own',
    '--become-user=nobody',
    '-e',
    'ansible_pipelining=true',
    '-m',
    'shell',
    '-a',
    'echo $VIA; exit 7',
  ];
  const { status, stdout, stderr } = project.run(...words);
  assert.equal(status, 2);
  assert.match(stdout, /rc=7 >>\nown/);
  assert.match(stderr, NO_PLUGIN);
  const [run] = project.report().runs;
  assert.deepEqual([run.status, run.exit_status], ['failed', 2]);
  assert.match(run.details['The input shows'], /^ansible web1 .* 'echo \$VIA; exit 7'$/);
});

test("a script's runs stand in order, with or without the plugin, and its own failure is not hidden", () => {
  const project = projectWith({
    'site.yml': yamlOf(playOf([say('Fine')])),
    deploy:
      '#!/bin/sh\nansible web1 -m debug\nansible-playbook site.yml --syntax-check\nansible-playbook site.yml\nexit 5\n',
  });
  assert.equal(project.run('./deploy').status, 5);
  const { runs } = project.report();
  assert.deepEqual(
    runs.map((run) => [run.playbook, run.status, run.exit_status]),
    [
      [null, 'ok', null],
      ['site.yml', 'failed', 5],
    ],
  );
  assert.match(runs[0].caveats.join(), NO_PLUGIN);
});

test('a failed playbook fails the job although its script exits with 0', () => {
  const project = projectWith({ 'bad.yml': yamlOf(playOf([{ fail: {} }])), 'site.yml': yamlOf(playOf([say('Fine')])) });
  assert.equal(project.run('sh', '-c', 'ansible-playbook bad.yml; ansible-playbook site.yml').status, 0);
  assert.deepEqual(
    project.report().runs.map((run) => run.exit_status),
    [2, 0],
  );
  assert.equal(playbill(['--exit-code', project.latest()]).status, 1);
});

test('a playbook that never started leaves the hosts of the one before it unknown', () => {
  const project = projectWith({
    'first.yml': yamlOf(playOf([say('Fine')], { hosts: 'web' })),
    'second.yml': yamlOf(playOf([{ fail: {}, when: "inventory_hostname == 'web1'" }], { hosts: 'web' })),
    'third.yml': yamlOf(playOf([say('Fine')])),
  });
  assert.equal(project.run('ansible-playbook', 'first.yml', 'second.yml', 'third.yml').status, 2);
  const { runs, hosts } = project.report('--by-host');
  assert.deepEqual(
    runs.map((run) => [run.status, run.recap_check.agrees]),
    [
      ['ok', true],
      ['failed', true],
    ],
  );
  assert.deepEqual(statesOf({ hosts }), { web1: 'failed', web2: 'unknown', web3: 'unknown' });
});

test('a later play on a group that a task may make leaves hosts unknown, and one on an absent group does not', () => {
  for (const [last, state] of [
    [{ group_by: { key: 'made' } }, 'unknown'],
    [say('Fine'), 'finished'],
  ]) {
    const project = projectWith({
      'site.yml': yamlOf(
        playOf([say('First')], { hosts: 'web2' }),
        playOf([{ fail: {} }, last], { name: 'Second' }),
        playOf([say('Later')], { name: 'Third', hosts: 'made' }),
      ),
    });
    assert.equal(project.run('ansible-playbook', 'site.yml').status, 2);
    assert.deepEqual(statesOf(project.report('--by-host')), { web1: 'failed', web2: state });
  }
});

test('a nested run does not decide the outer one', () => {
  const project = projectWith({
    'inner.yml': yamlOf(playOf([{ fail: {} }], { name: 'Inner' })),
    'site.yml': yamlOf(
      playOf([
        { name: 'Nest', command: 'ansible-playbook inner.yml', register: 'inner', failed_when: 'inner.rc != 2' },
        { debug: { var: 'inner.stdout_lines' } },
      ]),
    ),
  });
  assert.equal(project.run('ansible-playbook', '-v', 'site.yml').status, 0);
  assert.deepEqual(
    project.report().runs.map((run) => [run.playbook, run.status]),
    [['site.yml', 'ok']],
  );
});

test('errors before and within a run are kept, with the hosts that they stop', () => {
  const project = projectWith({
    'broken.yml': '- hosts: web\n  tasks:\n  - no_such_module: {}\n',
    'site.yml': yamlOf(playOf([say('Wake', { changed_when: true, notify: 'nobody' })], { hosts: 'web', serial: 2 })),
  });
  for (const [name, cause] of [
    ['broken.yml', /no_such_module/],
    ['absent.yml', /could not be found/],
    ['site.yml', /handler 'nobody'/],
  ]) {
    const { status } = project.run('--out', name + '.out', 'ansible-playbook', name);
    const { runs, hosts } = JSON.parse(playbill(['--json', '--by-host', project.pathOf(name + '.out')]).stdout);
    assert.deepEqual(
      runs.map((run) => [run.status, run.exit_status]),
      [['failed', status]],
    );
    assert.match(runs[0].error.text, cause);
    if (name === 'site.yml')
      assert.deepEqual(statesOf({ hosts }), { web1: 'stopped', web2: 'stopped', web3: 'not-reached' });
  }
});

test('the summary of a dry run leads with the files that would change', () => {
  const project = projectWith({
    motd: 'old',
    'site.yml': yamlOf(playOf([say('Greet'), touch('motd')], { hosts: 'web' })),
  });
  const { status, stderr } = project.run('ansible-playbook', 'site.yml', '--check', '--diff');
  assert.equal(status, 0);
  assert.match(
    stderr,
    /OK on 3 hosts.*\n\nThis was a dry run: 1 task would change .*\n {2}\S+\/motd, on web1, web2, web3\n/,
  );
});
