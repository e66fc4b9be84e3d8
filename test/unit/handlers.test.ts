// Handlers that were notified and never ran, and how a playbook is laid over a log to find them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compareRuns } from '../../source/analysis/comparison.ts';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { exactlyPending } from '../../source/analysis/owed.ts';
import { endingOf } from '../../source/diagnosis/ending/ending.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { consulted, logOf, say } from '../support/project.ts';

const pendingOf = (run) =>
  exactlyPending(run)
    ?.map(({ name, hosts }) => `${name}: ${hosts}`)
    .join('; ') ?? null;

const COPY = say('Copy', { notify: 'Restart it' });
const CHECK = say('Check');
const site = (tasks, more = {}) => ({
  'site.yml': [{ name: 'Site', hosts: 'all', tasks, handlers: [say('Restart it')], ...more }],
});
const LOST = ['PLAY Site', 'Copy | a:c b:c', 'Check | a:F b:.', 'HANDLER Restart it | b:c'];
const inRole = (role, lines = LOST) => lines.map((line) => line.replace(/^(HANDLER )?(?!PLAY)/, `$1${role} : `));
const role = (folder) => ({
  [`${folder}/tasks/main.yml`]: [COPY, CHECK],
  [`${folder}/handlers/main.yml`]: [say('Restart it')],
});

