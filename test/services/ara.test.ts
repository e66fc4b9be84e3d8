// One real run, recorded at once by the default callback, ansible-runner and ARA.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { PLAYBILL, Pty } from '../../scripts/pty.ts';
import { resultLines, playbillAsync, resultsOf, tasksOf } from '../support/read.ts';
import { env, project, run, serve } from './support.ts';

const artifact = join(project, 'artifacts/1');
const database = join(env.ARA_BASE_DIR, 'ansible.sqlite');
const LOGIN = { ARA_API_USERNAME: 'reader', ARA_API_PASSWORD: 'correct-horse' };

before(() => {
  // More results than fit one page of the API.
  const tasks = Array.from(
    { length: 12 },
    (_, index) => `    - {name: Count ${index}, debug: {msg: "${index}"}}\n`,
  ).join('');
  appendFileSync(join(project, 'inventory.ini'), '\n[crowd]\nnode[01:20]\n');
  appendFileSync(
    join(project, 'kinds.yml'),
    `\n- name: A crowd\n  hosts: crowd\n  gather_facts: false\n  tasks:\n${tasks}`,
  );
  const plugins = run('python3', ['-m', 'ara.setup.callback_plugins']).trim();
  const args = [
    'run',
    '.',
    '--project-dir',
    '.',
    '--inventory',
    join(project, 'inventory.ini'),
    '-p',
    'kinds.yml',
    '--ident',
    '1',
  ];
  spawnSync('ansible-runner', args, {
    cwd: project,
    env: { ...env, ANSIBLE_CALLBACK_PLUGINS: plugins },
    stdio: 'ignore',
  });
});

async function read(target, more?) {
  const { stdout, stderr } = await playbillAsync(['--json', target], more);
  assert.equal(stderr, '');
  const [only, ...others] = JSON.parse(stdout).runs;
  assert.deepEqual([others, only.recap_check.agrees], [[], true]);
  return only;
}

const essence = (each) => ({
  status: each.status,
  plays: each.plays.map(({ name }) => name),
  tasks: tasksOf(each).map(({ name, handler }) => [name, handler]),
  results: resultLines(each),
  causes: resultsOf(each)
    .flatMap(({ host, cause }) => (cause ? [`${host}: ${cause}`] : []))
    .toSorted(),
});

async function assertSameAsText(other) {
  const text = await read(join(artifact, 'stdout'));
  assert.ok(resultsOf(text).length > 250 && text.status === 'failed');
  assert.deepEqual(essence(other), essence(text));
}

const araServer = async (t, more?) =>
  `http://127.0.0.1:${await serve(t, (port) => ['ara-manage', 'runserver', '--noreload', `127.0.0.1:${port}`], more)}`;

test("the runner's events give the same run as the text", async () => assertSameAsText(await read(artifact)));

test('so does the database, and nothing is left beside it', async () => {
  const files = readdirSync(env.ARA_BASE_DIR);
  await assertSameAsText(await read(database));
  assert.deepEqual(readdirSync(env.ARA_BASE_DIR), files);
});

test("so does the server, and a page's address opens the explorer there", async (t) => {
  const address = await araServer(t);
  await assertSameAsText(await read(address));
  for (const [page, shown] of [
    ['playbooks/1.html', 'No route to host'],
    ['results/270.html', 'msg: "11"'],
  ]) {
    const pty = await Pty.run(`${PLAYBILL} ${address}/${page}`);
    await pty.waitFor(new RegExp(`[│╮╯]│ +.*${shown}`));
    if (page.startsWith('playbooks')) await pty.waitFor(/stored it[^]*\d+ - name: Reach the host/);
    await pty.close();
  }
  for (const page of ['hosts/1.html', 'files/1.html', 'api/v1/tasks/3', 'hosts', 'tasks'])
    assert.match((await playbillAsync([`${address}/${page}`])).stdout, /No route to host/, page);
  assert.match((await playbillAsync([`${address}/playbooks/99.html`])).stderr, /not found \(404/);
});

test('so does the server behind its basic authentication', async (t) => {
  run('ara-manage', [
    'shell',
    '-c',
    "from django.contrib.auth.models import User; User.objects.create_user('reader', password='correct-horse')",
  ]);
  const address = await araServer(t, { ARA_READ_LOGIN_REQUIRED: 'true' });
  assert.match((await playbillAsync([address])).stderr, /needs a login \(401\); set ARA_API_USERNAME/);
  await assertSameAsText(await read(address, LOGIN));
});
