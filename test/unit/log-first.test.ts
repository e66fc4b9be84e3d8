// What the log shows is true, and the playbook may only add to it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { remarksOnStates } from '../../source/analysis/hosts/words.ts';
import { exactlyPending, stillPending } from '../../source/analysis/owed.ts';
import { endingOf } from '../../source/diagnosis/ending/ending.ts';
import { caveatsOf, statusOf } from '../../source/diagnosis/verdict.ts';
import { describePlace, findPlaces } from '../../source/project/places.ts';
import { plain } from '../../source/util/sentence.ts';
import { consulted, jsonLogOf, logOf, say, withVersion } from '../support/project.ts';
import { banner, failure, play, runOf } from '../support/read.ts';

const one = (more, ...tasks) => ({ 'site.yml': [{ name: 'One', hosts: 'all', ...more, tasks }] });
const retryOf = async (files, log) => {
  const { run } = await consulted(files, log);
  assert.deepEqual([endingOf(run).evidence, run.mismatches], ['playbook', []]);
  return endingOf(run).retryHosts().join();
};
const pendingOf = async (files, log) =>
  exactlyPending((await consulted(files, log)).run)?.map(({ name, hosts }) => `${name}: ${hosts}`);
const FATAL = { any_errors_fatal: true };
const FAILS = ['PLAY One', 'Ask | a:F b:.'];
const GUARDED = { block: [say('Try')], always: [say('Unlock')] };
const UNLOCKED = ['PLAY One', 'Try | a:F b:.', 'Unlock | a:. b:.'];
const fourCounters = (text) => text.replaceAll(/ +skipped=.*/g, '');
const cfg = (text) => ({ 'ansible.cfg': `[defaults]\n${text}\n` });

for (const [what, files, log, expected] of [
  ['any_errors_fatal, and a host that went on', one(FATAL, say('Ask'), say('More')), [...FAILS, 'More | b:.'], 'a'],
  [
    'any_errors_fatal, and a later batch',
    one({ ...FATAL, serial: 2 }, say('Ask')),
    [...FAILS, 'PLAY One', 'Ask | c:.'],
    'a',
  ],
  ['any_errors_fatal, and no later batch', one({ ...FATAL, serial: 2 }, say('Ask')), FAILS, 'a,b'],
  ['run_once, and results from two hosts', one({}, say('Ask', { run_once: true })), FAILS, 'a'],
  ['run_once on a block, and the same', one({}, { block: [say('Ask')], run_once: true }), FAILS, 'a'],
  ['max_fail_percentage, and no banner of an abort', one({ max_fail_percentage: 0 }, say('Ask')), FAILS, 'a'],
  [
    'any_errors_fatal in ansible.cfg',
    { ...one({}, say('Ask')), ...cfg('Any_Errors_Fatal: Yes ; strict') },
    FAILS,
    'a,b',
  ],
  [
    'the same, turned off by the play',
    { ...one({ any_errors_fatal: false }, say('Ask')), ...cfg('any_errors_fatal=1') },
    FAILS,
    'a',
  ],
  [
    'the same, in a comment or another section',
    { ...one({}, say('Ask')), ...cfg('#any_errors_fatal=1\n[x]\nany_errors_fatal=1') },
    FAILS,
    'a',
  ],
  [
    'the same, under the free strategy',
    { ...one({}, say('Ask')), ...cfg('any_errors_fatal=1\nstrategy=free') },
    FAILS,
    'a',
  ],
  [
    'the same, beside a playbook in a folder',
    { 'ops/site.yml': one({}, say('Ask'))['site.yml'], 'ops/ansible.cfg': cfg('any_errors_fatal=on')['ansible.cfg'] },
    FAILS,
    'a,b',
  ],
  [
    'the same, where another ansible.cfg may be the one',
    {
      'ops/site.yml': one({}, say('Ask'))['site.yml'],
      'ops/ansible.cfg': '[defaults]\n',
      ...cfg('any_errors_fatal=on'),
    },
    FAILS,
    'a',
  ],
  [
    'the same, turned off by the command',
    { ...one({}, say('Ask')), ...cfg('any_errors_fatal=1') },
    `$ ANSIBLE_ANY_ERRORS_FATAL=0 ansible-playbook site.yml\n${logOf(FAILS)}`,
    'a',
  ],
  [
    'the same, in the file that ANSIBLE_CONFIG names',
    { ...one({}, say('Ask')), 'ci.cfg': '[defaults]\nany_errors_fatal=1' },
    `$ ANSIBLE_CONFIG=ci.cfg ansible-playbook site.yml\n${logOf(FAILS)}`,
    'a,b',
  ],
])
  test(`the retry list with ${what}`, async () => assert.equal(await retryOf(files, log), expected));

