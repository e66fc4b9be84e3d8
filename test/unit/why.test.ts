// Why a task was skipped or a variable undefined, and what the failed hosts have in common.
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { test } from 'node:test';
import { NO_FILTER, hostPattern } from '../../source/analysis/filter.ts';
import { findInCommon } from '../../source/analysis/hosts/in-common.ts';
import { describeTrait } from '../../source/analysis/hosts/words.ts';
import { Scope } from '../../source/analysis/scope.ts';
import { readInventory } from '../../source/project/inventory/read.ts';
import { isLikelyTypo, variablesIn } from '../../source/project/variables/names.ts';
import { describeUnseen, findWhy, introduceOrigins } from '../../source/project/variables/why.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { plain } from '../../source/util/sentence.ts';
import { consulted, logOf, projectWith, say } from '../support/project.ts';

/** About the first result of the last task. */
async function whyOf(files, log) {
  const { project, run } = await consulted(files, log);
  const task = run.tasks().at(-1);
  const why = await findWhy(project, { task, entry: task.firstResult });
  const names = (places) => places.map(({ path, line }) => `${project.nameOf(path)}:${line}`);
  const [{ places, elsewhere }] = why.variables;
  return { why, places: names(places), elsewhere: names(elsewhere), unseen: plain(describeUnseen(why)) };
}

test('a condition names variables, and not attributes, filters, tests, functions or words in quotes', () => {
  const condition = `a.b | default(c, boolean=true) and d is not defined and lookup('env', e) in ["f g", h['i']] or item == j is changed`;
  assert.deepEqual(variablesIn(condition), ['a', 'c', 'd', 'e', 'h', 'j']);
});

test('a skipped task has the conditions of its role, import and block, and not those of an include', async () => {
  const { why } = await whyOf(
    {
      'site.yml': [{ name: 'Site', hosts: 'all', roles: [{ role: 'web', when: 'one' }] }],
      'roles/web/tasks/main.yml': [{ import_tasks: 'a.yml', when: ['two', 'three'] }],
      'roles/web/tasks/a.yml': [{ name: 'Load', include_tasks: 'b.yml', when: 'never_inherited' }],
      'roles/web/tasks/b.yml': [{ block: [say('Tune', { when: 'five' })], when: 'four' }],
    },
    ['PLAY Site', 'web : Load | a=/srv/roles/web/tasks/b.yml', 'web : Tune | a:-'],
  );
  assert.deepEqual(
    why.conditions.map(({ text, on }) => `${on} ${text}`),
    ['role one', 'import two', 'import three', 'block four', 'task five'],
  );
});

const UNDEFINED = ['PLAY Site', "Use | a='port'~is~undefined b:."];
const site = (more = {}, ...before) => [{ name: 'Site', hosts: 'all', tasks: [...before, say('Use')], ...more }];

test('an undefined variable is looked for where other hosts get it', async () => {
  const { places, elsewhere } = await whyOf(
    {
      hosts: 'a\nb port=1\n[old]\nc\n[old:vars]\nport=2\n',
      'site.yml': site(),
      'group_vars/old/net.yml': '# ports\nport: 3\n',
      'group_vars/no_such_group.yml': 'port: 4\n',
      'host_vars/a.yml': 'nested:\n  port: 5\nport_range: 6\n',
    },
    UNDEFINED,
  );
  assert.deepEqual([places, elsewhere], [[], ['hosts:6', 'group_vars/old/net.yml:2', 'hosts:2']]);
});

test('a set_fact that the host skipped is where the others got it', async () => {
  const files = { 'site.yml': site({}, { name: 'Choose', set_fact: { port: 1 }, when: 'new' }) };
  const { places, elsewhere } = await whyOf(files, ['PLAY Site', 'Choose | a:- b:.', UNDEFINED[1]]);
  assert.deepEqual([places, elsewhere], [[], ['site.yml:6']]);
});

