// In one console log, or in files named together, a failure stands until a later run of its playbook passes on that host.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chosenJob } from '../../source/analysis/choice.ts';
import { openApp } from '../support/app.ts';
import { banner, failure, folderWith, inputOf, play, playbill, recap, saved, storeOf } from '../support/read.ts';

/** A run of one task. A host that starts with ! fails. */
function run(name, hosts, task = 'Try') {
  const all = hosts.split(' ').map((host) => [host.replace('!', ''), host.startsWith('!')]);
  const lines = all.map(([host, fails]) => (fails ? failure(host, { msg: `${name} broke` }) : `ok: [${host}]`));
  return (
    play(name, [task, ...lines]) +
    recap(Object.fromEntries(all.map(([host, fails]) => [host, fails ? { failed: 1 } : { ok: 1 }])))
  );
}
const echo = (words) => `+ ansible-playbook ${words}\n`;
const behind = (prefix, text) => text.replace(/^(?=.*\n)/gm, prefix);
const logged = (id, text) => behind(`2026-01-0${id} 02:00:00,000 p=${id} u=ops n=ansible | `, text);

async function verdict(...texts) {
  const job = chosenJob(await storeOf(...texts.map((text) => inputOf(text))), null);
  return [job.status, ...job.unresolved.flatMap((each) => job.hostsToRetry(each))].join(' ');
}

const FAILED = run('Web', '!a b');

for (const [what, texts, expected] of [
  ['a clean-up on the same host', [FAILED, run('Destroy', 'a b')], 'failed a'],
  ['the same playbook on other hosts', [FAILED, run('Web', 'b c')], 'failed a'],
  ['the same playbook on that host', [FAILED, run('Web', 'a')], 'ok'],
  ['a second try that mends one of two', [run('Web', '!a !b'), run('Web', 'a !b')], 'failed b b'],
  ['two tries that mend one each', [run('Web', '!a !b'), run('Web', 'a'), run('Web', 'b')], 'ok'],
  ['two playbooks that fail', [FAILED, run('Db', '!d'), run('Destroy', 'a')], 'failed a d'],
  [
    'another playbook with a play of the same name',
    [run('all', '!a', 'Migrate'), run('all', 'a', 'Notify')],
    'failed a',
  ],
  [
    'another file with the same tasks',
    [echo('eu/site.yml') + FAILED, echo('us/site.yml') + run('Web', 'a')],
    'failed a',
  ],
  ['the same file, edited', [echo('site.yml') + FAILED, echo('./site.yml') + run('Shop', 'a', 'New')], 'ok'],
  [
    'tags that leave the task out',
    [echo('site.yml') + FAILED, echo('site.yml -t x') + run('Web', 'a', 'X')],
    'failed a',
  ],
  ['another inventory', [echo('-i prod site.yml') + FAILED, echo('-i test site.yml') + run('Web', 'a')], 'failed a'],
  ['a dry run', [echo('site.yml') + FAILED, echo('site.yml --check') + run('Web', 'a')], 'failed a'],
  ['a real run after a dry one', [echo('site.yml -C') + FAILED, echo('site.yml') + run('Web', 'a')], 'ok'],
  ['a second try that is cut off', [FAILED, play('Web', ['Try', 'ok: [a]'])], 'failed a'],
  [
    'a syntax error that is mended',
    [`${echo('site.yml')}ERROR! no action in task\n`, echo('site.yml') + run('Web', 'a')],
    'ok',
  ],
  ['a syntax error in an unknown playbook', ['ERROR! no action in task\n', run('Web', 'a')], 'failed'],
  [
    'a killed run, tried again in part',
    [echo('a.yml') + play('Web', ['Try', 'ok: [a]', 'ok: [b]']), echo('a.yml') + run('Web', 'a')],
    'incomplete',
  ],
]) {
  test(`after ${what} the job is: ${expected}`, async () => {
    assert.equal(await verdict(texts.join('')), expected);
    assert.equal(await verdict(...texts), expected);
  });
}

