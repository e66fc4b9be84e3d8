// One real run, read from its recording, its console text and its log_path file.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { inputOf } from '../support/read.ts';
import { playOf, projectWith, say, yamlOf } from './run-support.ts';

const project = projectWith(
  {
    'site.yml': yamlOf(playOf([], { hosts: 'web', roles: ['app'] })),
    'roles/app/tasks/main.yml': yamlOf(
      { name: 'Install', include_tasks: 'install.yml' },
      { name: 'Migrate', include_role: { name: 'db' } },
      say('Start'),
    ),
    'roles/app/tasks/install.yml': yamlOf({
      block: [{ name: 'Fetch', raw: "sleep {{ 3 if inventory_hostname == 'web2' else 0 }}" }],
    }),
    'roles/db/tasks/main.yml': yamlOf(say('Open')),
  },
  { ANSIBLE_LOG_PATH: 'ansible.log' },
);
const { stdout, status } = project.run('--out', 'out', 'ansible-playbook', '-vv', 'site.yml');
const TALL = { width: 120, height: 50 };

/** The rows below the overview's. */
const treeOf = (app) =>
  app.lines
    .slice(
      app.lines.findIndex((line) => line.includes('2 Tasks')) + 2,
      app.lines.findIndex((line) => line.includes('3 Hosts')),
    )
    .flatMap((line) => /^│[› ] .{8}( *(?:▾ )?[\w.]+)/.exec(line)?.[1] ?? []);

const NESTED = ['▾ app', '  Install', '  ▾ install.yml', '    Fetch', '  Migrate', '  ▾ db', '    Open', '  Start'];

test('includes nest in a recording, and in a plain log with its playbook', async (t) => {
  assert.equal(status, 0);
  assert.deepEqual(treeOf(await openApp(t, project.pathOf('out'), TALL)), NESTED);
  const plain = stdout.replace(/^task path: .*\n/gm, '');
  assert.deepEqual(treeOf(await openApp(t, inputOf(plain), { ...TALL, projectFolder: project.folder })), NESTED);
});

test('with -vv, included files nest with no playbook at hand', async (t) => {
  assert.deepEqual(treeOf(await openApp(t, inputOf(stdout), TALL)).slice(0, 5), NESTED.slice(0, 5));
});

test('the timeline names the host that slept, from the recording and from the log_path file', async (t) => {
  for (const input of [project.pathOf('out'), inputOf(readFileSync(project.pathOf('ansible.log')))]) {
    const app = await openApp(t, input, TALL);
    await app.press('L');
    assert.match(app.screen, /Delayed the run most: web2 [^]*Fetch \(app\)\n[^]*The task waited \S+ for web2/);
  }
});
