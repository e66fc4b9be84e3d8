// Where each host stands, from a log and as much of the project as there is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mayMissHosts, widerLimit } from '../../source/analysis/rerun.ts';
import { endingOf } from '../../source/diagnosis/ending/ending.ts';
import { jobOf } from '../../source/diagnosis/jobs.ts';
import { caveatsOf, statusOf } from '../../source/diagnosis/verdict.ts';
import { consulted, logOf, say } from '../support/project.ts';
import { resultsOf, runOf } from '../support/read.ts';

const statesOf = (run) =>
  endingOf(run)
    .hosts()
    .map(({ host, state, isNamed }) => `${host}${isNamed ? '' : '?'} ${state}`)
    .sort()
    .join(', ');

const hosts = '[app]\na\nb\nc\nd\n[db]\ne\n';
const ROLL = { name: 'Roll', hosts: 'app', serial: 2, max_fail_percentage: 0, tasks: [say('Drain'), say('Deploy')] };
const TIDY = { name: 'Tidy', hosts: 'db', tasks: [say('Vacuum')] };
const PING = { name: 'Ping', hosts: 'all', tasks: [say('Ask')] };
const ABORTED = ['PLAY Roll', 'Drain | a:c b:c', 'Deploy | a:F b:.', 'ABORT'];
const PINGED = ['PLAY Ping', 'Ask | a:. b:. c:. d:. e:.'];
const one = (more, ...tasks) => ({ 'site.yml': [{ name: 'One', hosts: 'all', ...more, tasks }] });
const GUARDED = { block: [say('Try')], always: [say('Unlock')] };