test('of register and set_fact, the one that ran later wins', async () => {
  const [fact, registered] = [{ name: 'Fact', set_fact: { port: 1 } }, say('Register', { register: 'port' })];
  for (const tasks of [
    [fact, registered],
    [registered, fact],
  ]) {
    const log = ['PLAY Site', ...tasks.map(({ name }) => `${name} | a:. b:.`), UNDEFINED[1]];
    const { why } = await whyOf({ 'site.yml': site({}, ...tasks) }, log);
    const levels = tasks.map((task) => (task === fact ? 'set_fact' : 'register'));
    assert.deepEqual(
      why.variables[0].places.map(({ level }) => level),
      levels.reverse(),
    );
  }
});

test('a near name is suggested only if it is set for this host, and without its value', async () => {
  const leadWith = async (files) => {
    const { why } = await whyOf({ hosts: 'a\nb\n', 'site.yml': site(), ...files }, UNDEFINED);
    return plain(introduceOrigins(why.variables[0], 'a'));
  };
  const none = 'No file sets port for a.';
  const suggestion = `${none} Did you mean ports, which is set for it?`;
  assert.equal(await leadWith({ 'group_vars/all.yml': 'sport_club: 1\nports: s3cret\n' }), suggestion);
  assert.equal(await leadWith({ hosts: 'a ports=s3cret\nb\n' }), suggestion);
  assert.equal(await leadWith({ 'site.yml': site({ vars: { ports: 1 } }) }), suggestion);
  assert.equal(await leadWith({ 'host_vars/b.yml': 'ports: 1\n' }), none);
  assert.equal(await leadWith({ hosts: 'a ports=1\nb port=1\n' }), `${none} Other hosts get it from:`);
});

test('only the name of a known fact is called a fact', async () => {
  const leadFor = async (name) => {
    const log = ['PLAY Site', `Use | a='${name}'~is~undefined b:.`];
    const { why } = await whyOf({ hosts: 'a\nb\n', 'site.yml': site() }, log);
    return plain(introduceOrigins(why.variables[0], 'a'));
  };
  for (const name of ['ansible_os_family', 'ansible_mounts', 'ansible_eth0', 'ansible_user_id'])
    assert.equal(await leadFor(name), `${name} is probably a fact.`);
  for (const name of [
    'ansible_failed_task',
    'ansible_loop',
    'ansible_limit',
    'ansible_user',
    'ansible_become_password',
  ])
    assert.equal(await leadFor(name), `No file sets ${name} for a.`);
});

test('of a list inside vars_files, only the first file that exists is loaded', async () => {
  const files = { 'site.yml': site({ vars_files: ['base.yml', ['absent.yml', 'one.yml', 'two.yml']] }) };
  for (const name of ['base.yml', 'one.yml', 'two.yml']) files[name] = 'port: 1\n';
  const { places, unseen } = await whyOf(files, UNDEFINED);
  assert.deepEqual(places, ['one.yml:1', 'base.yml:1']);
  assert.doesNotMatch(unseen, /vars_files/);
});

test('a slip is near, and another word is not', () => {
  const near = ['http_prot', 'http_ports', 'htp_port', 'HTTP_PORT', 'httpport', 'http_po', 'http_pirt'];
  const far = ['http_port', 'http_host', 'port', 'grpc_port', 'http_port_range'];
  assert.deepEqual(
    [...near, ...far].filter((typed) => isLikelyTypo(typed, 'http_port')),
    near,
  );
  assert.deepEqual([isLikelyTypo('min_size', 'max_size'), isLikelyTypo('uid', 'gid')], [false, false]);
});

test('vaults, templated files and a missing inventory are named as unseen', async () => {
  const files = {
    'site.yml': site({ vars_files: ['{{ stage }}.yml'] }),
    'group_vars/all/vault.yml': '$ANSIBLE_VAULT;1.1;AES256\n3132\n',
  };
  assert.equal(
    (await whyOf(files, UNDEFINED)).unseen,
    'playbill cannot see: -e (which always wins), facts, the vault group_vars/all/vault.yml, a file of vars_files that was not found, the inventory.',
  );
});