// The json callback prints no banner, so only the playbook tells. One host of four is 25%.
for (const [most, expected] of [
  [24, 'a,b,c,d'],
  [24.9, 'a,b,c,d'],
  [25, 'a'],
  [26, 'a'],
])
  test(`one failure in four ${expected === 'a' ? 'does not exceed' : 'exceeds'} a max_fail_percentage of ${most}`, async () =>
    assert.equal(
      await retryOf(one({ max_fail_percentage: most }, say('Ask')), jsonLogOf(['PLAY One', 'Ask | a:F b:. c:. d:.'])),
      expected,
    ));

test('a later batch rules out an abort by max_fail_percentage', async () => {
  const log = jsonLogOf(['PLAY One', 'Ask | a:F b:U c:.', 'PLAY One', 'Ask | d:.']);
  assert.equal(await retryOf(one({ max_fail_percentage: 0, serial: 3 }, say('Ask')), log), 'a,b');
});

test('any_errors_fatal acts despite an always section from 2.17 on', async () => {
  const files = one(FATAL, GUARDED);
  assert.equal(await retryOf(files, withVersion('2.16.3', UNLOCKED)), 'a');
  assert.equal(await retryOf(files, withVersion('2.17.0', UNLOCKED)), 'a,b');
  assert.equal(await retryOf(files, UNLOCKED), 'a');
  const block = '[ERROR]: Task failed: Action failed: no space left\n\nfatal:';
  assert.equal(await retryOf(files, logOf(UNLOCKED).replace('fatal:', block)), 'a,b');
});

const role = (name, more = {}, handler = {}) => ({
  [`roles/${name}/tasks/main.yml`]: [say('Copy', more)],
  [`roles/${name}/handlers/main.yml`]: [say('Restart it', handler)],
});
const BOTH = ['PLAY One', 'app : Copy | a:c', 'myapp : Copy | a:c', 'Ask | a:F'];
const twoRoles = (first, second, handler?) => ({
  ...one({ roles: ['app', 'myapp'] }, say('Ask')),
  ...role('app', { notify: first }, handler),
  ...role('myapp', { notify: second }, handler),
});

test('a topic wakes one listener of each name from 2.16 on', async () => {
  const files = twoRoles('new settings', [], { listen: 'new settings' });
  assert.deepEqual(await pendingOf(files, withVersion('2.14.18', BOTH)), [
    'app : Restart it: a',
    'myapp : Restart it: a',
  ]);
  assert.deepEqual(await pendingOf(files, withVersion('2.15.2', BOTH)), [
    'app : Restart it: a',
    'myapp : Restart it: a',
  ]);
  assert.deepEqual(await pendingOf(files, withVersion('2.16.0', BOTH)), ['myapp : Restart it: a']);
  assert.deepEqual(await pendingOf(files, [...BOTH.slice(0, 3), 'Ask | a:.', 'HANDLER myapp : Restart it | a:c']), []);
});

test('a handler is known by its full name', async () => {
  assert.deepEqual(await pendingOf(twoRoles('app : Restart it', []), BOTH), ['app : Restart it: a']);
  const files = { ...twoRoles('myapp : Restart it', []), ...one({ roles: ['myapp', 'app'] }, say('Ask')) };
  assert.deepEqual(await pendingOf(files, [BOTH[0], BOTH[2], BOTH[1], BOTH[3]]), ['myapp : Restart it: a']);
});

