// Where a failure is written: by the place that the log gives, or by name.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { banner, failure, fixturePath, folderWith, inputOf, play, playbill } from '../support/read.ts';

const task = (name) => `- name: ${name}\n  command: secret-in-the-file\n`;
const FAILS = failure('a', { msg: 'full' });
const failing = (name, ...above) => play('Site', [name, ...above, FAILS]);

const report = (input, project, ...flags) => playbill(['--project', project, ...flags], { input }).stdout;
const sources = (input, project) => report(input, project).match(/(?<=^ {2})Source.*/gm) ?? [];

const PROJECT = folderWith({
  'site.yml': `- name: Site
  hosts: all
  tasks:
    - name: Outer
      block:
        - debug:
      rescue:
        - name: >-
            Mend the
            index
          debug:
    - ansible.builtin.ping:
    - name: Reload
      debug:
  handlers:
    - name: Reload
      debug:
- name: Other
  hosts: all
  tasks:
    - name: Mend the index
      debug:
    - name: Only in the other play
      debug:
`,
  'tasks/extra.yaml': `\ufeff# Saved on Windows.\n${task('Extra')}`.replaceAll('\n', '\r\n'),
  'playbooks/roles/web/tasks/main.yml': task('Check') + task('"Install {{ package }} now"') + task('"{{ anything }}"'),
  'playbooks/roles/web/tasks/deep/more.yml': task('Deep') + task('Twice') + task('Twice'),
  'playbooks/roles/web/handlers/main.yml': task('Check'),
  'roles/db/tasks/main.yml': task('Check') + task('Only in db'),
  'roles/files/tasks/main.yml': task('Check'),
  'collections/ansible_collections/acme/shop/roles/cart/tasks/main.yml': task('Check'),
  'collections/ansible_collections/other/shop/roles/cart/tasks/main.yml': task('Check'),
  'tasks/quoted.yml': task(String.raw`"Caf\u00e9 \"A\"\tnow"`) + task("'It''s here'") + task('Проверить диск'),
  'group_vars/all.yml': task('Extra'),
  'broken.yml': '- name: [Check\n',
});

for (const [name, place] of [
  ['web : Check', 'playbooks/roles/web/tasks/main.yml:1'],
  ['db : Check', 'roles/db/tasks/main.yml:1'],
  ['files : Check', 'roles/files/tasks/main.yml:1'],
  ['../roles/db : Check', 'roles/db/tasks/main.yml:1'],
  ['acme.shop.cart : Check', 'collections/ansible_collections/acme/shop/roles/cart/tasks/main.yml:1'],
  ['web : Install nginx now', 'playbooks/roles/web/tasks/main.yml:3'],
  ['web : Install {{ package }} now', 'playbooks/roles/web/tasks/main.yml:3'],
  ['web : Deep', 'playbooks/roles/web/tasks/deep/more.yml:1'],
  ['Mend the index', 'site.yml:8'],
  ['ansible.builtin.ping', 'site.yml:12'],
  ['Reload', 'site.yml:13'],
  ['Extra', 'tasks/extra.yaml:2'],
  ['Café "A" now', 'tasks/quoted.yml:1'],
  ["It's here", 'tasks/quoted.yml:3'],
  ['Проверить диск', 'tasks/quoted.yml:5'],
  ['web : Only in db', null],
  ['web : Nowhere', null],
  ['absent : Check', null],
  ['Only in the other play', null],
  ['Outer', null],
]) {
  test(`by name, "${name}" is ${place ? `at ${place}` : 'nowhere'}`, () => {
    assert.deepEqual(sources(failing(name), PROJECT), place ? [`Source, found by name: ${place}`] : []);
  });
}

test('a handler is told from a task of the same name', () => {
  const handler = (name) => `${play('Site')}${banner(`RUNNING HANDLER [${name}]`)}${FAILS}\n`;
  assert.deepEqual(sources(handler('Reload'), PROJECT), ['Source, found by name: site.yml:16']);
  assert.deepEqual(sources(handler('web : Check'), PROJECT), [
    'Source, found by name: playbooks/roles/web/handlers/main.yml:1',
  ]);
});

