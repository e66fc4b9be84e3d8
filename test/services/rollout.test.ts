// The guide's "Recover from a failed rollout", step by step, with real Ansible.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fixturePath, playbill, scratch } from '../support/read.ts';
import { projectWith } from './run-support.ts';
import { env } from './support.ts';

const cwd = join(scratch, 'rollout');
const SHOPS = ['shop1', 'shop2', 'shop3', 'shop4', 'shop5', 'shop6'];

function ansible(log, ...args) {
  const { status, stdout, stderr } = spawnSync('ansible-playbook', ['-i', 'production', ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  writeFileSync(join(cwd, log), stderr + stdout);
  return status;
}

const ask = (...args) => playbill(['-i', 'production', ...args], { cwd });
const running = (folder = cwd) =>
  SHOPS.map((shop) => /\d+/.exec(readFileSync(join(folder, 'state', shop, 'running.conf'), 'utf8'))[0]).join(' ');

test('--resume finishes the rollout, with every host on the new release and in the balancer', () => {
  const project = projectWith({});
  cpSync(fixturePath('rollout'), project.folder, { recursive: true });
  const command = ['ansible-playbook', '-i', 'production', 'site.yml'];
  assert.match(project.run(...command).stderr, /never run\n +shop : Restart the shop, on shop3, shop4/);
  writeFileSync(project.pathOf('production/host_vars/shop4.yml'), 'queue_url: amqp://queue4\n');
  const { status, stderr } = project.run('--resume', ...command);
  assert.deepEqual([status, /OK on 7 hosts/.test(stderr), /owed|by hand/.test(stderr)], [0, true, false], stderr);
  assert.equal(running(project.folder), '8 8 8 8 8 8');
  assert.ok(SHOPS.every((shop) => project.has(`state/${shop}/in-balancer`)));
});

test('with only logs, following playbill leaves every host on the new release and in the balancer', () => {
  cpSync(fixturePath('rollout'), cwd, { recursive: true });
  assert.equal(ansible('old.log', 'site.yml', '-e', 'release=7', '-e', 'queue_url=any'), 0);
  assert.equal(ansible('run.log', 'site.yml'), 2);
  assert.equal(running(), '8 8 7 7 7 7');

  const summary = ask('run.log').stdout;
  assert.match(
    summary,
    /No file sets queue_url for shop4. Other hosts get it from: .*production\/host_vars\/shop3.yml:1/,
  );
  writeFileSync(join(cwd, 'production/host_vars/shop4.yml'), 'queue_url: amqp://queue4.north.example\n');

  const [{ hosts }] = JSON.parse(ask('--json', 'run.log').stdout).runs[0].pending_handlers;
  assert.equal(ansible('restart.log', 'restart.yml', '--limit', hosts.join()), 0);
  assert.equal(ask('--exit-code', 'run.log', 'restart.log').status, 1);

  const [, limit] = /not reached too: --limit (\S+)/.exec(summary);
  assert.equal(ansible('again.log', 'site.yml', '--limit', limit), 0);
  assert.match(ask('run.log', 'again.log').stdout, /OK in the end.*\n +But 1 handler never ran/);
  const all = ask('--exit-code', 'run.log', 'restart.log', 'again.log');
  assert.deepEqual(
    [all.status, /OK in the end/.test(all.stdout), /never r[au]n/.test(all.stdout)],
    [0, true, false],
    all.stdout,
  );
  assert.equal(running(), '8 8 8 8 8 8');
  assert.ok(SHOPS.every((shop) => existsSync(join(cwd, 'state', shop, 'in-balancer'))));
});

test('a real run is held to its dry run', () => {
  assert.equal(ansible('dry.log', 'site.yml', '--check', '--diff', '-e', 'release=9'), 0);
  assert.equal(
    ansible(
      'real.log',
      'site.yml',
      '--diff',
      '-e',
      '{"release": "{{ 10 if inventory_hostname == \'shop5\' else 9 }}"}',
    ),
    0,
  );
  const { deviations } = JSON.parse(ask('--compare', '--changes', '--json', 'dry.log', 'real.log').stdout).promises;
  const differing = deviations.find(({ kind, task }) => kind === 'differs' && task === 'shop : Choose the release');
  assert.deepEqual([differing.hosts, differing.made], [['shop5'], '-release = 8\n+release = 10']);
});
