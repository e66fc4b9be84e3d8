import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { relative } from 'node:path';
import { test } from 'node:test';
import { openApp } from './support/app.ts';
import { failure, fixturePath, folderWith, inputOf, play, recap } from './support/read.ts';

const fails = (host, msg = 'full') => failure(host, { msg });
const FAILED = play('Web', ['Try', fails('a')]) + recap({ a: { failed: 1 } });

/** The words that a shell makes of what `y r` copies. */
async function copiedWords(t, text, options = {}) {
  const app = await openApp(t, inputOf(text), options);
  await app.press('y', 'r');
  return execFileSync('sh', ['-c', `printf '%s\\n' ${app.asked.copied[0]}`], { encoding: 'utf8' })
    .trimEnd()
    .split('\n');
}

test("y r has the run's hosts, and in ! those of the cause; both ! and i show it", async (t) => {
  const app = await openApp(t, fixturePath('demo.log'), { projectFolder: fixturePath('playbooks'), width: 200 });
  const command = `ansible-playbook ${relative('.', fixturePath('playbooks/demo.yml'))} --limit`;
  await app.press('y', 'r', 'i');
  const [all] = app.asked.copied;
  assert.equal(all, `${command} cache1.shop.example,web2.shop.example,web4.shop.example`);
  assert.ok(app.screen.includes(all));
  await app.press('!', 'j', 'y', 'r');
  assert.equal(app.asked.copied[1], `${command} cache1.shop.example`);
  assert.ok(app.screen.includes(`To run again: ${app.asked.copied[1]}\n`));
  assert.match(app.screen, /leaves out 2 other hosts/);
});

test('the playbook is named only where one alone has the plays', async (t) => {
  const web = '- name: Web\n  hosts: web\n';
  const db = '- hosts: db\n';
  const site = '- import_playbook: parts/web.yml\n- import_playbook: parts/db.yml\n';
  const projectFolder = folderWith({
    'site.yml': site,
    'parts/web.yml': web,
    'parts/db.yml': db,
    'loop.yml': '- import_playbook: loop.yml',
  });
  assert.deepEqual(await copiedWords(t, FAILED, { projectFolder }), ['ansible-playbook', '--limit', 'a']);
  const both = play('Web', ['T', 'ok: [a]']) + play('Web', ['T', 'ok: [b]']) + play('db', ['Try', fails('c')]);
  assert.equal((await copiedWords(t, both, { projectFolder }))[1], relative('.', `${projectFolder}/site.yml`));
});

test("of the log's command only the playbook and --check are kept", async (t) => {
  const words = await copiedWords(t, `$ ansible-playbook -e token=s3cret --check deploy.yml\n${FAILED}`);
  assert.deepEqual(words, ['ansible-playbook', 'deploy.yml', '--check', '--limit', 'a']);
});

test('names from the log stay names, for the shell and for Ansible', async (t) => {
  const hosts = ['-x', 'web*', '!db', "it's", '$(id)', '@list'];
  const text = `\nPLAYBOOK: -my $site.yml ***\n${play('Web', ['Try', ...hosts.map((host) => fails(host))])}`;
  assert.deepEqual(await copiedWords(t, text), [
    'ansible-playbook',
    './-my $site.yml',
    '--limit',
    String.raw`~^!db$,~^\$\(id\)$,~^-x$,~^@list$,it's,~^web\*$`,
  ]);
});

test('with no host to name, nothing is copied', async (t) => {
  for (const name of ['demo-earlier.log', 'recorded/broken.log']) {
    const app = await openApp(t, fixturePath(name));
    await app.press('y', 'r');
    assert.deepEqual(app.asked.copied, []);
    assert.match(app.lines.at(-1), /nothing was copied/);
  }
});
