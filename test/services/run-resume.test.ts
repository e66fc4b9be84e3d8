// `playbill run --resume`, with real Ansible. Each host writes what it does to a file of its own.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { stringify } from 'yaml';
import { BUNDLE } from '../../scripts/pty.ts';
import { gate, playOf, projectWith, yamlOf } from './run-support.ts';

const SITE = ['ansible-playbook', 'site.yml'];
const OWN_FILE = '{{ playbook_dir }}/{{ inventory_hostname }}';

/** A lookup runs on the controller with no module, which keeps these tests quick. */
const logs = (name, word, more = {}) => ({
  name,
  debug: { msg: `{{ lookup('pipe', 'echo ${word} >> ' ~ playbook_dir ~ '/' ~ inventory_hostname ~ '.did') }}` },
  ...more,
});
const write = (more = {}) => ({
  name: 'Write',
  copy: { dest: `${OWN_FILE}.conf`, content: 'new' },
  notify: 'Restart',
  ...more,
});
const BROKEN = "(playbook_dir ~ '/fixed') is not exists";
const check = { name: 'Check', fail: { msg: 'broken' }, when: BROKEN };
const restart = (more = {}) => logs('Restart', 'restart', more);
const siteOf = (tasks, handlers = [restart()], more = {}) =>
  yamlOf(playOf(tasks, { handlers, post_tasks: [logs('Join', 'join')], ...more }));

/** Runs the command once, which fails, and repairs the cause. */
function afterFailure(files, command = SITE) {
  const project = projectWith(files);
  const first = project.run(...command);
  assert.notEqual(first.status, 0, first.stderr);
  writeFileSync(project.pathOf('fixed'), '');
  return {
    ...project,
    first,
    edit: (name, text) => writeFileSync(project.pathOf(name), text),
    did: (host = 'web1') =>
      project.has(`${host}.did`)
        ? readFileSync(project.pathOf(`${host}.did`), 'utf8')
            .trim()
            .replaceAll('\n', ' ')
        : '',
    resume(...words) {
      const result = project.run('--resume', ...(words.length > 0 ? words : command));
      assert.equal(result.status, 0, result.stdout + result.stderr);
      return result.stderr;
    },
  };
}

test('a lost handler stays owed through a plain run, runs once with --resume, and is announced first', () => {
  const project = afterFailure({ 'site.yml': siteOf([write(), check]) });
  assert.match(project.first.stderr, /1 handler notified and never run\n +Restart, on web1; notified by Write/);
  const plain = project.run(...SITE);
  assert.deepEqual([plain.status, project.did()], [0, 'join']);
  assert.match(plain.stderr, /OK on 1 host, 1 handler never ran[^]*still owed[^]*playbill run --resume/);
  assert.match(
    project.resume(),
    /^playbill: --resume will also run.*\n {2}Restart, on web1\n[^]*--resume ran 1 handler/,
  );
  assert.equal(project.did(), 'join restart join');
  rmSync(project.latest(), { recursive: true });
  assert.match(project.resume(), /nothing was resumed, because no handler is owed/);
  assert.equal(project.did(), 'join restart join join');
});

test('nothing is notified in a dry run, another deployment, or from a recording outside the store', () => {
  const site = siteOf([write(), check]);
  const project = afterFailure({ 'site.yml': site, 'other.yml': site });
  const failed = project.latest();
  cpSync(project.pathOf('hosts'), project.pathOf('staging'));
  assert.match(project.resume(...SITE, '--check'), /This was a dry run, so nothing was notified/);
  assert.match(
    project.resume(...SITE, '-i', 'staging'),
    /nothing was resumed[^]*still owed for -i \S+\/hosts site.yml/,
  );
  project.resume('ansible-playbook', 'other.yml');
  cpSync(failed, project.pathOf('moved'), { recursive: true });
  rmSync(failed, { recursive: true });
  project.resume();
  assert.equal(project.did(), 'join join join join');
});

test('an inventory that is a link counts as the file that it leads to', () => {
  const project = projectWith({ 'site.yml': siteOf([write(), check]) });
  cpSync(project.pathOf('hosts'), project.pathOf('staging'));
  symlinkSync('staging', project.pathOf('current'));
  assert.equal(project.run(...SITE, '-i', 'current').status, 2);
  writeFileSync(project.pathOf('fixed'), '');
  rmSync(project.pathOf('current'));
  symlinkSync('hosts', project.pathOf('current'));
  assert.match(project.run('--resume', ...SITE, '-i', 'current').stderr, /nothing was resumed/);
  assert.match(project.run('--resume', ...SITE, '-i', 'staging').stderr, /--resume ran 1 handler/);
});

