// Playbooks that a careless wrapper or plugin would change. Each runs bare and recorded, and the two must agree.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { PLAYBILL } from '../../scripts/pty.ts';
import { playbill, resultOf, resultsOf } from '../support/read.ts';
import { until } from '../support/shell.ts';
import {
  answer,
  exploring,
  gate,
  isExploring,
  open,
  playOf,
  projectWith,
  say,
  startInShell,
  touch,
  yamlOf,
} from './run-support.ts';

const WRAPPERS = ['', `${PLAYBILL} run`];

/** Returns the project of the recorded run, and the status and the output that both runs had. */
function bothWays(files, ...flags) {
  const [first, project] = [projectWith(files), projectWith(files)];
  const words = ['ansible-playbook', '--forks=1', 'site.yml', ...flags];
  const [bare, recorded] = [first.exec(...words), project.run(...words)];
  const outputOf = ({ stdout }, { folder }) => stdout.replaceAll(folder, '');
  assert.deepEqual([recorded.status, outputOf(recorded, project)], [bare.status, outputOf(bare, first)]);
  return { project, status: bare.status, stdout: bare.stdout, summary: recorded.stderr };
}

/** The status of the command that the shell has just run. An explorer that is still open is left first. */
async function statusIn(pty) {
  const pattern = /^ready (\d+)> *$/m;
  await pty.waitFor(() => (isExploring(pty) ? /q quit|sent Ctrl-c/.test(pty.screen) : pattern.test(pty.screen)));
  if (isExploring(pty)) pty.send('q');
  await pty.waitFor(() => !isExploring(pty) && pattern.test(pty.screen));
  return Number(pattern.exec(pty.screen)[1]);
}

test('a service that a task starts can be reloaded with SIGHUP', () => {
  const service = `#!/bin/bash\ntrap 'touch reloaded; exit' HUP\necho $$ > service.pid\nfor i in $(seq 100); do sleep 0.1; done\n`;
  const tasks = [
    { name: 'Start', shell: './service >/dev/null 2>&1 &' },
    { name: 'Reload', shell: 'until [ -s service.pid ]; do sleep 0.1; done; kill -HUP $(cat service.pid)' },
    { name: 'Check', wait_for: { path: 'reloaded', timeout: 5 } },
  ];
  assert.equal(bothWays({ service, 'site.yml': yamlOf(playOf(tasks)) }).status, 0);
});

test('on a terminal, a daemon that a task or a script starts outlives the run', async (t) => {
  const files = {
    daemon: `#!/bin/sh\nfor i in $(seq 600); do [ -e asked ] && exec touch "$1"; sleep 0.1; done\n`,
    deploy: '#!/bin/sh\n./daemon of-script >/dev/null 2>&1 &\nansible-playbook site.yml\n',
    // When a play ends, Ansible 2.20 kills any worker that is still exiting, along with the processes that it started.
    // A second task makes Ansible wait for the worker that started the daemon.
    'site.yml': yamlOf(playOf([{ shell: './daemon of-task >/dev/null 2>&1 &' }, say('Go on')])),
  };
  for (const wrapper of WRAPPERS) {
    const project = projectWith(files);
    const { pty } = await startInShell(t, project, './deploy', wrapper);
    await pty.waitFor(/PLAY RECAP|OK on 1 host/);
    assert.equal(await statusIn(pty), 0);
    await delay(500);
    open(project, 'asked');
    for (const daemon of ['of-task', 'of-script'])
      await until(() => project.has(daemon), `the daemon ${daemon} lives on after ${wrapper || 'the bare command'}`);
  }
});

test('a later play on localhost runs on the 127.0.0.1 that a task has added', () => {
  const add = { add_host: { name: '127.0.0.1', ansible_connection: 'local', place: 'the tunnel' } };
  const tell = { debug: { msg: "{{ place | default('the controller') }}" } };
  const { stdout } = bothWays({ 'site.yml': yamlOf(playOf([add]), playOf([tell], { hosts: 'localhost' })) });
  // Up to 2.18 Ansible makes its own localhost early, so there the two need only agree.
  assert.match(stdout, process.env.TEST_ANSIBLE_BIN ? /"the tunnel"/ : /"the (?:tunnel|controller)"/);
});

test('a play with no name is still named after its templated hosts', () => {
  const play = playOf([{ debug: { var: 'ansible_play_name' } }], { name: undefined, hosts: "{{ 'web' ~ 2 }}" });
  assert.match(bothWays({ 'site.yml': yamlOf(playOf([]), play) }).stdout, /PLAY \[web2\]/);
});

test('at the highest verbosity, nothing is printed of the plugin or of what it decrypts', () => {
  const project = projectWith({ password: 'word\n', 'extra.yml': 'a: b\n', 'site.yml': yamlOf(playOf([say('Fine')])) });
  project.exec('ansible-vault', 'encrypt', '--vault-password-file', 'password', 'extra.yml');
  const words = ['ansible-playbook', '-vvvvv', '--vault-password-file', 'password', '-e', '@extra.yml', 'site.yml'];
  const [bare, recorded] = [project.exec(...words), project.run(...words)].map(({ stdout }) => stdout);
  assert.match(bare, /Loading callback plugin default[^]*PLAY RECAP/);
  // Ansible itself names each callback that it finds.
  assert.equal(recorded.replace("Attempting to use 'playbill' callback.\n", ''), bare);
});