const PASSED = run('Web', 'a');

for (const [first, second, expected] of [
  ['+ ansible-playbook -i common -i prod site.yml', '+ ansible-playbook -i common -i test site.yml', 'failed a'],
  ['+ ansible-playbook -bvi prod site.yml', '+ ansible-playbook -bvi test site.yml', 'failed a'],
  ['+ ansible-playbook --inv=prod site.yml', '+ ansible-playbook --inv=test site.yml', 'failed a'],
  ['+ ansible-playbook -i prod site.yml', '+ ansible-playbook site.yml', 'failed a'],
  ['+ ansible-playbook -i prod site.yml', '', 'failed a'],
  ['+ ansible-playbook site.yml db.yml', '+ ansible-playbook site.yml', 'failed a'],
  ['+ ansible-playbook site.yml -e @prod.yml', '+ ansible-playbook site.yml -e @test.yml', 'failed a'],
  [
    `+ ansible-playbook site.yml -e '{"a": 1, "b": 2}'`,
    `+ ansible-playbook site.yml -e '{"a": 1, "b": 3}'`,
    'failed a',
  ],
  ['+ ansible-playbook site.yml -e a=1 -e a=2', '+ ansible-playbook site.yml -e a=2 -e a=1', 'failed a'],
  [
    '+ ansible-playbook site.yml 2>&1 -e a=1 | tee log',
    '+ ansible-playbook site.yml 2>&1 -e a=2 | tee log',
    'failed a',
  ],
  ['+ ansible-playbook site.yml', '+ ansible-playbook site.yml -vC', 'failed a'],
  ['+ ansible-playbook site.yml', '+ ansible-playbook site.yml --che', 'failed a'],
  ['$ cd eu; ansible-playbook site.yml', '$ cd us; ansible-playbook site.yml', 'failed a'],
  ['+ cd eu\n+ ansible-playbook site.yml', '+ cd ../us\n+ ansible-playbook site.yml', 'failed a'],
  ['ops@jump:~/eu$ ansible-playbook site.yml', 'ops@jump:~/us$ ansible-playbook site.yml', 'failed a'],
  ["make: Entering directory '/srv/eu'", "make: Entering directory '/srv/us'", 'failed a'],
  ['+ ANSIBLE_INVENTORY=prod\n+ ansible-playbook site.yml', '+ ansible-playbook site.yml', 'failed a'],
  [
    '+ export AWS_PROFILE=prod\n+ ansible-playbook site.yml',
    '+ export AWS_PROFILE=test\n+ ansible-playbook site.yml',
    'failed a',
  ],
  ['+ . prod.env\n+ ansible-playbook site.yml', '+ . test.env\n+ ansible-playbook site.yml', 'failed a'],
  ["+ ssh eu 'ansible-playbook site.yml'", "+ ssh us 'ansible-playbook site.yml'", 'failed a'],
  [
    '##[group]Run ansible-playbook site.yml\nenv:\n  STAGE: prod\n##[endgroup]',
    '##[group]Run ansible-playbook site.yml\nenv:\n  STAGE: test\n##[endgroup]',
    'failed a',
  ],
  // A folder or a user that is named "ansible" is not the program.
  [
    '+ cd /srv/ansible && ansible-playbook -i prod site.yml',
    '+ cd /srv/ansible && ansible-playbook -i test site.yml',
    'failed a',
  ],
  [
    '+ cd ansible-playbook; ansible-playbook -e a=1 site.yml',
    '+ cd ansible-playbook; ansible-playbook -e a=2 site.yml',
    'failed a',
  ],
  [
    '+ sudo -u ansible ansible-playbook site.yml',
    '+ sudo -u ansible ansible-playbook site.yml --start-at-task X -l a',
    'ok',
  ],
  ['+ cd ansible && ansible-playbook -i prod site.yml', '+ cd ansible && ansible-playbook site.yml -vi prod', 'ok'],
  // The texts are equal, and the values may not have been.
  ['$ ansible-playbook -i "$STAGE" site.yml', '$ ansible-playbook -i "$STAGE" site.yml', 'failed a'],
  ['+ ansible-playbook site.yml -e stage=***', '+ ansible-playbook site.yml -e stage=***', 'failed a'],
  ['$ AWS_PROFILE=$stage ansible-playbook site.yml', '$ AWS_PROFILE=$stage ansible-playbook site.yml', 'failed a'],
  ['$ . $stage.env\n$ ansible-playbook site.yml', '$ . $stage.env\n$ ansible-playbook site.yml', 'failed a'],
  [
    '##[group]Run ansible-playbook site.yml\nenv:\n  AWS_ACCESS_KEY_ID: ***\n##[endgroup]',
    '##[group]Run ansible-playbook site.yml\nenv:\n  AWS_ACCESS_KEY_ID: ***\n##[endgroup]',
    'failed a',
  ],
  // This variable cannot choose other machines, whatever its value.
  ['$ PATH=$PATH:bin ansible-playbook site.yml', '$ PATH=$PATH:bin ansible-playbook site.yml', 'ok'],
  [`+ ansible-playbook site.yml -e '{`, `+ ansible-playbook site.yml -e '{`, 'failed a'],
  ['+ ansible-playbook -i prod/ site.yml', '+ /opt/bin/ansible-playbook ./site.yml -vvi./prod -l a -f 5', 'ok'],
  ['+ ansible-playbook site.yml -e a=1 -e b=2', "+ ansible-playbook --extra 'b=2 a=1' site.yml", 'ok'],
  ['+ ANSIBLE_INVENTORY=prod ansible-playbook site.yml', '+ timeout 10m ansible-playbook -i prod site.yml', 'ok'],
  ['+ ansible-playbook site.yml', '+ ANSIBLE_VERBOSITY=2 ansible-playbook site.yml > log', 'ok'],
  ['+ cd eu\n+ try=1\n+ ansible-playbook site.yml', '+ try=2\n+ ansible-playbook site.yml', 'ok'],
  ['+ cd eu\n+ ansible-playbook site.yml', '+ cd eu\n+ ansible-playbook site.yml', 'ok'],
]) {
  test(`after ${JSON.stringify(first)} fails and ${JSON.stringify(second)} passes, the job is: ${expected}`, async () => {
    assert.equal(await verdict(`${first}\n${FAILED}${second}\n${PASSED}`), expected);
  });
}

