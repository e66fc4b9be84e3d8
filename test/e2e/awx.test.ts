import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Loader } from '../../source/load.ts';
import { openApp } from '../support/app.ts';
import { awx, awxJob } from '../support/awx.ts';
import { awxPages, runnerEvents } from '../support/events.ts';
import { serve } from '../support/http.ts';
import { KINDS } from '../support/kinds.ts';
import { jsonOf, resultLines, playbillAsync, recorded, resultOf, row, runOf, storeOf } from '../support/read.ts';

const PAGE = '/#/jobs/playbook/42/output';

async function runsAt(address) {
  const store = await storeOf(address);
  for (const run of store.runs) await run.fetch?.();
  return JSON.parse(await jsonOf(store)).runs;
}

const runOfJob = async (t, job, options?) => (await runsAt((await serve(t, awx([job], options))).address + PAGE))[0];

/** A job in which one host changes one thing, or fails to. */
function smallJob(id, host, isFailed, more = {}) {
  const kind = isFailed ? 'runner_on_failed' : 'runner_on_ok';
  const events = [
    ['playbook_on_start', {}],
    ['playbook_on_play_start', { name: 'Site' }],
    ['playbook_on_task_start', { task_uuid: 't', name: 'Restart' }],
    [kind, { task_uuid: 't', host, res: { msg: isFailed ? 'it did not start' : 'fine' } }],
    ['playbook_on_stats', { [isFailed ? 'failures' : 'ok']: { [host]: 1 }, failures: { [host]: Number(isFailed) } }],
  ].map(([event, data], at) => ({ event, event_data: { playbook: 'site.yml', ...data }, counter: at + 1, stdout: '' }));
  const started = new Date(Date.UTC(2026, 2, 1, id)).toISOString();
  return awxJob(id, { events, started, playbook: 'site.yml', status: isFailed ? 'failed' : 'successful', ...more });
}

const GATEWAY = { root: '/api/controller/v2/', index: { apis: { controller: '/api/controller/' } } };

const ADDRESSES = [
  ['/#/jobs/playbook/42'],
  ['/#/jobs/playbook/42/details?tab=1'],
  ['/#/jobs/42'],
  ['/ui_next/jobs/playbook/42/output'],
  ['/jobs/playbook/42/output?page=1'],
  ['/api/v2/jobs/42/'],
  ['/api/v2/jobs/42/job_events/?page=3'],
  ['/api/v2/jobs/42/stdout/?format=txt'],
  ['/awx/#/jobs/playbook/42', { root: '/awx/api/v2/', index: { current_version: '/api/v2/' } }],
  ['/execution/jobs/playbook/42/output', GATEWAY],
  ['/execution/jobs/playbook/42', { ...GATEWAY, index: null }],
  ['/api/controller/v2/jobs/42/', GATEWAY],
  ['/#/jobs/command/42/output', {}, 'ad_hoc_command'],
  ['/jobs/project/42/output', {}, 'project_update'],
  ['/#/jobs/42', {}, 'project_update'],
];

for (const [path, options, type = 'job'] of ADDRESSES) {
  test(`${path} opens that ${type}, with GET alone`, async (t) => {
    const { address, requests } = await serve(t, awx([awxJob(42, { type })], options));
    const [run, ...others] = await runsAt(address + path);
    assert.deepEqual([resultLines(run), run.caveats, run.recap_check.agrees, others], [KINDS, [], true, []]);
    assert.ok(requests.every(({ method }) => method === 'GET'));
    assert.doesNotMatch(JSON.stringify(run.details), /in-extra-vars/);
  });
}

test('the explorer opens on the failure, and has the raw log', async (t) => {
  const app = await openApp(t, (await serve(t, awx([awxJob(42)]))).address + PAGE);
  assert.match(app.lines[0], /job 42 .*FAILED on 2 of 3 hosts/);
  await app.press('r');
  assert.match(app.screen, /fatal: \[gamma\]: UNREACHABLE!/);
});

test('pages load with progress', async (t) => {
  const loader = new Loader([(await serve(t, awx([awxJob(42)]))).address + PAGE]);
  const seen = new Set();
  loader.subscribe(() => seen.add(loader.progress));
  await loader.load();
  assert.ok([...seen].filter((fraction) => fraction > 0 && fraction < 1).length >= 2, [...seen].join());
});

const BASIC = `Basic ${btoa('ops:100% sure')}`;
const LOGINS = [
  [{ CONTROLLER_OAUTH_TOKEN: 'first', CONTROLLER_TOKEN: 'second', TOWER_USERNAME: 'ops' }, 'Bearer first'],
  [{ TOWER_TOKEN: 'last\n' }, 'Bearer last'],
  [{ CONTROLLER_USERNAME: 'ops', TOWER_PASSWORD: '100% sure' }, BASIC],
];