for (const [what, files, log, expected] of [
  [
    'later batches and plays',
    { hosts, 'site.yml': [PING, ROLL, TIDY] },
    [...PINGED, ...ABORTED],
    'a failed, b stopped, c not-reached, d not-reached, e not-reached',
  ],
  [
    'hosts that only the inventory names',
    { hosts, 'site.yml': [ROLL, TIDY] },
    ABORTED,
    'a failed, b stopped, c? not-reached, d? not-reached, e? not-reached',
  ],
  [
    'a limit that an earlier play shows',
    { hosts, 'site.yml': [PING, ROLL] },
    ['PLAY Ping', 'Ask | a:. b:. d:.', ...ABORTED],
    'a failed, b stopped, d not-reached',
  ],
  [
    'no inventory',
    { 'site.yml': [PING, ROLL] },
    [...PINGED, ...ABORTED],
    'a failed, b stopped, c unknown, d unknown, e unknown',
  ],
  [
    'no inventory, and a play for all',
    { 'site.yml': [PING, ROLL, { ...TIDY, hosts: 'all' }] },
    [...PINGED, ...ABORTED],
    'a failed, b stopped, c not-reached, d not-reached, e not-reached',
  ],
  ['no project', {}, [...PINGED, ...ABORTED], 'a failed, b stopped, c unknown, d unknown, e unknown'],
  [
    'a templated pattern',
    { hosts, 'site.yml': [PING, ROLL, { ...TIDY, hosts: '{{ who }}' }] },
    [...PINGED, ...ABORTED],
    'a failed, b stopped, c not-reached, d not-reached, e unknown',
  ],
  [
    'an import that cannot be followed',
    { hosts, 'site.yml': [PING, ROLL, { import_playbook: '{{ next }}.yml' }] },
    [...PINGED, ...ABORTED],
    'a failed, b stopped, c not-reached, d not-reached, e unknown',
  ],
  [
    'two playbooks that start alike',
    { hosts, 'app.yml': [PING, ROLL], 'site.yml': [{ import_playbook: 'app.yml' }, TIDY] },
    [...PINGED, ...ABORTED],
    'a failed, b stopped, c not-reached, d not-reached, e unknown',
  ],
  [
    'the same, where the log names the playbook',
    { hosts, 'app.yml': [PING, ROLL], 'site.yml': [{ import_playbook: 'app.yml' }, TIDY] },
    `$ ansible-playbook app.yml\n${logOf([...PINGED, ...ABORTED])}`,
    'a failed, b stopped, c not-reached, d not-reached, e finished',
  ],
  [
    "another run's inventory",
    { hosts: '[app]\na\nb\nx\n', 'site.yml': [PING, ROLL] },
    [...PINGED, ...ABORTED],
    'a failed, b stopped, c unknown, d unknown, e unknown',
  ],
  [
    'a log that just ends',
    { hosts, 'site.yml': [PING, ROLL] },
    logOf([...PINGED, 'PLAY Roll', 'Drain | a:c b:c'], { hasRecap: false }),
    'a unknown, b unknown, c unknown, d unknown, e finished',
  ],
  [
    'hidden ok results',
    { hosts, 'site.yml': [PING, ROLL] },
    ['PLAY Ping', 'Ask | a:o b:o c:o d:o e:o', 'PLAY Roll', 'Drain | a:o b:o', 'Deploy | a:F b:o', 'ABORT'],
    'a failed, b stopped, c not-reached, d not-reached, e finished',
  ],
  [
    'a whole batch that is unreachable',
    { hosts, 'site.yml': [ROLL] },
    ['PLAY Roll', 'Drain | a:U b:U'],
    'a unreachable, b unreachable, c? not-reached, d? not-reached',
  ],
  ...[
    ['old_{{ os }}', 'db', 'not-reached'],
    ['old_{{ os }}', 'old_debian', 'unknown'],
    ['{{ tier }}', 'web', 'unknown'],
  ].map(([key, pattern, state]) => [
    `a later play for ${pattern}, and group_by ${key}`,
    {
      hosts,
      'site.yml': [
        { ...PING, tasks: [{ name: 'Ask', group_by: { key } }] },
        { ...ROLL, hosts: 'a,b' },
        { ...TIDY, hosts: `${pattern},c,d` },
      ],
    },
    [...PINGED, ...ABORTED],
    `a failed, b stopped, c not-reached, d not-reached, e ${state}`,
  ]),
  ['a last task that fails', one({}, say('Ask')), ['PLAY One', 'Ask | a:F b:.'], 'a failed, b finished'],
  ['the same with no project', {}, ['PLAY One', 'Ask | a:F b:.'], 'a failed, b unknown'],
  [
    'the same with any_errors_fatal',
    one({ any_errors_fatal: 'yes' }, say('Ask')),
    ['PLAY One', 'Ask | a:F b:.'],
    'a failed, b stopped',
  ],
  [
    'the same with a templated any_errors_fatal',
    one({ any_errors_fatal: '{{ strict }}' }, say('Ask'), say('More')),
    ['PLAY One', 'Ask | a:F b:.'],
    'a failed, b stopped',
  ],
  [
    'an end that the playbook does not explain',
    one({}, say('Ask'), say('More')),
    ['PLAY One', 'Ask | a:F b:.'],
    'a failed, b unknown',
  ],
  [
    'later tasks that tags may have left out',
    one({}, say('Ask'), say('More', { tags: ['never'] })),
    ['PLAY One', 'Ask | a:F b:.'],
    'a failed, b finished',
  ],
  [
    'any_errors_fatal in a block',
    one({}, { ...GUARDED, any_errors_fatal: true }, say('More')),
    ['PLAY One', 'Try | a:F b:.', 'Unlock | a:. b:.'],
    'a failed, b stopped',
  ],
  [
    'an older Ansible that goes on after the block',
    one({ any_errors_fatal: true }, GUARDED, say('More')),
    ['PLAY One', 'Try | a:F b:.', 'Unlock | a:. b:.', 'More | b:.'],
    'a failed, b finished',
  ],
  [
    'a failure in a role that is not at hand',
    one({ roles: ['galaxy.db'] }),
    ['PLAY One', 'galaxy.db : Try | a:F b:.'],
    'a failed, b unknown',
  ],
  [
    'any_errors_fatal in a block of an included file',
    { ...one({ any_errors_fatal: true }, { name: 'Load', include_tasks: 'a.yml' }), 'a.yml': [GUARDED, say('More')] },
    ['PLAY One', 'Load | a=/s/a.yml b=/s/a.yml', 'Try | a:F b:.', 'Unlock | a:. b:.'],
    'a failed, b unknown',
  ],
  [
    'a run_once task',
    one({}, say('Ask'), say('Migrate', { run_once: true })),
    ['PLAY One', 'Ask | a:. b:.', 'Migrate | a:F'],
    'a failed, b stopped',
  ],
  [
    'end_play',
    { hosts, 'site.yml': [{ ...ROLL, tasks: [say('Drain'), { meta: 'end_play' }] }] },
    ['PLAY Roll', 'Drain | a:. b:.', 'meta'],
    'a finished, b finished, c? not-reached, d? not-reached',
  ],
])
  test(`states with ${what}`, async () => assert.equal(statesOf((await consulted(files, log)).run), expected));

