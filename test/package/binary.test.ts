// The single executable, in an environment that has no node on its PATH.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { quote } from '../../scripts/pty.ts';
import { fixturePath, folderWith } from '../support/read.ts';
import { CAUSE, DEMO, inTerminal } from '../support/shell.ts';

execFileSync('npm', ['run', '-s', 'build:binary']);
const bin = folderWith({});
copyFileSync('dist/playbill', join(bin, 'playbill'));
for (const name of ['sh', 'stty', 'cat', 'ansible-playbook']) symlinkSync(`/usr/bin/${name}`, join(bin, name));

const env = { PATH: bin, HOME: folderWith({}), LC_ALL: 'C.UTF-8', TERM: 'xterm-256color' };
const sh = (command, cwd?) => spawnSync('sh', ['-c', command], { cwd, env, encoding: 'utf8' });
const CLEAN = `env -i ${Object.entries(env)
  .map(([name, value]) => quote(`${name}=${value}`))
  .join(' ')}`;

test('it answers to its own flags and not to those of Node, and warns of nothing', () => {
  assert.equal(sh('node --version').status, 127);
  assert.match(sh('playbill --version').stdout, /^\d+\.\d+\.\d+ \([\da-f]{7}/);
  assert.match(sh('playbill --eval 1').stderr, /unknown flag --eval/);
  const { status, stdout, stderr } = sh(`cat ${DEMO} | playbill --exit-code`);
  assert.deepEqual([status, stdout.includes(CAUSE), stderr], [1, true, '']);
});

test('the explorer opens, and searches all output in its second thread', async (t) => {
  const pty = await inTerminal(t, `${CLEAN} playbill ${DEMO}`);
  await pty.waitFor(CAUSE);
  pty.send('/\tport 9200');
  await pty.waitFor(/Search all output: 2 lines[^]*web4 .*port 9200/);
  pty.send('\x03');
  assert.equal(await pty.exited, 0);
});

test('an ARA database opens', () => {
  assert.match(sh(`playbill ${quote(fixturePath('recorded/ara.sqlite.gz'))}`).stdout, /kinds\.yml: FAILED/);
});

test('playbill run records Ansible, with the whole results that the console did not show', async (t) => {
  const cwd = folderWith({
    'site.yml': `- hosts: all
  gather_facts: false
  tasks:
    - raw: echo quiet-$((6 * 7))
    - fail: msg="the quince is overripe"`,
  });
  const { status, stdout, stderr } = sh(
    'playbill run --out kept --full ansible-playbook -i web1, -c local site.yml',
    cwd,
  );
  assert.equal(status, 2, stderr);
  assert.match(stderr, /the quince is overripe[^]*recorded/);
  assert.doesNotMatch(stdout, /quiet-42/);
  assert.match(sh('playbill --json kept', cwd).stdout, /quiet-42/);

  const pty = await inTerminal(t, `${CLEAN} playbill run ansible-playbook -i web1, -c local site.yml`, { cwd });
  await pty.waitFor(/FAILED on[^]*the quince is overripe[^]*q quit/);
  pty.send('q');
  assert.equal(await pty.exited, 2);
});