for (const [env, login] of LOGINS) {
  test(`it logs in with ${Object.keys(env).join(', ')}`, async (t) => {
    const { address } = await serve(t, awx([awxJob(42)], { login }));
    assert.match((await playbillAsync([address + PAGE], env)).stdout, /FAILED on 2 of 3 hosts/);
  });
}

test("a variable can name the API's root, and a reply cannot move it to another origin", async (t) => {
  const moved = await serve(t, awx([awxJob(42)], { root: '/api/mine/v2/', index: null }));
  assert.equal((await playbillAsync([moved.address + PAGE], { AWXKIT_API_BASE_PATH: '/api/mine/' })).status, 0);
  const elsewhere = await serve(t, awx([]));
  const index = { current_version: `${elsewhere.address.replace('http:', '')}/api/v2/` };
  assert.equal((await runOfJob(t, awxJob(42), { index })).status, 'failed');
  assert.deepEqual(elsewhere.requests, []);
});

const FAULTS = [
  [PAGE, { login: 'Bearer x' }, /needs a login \(401\); set CONTROLLER_OAUTH_TOKEN/],
  ['/#/jobs/playbook/7', {}, /not found \(404 for \/api\/v2\/jobs\/7\/\)/],
  ['/#/jobs/7', {}, /AWX has no job 7/],
  ['/#/jobs/inventory/42/output', {}, /this inventory update runs no playbook/],
  [PAGE, { fails: ({ pathname }) => pathname.endsWith('events/') }, /the server answered 500/],
];

for (const [path, options, message] of FAULTS) {
  test(`one line says: ${message.source}`, async (t) => {
    const { address } = await serve(t, awx([awxJob(42)], options));
    const { status, stderr } = await playbillAsync([address + path]);
    assert.deepEqual([status, stderr.split('\n').length], [2, 2]);
    assert.match(stderr, message);
  });
}

test('a job whose later pages fail is shown in part, and never as passed', async (t) => {
  const job = smallJob(42, 'web1', false);
  for (let counter = 6; counter < 80; counter++) job.events.push({ event: 'verbose', counter, stdout: '' });
  const run = await runOfJob(t, job, { fails: ({ searchParams }) => searchParams.get('page') === '2' });
  assert.equal(run.status, 'incomplete');
  assert.match(run.caveats[0], /^Partly read: the server answered 500/);
});

test('an event that never came is counted', async (t) => {
  const job = awxJob(42);
  job.events.splice(20, 1);
  assert.match((await runOfJob(t, job)).caveats[0], /1 event of this job is not in the input/);
});

const untilTask = (name) => {
  const { events } = awxJob(42);
  return events.slice(0, events.findIndex(({ event_data: data }) => data?.task === name) + 1);
};

test('a cancelled, timed-out or errored job says so, with its task and the explanation', async (t) => {
  const events = smallJob(42, 'web1', false).events.slice(0, 3);
  const cancelled = await runOfJob(t, awxJob(42, { events, status: 'canceled', job_explanation: 'Stopped by ops.' }));
  assert.deepEqual(
    [cancelled.status, cancelled.caveats],
    ['incomplete', ['The job was cancelled in the task "Restart". Stopped by ops.']],
  );
  const late = await runOfJob(t, awxJob(42, { events, job_explanation: 'Job terminated due to timeout' }));
  assert.deepEqual(
    [late.status, late.caveats, late.error.text],
    ['failed', ['The job timed out in the task "Restart".'], 'Job terminated due to timeout'],
  );
  const broken = awxJob(42, {
    events: [],
    status: 'error',
    job_explanation: 'No pod',
    result_traceback: 'Quota exceeded',
  });
  const app = await openApp(t, (await serve(t, awx([broken]))).address + PAGE);
  assert.match(app.screen, /FAILED, errored[^]*The job stopped with an error[^]*No pod[^]*Quota exceeded/);
});

test('a job that AWX calls failed, or that is not over, is never passed', async (t) => {
  assert.equal((await runOfJob(t, smallJob(42, 'web1', false, { status: 'failed' }))).status, 'failed');
  const waiting = await runOfJob(t, awxJob(42, { events: [], status: 'pending' }));
  assert.deepEqual([waiting.status, waiting.caveats], ['incomplete', ['The job has not started yet.']]);
  const running = await runOfJob(t, awxJob(42, { events: untilTask('Delegate'), status: 'running' }));
  assert.match(running.caveats[0], /still running in the task "Delegate"/);
});