test('a task that was added since does not fail a run that passed', async () => {
  const rescued = { block: [say('Try')], rescue: [say('Mend')] };
  const { run } = await consulted(one({ any_errors_fatal: true }, rescued, say('Next'), say('New')), [
    'PLAY One',
    'Try | a:r b:.',
    'Mend | a:.',
    'Next | a:. b:.',
  ]);
  assert.deepEqual([run.plan !== null, statusOf(run)], [true, 'ok']);
});

for (const [action, isInDoubt] of [
  ['end_play', true],
  ['end_host', true],
  ['flush_handlers', false],
])
  test(`a rescue that ends with ${action} ${isInDoubt ? 'has a' : 'has no'} caveat`, async () => {
    const files = one({}, { block: [say('Try')], rescue: [say('Tell'), { meta: action }] });
    const { run } = await consulted(files, ['PLAY One', 'Try | a:r b:.', 'Tell | a:.', 'meta']);
    assert.deepEqual([run.plan !== null, statusOf(run)], [true, 'ok']);
    assert.equal(
      caveatsOf(run).some((caveat) => caveat.includes('the rescue of a ended the play')),
      isInDoubt,
    );
  });

for (const [what, play, task, isInDoubt] of [
  ['any_errors_fatal', { any_errors_fatal: true }, {}, true],
  ['any_errors_fatal on the task', {}, { any_errors_fatal: true }, true],
  ['neither', {}, {}, false],
])
  test(`a rescued failure with ${what} ${isInDoubt ? 'has a' : 'has no'} caveat`, async () => {
    const files = one(play, { block: [say('Try', task)], rescue: [say('Mend')] }, say('Next'));
    const { run } = await consulted(files, ['PLAY One', 'Try | a:r b:.', 'Mend | a:.', 'Next | a:. b:.']);
    assert.deepEqual([run.plan !== null, statusOf(run)], [true, 'ok']);
    assert.equal(caveatsOf(run).join().includes('any_errors_fatal or run_once failed on a,'), isInDoubt);
  });

test('a handler that is counted as rescued has a caveat', async () => {
  const run = await runOf(logOf(['PLAY One', 'Copy | a:c', 'HANDLER Restart | a:r', 'Mend | a:.']));
  assert.equal(run.status, 'ok');
  assert.match(run.caveats.join(), /A handler failed on a and was counted as rescued/);
});

test('a host that a missing role may have failed with no line is not called not reached', async () => {
  const play = { ...ROLL, tasks: [{ name: 'Extras', include_role: { name: 'gone' }, when: 'wanted' }] };
  const [start, end] = logOf(['PLAY Roll', 'Extras | a:- b:-', 'PLAY Roll', 'Extras | d:-', 'ABORT']).split(
    /(?=\nNO MORE)/,
  );
  const { run } = await consulted(
    { hosts, 'site.yml': [play] },
    `${start}ERROR! the role 'gone' was not found in /srv/roles\n${end}`,
  );
  assert.notEqual(run.plan, null);
  assert.match(statesOf(run), /c\? unknown/);
});

test('an abort that only a setting explains still leaves later batches unreached', async () => {
  const files = { hosts, 'site.yml': [PING, { ...ROLL, max_fail_percentage: undefined }] };
  const { run } = await consulted(files, [...PINGED, 'PLAY Roll', 'Drain | a:F b:.']);
  assert.equal(statesOf(run), 'a failed, b unknown, c not-reached, d not-reached, e finished');
});

test('a host that the log never names is in no limit, and makes the list a partial one', async () => {
  const { store, run } = await consulted({ hosts, 'site.yml': [ROLL, TIDY] }, ABORTED);
  assert.deepEqual(
    [endingOf(run).retryHosts(), widerLimit(store, run), mayMissHosts(store, run)],
    [['a', 'b'], null, true],
  );
});

