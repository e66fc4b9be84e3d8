import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { openApp } from '../support/app.ts';
import { resultLines, playbill, recorded, runsOf, saved } from '../support/read.ts';
import { end, entry, PASSED, stamped, start, TASK, TEXT } from '../support/zuul.ts';

test('the job fails though its last playbook passed, plain or gzipped', async (t) => {
  for (const path of [saved('job-output.txt', TEXT), saved('job-output.txt.gz', gzipSync(TEXT))]) {
    const { status, stdout } = playbill(['--exit-code', path]);
    assert.deepEqual([status, stdout.split('\n')[0]], [1, 'Zuul job: FAILED in run 2']);
    assert.equal(playbill(['--retry', path]).stdout, 'tester\n');
  }
  const app = await openApp(t, saved('job-output.txt', TEXT));
  assert.match(app.lines[0], /run 2\/3 .*FAILED/);
  assert.doesNotMatch(app.lines[0], /later run passed/);
  await app.press('R', 'Down', 'Enter');
  assert.match(app.lines[0], /OK on 2 hosts .*the job did not pass: see run 2/);
});

test("the executor's word on a playbook's end counts, with the task that it was in", async () => {
  const endings = { TIMED_OUT: 'failed', UNREACHABLE: 'failed', DISK_FULL: 'failed', ABORTED: 'incomplete' };
  for (const [result, status] of Object.entries(endings)) {
    const text = stamped(
      start(),
      ...TASK,
      'node | compiling',
      end(result),
      start('POST-RUN'),
      ...TASK,
      'node | ok',
      ...PASSED,
    );
    const runs = await runsOf(text);
    assert.deepEqual(
      runs.map((run) => run.status),
      [status, 'ok'],
    );
    assert.match(runs[0].caveats[0], /^The job .* in the task "Test"/);
    assert.equal(playbill(['--exit-code', saved('ended.txt', text)]).status, 1);
  }
});

/** As Zuul writes it: each playbook's object starts in the first column. */
const jobOutput = (...playbooks) => `[\n${playbooks.map((each) => JSON.stringify(each, null, 4)).join(',\n')}\n]\n`;

test('each playbook of the JSON is a run, and the job fails if one did', async () => {
  const failure = { failed: true, msg: 'non-zero return code', stdout: recorded('strategies.log') };
  const text = jobOutput(entry('pre', '0'), entry('run', '0', failure), entry('post', '0'));
  const runs = await runsOf(text);
  assert.deepEqual(
    runs.map(({ status }) => status),
    ['ok', 'failed', 'ok'],
  );
  assert.deepEqual(resultLines(runs[1]), ['tox : command: node failed']);
  assert.equal(playbill(['--exit-code', saved('job-output.json.gz', gzipSync(text))]).status, 1);
});

test("a build's address says how to pipe its log in, and nothing is contacted", () => {
  const { status, stderr } = playbill([`http://127.0.0.1:9/t/shop/build/${'ab'.repeat(16)}`]);
  assert.deepEqual([status, /curl .*job-output.json \| playbill/.test(stderr)], [2, true]);
});

test('--changes says that the text hides some', () => {
  const { stdout } = playbill(['--changes', '--run', '2', saved('job-output.txt', TEXT)]);
  assert.match(stdout, /The recap counts 5 changes that the log does not show/);
});

test("a job stays one across an error's text, and two jobs in one file are two", () => {
  const passed = (phase) => [start(phase), ...TASK, 'node | ok', ...PASSED, end('NORMAL', phase)];
  const broken = [
    start(),
    'ANSIBLE PARSE ERROR',
    'ERROR! no such role',
    '='.repeat(79),
    end('NORMAL'),
    ...passed('POST-RUN'),
  ];
  const statusOf = (...lines) => playbill(['--exit-code', saved('jobs.txt', stamped(...lines))]).status;
  assert.deepEqual([statusOf(...broken), statusOf(...broken, ...passed('RUN'), ...passed('POST-RUN'))], [1, 0]);
});