test('saved pages tell a cancelled job too', async () => {
  const [page] = awxPages(4);
  for (const event of page.results) event.summary_fields = { job: { id: 12, name: 'Deploy', status: 'canceled' } };
  assert.match((await runOf(JSON.stringify(page))).caveats.join(), /cancelled in the task "Reach the host"/);
});

test('-f follows a job through events that are late and out of order, to those saved after its end', async (t) => {
  const { events } = awxJob(42);
  const job = awxJob(42, { status: 'running', event_processing_finished: false });
  const start = untilTask('Delegate');
  job.events = [...start, ...events.slice(start.length + 1, 90)];
  const { address, requests } = await serve(t, awx([job]));
  const app = await openApp(t, address + PAGE, { follows: true });
  await app.waitFor(/RUNNING[^]*Following Delegate/);

  Object.assign(job, { status: 'failed', events: events.slice(0, -1) });
  await app.waitFor(/Following Say goodbye/);
  Object.assign(job, { event_processing_finished: true, events });
  await app.waitFor(/FAILED on 2 of 3 hosts/);
  assert.doesNotMatch(app.screen, /recap differs|Partly read/);
  const marks = requests.flatMap(({ url }) => /counter__gt=(\d+)/.exec(url)?.[1] ?? []);
  assert.deepEqual([...new Set(marks)].map(Number), [0, start.length, events.length - 1]);
});

test('-f does not call a job running while it waits in the queue', async (t) => {
  const job = awxJob(42, { events: [], status: 'pending' });
  const { address } = await serve(t, awx([job]));
  const app = await openApp(t, address + PAGE, { follows: true });
  await app.waitFor(/NOT STARTED/);
  Object.assign(job, { status: 'running', events: untilTask('Delegate') });
  await app.waitFor(/RUNNING[^]*Following Delegate/);
});

test('-f with a report waits for the end of the job', async (t) => {
  const job = smallJob(42, 'web1', false, { status: 'running' });
  const last = job.events.pop();
  const answer = awx([job]);
  const { address } = await serve(t, (url, ...rest) => {
    answer(url, ...rest);
    if (url.pathname.endsWith('events/')) Object.assign(job, { status: 'successful', events: [...job.events, last] });
  });
  const { status, stdout } = await playbillAsync(['-f', '--exit-code', address + PAGE]);
  assert.deepEqual([status, /OK on 1 host/.test(stdout)], [0, true]);
});

test('an emptied result is read from its stdout, even where the list cuts that', async (t) => {
  for (const type of ['job', 'project_update']) {
    const job = awxJob(42, { type });
    const crash = job.events.findLast(({ event }) => event === 'runner_on_failed');
    crash.stdout = crash.stdout.replace('{"changed"', `{"filler": "${'x'.repeat(2000)}", "changed"`);
    assert.ok(crash.stdout.length > 2000);
    crash.event_data.res = {};
    const [run] = await runsAt(`${(await serve(t, awx([job]))).address}/#/jobs/42`);
    assert.match(resultOf(run, 'Crash a module', 'beta').data.module_stderr, /LookupError: no such volume/);
    assert.equal(resultOf(run, 'Crash a module', 'beta').data.rc, 1);
  }
});

test('an emptied result that was not printed is owned up to, and keeps its status', async () => {
  const events = runnerEvents();
  events.find(({ stdout }) => stdout.includes('changed: [alpha]')).event_data.res = {};
  const run = await runOf(events.map((event) => JSON.stringify(event)).join('\n'));
  assert.deepEqual(resultLines(run), KINDS);
  assert.match(run.caveats.join(), /ansible-runner emptied a result/);
});

test('events with no data are read from their stdout, in a stream and from AWX', async (t) => {
  const runs = [
    await runOf(recorded('kinds.runner.bare.log')),
    await runOfJob(t, awxJob(42, {}, 'kinds.runner.bare.log')),
  ];
  for (const run of runs) {
    assert.deepEqual([resultLines(run), run.recap_check.agrees], [KINDS, true]);
    assert.equal(resultOf(run, 'Fail and be rescued', 'beta').cause, 'the lock is held');
  }
});

const workflow = (id, status, children, more = {}) => ({
  id,
  type: 'workflow_job',
  name: 'Release',
  status,
  children,
  ...more,
});

test('a sliced job fails if any slice did, and --retry names the hosts of all', async (t) => {
  const slices = [smallJob(2, 'web1', true), smallJob(3, 'web2', true), smallJob(4, 'web3', false)];
  const { address } = await serve(t, awx([workflow(1, 'failed', slices, { is_sliced_job: true }), ...slices]));
  const page = `${address}/#/jobs/workflow/1/output`;
  const { status, stdout } = await playbillAsync(['--exit-code', page]);
  assert.deepEqual([status, stdout.split('\n')[0]], [1, 'AWX sliced job 1 Release: FAILED in runs 1, 2']);
  assert.equal((await playbillAsync(['--retry', page])).stdout, 'web1\nweb2\n');
});

