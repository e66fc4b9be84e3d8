// The inventory, host patterns and the order of variables, held to real Ansible.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { consult } from '../../source/consult.ts';
import { hostsOfPattern } from '../../source/project/inventory/patterns.ts';
import { readInventory } from '../../source/project/inventory/read.ts';
import { Project } from '../../source/project/project.ts';
import { findOrigins } from '../../source/project/variables/origins.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { projectWith } from '../support/project.ts';
import { inputOf, storeOf } from '../support/read.ts';
import { run } from './support.ts';

const root = projectWith({
  'hosts.ini': `# comment
solo note="two words # and no comment" other='x=y' # comment
moved
[web] # comment
web[01:09:4].example:2222
; comment
db-[a:c] role=db
10.0.[1:2].[:1]
[::1]:22
fe80::2
[late:vars]
port = 80
[parent:children]
web
late # comment
[late]
moved
rack[1:2]-[Y:Z]
db-b
[empty]
[db-a]
web05.example
`,
  'hosts.yml': `
all:
  hosts:
    solo: &shared {port: 1}
  children:
    web:
      hosts:
        web[01:09:4].example: *shared
        db-[a:c]:2200:
      vars: {port: 80}
    parent:
      children:
        web:
        late:
          hosts: moved
empty:
db-a:
  hosts: {web05.example: }
`,
  'folder/1-first': '[web]\nweb[1:3]\n',
  'folder/2-second.yml': 'parent:\n  children:\n    web:\n    late: {hosts: {moved: , db-b: }}\n',
  'folder/deeper/third': '[late]\nsolo\n',
  'folder/README': 'These are the hosts of the shop.\n',
  'folder/TODO': "- don't forget db-c\n",
  'folder/notes.md': 'not hosts\n',
  'folder/group_vars/web.yml': 'port: 80\n',
});

const PATTERNS = [
  'all',
  '*',
  'ungrouped',
  'web',
  'parent',
  'late,web',
  'late:solo',
  'late solo',
  'parent:!web',
  '!web',
  'parent:&late',
  '&late,web',
  'all:!late:&parent',
  'web*',
  '*.example',
  'db-?',
  'db-[ab]*',
  'db-a',
  'l*',
  '~(db|web)-?[a0]',
  '~late',
  'web[0]',
  'web[-1]',
  'web[1:2]',
  'web[1:]',
  'nothing',
  'empty',
  'localhost',
  'fe80::2',
  '10.0.1.*',
  'all,!~db',
];

for (const source of ['hosts.ini', 'hosts.yml', 'folder']) {
  const path = join(root, source);

  test(`${source} has the groups and variables that ansible-inventory gives, and so has its saved output`, async () => {
    const ours = await readInventory([path]);
    const listed = run('ansible-inventory', ['-i', path, '--list']);
    const forms = [
      listed,
      `\ufeff${listed.replaceAll('\n', '\r\n')}`,
      Buffer.from(`\ufeff${listed}`, 'utf16le'),
      run('ansible-inventory', ['-i', path, '--list', '--yaml']),
    ];
    const groupsOf = (inventory) => Object.fromEntries(inventory.hosts.map((host) => [host, inventory.groupsOf(host)]));
    for (const form of forms) {
      writeFileSync(join(root, 'saved'), form);
      assert.deepEqual(groupsOf(await readInventory([join(root, 'saved')])), groupsOf(ours));
    }
    const { hostvars } = JSON.parse(run('ansible-inventory', ['-i', path, '--list', '--export']))._meta;
    for (const host of ours.hosts) {
      const theirs = Object.keys(hostvars[host] ?? {}).filter((name) => name !== 'ansible_port');
      assert.deepEqual(
        ours.hostVariables
          .get(host)
          .map(({ name }) => name)
          .sort(),
        theirs.sort(),
        host,
      );
    }
  });

  test(`patterns choose in ${source} what --list-hosts does`, async () => {
    const playbook = join(
      projectWith({ 'list.yml': PATTERNS.map((hosts, at) => ({ name: `p${at}`, hosts })) }),
      'list.yml',
    );
    const plays = run('ansible-playbook', ['-i', path, '--list-hosts', playbook]).split('  play #').slice(1);
    const inventory = await readInventory([path]);
    assert.equal(plays.length, PATTERNS.length);
    for (const [at, pattern] of PATTERNS.entries()) {
      const theirs = [...plays[at].matchAll(/^ {6}(.+)$/gm)].map(([, host]) => host);
      assert.deepEqual(hostsOfPattern(inventory, [pattern]).toSorted(), theirs.sort(), pattern);
    }
    // Serial batches follow this order, which ansible-playbook's list does not keep.
    const inOrder = run('ansible', ['-i', path, '--list-hosts', 'parent,solo']).match(/(?<=^ {4}).+/gm);
    assert.deepEqual(hostsOfPattern(inventory, ['parent,solo']), inOrder);
  });
}

/** From the weakest to the strongest. Variable number N is set in the first N of these, to the place's own number. */
const PLACES = 21;

test('of the places that set a variable, the first is the one whose value Ansible uses', async () => {
  const names = Array.from({ length: PLACES }, (_, at) => `v${at + 1}`);
  const set = (place) => Object.fromEntries(names.slice(place - 1).map((name) => [name, `place${place}.`]));
  const ini = (place, between = '\n') =>
    Object.entries(set(place))
      .map((pair) => pair.join('='))
      .join(between);
  const show = { name: 'Show', debug: { msg: names.map((name) => `{{ ${name} }}`) }, vars: set(18) };
  const folder = projectWith({
    'roles/web/defaults/main/a.yml': set(1),
    'inventory/hosts': `[all:vars]\n${ini(2)}\n[z_top:children]\nb\na\n[z_top:vars]\n${ini(3)}\n[a]\nh ${ini(11, ' ')}\n[b]\nh\n[b:vars]\n${ini(4)}\n[a:vars]\nansible_group_priority=5\n${ini(5)}\n`,
    'inventory/group_vars/all': set(6),
    'group_vars/all.yml': set(7),
    'inventory/group_vars/a/one.yml': set(8),
    'group_vars/z_top.yaml': set(9),
    'group_vars/b.json': JSON.stringify(set(10), null, 1),
    'inventory/host_vars/h.yml': set(12),
    'host_vars/h.yml': set(13),
    'vars/file.yml': set(15),
    'roles/web/vars/main.yml': set(16),
    'roles/web/vars/loaded.yml': set(19),
    'roles/web/tasks/main.yml': [
      { set_fact: set(20) },
      { include_vars: 'loaded.yml' },
      { block: [show], vars: set(17) },
    ],
    'site.yml': [
      {
        name: 'Site',
        hosts: 'all',
        gather_facts: false,
        vars: set(14),
        vars_files: ['file.yml'],
        roles: [{ role: 'web', ...set(21) }],
      },
    ],
  });
  const log = run('ansible-playbook', ['-i', join(folder, 'inventory'), '-c', 'local', join(folder, 'site.yml')]);
  const values = log.match(/place\d+\./g);
  const project = new Project(folder, [join(folder, 'inventory')]);
  const { runs } = await storeOf(inputOf(log));
  await consult(project, runs, UNPACED);
  const task = runs[0].tasks().at(-1);
  for (const [at, name] of names.entries()) {
    const { places } = await findOrigins(project, { task, entry: task.firstResult }, name);
    const line = readFileSync(places[0].path, 'utf8').split('\n')[places[0].line - 1];
    assert.deepEqual([places.length, /place\d+\./.exec(line)[0]], [at + 1, values[at]], name);
  }
});