test("one role's handler does not make up for another's", async () => {
  const after = async (line) => {
    const { store } = await consulted(twoRoles('app : Restart it', 'myapp : Restart it'), BOTH, ['PLAY Mend', line]);
    return stillPending(store.runs[0], store.runs.slice(1)).map(({ name }) => name);
  };
  assert.deepEqual(await after('HANDLER app : Restart it | a:c'), ['myapp : Restart it']);
  assert.deepEqual(await after('Restart it | a:c'), ['app : Restart it', 'myapp : Restart it']);
});

test('a handler whose banner has nothing under it was reached by the hosts still going', async () => {
  const files = one({ handlers: [say('Reload')] }, say('Copy', { notify: 'Reload' }), say('Ask'));
  assert.deepEqual(await pendingOf(files, ['PLAY One', 'Copy | a:c b:c', 'Ask | a:F b:.', 'HANDLER Reload']), [
    'Reload: a',
  ]);
});

test('a recap with four counters does not show whether skips are hidden', async () => {
  const files = one({ handlers: [say('Reload', { when: 'is_live' })] }, say('Copy', { notify: 'Reload' }));
  const log = logOf(['PLAY One', 'Copy | a:c b:c', 'HANDLER Reload | b:c']);
  assert.deepEqual([await pendingOf(files, fourCounters(log)), await pendingOf(files, log)], [[], undefined]);
});

test('a host that got past the last flush has not lost a handler that another notified', async () => {
  const files = one(
    { handlers: [say('Cycle', { notify: 'Reload' }), say('Reload')] },
    say('Copy', { notify: 'Cycle' }),
  );
  const { run } = await consulted(files, ['PLAY One', 'Copy | a:c', 'HANDLER Cycle | a:c']);
  assert.deepEqual(endingOf(run).lostHandlers(), {
    handlers: [],
    doubt: '"Cycle" reported a change, but a handler that it notifies in the playbook did not run',
  });
});

test("a task's results under a handler's name leave the handlers unknown", async () => {
  const files = one({ handlers: [say('Reload')] }, say('Copy', { notify: 'Reload' }), say('Ask'));
  const { run } = await consulted(files, ['PLAY One', 'Copy | a:c b:s', 'Reload | a:c', 'Ask | a:F b:.']);
  const doubt = `Ansible seems to have printed another task's results under "Reload"`;
  assert.equal(endingOf(run).lostHandlers()?.doubt, doubt);
});

test('a banner with nothing under it uses up its task, so that the next of that name is the next task', async () => {
  const files = one(
    { handlers: [say('Reload')] },
    say('Ask'),
    say('Copy'),
    say('Copy', { notify: 'Reload' }),
    say('End'),
  );
  assert.deepEqual(await pendingOf(files, ['PLAY One', 'Ask | a:.', 'Copy', 'Copy | a:c', 'End | a:F']), ['Reload: a']);
});

test('2.0 to 2.2 call the gathering of facts "setup"', async () =>
  assert.equal(await retryOf(one({}, say('Ask')), ['PLAY One', 'setup | a:. b:.', FAILS[1]]), 'a'));

test('a banner may show the arguments of its task', async () =>
  assert.equal(await retryOf(one({}, say('Ask')), ['PLAY One', 'Ask msg=hello, verbosity=0 | a:F b:.']), 'a'));

test("a log with only the gathering of facts fits by its group's name, unless that is all", async () => {
  const playbooksFor = async (hosts) =>
    (await consulted({ 'site.yml': [{ hosts, tasks: [say('Ask')] }] }, [`PLAY ${hosts}`, 'Gathering Facts | a:U'])).run
      .plan?.playbooks;
  assert.deepEqual([await playbooksFor('mills'), await playbooksFor('all')], [['site.yml'], undefined]);
});

test('of several playbooks that fit, only the plays that all have are said never to have started', async () => {
  const book = (name) => [...one({}, say('Ask'))['site.yml'], { name, hosts: 'all' }, { name: 'Tidy', hosts: 'all' }];
  const { run } = await consulted({ 'a.yml': book('Raise'), 'b.yml': book('Lower') }, ['PLAY One', 'Ask | a:F']);
  assert.deepEqual(
    endingOf(run)
      .playsNotStarted()
      ?.map(({ name }) => name),
    ['Tidy'],
  );
});