const notify = (name, handler) => say(name, { changed_when: true, notify: handler });

test('a handler that ran once for all hosts is not lost, unless it was notified again', () => {
  const handlers = [say('Migrate', { run_once: true }), { name: 'Refresh', meta: 'refresh_inventory' }];
  const passed = bothWays({
    'site.yml': yamlOf(playOf([notify('Write', ['Migrate', 'Refresh'])], { hosts: 'web', handlers })),
  });
  assert.match(passed.stdout, /RUNNING HANDLER \[Migrate\]/);
  assert.deepEqual([passed.status, passed.project.report().runs[0].pending_handlers], [0, []]);

  const again = [notify('Write', 'Migrate'), { meta: 'flush_handlers' }, notify('Write more', 'Migrate'), { fail: {} }];
  const { project } = bothWays({ 'site.yml': yamlOf(playOf(again, { hosts: 'web', handlers })) });
  assert.deepEqual(project.report().runs[0].pending_handlers, [
    { handler: 'Migrate', hosts: ['web1', 'web2', 'web3'] },
  ]);
});

for (const [kind, more] of [
  ['task', {}],
  ['loop', { loop: [1, 2] }],
]) {
  test(`a ${kind} that is redone in the debugger has passed`, async (t) => {
    const check = { name: 'Check', command: 'test -e mended', debugger: 'on_failed', ...more };
    for (const wrapper of WRAPPERS) {
      const project = projectWith({ 'site.yml': yamlOf(playOf([say('First'), check, say('Last')])) });
      const { pty } = await startInShell(t, project, 'ansible-playbook site.yml', wrapper);
      await pty.waitFor('(debug)>');
      open(project, 'mended');
      await answer(pty, '(debug)>', 'r');
      assert.equal(await statusIn(pty), 0);
      if (!wrapper) continue;
      const [run] = project.report().runs;
      assert.deepEqual(
        [run.status, run.retry_hosts, resultsOf(run).map(({ status }) => status)],
        ['ok', [], ['ok', 'changed', 'ok']],
      );
      assert.equal(resultOf(run, 'Check', 'web1').items.length, more.loop?.length ?? 0);
      assert.match(run.caveats.join(), /"Check" was redone on web1/);
      assert.equal(playbill(['--exit-code', project.latest()]).status, 0);
    }
  });
}

const GATED = {
  'site.yml': yamlOf(playOf([gate('go'), { pause: { prompt: 'Enter rolls out' } }, touch('rolled-out')])),
};

test('an Enter that is pressed before a pause is seen does not answer it', async (t) => {
  for (const wrapper of WRAPPERS) {
    const project = projectWith(GATED);
    const { pty } = await startInShell(t, project, 'ansible-playbook site.yml', wrapper);
    await (wrapper ? exploring(pty, /Following Wait for go/) : pty.waitFor('TASK [Wait for go]'));
    pty.send('\r');
    await delay(1000);
    open(project, 'go');
    await pty.waitFor('Enter rolls out');
    if (wrapper) {
      await exploring(pty, /Press P to answer: Enter rolls out/);
      for (let count = 0; count < 3; count++) await delay(1000).then(() => pty.send('\r'));
    }
    await delay(1500);
    assert.deepEqual([isExploring(pty), project.has('rolled-out')], [wrapper !== '', false]);
    if (wrapper) pty.send('P');
    await answer(pty, 'Enter rolls out', '');
    await until(() => project.has('rolled-out'));
    assert.equal(await statusIn(pty), 0);
  }
});

const SOAKED = { 'site.yml': yamlOf(playOf([gate('go'), touch('rolled-out')])) };

for (const how of ['Ctrl-c twice', 'SIGINT', 'SIGTERM']) {
  test(`${how} stops the run before its next task`, async (t) => {
    const statuses = [];
    for (const wrapper of WRAPPERS) {
      const project = projectWith(SOAKED);
      const { pty, kill } = await startInShell(t, project, 'ansible-playbook site.yml', wrapper);
      await until(() => project.has('go.reached'));
      if (wrapper) await exploring(pty, /Following Wait for go/);
      if (how.startsWith('SIG')) kill(how);
      else pty.send(wrapper ? '\x03\x03' : '\x03');
      await delay(1000);
      open(project, 'go');
      statuses.push(await statusIn(pty));
      await delay(1500);
      assert.equal(project.has('rolled-out'), false);
      if (wrapper) assert.equal(project.report().runs[0].status, 'failed');
    }
    assert.deepEqual(statuses, Array(2).fill(how === 'SIGTERM' ? 143 : 99));
  });
}

test('in the background, a pause is passed over as it is bare', async (t) => {
  for (const wrapper of WRAPPERS) {
    const project = projectWith(GATED);
    open(project, 'go');
    await startInShell(t, project, 'ansible-playbook site.yml >log 2>&1 &', wrapper);
    await until(() => project.has('rolled-out'));
    assert.match(readFileSync(project.pathOf('log'), 'utf8'), /Not waiting for response/);
  }
});