test("a host's name cannot lead out of host_vars", async () => {
  const files = { 'site.yml': site(), 'secret.yml': 'port: 1\n', 'host_vars/b.yml': 'port: 2\n' };
  const { places, elsewhere } = await whyOf(files, ['PLAY Site', "Use | ../secret='port'~is~undefined b:."]);
  assert.deepEqual([places, elsewhere], [[], ['host_vars/b.yml:1']]);
});

async function traitsOf(files, log, filter = NO_FILTER) {
  const { run } = await consulted(files, log);
  assert.ok(run.failures().length > 0);
  const all = await findInCommon(new Scope(run, filter), UNPACED);
  return all.flatMap(({ traits }) =>
    traits.map((trait) => plain(describeTrait(trait)) + (trait.kind === 'field' ? ` ${trait.value}` : '')),
  );
}

const FAILS = 'Use | a:F b:F c:. d:.';
const withBodies = (bodies) =>
  logOf(['PLAY Site', 'Gathering Facts | a:. b:. c:. d:.', FAILS]).replace(/ok: \[(.)\]/g, (line, host) => {
    const body = bodies[host];
    delete bodies[host];
    return body ? `${line} => ${JSON.stringify(body)}` : line;
  });
const facts = (version, rack) => ({ start: version, ansible_facts: { rack, ansible_distribution_version: version } });

test('failed hosts are set apart by a group, a status or a fact', async () => {
  const hosts = '[old]\na\nb\nx\n[odd]\na\nb\nc\n[half]\na\n[rest]\nd\n';
  const log = ['PLAY Site', 'Patch | a:c b:c c:. d:-', 'Clean | a:- b:- c:- d:.', FAILS];
  assert.deepEqual(await traitsOf({ hosts }, log), ['they are in the group old', '"Patch" was changed']);
  assert.deepEqual(
    await traitsOf({}, withBodies({ a: facts('11', 1), b: facts('11', 1), c: facts('12', 2), d: facts('13', 1) })),
    ['in "Gathering Facts", .ansible_facts.ansible_distribution_version is 11'],
  );
});

test('there are at most three traits', async () => {
  const skips = ['A', 'B', 'C', 'D'].map((name) => `${name} | a:- b:- c:. d:.`);
  assert.equal((await traitsOf({}, ['PLAY Site', ...skips, FAILS])).length, 3);
});

for (const [what, log, filter] of [
  ['a single host', ['PLAY Site', 'Patch | a:- b:. c:.', 'Use | a:F b:. c:.']],
  ['no host that passed', ['PLAY Site', 'Patch | a:- b:- c:.', 'Use | a:F b:F c:-']],
  ['a passed host whose result is hidden', ['PLAY Site', 'Patch | a:. b:. c:c d:o', FAILS]],
  [
    'a passed host that the filter hides',
    ['PLAY Site', 'Patch | a:- b:- c:. d:-', FAILS],
    { ...NO_FILTER, hosts: hostPattern('a,b,c') },
  ],
  ['a passed host with no body', withBodies({ a: facts('11', 1), b: facts('11', 1), c: facts('12', 2) })],
])
  test(`nothing is in common with ${what}`, async () => assert.deepEqual(await traitsOf({}, log, filter), []));

test('a cause that names its own hosts, word for word, is one cause', async () => {
  const log = ['PLAY Site', 'Patch | a:- b:- c:.', 'Use | a=not~in~a,~b b=not~in~a,~b c:.'];
  assert.deepEqual(await traitsOf({}, log), ['"Patch" was skipped']);
});

test('a file that is no inventory does not spoil its folder, and a damaged one leaves the hosts open', async () => {
  const read = async (files) => {
    const root = projectWith(files);
    const { hosts, unread } = await readInventory([root]);
    return [hosts, unread.map((path) => basename(path))];
  };
  const notes = { README: 'These are the hosts.\n', NOTES: "Don't add one.\n" };
  assert.deepEqual(await read({ ...notes, hosts: 'a\n' }), [['a'], []]);
  assert.deepEqual(await read({ hosts: 'a\n', more: 'b\nc port\n', 'x.yml': 'all: [\n' }), [
    ['a', 'b'],
    ['more', 'x.yml'],
  ]);
  await assert.rejects(read(notes), /NOTES: line 1: a quote is not closed/);
});
