// Each made-up value here has the word "hush" and a name of its own, so a search tells which of them a text holds.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { playbill, resultOf, taskNamed } from '../support/read.ts';
import { playOf, projectWith, say, yamlOf } from './run-support.ts';

/** Also those in base64, at any alignment. */
function valuesIn(text) {
  const decoded = (text.match(/[\w+/]{12,}/g) ?? []).map((word) => Buffer.from(word, 'base64').toString('latin1'));
  return [...new Set([text, ...decoded].join(' ').match(/hush-[a-z]+/g))].sort();
}

function textOf(recording, isWanted = (_name) => true) {
  const read = (name) => (name.endsWith('.gz') ? gunzipSync : String)(readFileSync(join(recording, name)));
  return readdirSync(recording).filter(isWanted).map(read).join('\n');
}

const TASKS = [
  { include_vars: 'late.yml' },
  { include_vars: 'plain.yml' },
  { name: 'Fetch a token', command: 'cat token.txt', register: 'token', no_log: true },
  { name: 'Use the token', command: 'true --token {{ token.stdout }}' },
  { name: 'Fetch more', command: 'echo hush-{{ item }}', loop: ['looped'], register: 'more', no_log: true },
  { name: 'Use more', command: 'true {{ more.results[0].stdout }}' },
  { name: 'Derive', set_fact: { derived: "{{ ('admin:' ~ in_extra ~ ' ' ~ in_late) | b64encode }}" } },
  { name: 'Echo', command: { argv: ['echo', 'hush-output', '{{ key }}', '{{ [inline, in_inventory] | to_json }}'] } },
  { name: 'Blob', command: "true {{ lookup('file', 'blob.txt') | b64encode }}" },
  { name: 'Users', command: 'true', loop: '{{ users }}', loop_control: { label: '{{ item.name }}', extended: true } },
  { name: 'No users', debug: {}, loop: '{{ users }}', loop_control: { label: 'user' }, when: "'hush-condition' == ''" },
  {
    name: 'Include',
    include_tasks: 'inner.yml',
    loop: '{{ users }}',
    loop_control: { label: 'user' },
    vars: { given: 'hush-argument' },
  },
  { name: 'Register', add_host: { name: 'new1', ansible_password: 'hush-login' } },
  { name: 'Configure', lineinfile: { path: 'app.conf', line: 'postgres hush-changed', regexp: 'hush-argument' } },
  { name: 'Read', slurp: { src: 'slurped.txt' } },
  { name: 'Hide failure', command: "ls hush-{{ 'censored' }}", no_log: true, ignore_errors: true },
  { name: 'Show', debug: { msg: '{{ shown }}' } },
  { name: 'Check postgresql', command: 'ls /postgres/production.conf', tags: 'postgres' },
];

const VAULTS = {
  'group_vars/all.yml': "user: postgres\nssl: 'no'\nshown: hush-shown\nkey: |\n  hush-first-line\n  hush-second-line\n",
  'extra.yml': 'in_extra: hush-extra\n',
  'late.yml': 'in_late: hush-late\n',
  'blob.txt': 'hush-blob\n',
  'hosts.ini':
    'web1 ansible_connection=local ansible_python_interpreter=/usr/bin/python3 in_inventory=hush-inventory\n',
};

function secretive(variables = {}) {
  const files = {
    ...VAULTS,
    password: 'hush-password\n',
    'plain.yml': 'in_plain: hush-included\n',
    'token.txt': 'hush-token\n',
    'slurped.txt': 'hush-slurped\n',
    'app.conf': `hush-far\n${'near\n'.repeat(5)}`,
    'inner.yml': yamlOf(say('Inside')),
    'site.yml': yamlOf(
      playOf(TASKS, {
        gather_facts: true,
        gather_subset: ['!all', '!min', 'env'],
        vars: { users: [{ name: 'ada', password: 'hush-item' }] },
      }),
    ),
  };
  const project = projectWith(files, { DEPLOY_KEY: 'hush-environment', ...variables });
  const vault = (...words) => project.exec('ansible-vault', ...words, '--vault-password-file', 'password').stdout;
  vault('encrypt', ...Object.keys(VAULTS));
  writeFileSync(project.pathOf('inline.yml'), `${vault('encrypt_string', 'hush-inline', '--name', 'inline')}\n`);
  return project;
}

const COMMAND =
  'ansible-playbook -i hosts.ini --vault-password-file password -e @extra.yml -e @inline.yml --diff site.yml'.split(
    ' ',
  );
const onlyIn = (folder) => join(folder, readdirSync(folder)[0]);

for (const [setting, flags, variables] of [
  ['by default', [], {}],
  ['with -v', ['-v'], {}],
  ['with ok and skipped results hidden', ['-v'], { ANSIBLE_DISPLAY_OK_HOSTS: '0', ANSIBLE_DISPLAY_SKIPPED_HOSTS: '0' }],
]) {
  test(`${setting}, --out and the summary hold only the values that the bare command prints`, () => {
    const words = [
      ...COMMAND,
      ...flags,
      '-e',
      'a=hush-option',
      '--extra=b=hush-joined',
      '--ssh-extra-args',
      'hush-ssh',
    ];
    const [first, project] = [secretive(variables), secretive({ ...variables, ANSIBLE_REMOTE_USER: 'hush-user' })];
    const bare = first.exec(...words);
    const { status, stderr } = project.run('--out', 'out', ...words);
    const printed = valuesIn(bare.stdout + bare.stderr);
    assert.deepEqual([status, bare.status, printed.includes('hush-changed')], [2, 2, true]);
    const recording = onlyIn(project.pathOf('out'));
    assert.deepEqual(valuesIn(textOf(recording) + stderr), printed);
    // Nothing that was printed is missing from the events.
    assert.deepEqual(valuesIn(textOf(recording, (name) => name.startsWith('events'))), printed);

    const [run] = JSON.parse(playbill(['--json', '--no-mask', recording]).stdout).runs;
    assert.deepEqual(
      [run.status, run.retry_hosts, run.recap_check.agrees, run.caveats],
      ['failed', ['web1'], true, []],
    );
    assert.match(resultOf(run, 'Gathering Facts', 'web1').left_out, /holds only what Ansible printed/);
    assert.match(resultOf(run, 'Configure', 'web1').diff, /^ near\n\+postgres hush-changed/m);
    assert.match(resultOf(run, 'Check postgresql', 'web1').cause, /'\/postgres\/production.conf': No such file/);
  });
}