for (const [what, files, log, expected] of [
  ['a failure before the flush', site([COPY, CHECK]), LOST, 'Restart it: a'],
  ['no change', site([COPY, CHECK]), ['PLAY Site', 'Copy | a:. b:.', 'Check | a:F b:.'], ''],
  [
    'flush_handlers before the failure',
    site([COPY, { meta: 'flush_handlers' }, CHECK]),
    ['PLAY Site', 'Copy | a:c', 'meta', 'HANDLER Restart it | a:c', 'Check | a:F'],
    '',
  ],
  [
    'a second change after the flush',
    site([say('Copy more', { notify: 'Restart it' }), CHECK], { pre_tasks: [COPY] }),
    ['PLAY Site', 'Copy | a:c', 'HANDLER Restart it | a:c', 'Copy more | a:c', 'Check | a:F'],
    'Restart it: a',
  ],
  ['--force-handlers', site([COPY, CHECK]), ['PLAY Site', 'Copy | a:c', 'Check | a:F', 'HANDLER Restart it | a:c'], ''],
  [
    'a host that the handler cannot reach',
    site([COPY]),
    ['PLAY Site', 'Copy | a:c', 'HANDLER Restart it | a:U'],
    'Restart it: a',
  ],
  [
    'end_host in a run that passes',
    site([COPY, { meta: 'end_host' }, CHECK]),
    ['PLAY Site', 'Copy | a:c', 'meta'],
    'Restart it: a',
  ],
  [
    'a topic',
    site([say('Copy', { notify: 'web' }), CHECK], {
      handlers: [say('Stop it', { listen: 'web' }), say('Start it', { listen: ['web'] })],
    }),
    ['PLAY Site', 'Copy | a:c', 'Check | a:F'],
    'Stop it: a; Start it: a',
  ],
  [
    'a handler that notifies another',
    site([COPY], {
      handlers: [say('Restart it', { notify: 'Warm it' }), say('Test it', { listen: 'Restart it' }), say('Warm it')],
    }),
    ['PLAY Site', 'Copy | a:c', 'HANDLER Restart it | a:c', 'HANDLER Test it | a:F'],
    'Warm it: a',
  ],
  ['notify on a block', site([{ block: [say('Copy')], notify: 'Restart it' }, CHECK]), LOST, 'Restart it: a'],
  [
    'notify by an alias',
    {
      'site.yml':
        '- name: Site\n  hosts: all\n  vars:\n    common: &common {notify: Restart it}\n  tasks:\n    - {name: Copy, ping: , <<: *common}\n    - {name: Check, ping: }\n  handlers:\n    - {name: Restart it, ping: }\n',
    },
    LOST,
    'Restart it: a',
  ],
  [
    'a role',
    { ...site([], { roles: ['web'], handlers: [] }), ...role('roles/web') },
    inRole('web'),
    'web : Restart it: a',
  ],
  [
    "a role's dependency",
    {
      ...site([], { roles: [{ role: 'top' }], handlers: [] }),
      'roles/top/meta/main.yml': { dependencies: ['web'] },
      ...role('roles/web'),
    },
    inRole('web'),
    'web : Restart it: a',
  ],
  [
    'a role on the roles_path',
    { 'plays/site.yml': site([{ import_role: { name: 'web' } }], { handlers: [] })['site.yml'], ...role('vendor/web') },
    inRole('web'),
    'web : Restart it: a',
  ],
  [
    "a collection's role",
    {
      ...site([], { roles: ['acme.shop.web'], handlers: [] }),
      ...role('collections/ansible_collections/acme/shop/roles/web'),
    },
    inRole('acme.shop.web'),
    'acme.shop.web : Restart it: a',
  ],
  [
    'include_role in the older form',
    { ...site([{ include_role: 'name=web' }], { handlers: [] }), ...role('roles/web') },
    ['PLAY Site', 'include_role : web', ...inRole('web').slice(1)],
    'web : Restart it: a',
  ],
  [
    'templated includes with tasks of one name',
    {
      ...site([{ name: 'Load', include_tasks: '{{ family }}.yml' }, CHECK]),
      'deb.yml': [COPY],
      'rpm.yml': [say('Copy')],
    },
    ['PLAY Site', 'Load | a=/srv/rpm.yml b=/srv/deb.yml', 'Copy | a:c', 'Copy | b:c', 'Check | a:F b:F'],
    'Restart it: b',
  ],
  [
    'tasks of one name',
    site([say('Copy'), COPY, CHECK]),
    ['PLAY Site', 'Copy | a:c b:.', 'Copy | a:. b:c', 'Check | a:F b:F'],
    'Restart it: b',
  ],
  [
    'a templated name',
    site([{ ...COPY, name: 'Copy {{ file }}' }, CHECK]),
    ['PLAY Site', 'Copy app.conf | a:c', 'Check | a:F'],
    'Restart it: a',
  ],
  ['tags that left a task out', site([COPY, say('Slow', { tags: 'slow' }), CHECK]), LOST, 'Restart it: a'],
  [
    'hidden results, after a flush',
    site([CHECK], { pre_tasks: [COPY] }),
    ['PLAY Site', 'Copy | a:c', 'HANDLER Restart it | a:o', 'Check | a:F'],
    '',
  ],
  [
    'hidden results, before a flush',
    site([say('Ask'), COPY, CHECK]),
    ['PLAY Site', 'Ask | a:o', 'Copy | a:c', 'Check | a:F'],
    'Restart it: a',
  ],
  [
    'a flush that tags left out',
    site([{ ...COPY, tags: 'web' }, { meta: 'flush_handlers' }, { ...CHECK, tags: 'web' }]),
    LOST,
    'Restart it: a',
  ],
  [
    'a loop over roles that the log does not print',
    {
      ...site([{ name: 'Each', include_role: { name: '{{ item }}' }, loop: ['web'] }], { handlers: [] }),
      ...role('roles/web'),
    },
    ['PLAY Site', 'Each', ...inRole('web').slice(1)],
    'web : Restart it: a',
  ],
  [
    'an include of what a loop finds',
    {
      ...site([{ name: 'Load', include_tasks: '{{ item }}', with_first_found: ['deb.yml'] }, CHECK]),
      'deb.yml': [COPY],
    },
    logOf(['PLAY Site', 'Load | a=/srv/deb.yml', 'Copy | a:c', 'Check | a:F']).replace(
      'for a',
      'for a => (item=/srv/deb.yml)',
    ),
    'Restart it: a',
  ],
  [
    'a templated handler',
    site([say('Copy', { notify: 'Restart {{ it }}' }), CHECK], { handlers: [say('Restart {{ it }}')] }),
    LOST,
    'Restart it: a',
  ],
  ['a dry run', site([COPY, CHECK]), `$ ansible-playbook --check site.yml\n${logOf(LOST)}`, ''],
])
  test(`pending handlers with ${what}`, async () =>
    assert.equal(pendingOf((await consulted(files, log)).run), expected));