test('a limit of ours is not called a change', async () => {
  const levels = Array.from({ length: 7 }, (_, at) => `    - &l${at + 1} {block: [${`*l${at}, `.repeat(9)}]}\n`);
  const remarksFor = async (files, log = FAILS) => remarksOnStates((await consulted(files, log)).run).map(plain)[0];
  assert.equal(
    await remarksFor({
      'site.yml': `- name: One\n  hosts: all\n  tasks:\n    - &l0 {name: Ask, ping: }\n${levels.join('')}`,
    }),
    'site.yml has more than 100,000 tasks in a play, which is the limit, so playbill does not use "One".',
  );
  assert.equal(
    await remarksFor({ 'site.yml': [...one({}, say('Ask'))['site.yml'], { import_playbook: '{{ next }}.yml' }] }, [
      ...FAILS,
      'PLAY Two',
    ]),
    'site.yml imports {{ next }}.yml, which playbill cannot follow.',
  );
});

const sourcesOf = async (files, log) => {
  const { run, project } = await consulted(files, log);
  return (await findPlaces(project, run.failures()[0] ?? run.errors[0])).map((place) =>
    [describePlace(place), place.remark].filter(Boolean).join('; '),
  );
};

test('the source is listed for each of several playbooks that fit', async () => {
  const files = { 'a.yml': one({}, say('Ask'))['site.yml'], 'b.yml': one({ become: true }, say('Ask'))['site.yml'] };
  assert.deepEqual(await sourcesOf(files, FAILS), ['a.yml:4', 'b.yml:5']);
});

test('of two tasks with one name in an included file or under one tag, the first to run is the first', async () => {
  const included = { ...one({}, { name: 'Load', include_tasks: 'a.yml' }), 'a.yml': [say('Ask'), say('Ask')] };
  assert.deepEqual(await sourcesOf(included, ['PLAY One', 'Load | a=/s/a.yml', 'Ask | a:F']), ['a.yml:1']);
  assert.deepEqual(await sourcesOf(one({ tags: 'web' }, say('Ask'), say('Ask')), ['PLAY One', 'Ask | a:F']), [
    'site.yml:5',
  ]);
});

test('a line that has changed since the error quoted it is not the source', async () => {
  const quoting = (line) =>
    `The error appears to be in '/s/vars.yml': line 2, column 1, but may\n\nThe offending line appears to be:\n\na: 1\n${line}\n^ here\n`;
  const files = { 'vars.yml': 'a: 1\nport: 80\n' };
  const changed = ['vars.yml; the log gives line 2, which has changed since'];
  assert.deepEqual(await sourcesOf(files, `ERROR! Syntax Error\n\n${quoting('port: 80')}`), ['vars.yml:2']);
  assert.deepEqual(await sourcesOf(files, `ERROR! Syntax Error\n\n${quoting('port: ***')}`), ['vars.yml:2']);
  assert.deepEqual(await sourcesOf(files, `ERROR! Syntax Error\n\n${quoting('port 80')}`), changed);
  assert.deepEqual(await sourcesOf(files, play('One', ['Ask', failure('a', { msg: quoting('port 80') })])), changed);
});

const STOPS_AT_INCLUDE = ['PLAY One', 'Ask | a:. b:.', 'include_role : extras'];