test('the options that -vvvv lists tell deployments apart too', async () => {
  const listed = (inventory, more = '') =>
    `${banner('PLAYBOOK: site.yml')}Positional arguments: site.yml\ntags: ('all',)\ninventory: ('/srv/common', '${inventory}')\n${more}`;
  const after = (...words) => verdict(listed('/srv/prod') + FAILED + listed(...words) + PASSED);
  assert.deepEqual(
    [
      await after('/srv/test'),
      await after('/srv/prod', "extra_vars: ('a=1',)\n"),
      await after('/srv/prod', 'subset: a\n'),
    ],
    ['failed a', 'failed a', 'ok'],
  );
});

test('in a folder or a log_path file, the last job has the runs that ended within the hour before it', async () => {
  const at = (clock, id, text) => behind(`2026-01-01 ${clock}:00,000 p=${id} u=ops n=ansible | `, text);
  const slowFailure =
    at('08:00', 1, play('Web', ['Try', failure('a', { msg: 'no' })])) + at('09:30', 1, recap({ a: { failed: 1 } }));
  const cleanUp = (clock) => at(clock, 3, run('Destroy', 'a'));
  for (const [logs, expected] of [
    [[slowFailure, cleanUp('10:29')], 'failed a'],
    [[slowFailure, cleanUp('10:31')], 'ok'],
    [[slowFailure, at('10:00', 2, run('Db', 'd')), cleanUp('10:45')], 'ok'],
    [[slowFailure, at('10:00', 2, PASSED), cleanUp('10:10')], 'ok'],
  ]) {
    assert.equal(await verdict(logs.join('')), expected);
    const folder = folderWith(Object.fromEntries(logs.map((text, index) => [`${index}.log`, text])));
    assert.equal(playbill(['--exit-code', folder]).status, expected === 'ok' ? 0 : 1);
  }
});