test('hosts that were not reached keep the job failed until a later run passes on them', async () => {
  const files = { hosts, 'site.yml': [PING, ROLL] };
  const again = (...names) => {
    const all = names.map((name) => `${name}:.`).join(' ');
    return ['PLAY Ping', `Ask | ${all}`, 'PLAY Roll', `Drain | ${all}`, `Deploy | ${all}`];
  };
  const some = await consulted(files, [...PINGED, ...ABORTED], again('a', 'b'));
  assert.deepEqual(
    [jobOf(some.store, some.run).status, widerLimit(some.store, some.store.runs[0])],
    ['failed', '--limit c,d'],
  );
  const all = await consulted(files, [...PINGED, ...ABORTED], again('a', 'b'), again('c', 'd'));
  assert.equal(jobOf(all.store, all.run).status, 'ok');
});

test('a host that a second try never got to has not passed', async () => {
  const first = [...PINGED, 'PLAY Roll', 'Deploy | a:. b:. c:. d:F', 'After | a:. b:. c:.'];
  const { store } = await consulted({}, first, [...PINGED, ...ABORTED]);
  assert.deepEqual(jobOf(store, store.runs[0]).hostsToRetry(store.runs[0]), ['d']);
});

test('the playbook shows that an ignored unreachable host stopped a run with a clean recap', async () => {
  const log = logOf(['PLAY One', 'Ask | a:. b:.'])
    .replace('ok: [a]', 'fatal: [a]: UNREACHABLE! => {"unreachable": true}\n...ignoring')
    .replace('ignored=0', 'ignored=1');
  const { run } = await consulted(one({ any_errors_fatal: true }, say('Ask'), say('More')), log);
  assert.deepEqual([statusOf(run), endingOf(run).retryHosts()], ['failed', ['a', 'b']]);
  assert.match((await runOf(log)).caveats[0], /could not reach .*, and this was ignored/);
});

const unfinished = (...lines) => logOf(['PLAY One', ...lines], { hasRecap: false });

for (const [what, lines, isRescued] of [
  ['a task of its own', ['Try | a:F b:.', 'Mend | a:.', 'Next | b:.'], true],
  ['no other host to go by', ['Try | a:F', 'Mend | a:.'], true],
  ['nothing after it', ['Try | a:F b:.', 'Next | b:.'], false],
  ['a task that all hosts run, as in always', ['Try | a:F b:.', 'Unlock | a:. b:.'], false],
  ['a task of its own, and then no more', ['Try | a:F b:.', 'Mend | a:.', 'Next | b:.', 'More | b:.'], false],
])
  test(`with no recap, a failure followed by ${what} is ${isRescued ? 'probably' : 'not'} rescued`, async () => {
    const run = await runOf(unfinished(...lines));
    assert.deepEqual([resultsOf(run)[0].rescued, run.status], [isRescued, isRescued ? 'incomplete' : 'failed']);
    assert.equal(
      run.caveats.some((caveat) => caveat.includes('probably a rescue')),
      isRescued,
    );
  });

test('a later play shows a rescue for certain, unless it is the playbook started again', async () => {
  const start = unfinished('Try | a:F');
  const later = await runOf(start + logOf(['PLAY Two', 'Next | a:.'], { hasRecap: false }));
  assert.deepEqual([resultsOf(later)[0].rescued, later.caveats], [true, []]);
  assert.equal(resultsOf(await runOf(start + start))[0].rescued, false);
});

test('the playbook tells a rescue from always', async () => {
  const log = unfinished('Try | a:F', 'Unlock | a:.');
  assert.equal(statusOf((await consulted(one({}, GUARDED), log)).run), 'failed');
  assert.equal(
    statusOf((await consulted(one({}, { block: GUARDED.block, rescue: GUARDED.always }), log)).run),
    'incomplete',
  );
});

test('an interrupted run names the host that was hanging, and not the one that was rescued', async () => {
  const log = `${unfinished('Try | a:F b:. c:.', 'Mend | a:.', 'Wait | a:. c:.')} [ERROR]: User interrupted execution\n`;
  const [first, ...others] = endingOf((await consulted({}, log)).run).unfinishedHosts();
  assert.deepEqual(
    [first.host, first.hangingIn.name, others.map(({ hangingIn }) => hangingIn)],
    ['b', 'Wait', [null, null]],
  );
});