test("a role's own repository is a project", () => {
  const project = folderWith({ 'meta/main.yml': '', 'tasks/main.yml': task('Check') });
  assert.deepEqual(sources(failing('acme.nginx : Check'), project), ['Source, found by name: tasks/main.yml:1']);
});

test('roles behind a link are found, and once', () => {
  const project = folderWith({ 'roles/own/tasks/main.yml': task('Check'), 'play/site.yml': '' });
  symlinkSync('../roles', join(project, 'play/roles'));
  symlinkSync(join(PROJECT, 'roles/db'), join(project, 'roles/db'));
  symlinkSync('.', join(project, 'roles/roles'));
  assert.deepEqual(sources(failing('own : Check'), project), ['Source, found by name: roles/own/tasks/main.yml:1']);
  assert.deepEqual(sources(failing('db : Check'), project), ['Source, found by name: roles/db/tasks/main.yml:1']);
});

test('several candidates are all named, and v offers them', async (t) => {
  const file = 'playbooks/roles/web/tasks/deep/more.yml';
  assert.deepEqual(sources(failing('web : Twice'), PROJECT), [`Source, one of 2 found by name: ${file}:3, ${file}:5`]);
  const app = await openApp(t, inputOf(failing('web : Twice')), { projectFolder: PROJECT });
  assert.match(app.pane('Result'), /full ▾ Source 2 tasks have this name\. Press v to choose one\. \S+:3 \S+:5/);
  await app.press('v');
  assert.deepEqual(app.asked.edited, []);
  assert.match(app.screen, /Several tasks have this name[^]*3 - name: Twice/);
  await app.press('j', 'Enter');
  assert.deepEqual(app.asked.edited, [`${join(PROJECT, file)}:5`]);
});

test("the log's place is mapped into the project, in each form that Ansible has for it", () => {
  const file = '/builds/ops/playbooks/roles/web/tasks/deep/more.yml';
  const older = failure('a', { msg: `Undefined\n\nThe error appears to be in '${file}': line 5, column 3, but may` });
  for (const input of [
    failing('web : Twice', `task path: ${file}:5`),
    failing('web : Twice', '[ERROR]: Task failed: full', `Origin: ${file}:6:3`, ''),
    play('Site', ['web : Twice', older]),
  ])
    assert.deepEqual(sources(input, PROJECT), ['Source: playbooks/roles/web/tasks/deep/more.yml:5']);
  for (const name of ['kinds.runner.log', 'kinds.json.log', 'kinds.vvvv.log'])
    assert.match(
      playbill(['--all', '--project', fixturePath('playbooks'), fixturePath(`recorded/${name}`)]).stdout,
      /Source: kinds\.yml:\d+/,
    );
});

test("another role's main.yml is not taken for the log's, and a task that has moved says so", () => {
  const project = folderWith({
    'tasks/main.yml': task('Other'),
    'roles/db/tasks/main.yml': task('New') + task('Check'),
  });
  assert.deepEqual(sources(failing('web : Check', 'task path: /x/roles/web/tasks/main.yml:1'), project), [
    'Source: /x/roles/web/tasks/main.yml:1',
  ]);
  assert.deepEqual(sources(failing('db : Check', 'task path: /x/roles/db/tasks/main.yml:1'), project), [
    'Source, found by name: roles/db/tasks/main.yml:3; the log has /x/roles/db/tasks/main.yml:1',
  ]);
});

test("a place in a command's output is not the task's", () => {
  const stdout = "ERROR! bad\nThe error appears to be in '/srv/inner.yml': line 1, column 3";
  assert.deepEqual(sources(play('Site', ['Nested', failure('a', { rc: 4, stdout })]), PROJECT), []);
});