test('--out keeps the groups of the inventory, and not those that tasks name after a value', () => {
  const tasks = [{ group_by: { key: 'hushkey' } }, { add_host: { name: 'new1', groups: ['hushgroup', 'web'] } }];
  const project = projectWith({ 'site.yml': yamlOf(playOf(tasks)), 'next.yml': yamlOf(playOf([say('Next')])) });
  for (const [out, flags, expected] of [
    ['printed', [], []],
    ['whole', ['--full'], ['hushgroup', 'hushkey']],
  ]) {
    assert.equal(project.run('--out', out, ...flags, 'ansible-playbook', 'site.yml', 'next.yml').status, 0);
    const text = textOf(onlyIn(project.pathOf(out)));
    assert.deepEqual([...new Set(text.match(/hush[a-z]+/g))].sort(), expected);
    assert.match(text, /"web":\["web1","web2","web3","new1"\]/);
  }
});

test("a script's arguments stay out of --out", () => {
  const deploy = '#!/bin/sh\nTOKEN=$1 ansible-playbook site.yml -ve "token=$1" >/dev/null\n';
  const project = projectWith({ deploy, 'site.yml': yamlOf(playOf([{ fail: {} }])) });
  const { status, stderr } = project.run('--out', 'out', './deploy', 'hush-word');
  assert.match(stderr, /The command was: \S+ site.yml -ve '\[hidden\]'/);
  assert.deepEqual([status, valuesIn(textOf(onlyIn(project.pathOf('out'))) + stderr)], [2, []]);
});

for (const [store, flags] of [
  ["the user's own store", []],
  ['--full', ['--out', 'out', '--full']],
]) {
  test(`${store} keeps results, without the secrets and variables that the console did not show`, () => {
    const project = secretive();
    const { status, stdout } = project.run(...flags, ...COMMAND);
    const recording = flags.length > 0 ? onlyIn(project.pathOf('out')) : project.latest();
    assert.deepEqual([status, valuesIn(stdout)], [2, ['hush-changed', 'hush-shown']]);
    assert.deepEqual(valuesIn(textOf(recording)), ['hush-changed', 'hush-condition', 'hush-output', 'hush-shown']);

    const [run] = JSON.parse(playbill(['--json', '--no-mask', recording]).stdout).runs;
    assert.deepEqual(resultOf(run, 'Use the token', 'web1').data.cmd, ['true', '--token', '[secret]']);
    assert.match(resultOf(run, 'Read', 'web1').left_out, /leaves out content\./);
    assert.match(resultOf(run, 'Echo', 'web1').data.stdout, /^hush-output \[secret\]/);
    assert.match(resultOf(run, 'Configure', 'web1').diff, /^\+postgres hush-changed/m);
    assert.match(resultOf(run, 'Check postgresql', 'web1').cause, /'\/postgres\/production.conf': No such file/);
    assert.deepEqual([taskNamed(run, 'Check postgresql').tags, run.caveats], [['postgres'], []]);
  });
}

test('at -vvv, where Ansible prints arguments, the events still have none', () => {
  const project = secretive();
  assert.match(project.run(...COMMAND, '-vvv').stdout, /"regexp": "hush-argument"/);
  assert.doesNotMatch(project.stored('events-1.jsonl'), /hush-argument|hush-censored/);
});

test('a failure in --out is made good only by the same inventories and extra variables', () => {
  const site = yamlOf(playOf([{ command: 'test -e mended' }]));
  const project = projectWith({
    'site.yml': site,
    'clean.yml': yamlOf(playOf([say('Clean')])),
    other: 'web9\n',
    'vars.yml': 'a: 1\n',
  });
  const statusAfter = (...words) => {
    project.run('--out', 'out', 'ansible-playbook', ...words);
    return playbill(['--exit-code', project.pathOf('out')]).status;
  };
  const variables = ['-e', 'stage=prod', '-e', '@vars.yml'];
  assert.equal(statusAfter('site.yml', ...variables), 1);
  writeFileSync(project.pathOf('mended'), '');
  assert.equal(statusAfter('clean.yml', ...variables), 1);
  assert.equal(statusAfter('site.yml', '-e', 'stage=test', '-e', '@vars.yml'), 1);
  assert.equal(statusAfter('site.yml', '-i', 'hosts', '-i', 'other', ...variables), 1);
  writeFileSync(project.pathOf('vars.yml'), 'a: 2\n');
  assert.equal(statusAfter('site.yml', ...variables), 1);
  writeFileSync(project.pathOf('vars.yml'), 'a: 1\n');
  assert.equal(statusAfter('-vi', './hosts', '--limit=web1', 'site.yml', ...variables), 0);
});