for (const [what, files, log, reason] of [
  ['a task has been renamed', site([{ ...COPY, name: 'Write' }, CHECK]), LOST, /has no task "Copy"/],
  ['a task has been added', site([COPY, say('New'), CHECK]), LOST, /a task that the run did not: "New"/],
  ['the tasks have changed places', site([CHECK, COPY]), LOST, /has no task "Check"/],
  [
    'a play has been added',
    { 'site.yml': [...site([COPY, CHECK])['site.yml'], { name: 'More', hosts: 'all' }] },
    LOST,
    /a play that the run did not/,
  ],
  [
    'a notify has been added',
    site([COPY, CHECK]),
    LOST.slice(0, -1),
    /a handler that it notifies in the playbook did not run/,
  ],
  ['a notify has been taken out', site([say('Copy'), CHECK]), LOST, /nothing in the playbook notifies/],
  [
    'the task has moved from the line that the log gives',
    site([COPY, CHECK]),
    logOf(LOST).replace('changed: [a]', 'task path: /srv/site.yml:90\nchanged: [a]'),
    /has no task "Copy"/,
  ],
  [
    'a template hides the handler',
    site([say('Copy', { notify: '{{ which }}' }), CHECK]),
    LOST,
    /whose name is a template/,
  ],
  [
    'a role is not in the project',
    site([], { roles: ['galaxy.web'] }),
    inRole('galaxy.web'),
    /does not show which handlers/,
  ],
  [
    'a file has a syntax error',
    { ...site([{ import_tasks: 'a.yml' }]), 'a.yml': '- name: Copy\n  ping: [\n' },
    LOST,
    /does not show which handlers/,
  ],
  [
    'hidden results may hold a forced handler',
    site([say('Ask'), COPY, CHECK], { force_handlers: true }),
    ['PLAY Site', 'Ask | a:o', 'Copy | a:c', 'Check | a:F'],
    /hides results/,
  ],
  ['the log just ends', site([COPY, CHECK]), logOf(LOST.slice(0, 2), { hasRecap: false }), /ends before the run does/],
  [
    'two playbooks fit, and differ',
    { ...site([COPY, CHECK]), 'other.yml': site([say('Copy'), CHECK])['site.yml'] },
    LOST,
    /all fit the log/,
  ],
])
  test(`pending handlers are not known where ${what}`, async () => {
    const { run } = await consulted(files, log);
    assert.equal(pendingOf(run), null);
    assert.match([...run.mismatches, endingOf(run).lostHandlers()?.doubt].join(), reason);
  });

test("a project that is not the run's is passed over without a word", async () => {
  const { run } = await consulted(
    {
      'site.yml': [
        { hosts: '{{ target }}', roles: ['elsewhere'] },
        { name: 'Other', hosts: 'all' },
      ],
    },
    LOST,
  );
  assert.deepEqual([run.plays.length, run.plan, run.mismatches], [1, null, []]);
});

test('files that include themselves, and aliases that multiply, come to an end', async () => {
  const levels = Array.from({ length: 12 }, (_, at) => `    - &l${at + 1} {block: [${`*l${at}, `.repeat(9)}]}\n`).join(
    '',
  );
  const huge = await consulted(
    { 'site.yml': `- name: Site\n  hosts: all\n  tasks:\n    - &l0 {name: Copy, ping: }\n${levels}` },
    LOST,
  );
  assert.match(huge.run.mismatches[0], /more than 100,000 tasks/);
  const looped = await consulted(
    { ...site([{ import_tasks: 'a.yml' }]), 'a.yml': [COPY, CHECK, { import_tasks: 'a.yml' }] },
    LOST,
  );
  assert.equal(pendingOf(looped.run), 'Restart it: a');
});

test('a comparison keeps a handler pending until a later run has run it', async () => {
  const pendingAfter = async (log) => {
    const { store } = await consulted(site([COPY, CHECK]), LOST, log);
    const { changes } = await compareRuns(...store.runs, NO_FILTER, UNPACED);
    return changes.filter(({ kind }) => kind === 'handler-pending').map(({ handler, hosts }) => `${handler}: ${hosts}`);
  };
  const restarted = ['PLAY Site', 'Copy | a:c', 'Check | a:.', 'HANDLER Restart it | a:c'];
  assert.deepEqual(await pendingAfter(['PLAY Site', 'Copy | a:.', 'Check | a:.']), ['Restart it: a']);
  assert.deepEqual(await pendingAfter(`$ ansible-playbook -C site.yml\n${logOf(restarted)}`), ['Restart it: a']);
  assert.deepEqual(await pendingAfter(['PLAY By hand', 'Restart it | b:c']), ['Restart it: a']);
  assert.deepEqual(await pendingAfter(['PLAY By hand', 'Restart it | a:c']), []);
  assert.deepEqual(await pendingAfter(restarted), []);
});