test('an error in a template leads with the template, and a syntax error opens at its line', async (t) => {
  const options = { projectFolder: fixturePath('faults'), width: 120, height: 40 };
  const inTask = await openApp(t, fixturePath('recorded/faults.new.log'), { ...options, run: 1 });
  await inTask.press('/');
  await inTask.type('undefined variable');
  await inTask.press('Enter', '3', 'j');
  assert.match(inTask.pane('Result'), /templates\/app\.conf\.j2:2 .* tasks\.yml:13 13 - name: undefined variable/);
  await inTask.press('v', 'Enter');
  assert.deepEqual(inTask.asked.edited, [`${fixturePath('faults/templates/app.conf.j2')}:2`]);
  for (const name of ['faults.log', 'faults.new.log']) {
    const app = await openApp(t, fixturePath(`recorded/${name}`), { ...options, run: 9 });
    assert.match(app.pane('Result'), /errors\/yaml-syntax\.yml:5 .* 5> msg: a: b/);
    await app.press('v', '!', 'v');
    assert.deepEqual(app.asked.edited, Array(2).fill(`${fixturePath('faults/errors/yaml-syntax.yml')}:5`));
  }
});

test('after the editor the pane has the edited text, and keeps its cursor', async (t) => {
  const project = folderWith({ 'a.yml': task('Try') });
  const onEdit = (path) =>
    writeFileSync(path, task('First') + readFileSync(path, 'utf8').replace('secret-in-the-file', 'mended'));
  const app = await openApp(t, inputOf(failing('Try')), { projectFolder: project, onEdit });
  await app.press('4', 'G', 'v');
  assert.match(app.pane('Result'), /a\.yml:3 · found by name 3 - name: Try 4 command: mended/);
  assert.ok(app.cursors.includes('msg: full'));
});

test('v opens a task that passed, and says what is missing where there is no project', async (t) => {
  const text = play('Site', ['db : Check', 'ok: [a]']);
  const found = await openApp(t, inputOf(text), { projectFolder: PROJECT });
  await found.press('v');
  assert.deepEqual(found.asked.edited, [`${PROJECT}/roles/db/tasks/main.yml:1`]);
  const app = await openApp(t, inputOf(failing('Try')));
  assert.doesNotMatch(app.screen, /project|v edit|found/i);
  await app.press('v');
  assert.match(app.screen, /The task was not found\. Use --project/);
});

test("no report has a file's text", () => {
  for (const flags of [['--summary', '--all'], ['--markdown'], ['--json']]) {
    const text = report(failing('db : Check'), PROJECT, '--no-mask', ...flags);
    assert.match(text, flags[0] === '--json' ? /db : Check/ : /Source.*main\.yml/);
    assert.doesNotMatch(text, /secret-in-the-file/);
  }
});

test('only a regular YAML file or template within the limit is opened', async (t) => {
  const project = folderWith({ key: 'private', 'big.yml': task('Try') + '#'.repeat(500_000), 'folder.yml/x': '' });
  symlinkSync('key', join(project, 'link.yml'));
  execFileSync('mkfifo', [join(project, 'pipe.yml')]);
  for (const [name, reason] of Object.entries({
    key: 'not a YAML file',
    'link.yml': 'not a YAML file',
    'pipe.yml': 'not a regular file',
    'folder.yml': 'not a regular file',
    'big.yml': 'larger than 0.5 MB',
  })) {
    const app = await openApp(t, inputOf(failing('Try', `task path: ${project}/${name}:1`)), {
      projectFolder: project,
    });
    await app.press('v');
    assert.match(app.pane('Result'), new RegExp(`not opened: it is ${reason}`));
    assert.doesNotMatch(app.screen, /private|secret-in/);
    assert.deepEqual(app.asked.edited, []);
  }
});

test("a file's text cannot control the terminal", async (t) => {
  const project = folderWith({ 'a.yml': '- name: Try\n  command: x # \x1b]0;title\x07\n  when: y\n' });
  const app = await openApp(t, inputOf(failing('Try')), { projectFolder: project });
  assert.match(app.pane('Result'), /3 when: y/);
  assert.ok(!app.ink.lastFrame().includes('\x1b]'));
});

test("ARA's own copy of the task is shown, with no project", async (t) => {
  const app = await openApp(t, fixturePath('recorded/ara.sqlite.gz'), { run: 2, width: 120, height: 40 });
  assert.match(app.pane('Result'), /\/tmp\/shop\/kinds\.yml:\d+ · as ARA stored it \d+ - name: /);
});

test('--project refuses what is not a folder', () => {
  const { status, stderr } = playbill(['--project', fixturePath('demo.log'), fixturePath('demo.log')]);
  assert.deepEqual([status, /--project takes a folder/.test(stderr)], [2, true]);
});