for (const [what, log, status] of [
  ['the log stops there', logOf(STOPS_AT_INCLUDE), 'incomplete'],
  ['it is the only task', logOf(['PLAY One', 'ansible.builtin.include_role : extras']), 'incomplete'],
  [
    'only a host that skipped it goes on',
    logOf([...STOPS_AT_INCLUDE.slice(0, 2), 'include_role : extras | b:-', 'More | b:.']),
    'incomplete',
  ],
  [
    'the json callback has results for it',
    jsonLogOf([...STOPS_AT_INCLUDE.slice(0, 2), 'include_role : extras | a:i b:i']),
    'incomplete',
  ],
  [
    'the recap counts those results',
    jsonLogOf([...STOPS_AT_INCLUDE.slice(0, 2), 'include_role : extras | a:I b:I']),
    'ok',
  ],
  ['the hosts go on', logOf([...STOPS_AT_INCLUDE, 'More | a:. b:.']), 'ok'],
  ['every host skipped it', logOf([...STOPS_AT_INCLUDE.slice(0, 2), 'include_role : extras | a:- b:-']), 'ok'],
  ['the results of its tasks are hidden', logOf([...STOPS_AT_INCLUDE, 'extras : Copy | a:s b:s']), 'ok'],
  ['standard error was kept', `[WARNING]: No inventory was parsed\n${logOf(STOPS_AT_INCLUDE)}`, 'ok'],
  ['2.16 ran it', withVersion('2.16.3', STOPS_AT_INCLUDE), 'incomplete'],
  ['2.17 ran it, which would have shown a failure', withVersion('2.17.0', STOPS_AT_INCLUDE), 'ok'],
])
  test(`an include_role that brought nothing in is ${status} where ${what}`, async () => {
    const run = await runOf(log);
    assert.deepEqual([run.status, run.caveats.join().includes('If its role is missing')], [status, status !== 'ok']);
  });

test('the playbook knows an include that has a name, and a role that has no tasks', async () => {
  const files = one({}, say('Ask'), { name: 'Add the extras', include_role: { name: 'extras' } }, say('More'));
  const { run } = await consulted(files, ['PLAY One', 'Ask | a:.', 'Add the extras']);
  assert.deepEqual([statusOf(run), run.mismatches], ['incomplete', []]);
  assert.match(caveatsOf(run)[0], /no task from the include "Add the extras"/);
  const empty = { ...one({}, say('Ask'), { include_role: { name: 'extras' } }), 'roles/extras/tasks/main.yml': '[]' };
  assert.equal(statusOf((await consulted(empty, STOPS_AT_INCLUDE)).run), 'ok');
});

test('an error under the task before a hidden include does not stop the hosts of an earlier batch', async () => {
  const [start, end] = logOf(['PLAY One', 'Copy | a:c', 'Add | a:s', 'PLAY One', 'Copy | b:c', 'Add']).split(
    /(?=\nTASK \[Add)/,
  );
  assert.deepEqual((await runOf(`${start}ERROR! the role 'extras' was not found in /srv/roles\n${end}`)).retry_hosts, [
    'b',
  ]);
});

test('a lone failure in the json callback may be a handler, if only its host had a change', async () => {
  const retried = async (mark) =>
    (await runOf(jsonLogOf(['PLAY One', `Copy | a:${mark} b:.`, 'Reload | a:F']))).retry_hosts;
  assert.deepEqual([await retried('c'), await retried('.')], [['a'], ['a', 'b']]);
});

const withRow = (result, row) => play('One', ['Ask', ...result]) + `${banner('PLAY RECAP')}a : ${row}\n`;

test('only a recap with no count of skips leaves out the change of an ignored failure', async () => {
  const ignored = [failure('a', { changed: true, msg: 'no' }), '...ignoring'];
  const agrees = async (row) => (await runOf(withRow(ignored, row))).recap_check.agrees;
  assert.equal(await agrees('ok=1 changed=0 unreachable=0 failed=0'), true);
  assert.equal(await agrees('ok=1 changed=0 unreachable=0 failed=0 skipped=0 rescued=0 ignored=1'), false);
});

test('a recap may count an unreachable host as skipped too, as 2.7 to 2.13 do', async () => {
  const gone = ['fatal: [a]: UNREACHABLE! => {"unreachable": true}'];
  const agrees = async (skipped) =>
    (await runOf(withRow(gone, `ok=0 changed=0 unreachable=1 failed=0 skipped=${skipped} rescued=0 ignored=0`)))
      .recap_check.agrees;
  assert.deepEqual([await agrees(1), await agrees(2)], [true, false]);
});