test('a handler that cannot be resumed stays owed, and the summary says why', () => {
  const project = afterFailure({ 'site.yml': siteOf([write(), check]) });
  for (const [site, why] of [
    [siteOf([write({ notify: 'Reload' })], [logs('Reload', 'reload')]), /has been renamed or removed/],
    [siteOf([write({ notify: [] })]), /no longer notifies it/],
    [siteOf([write({ name: 'Write it' })]), /never reached "Write"/],
    [siteOf([write()], [restart({ when: false })]), /its condition was false/],
    [siteOf([write()], [restart()], { hosts: 'web2' }), /did not include this host/],
  ]) {
    project.edit('site.yml', site);
    assert.match(project.resume(), new RegExp(`still owed.*\n +Restart, on web1.*\n.*${why.source}`));
  }
  assert.equal(project.did(), 'join join join join');
});

test('a script in another folder that starts Ansible three times runs the handler once', () => {
  const project = afterFailure({
    'site.yml': siteOf([write(), check]),
    'sub/deploy':
      '#!/bin/sh\ncd ..\nansible-playbook site.yml -C && ansible-playbook site.yml && ansible-playbook site.yml\n',
  });
  const { status, stderr } = project.exec('sh', '-c', `cd sub && ${process.execPath} ${BUNDLE} run --resume ./deploy`);
  assert.deepEqual([status, project.did()], [0, 'join restart join join'], stderr);
  assert.doesNotMatch(stderr, /still owed/);
});

test('a handler that failed is owed, also at the end of a chain or inside an included file', () => {
  const failing = { name: 'Reload', fail: { msg: 'bad' }, when: BROKEN };
  const chain = [restart({ changed_when: true, notify: 'Reload' }), failing];
  const chained = afterFailure({ 'site.yml': siteOf([write()], chain) });
  chained.edit('site.yml', siteOf([write()], [chain[0], logs('Reload', 'reload')]));
  chained.resume();
  assert.equal(chained.did(), 'restart reload join');

  const included = afterFailure({
    'site.yml': siteOf([write()], [{ name: 'Restart', include_tasks: 'restart.yml' }]),
    'restart.yml': stringify([logs('Stop', 'stop'), check, logs('Start', 'start')]),
  });
  assert.doesNotMatch(included.resume(), /still owed/);
  assert.equal(included.did(), 'stop stop start join');
});

test('the task is found again in an included role, when it is skipped, and when templates name it', () => {
  const notify = 'Restart {{ service }}';
  const project = afterFailure(
    {
      'site.yml': siteOf([{ include_role: { name: 'app' } }, check], [], {
        name: 'Go {{ n }}',
        vars: { service: 'api' },
      }),
      'roles/app/tasks/main.yml': stringify([write({ name: 'Write {{ n }}', notify, when: BROKEN })]),
      'roles/app/handlers/main.yml': stringify([logs(notify, 'restart')]),
    },
    [...SITE, '-e', 'n=1'],
  );
  assert.match(project.resume(...SITE, '-e', 'n=2'), /--resume ran 1 handler.*\n +app : Restart api, on web1/);
  assert.equal(project.did(), 'restart join');
});

test('a task that runs twice notifies at the turn that made the change, and a listener with no name is found', () => {
  const { name: _, ...nameless } = restart({ listen: 'Restart' });
  const once = write({ copy: { dest: `${OWN_FILE}.conf`, content: 'new' }, changed_when: `turn == 2 and ${BROKEN}` });
  const project = afterFailure({
    'site.yml': siteOf([logs('Leave', 'leave'), { import_tasks: 'write.yml', vars: { turn: 2 } }, check], [nameless], {
      pre_tasks: [{ import_tasks: 'write.yml', vars: { turn: 1 } }],
    }),
    'write.yml': stringify([once]),
  });
  project.resume();
  assert.equal(project.did(), 'leave leave restart join');
});

test('a run_once handler is owed only if it ran for no host, and then runs on one', () => {
  const handlers = [restart({ run_once: true })];
  const onWeb2 = { ...check, when: `inventory_hostname == 'web2' and ${BROKEN}` };
  const served = afterFailure({ 'site.yml': siteOf([write(), onWeb2], handlers, { hosts: 'web1:web2' }) });
  assert.doesNotMatch(served.first.stderr, /never run/);
  served.resume();
  assert.deepEqual([served.did(), served.did('web2')], ['restart join join', 'join']);

  const lost = afterFailure({ 'site.yml': siteOf([write(), check], handlers, { hosts: 'web1:web2' }) });
  assert.doesNotMatch(lost.resume(), /still owed/);
  assert.equal(lost.did(), 'restart join');
});

test('of handlers with one name, --resume runs those that a real change would', () => {
  const handlers = (word) => [logs('Listener', word, { listen: 'Restart' })];
  const files = {
    'site.yml': siteOf([write(), check], [logs('Restart', 'first'), logs('Restart', 'second')], { roles: ['a', 'b'] }),
    'roles/a/handlers/main.yml': stringify(handlers('a')),
    'roles/b/handlers/main.yml': stringify(handlers('b')),
  };
  const project = afterFailure(files);
  assert.doesNotMatch(project.resume(), /still owed/);
  const resumed = project.did();
  for (const name of ['web1.conf', 'web1.did']) rmSync(project.pathOf(name));
  project.run(...SITE);
  assert.match(resumed, /b (first|second) join$/);
  assert.equal(resumed, project.did());
});

