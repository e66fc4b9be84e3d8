// The lists of an AWX server: events that are not all saved, a template's jobs, and pages that never end.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { awx, awxJob } from '../support/awx.ts';
import { serve } from '../support/http.ts';
import { playbillAsync } from '../support/read.ts';

const JOB = '/#/jobs/playbook/42';
const TEMPLATE = '/#/templates/job_template/9';

/** A job in which one task passes or fails on web1. */
function job(id, status, more = {}) {
  const isFailed = status === 'failed';
  const events = [
    ['playbook_on_play_start', { name: 'Site' }],
    ['playbook_on_task_start', { task_uuid: 't', name: 'Restart' }],
    [isFailed ? 'runner_on_failed' : 'runner_on_ok', { task_uuid: 't', host: 'web1', res: { msg: status } }],
    ['playbook_on_stats', { ok: { web1: Number(!isFailed) }, failures: { web1: Number(isFailed) } }],
  ].map(([event, data], at) => ({ event, event_data: data, counter: at + 1, stdout: '' }));
  return awxJob(id, { events, status, started: new Date(Date.UTC(2026, 2, 1, id)).toISOString(), ...more });
}

async function ask(t, answer, path, ...flags) {
  const { address } = await serve(t, answer);
  return playbillAsync([...flags, address + path]);
}

const runsOf = ({ stdout }) => JSON.parse(stdout).runs;
const withTemplate = (jobs) => awx([{ id: 9, type: 'job_template', jobs }, ...jobs]);

// These tests run side by side, because each waits between its requests.
describe('a job that has ended before AWX has saved all its events', { concurrency: true }, () => {
  const unsaved = (status) => {
    const whole = job(42, status, { event_processing_finished: false });
    return awx([{ ...whole, events: whole.events.slice(0, 2) }]);
  };

  test('is shown with a caveat, and is not called ok', async (t) => {
    const [run] = runsOf(await ask(t, unsaved('successful'), JOB, '--json'));
    assert.equal(run.status, 'incomplete');
    assert.match(run.caveats.join(), /AWX has not saved all events/);
  });

  test('is not waited for with -f if it was cancelled', async (t) => {
    const { address, requests } = await serve(t, unsaved('canceled'));
    const [run] = runsOf(await playbillAsync(['-f', '--json', address + JOB]));
    assert.equal(run.status, 'incomplete');
    assert.equal(requests.filter(({ url }) => url.includes('job_events')).length, 2);
  });
});

test("the slices of a template's latest sliced job all count, and those of an earlier one do not", async (t) => {
  const slices = (parent, ...statuses) =>
    statuses.map((status, at) =>
      job(parent + at + 1, status, {
        job_slice_count: statuses.length,
        job_slice_number: at + 1,
        summary_fields: { source_workflow_job: { id: parent, name: 'Deploy' } },
      }),
    );
  const failed = await ask(t, withTemplate(slices(10, 'failed', 'successful')), TEMPLATE, '--exit-code');
  assert.equal(failed.status, 1);
  assert.match(failed.stdout, /^AWX sliced job 10 Deploy: FAILED/);
  const both = [...slices(10, 'failed', 'successful'), ...slices(20, 'successful', 'successful')];
  assert.equal((await ask(t, withTemplate(both), TEMPLATE, '--exit-code')).status, 0);
});

test('a template opens its latest 50 jobs, and says how many it has', async (t) => {
  const jobs = Array.from({ length: 52 }, (_, at) => job(101 + at, 'successful'));
  const [run] = runsOf(await ask(t, withTemplate(jobs), TEMPLATE, '--json', '--run', '1'));
  assert.match(run.source, /job 103$/);
  assert.match(run.details.Template, /latest 50 of its 52 jobs/);
});

test('a workflow template opens the runs of its latest 5 workflows', async (t) => {
  const jobs = [21, 22, 23, 24, 25, 26].map((id) => job(id, 'successful'));
  const flows = jobs.map((each) => ({
    id: each.id - 10,
    type: 'workflow_job',
    status: 'successful',
    children: [each],
  }));
  const answer = awx([{ id: 9, type: 'workflow_job_template', jobs: flows }, ...flows, ...jobs]);
  const runs = runsOf(await ask(t, answer, '/#/templates/workflow_job_template/9', '--json'));
  assert.deepEqual(
    runs.map(({ source }) => source.split(' ').at(-1)),
    ['22', '23', '24', '25', '26'],
  );
});

test('pages that go in a circle are read once, and the run is not called ok', async (t) => {
  const passed = job(42, 'successful');
  const answer = awx([passed]);
  const circling = (url, response, request) =>
    url.pathname.endsWith('/job_events/')
      ? response.end(JSON.stringify({ count: 9, next: `${url.pathname}?page=2`, results: passed.events }))
      : answer(url, response, request);
  const [run] = runsOf(await ask(t, circling, JOB, '--json'));
  assert.deepEqual([run.status, run.plays.length, run.plays[0].tasks[0].results.length], ['incomplete', 1, 1]);
  assert.match(run.caveats.join(), /go in a circle/);
});

test('redirects that go in a circle are an error', async (t) => {
  const circling = (url, response) => response.writeHead(302, { location: url.pathname }).end();
  const { status, stderr } = await ask(t, circling, '/api/v2/jobs/42/', '--summary');
  assert.equal(status, 2);
  assert.match(stderr, /redirects in a circle/);
});

test("an event that AWX cut short gets a caveat if the job's whole output cannot be fetched", async (t) => {
  const update = job(42, 'failed', { type: 'project_update' });
  Object.assign(update.events[2], { stdout: 'x'.repeat(2000), start_line: 0, end_line: 1 });
  const answer = awx([update]);
  const refusing = (url, response, request) =>
    url.pathname.endsWith('/stdout/') ? response.writeHead(403).end() : answer(url, response, request);
  const [run] = runsOf(await ask(t, refusing, '/#/jobs/project/42', '--json'));
  assert.deepEqual([run.status, run.caveats], ['failed', ['AWX cut the text of 1 event short.']]);
});