test('a workflow opens as the runs of its jobs, and shows a node that failed with no playbook', async (t) => {
  const jobs = [smallJob(2, 'web1', false), smallJob(5, 'web2', false)];
  const inner = workflow(4, 'successful', [jobs[1]]);
  const sync = { id: 3, type: 'inventory_update', name: 'Cloud', status: 'successful' };
  const approval = { id: 6, type: 'workflow_approval', name: 'Go live', status: 'failed' };
  const { address } = await serve(
    t,
    awx([workflow(1, 'failed', [inner, null, jobs[0], sync, approval]), inner, ...jobs]),
  );
  const runs = await runsAt(`${address}/api/v2/workflow_jobs/1/`);
  assert.deepEqual(
    runs.map(({ source, status }) => `${source.split('/')[1]} ${status}`),
    ['job 2 ok', 'job 5 ok', 'approval 6 failed'],
  );
  assert.match(runs[0].details['Nodes with no playbook'], /inventory update Cloud \(successful\)/);
});

test('a workflow that did not pass is not passed by its jobs, and a job that is gone costs only its run', async (t) => {
  const [kept, gone] = [smallJob(2, 'web1', false), smallJob(3, 'web2', false)];
  const { address } = await serve(
    t,
    awx([workflow(1, 'canceled', [kept]), workflow(9, 'successful', [gone, kept]), kept]),
  );
  const statuses = async (id) => (await runsAt(`${address}/jobs/workflow/${id}`)).map(({ status }) => status);
  assert.deepEqual(await statuses(1), ['ok', 'incomplete']);
  assert.deepEqual(await statuses(9), ['ok', 'incomplete']);
});

test('a template lists its jobs, fetches one when it is chosen, and gives their history', async (t) => {
  const jobs = [11, 12, 13, 14, 15].map((id) => smallJob(id, 'web1', id % 2 === 0));
  const { address, requests } = await serve(t, awx([{ id: 9, type: 'job_template', jobs }, ...jobs]));
  const app = await openApp(t, `${address}/#/templates/job_template/9/details`);
  assert.match(app.screen, /1 2026-03-01 11:00 UTC +OK +site.yml[^]*4 2026-03-01 14:00 UTC +FAILED/);
  await app.press('Enter');
  assert.match(app.pane('Result'), /it did not start/);
  assert.deepEqual(
    requests.flatMap(({ url }) => /jobs\/(\d+)\/job_events/.exec(url)?.[1] ?? []),
    ['14'],
  );

  const { stdout } = await playbillAsync(['--history', '--json', `${address}/templates/job-template/9/jobs`]);
  assert.deepEqual(
    JSON.parse(stdout).history.findings.map(({ kind, task }) => `${kind} ${task}`),
    ['flaky Restart'],
  );
});

test("events with no data keep a meta task's start for each host apart", async () => {
  const start = (uuid) => ({ event: 'playbook_on_task_start', uuid, stdout: '\r\nTASK [Stop early] ***' });
  const skip = (host) => ({ event: 'runner_on_skipped', parent_uuid: 'meta', stdout: `skipping: [${host}]` });
  const stats = { event: 'playbook_on_stats', stdout: `PLAY RECAP ***\r\n${row('a')}\r\n${row('b')}` };
  const events = [start('meta'), skip('a'), start('meta_2'), skip('b'), stats];
  const lines = events.map((event, at) => JSON.stringify({ ...event, counter: at + 1, event_data: {} }));
  const run = await runOf(lines.join('\n'));
  assert.deepEqual(
    [resultLines(run), run.recap_check.agrees],
    [['Stop early: a skipped', 'Stop early: b skipped'], true],
  );
});

test('-f follows a workflow into a job that starts later', async (t) => {
  const [first, second] = [smallJob(2, 'web1', false), smallJob(3, 'web2', true)];
  const flow = workflow(1, 'running', [first, null]);
  const answer = awx([flow, first, second]);
  const { address } = await serve(t, (url, ...rest) => {
    answer(url, ...rest);
    if (url.pathname.endsWith('events/')) Object.assign(flow, { status: 'failed', children: [first, second] });
  });
  const { status, stdout } = await playbillAsync(['-f', '--exit-code', `${address}/#/jobs/workflow/1`]);
  assert.deepEqual([status, stdout.split('\n')[0]], [1, 'AWX workflow 1 Release: FAILED in run 2']);
});