test('a command that could not be started fails its job, and is not a run to compare with', () => {
  const cwd = folderWith({ 'run.txt': PASSED });
  const statuses = [['cat', 'run.txt'], ['no-such-program'], ['cat', 'run.txt']].map(
    (words) => playbill(['run', '--out', 'out', ...words], { cwd }).status,
  );
  assert.deepEqual([statuses, playbill(['--exit-code', 'out'], { cwd }).status], [[0, 127, 0], 1]);
  const { stdout } = playbill(['--compare', 'out'], { cwd });
  assert.match(stdout, /run 1 of 3[^]*run 3 of 3/);
  assert.doesNotMatch(stdout, /run 2 of 3/);
});

test('a run is no retry of one that ran beside it, or after it', async () => {
  const [eu, us] = [behind('eu | ', run('Web', '!localhost')), behind('us | ', run('Web', 'localhost'))].map((text) =>
    text.split('\n'),
  );
  assert.equal(await verdict(eu.flatMap((line, at) => [line, us[at]]).join('\n')), 'failed localhost');
  const on = (day, text) => behind(`2026-01-0${day}T10:00:00Z `, text);
  assert.equal(await verdict(on(2, FAILED), on(1, run('Web', 'a'))), 'failed a');
  assert.equal(await verdict(on(2, run('Web', 'a')), on(1, FAILED)), 'ok');
});

const JOB = FAILED + run('Destroy', 'localhost');

test('inputs that span time go by their last run', async () => {
  const week = logged(1, FAILED) + logged(2, run('Db', 'd'));
  assert.equal(await verdict(week), 'ok');
  assert.equal(await verdict(logged(1, FAILED), run('Db', 'd')), 'failed a');
  const status = (...args) => playbill(['--summary', '--exit-code', ...args]).status;
  const folder = folderWith({ '1.log': FAILED, '2.log': run('Db', 'd') });
  const job = saved('job.log', JOB);
  assert.deepEqual(
    [status(folder), status('--history', job), status('--compare', job), status('--run', '2', job)],
    [0, 0, 0, 0],
  );
  assert.equal(status(job), 1);
});

test("--retry and the summary's first line go by the job", () => {
  const retry = playbill(['--retry'], { input: run('Web', '!a !b') + run('Db', '!d') + run('Web', 'a') });
  assert.deepEqual([retry.status, retry.stdout], [0, 'b\nd\n']);
  assert.match(retry.stderr, /the hosts of runs 1, 2; --run gives those of one/);
  assert.match(playbill([], { input: JOB }).stdout, /^standard input: FAILED in run 1\n/);
  const mended = FAILED + run('Web', 'a');
  assert.match(playbill([], { input: mended }).stdout, /^standard input: OK in the end; .* run 1 (?![^]*--limit)/);
  assert.deepEqual(
    [playbill(['--retry'], { input: mended }).status, playbill(['--exit-code'], { input: mended }).status],
    [1, 0],
  );
});

test('the explorer opens on the failure that stands, and tells of the job on its other runs', async (t) => {
  const app = await openApp(t, inputOf(FAILED + run('Destroy', '!localhost') + run('Db', 'd')), { width: 140 });
  assert.match(app.lines[0], /run 1\/3 +FAILED/);
  await app.press('R', 'End', 'Enter');
  assert.match(app.lines[0], /run 3\/3 +OK.*the job did not pass: see run 1/);
  const mended = await openApp(t, inputOf(FAILED + run('Web', 'a')), { width: 140 });
  assert.match(mended.lines[0], /run 2\/2 +OK.*an earlier attempt failed/);
  await mended.press('R', 'Up', 'Enter', 'y', 'r');
  assert.deepEqual([/passed when run again/.test(mended.lines[0]), mended.asked.copied], [true, []]);
});
