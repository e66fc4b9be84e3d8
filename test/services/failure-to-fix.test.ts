import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { limitOption, patternOf } from '../../source/diagnosis/limit.ts';
import { PLAYBILL, Pty } from '../../scripts/pty.ts';
import { folderWith, saved } from '../support/read.ts';
import { env, run } from './support.ts';

test('a real failure is opened, edited and run again to success', async (t) => {
  const cwd = folderWith({
    'ansible.cfg': '[defaults]\ninventory = hosts.ini\nnocows = true\n',
    'hosts.ini': 'web1 pool=8\nweb2\nweb3 pool=8\n[all:vars]\nansible_connection=local\n',
    'site.yml': '- name: Set up the shop\n  hosts: all\n  gather_facts: false\n  roles: [cache, web]\n',
    'roles/cache/tasks/main.yml': '- name: Size the pool\n  debug:\n',
    'roles/web/tasks/main.yml':
      '- name: Say hello\n  debug:\n\n- name: Size the pool\n  debug:\n    msg: "{{ pool }}"\n',
    editor: `echo "$@" >arguments; sed -i 's/{{ pool }}/{{ pool | default(4) }}/' "$2"`,
  });
  const session = `ansible-playbook site.yml >run.log 2>&1; ${PLAYBILL} run.log; echo closed; read limit; eval "ansible-playbook site.yml $limit"`;
  const pty = await Pty.run(`${session}; echo "status $?"; read never`, { cwd, env: { ...env, VISUAL: 'sh editor' } });
  t.after(() => pty.close());

  await pty.waitFor(/'pool' is undefined[^]*Hint [^]*roles\/web\/tasks\/main\.yml:4/);
  pty.send('v');
  await pty.waitFor('pool | default(4)');
  assert.equal(readFileSync(join(cwd, 'arguments'), 'utf8'), `+4 ${join(cwd, 'roles/web/tasks/main.yml')}\n`);

  pty.send('yr');
  await pty.waitFor(/Asked the terminal to copy the limit[^]*web2/);
  const command = Buffer.from(/\x1b\]52;c;([^\x07]*)/.exec(pty.output)[1], 'base64').toString();
  assert.equal(command, '--limit web2');
  pty.send('q');
  await pty.waitFor('closed');
  pty.send(`${command}\r`);
  await pty.waitFor(/PLAY RECAP.*\nweb2 +: ok=3 .*failed=0.*\n+status 0/);
});

test('Ansible takes each name in a limit as that host alone', () => {
  const names = [
    'web1',
    'web*',
    '!db',
    'db',
    'a b',
    'a',
    'a,b',
    '@list',
    '-x',
    "it's",
    '2001:db8::1',
    '~w',
    'wéb',
    'z\u200bz',
  ];
  const hosts = Object.fromEntries(names.map((name) => [name, null]));
  const folder = folderWith({ 'hosts.json': JSON.stringify({ all: { hosts } }) });
  for (const wanted of [
    ['web*', '!db', 'a,b'],
    ['a b'],
    ['@list'],
    ['-x', "it's"],
    ['2001:db8::1'],
    ['~w', 'wéb'],

    ['z\u200bz'],
  ]) {
    const retryFile = saved('again.txt', wanted.map((host) => `${patternOf(host)}\n`).join(''));
    for (const limit of [limitOption(wanted), `--limit @${retryFile}`]) {
      const listed = run('sh', ['-c', `ansible all --list-hosts -i ${folder}/hosts.json ${limit}`]);
      assert.deepEqual(new Set(listed.match(/(?<=^ {4}).+/gm)), new Set(wanted));
    }
  }
});