test('a handler that is resumed on one host of several runs before a run_once task that follows it', () => {
  const onWeb2 = { ...check, when: `inventory_hostname == 'web2' and ${BROKEN}` };
  const post = [{ name: 'Once', debug: { msg: 'once' }, run_once: true }, logs('Join', 'join')];
  const handlers = [restart({ changed_when: true, notify: 'Reload' }), logs('Reload', 'reload')];
  const project = afterFailure({ 'site.yml': siteOf([write(), onWeb2], handlers, { hosts: 'web', post_tasks: post }) });
  project.resume();
  assert.deepEqual([project.did('web2'), project.did()], ['restart reload join', 'restart reload join join']);
});

test('a change that notified a missing handler is made good once the handler exists', () => {
  const project = afterFailure({ 'site.yml': siteOf([write()], []) });
  project.edit('site.yml', siteOf([write()]));
  project.resume();
  assert.equal(project.did(), 'restart join');
});

test('a run that is going on owes nothing yet, and one that was killed owes its handler', async () => {
  const project = projectWith({ 'site.yml': siteOf([write(), { ...gate('open'), tags: 'slow' }]) });
  const { folder: cwd, env } = project;
  const child = spawn(process.execPath, [BUNDLE, 'run', ...SITE], { cwd, env, stdio: 'ignore', detached: true });
  while (!project.has('open.reached')) await delay(50);
  const resume = () => project.run('--resume', ...SITE, '--skip-tags', 'slow').stderr;
  assert.match(resume(), /no handler is owed/);
  process.kill(-Number(child.pid), 'SIGKILL');
  await delay(1000);
  writeFileSync(project.pathOf('open'), '');
  assert.match(resume(), /--resume ran 1 handler/);
});

test('without the plugin, playbill says that nothing was resumed, and the handler stays owed', () => {
  const project = afterFailure({ 'site.yml': siteOf([write(), check]) });
  assert.match(
    project.resume('env', '-u', 'ANSIBLE_BECOME_PLUGINS', ...SITE),
    /nothing was resumed, because playbill's plugin did not load.\nplaybill: still owed for .*: Restart/,
  );
  assert.match(project.resume('--out', 'out', ...SITE), /--resume ran 1 handler/);
  project.resume();
  assert.equal(project.did(), 'join restart join join');
});

test('tasks that wait for a change are listed with their hosts and source, in later plays too', () => {
  const tasks = [
    write({ register: 'written', notify: [] }),
    logs('Early', 'early', { when: 'written is changed' }),
    { set_fact: { must_reboot: '{{ written.changed }}' } },
    check,
    logs('Warm', 'warm', { when: 'written.changed' }),
    logs('Idle', 'idle', { when: 'not written.changed' }),
  ];
  const later = playOf([logs('Reboot', 'reboot', { when: 'must_reboot | bool' })], { name: 'Later' });
  const project = afterFailure({ 'site.yml': yamlOf(playOf(tasks), later) });
  const listed = /2 tasks to check by hand\n +Warm, on web1; source: site.yml:\d+.*\n +Reboot, on web1; source/;
  assert.match(project.first.stderr, listed);
  assert.match(project.resume(), listed);
  rmSync(project.pathOf('web1.conf'));
  assert.doesNotMatch(project.resume(), /by hand/);
  assert.equal(project.did(), 'early idle early warm reboot');
});

test('a task that waits for a change is found in a file that a template names', () => {
  const project = afterFailure({
    'site.yml': siteOf([], [], { roles: ['app'], vars: { family: 'Debian' } }),
    'roles/app/tasks/main.yml': stringify([{ include_tasks: '{{ family }}.yml' }]),
    'roles/app/tasks/Debian.yml': stringify([
      write({ register: 'written', notify: [] }),
      check,
      logs('Warm', 'warm', { when: 'written is changed' }),
    ]),
  });
  assert.match(project.first.stderr, /by hand\n +app : Warm, on web1; source: roles\/app\/tasks\/Debian.yml/);
});

test('the narrower limit keeps the play on localhost, and names the run_once task that runs again', () => {
  const choose = playOf([{ set_fact: { release: 2 } }], { name: 'Choose', hosts: 'localhost' });
  const tasks = [
    { ...check, when: `inventory_hostname == 'web2' and ${BROKEN}` },
    logs('Migrate', 'migrate', { run_once: true }),
    logs('Install', "' ~ hostvars.localhost.release | default(1) ~ '"),
  ];
  const project = afterFailure({ 'site.yml': yamlOf(choose, playOf(tasks, { hosts: 'web' })) }, [
    '--out',
    'out',
    ...SITE,
  ]);
  const [, limit] = /To run these hosts again: --limit (\S+)/.exec(project.first.stderr);
  assert.match(project.first.stderr, /will run again: Migrate/);
  project.resume(...SITE, '--limit', limit);
  assert.deepEqual([limit, project.did('web2')], ['localhost,web2', 'migrate 2']);
});
