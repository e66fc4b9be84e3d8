// In one console log, or in files named together, a failure stands until a later run of its playbook passes on that host.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chosenJob } from '../../source/analysis/choice.ts';
import { openApp } from '../support/app.ts';
import { failure, folderWith, inputOf, play, playbill, recap, saved, storeOf } from '../support/read.ts';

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
  return [job.status, ...job.standing.flatMap((each) => job.hostsToRetry(each))].join(' ');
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
  assert.match(app.lines[0], /run 3\/3 +OK.*its job did not pass: see run 1/);
  const mended = await openApp(t, inputOf(FAILED + run('Web', 'a')), { width: 140 });
  assert.match(mended.lines[0], /run 2\/2 +OK.*after an earlier try failed/);
  await mended.press('R', 'Up', 'Enter', 'y', 'r');
  assert.deepEqual([/passed when run again/.test(mended.lines[0]), mended.asked.copied], [true, []]);
});
