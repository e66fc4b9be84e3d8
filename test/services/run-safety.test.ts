import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BUNDLE, PLAYBILL } from '../../scripts/pty.ts';
import { resultOf } from '../support/read.ts';
import { until } from '../support/shell.ts';
import { gate, playOf, projectWith, say, touch, yamlOf } from './run-support.ts';

test('dates, bytes and NaN in a result cost nothing', () => {
  const site =
    '- hosts: web1\n  gather_facts: false\n  tasks:\n  - name: Odd\n    set_fact: {odd: {day: 2026-03-01, nan: .nan, keys: {2026-03-02: 1}, big: 12345678901234567890}}\n';
  const project = projectWith({ 'site.yml': site });
  assert.equal(project.run('ansible-playbook', 'site.yml').status, 0);
  const { day, nan, keys } = resultOf(project.report().runs[0], 'Odd', 'web1').data.ansible_facts.odd;
  assert.deepEqual([day, nan, keys], ['2026-03-01', 'NaN', { '2026-03-02': 1 }]);
});

test('a private attribute that has gone costs only its own fact', () => {
  const project = projectWith({
    'callback_plugins/meddle.py': `from ansible.plugins.callback import CallbackBase
from ansible.inventory.manager import InventoryManager
class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = 'aggregate'
    def v2_playbook_on_start(self, playbook):
        from playbill_recorder import handlers, hosts, tasks
        hosts.failed_hosts = handlers.Handlers.waiting_on = tasks.parents_of = lambda *args: None.gone
`,
    'site.yml': yamlOf(
      playOf([{ name: 'Break', fail: { msg: 'broke' }, when: "inventory_hostname == 'web2'" }], { hosts: 'web' }),
    ),
  });
  const { status, stderr } = project.run('ansible-playbook', 'site.yml');
  assert.equal(status, 2);
  assert.doesNotMatch(stderr, /WARNING/);
  const [run] = project.report().runs;
  assert.deepEqual([run.status, run.retry_hosts, run.pending_handlers], ['failed', ['web2'], null]);
  assert.equal(resultOf(run, 'Break', 'web2').cause, 'broke');
});

test('when no more can be saved, the command runs to its end, and the recording says that it is cut', () => {
  const flood = { name: 'Flood', debug: { msg: "{{ 'x' * 100000 }}" }, loop: [1, 2, 3, 4, 5, 6, 7, 8] };
  const project = projectWith({ 'site.yml': yamlOf(playOf([flood, say('Last')])) });
  const { status, stdout, stderr } = project.exec(
    'bash',
    '-c',
    `ulimit -f 500; exec ${PLAYBILL} run ansible-playbook site.yml`,
  );
  assert.equal(status, 0);
  assert.match(stdout, /TASK \[Last\][^]*PLAY RECAP/);
  assert.match(stderr, /recording was cut short/);
  const { runs, hosts } = project.report('--by-host');
  assert.deepEqual([runs[0].status, runs[0].exit_status, hosts[0].state], ['incomplete', 0, 'unknown']);
});

test('with no terminal, the command and its recording outlive SIGKILL and a closed output', async () => {
  const project = projectWith({ 'site.yml': yamlOf(playOf([gate('go'), touch('done')])) });
  const child = spawn(process.execPath, [BUNDLE, 'run', 'ansible-playbook', 'site.yml'], {
    cwd: project.folder,
    env: project.env,
  });
  await until(() => project.has('go.reached'));
  assert.match(project.report().runs[0].caveats.join(), /still running/);
  child.kill('SIGKILL');
  await once(child, 'exit');
  child.stdout.destroy();
  writeFileSync(project.pathOf('go'), '');
  await until(() => ['console.log.gz', 'events-1.jsonl.gz'].every((name) => existsSync(join(project.latest(), name))));
  assert.ok(project.has('done'));
  assert.deepEqual(
    project.report().runs.map((run) => [run.status, run.exit_status]),
    [['ok', 0]],
  );
});

test('a killed Ansible gives its status, the task that it was in, and the handlers that were waiting', () => {
  const handlers = [say('Restart')];
  const kill = { name: 'Die', shell: 'kill -9 $(cat {{ playbook_dir }}/pid)' };
  const project = projectWith({
    'site.yml': yamlOf(playOf([say('Change', { changed_when: true, notify: 'Restart' }), kill], { handlers })),
  });
  const { status, stderr } = project.run('sh', '-c', 'echo $$ > pid; exec ansible-playbook site.yml >/dev/null 2>&1');
  assert.equal(status, 137);
  assert.match(stderr, /killed by signal 9[^]*Restart, on web1; notified by Change[^]*web1, had not answered in Die/);
});

test('input, descriptors and odd words reach the command as typed', () => {
  const project = projectWith({});
  const script = `echo typed | ${PLAYBILL} run -- sh -c 'cat - "$1"; printf "%s\\n" "$2" >&2; exit 9' sh <(echo piped) '$(x) *'`;
  const { status, stdout, stderr } = project.exec('bash', '-c', script);
  assert.deepEqual([status, stdout, stderr.split('\n')[0]], [9, 'typed\npiped\n', '$(x) *']);
  assert.equal(project.run('no-such-program').status, 127);
});

test('where no recording can be made the command still runs, and a large store is named and kept', () => {
  const project = projectWith({});
  const { status, stdout, stderr } = project.run('--out', 'hosts/below', 'sh', '-c', 'echo ran; exit 3');
  assert.deepEqual([status, stdout], [3, 'ran\n']);
  assert.match(stderr, /not recorded: not a directory/);

  assert.doesNotMatch(project.run('false').stderr, /GB/);
  const large = join(project.latest(), 'large');
  writeFileSync(large, '');
  truncateSync(large, 1.2e9);
  assert.match(project.run('false').stderr, /take 1\.2 GB/);
  assert.equal(readFileSync(join(large, '../recording.json'), 'utf8').includes('"false"'), true);
});
