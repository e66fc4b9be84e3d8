import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KINDS, STRATEGIES } from '../support/kinds.ts';
import {
  inputOf,
  jsonOf,
  log,
  resultLines,
  recorded,
  resultOf,
  resultsOf,
  row,
  runOf,
  runsOf,
  storeOf,
  taskNamed,
  tasksOf,
} from '../support/read.ts';

const WITH_BODIES = ['colour', 'vvvv', 'result-yaml', 'yaml', 'debug', 'new'];

for (const form of ['', '.cowsay', ...WITH_BODIES.map((name) => `.${name}`)]) {
  test(`kinds${form}.log gives the playbook's results`, async () => {
    const text = recorded(`kinds${form}.log`);
    const [run, ...others] = await runsOf(text);
    assert.deepEqual(others, []);
    assert.deepEqual(resultLines(run), KINDS);
    assert.deepEqual([run.status, run.error, run.recap_check.agrees], ['failed', null, true]);
    assert.deepEqual(
      tasksOf(run)
        .filter((task) => task.handler)
        .map((task) => task.name),
      ['Tell the team'],
    );
    assert.equal(resultOf(run, 'Retry until it works', 'beta').retries, 2);
    assert.equal(resultOf(run, 'Delegate', 'alpha').delegate, 'localhost');
    assert.equal(resultOf(run, 'Loop with mixed items', 'alpha').cause, 'bad is not allowed');
    assert.match(resultOf(run, 'Crash a module', 'beta').cause, /no such volume/);
    const labels = resultOf(run, 'Loop with awkward labels', 'alpha').items.map((item) => item.label);
    assert.deepEqual(labels, ['x) => {"y": 2}', 'first\nsecond', "{'port': 80}"]);
    assert.ok(run.warnings.some(({ text: words }) => words.endsWith('rotated before it fills the volume')));
    const lines = text.split('\n');
    for (const { host, line } of resultsOf(run)) assert.ok(lines[line - 1].includes(host));
  });
}

for (const form of WITH_BODIES) {
  test(`kinds.${form}.log gives exact data, and keeps a nested run inside its result`, async () => {
    const json = await jsonOf(await storeOf(inputOf(recorded(`kinds.${form}.log`))));
    const [run] = JSON.parse(json).runs;
    assert.match(json, /"bytes_free":18446744073709551615\b/);
    assert.equal(resultOf(run, 'Say goodbye', 'alpha').data.msg, 'goodbye, café');
    assert.match(
      resultOf(run, 'Print another run [with] *** brackets', 'alpha').data.stdout,
      /^PLAY \[inner\][^]*phantom : ok=0.*failed=1$/,
    );
  });
}

test('-vv tells the playbook, the version and where each task is', async () => {
  const run = await runOf(recorded('kinds.vvvv.log'));
  assert.equal(run.playbook, 'kinds.yml');
  assert.match(run.details.Ansible, /^2\.\d+\.\d+$/);
  assert.equal(taskNamed(run, 'Reach the host').path, '/tmp/shop/kinds.yml:9');
});

test('with ok and skipped results hidden, the gap to the recap is told by host, and timings find their tasks', async () => {
  const text = recorded('kinds.hidden.log');
  const run = await runOf(text);
  assert.deepEqual(run.recap_check.gaps, { alpha: { ok: 2, skipped: 2 }, beta: { ok: 1, skipped: 1 } });
  assert.match(run.recap_check.reason, /display_ok_hosts/);
  assert.equal(resultOf(run, 'Retry until it works', 'alpha').retries, 2);
  const listed = Number(/^Run in the background -+ ([\d.]+)s/m.exec(text)[1]);
  assert.ok(Math.abs(taskNamed(run, 'Run in the background').duration - listed) < 0.02);
});

test('a gap in the changes alone is not blamed on a cut log', async () => {
  const items = ['Announce', 'ok: [web1] => (item=a)', 'ok: [web1] => (item=b)'];
  const reasonOf = async (rows) => (await runOf(log([items], rows))).recap_check.reason;
  assert.match(await reasonOf('web1 : ok=1    changed=1    unreachable=0    failed=0'), /a change is printed as ok/);
  assert.match(await reasonOf(row('web1', { ok: 1, changed: 1 })), /a change is printed as ok/);
  assert.match(await reasonOf(row('web1', { ok: 2, changed: 1 })), /the log is cut/);
});

test("serial batches are plays, and the free strategy's repeated banners are one task", async () => {
  const run = await runOf(recorded('strategies.log'));
  assert.deepEqual(
    run.plays.map((play) => [play.name, play.tasks.length]),
    [
      ['One at a time', 1],
      ['One at a time', 1],
      ['Each at its own pace', 5],
    ],
  );
  assert.deepEqual(resultLines(run), STRATEGIES);
});

test('a log_path file tells concurrent runs apart, and times their tasks', async () => {
  const [kinds, strategies, ...others] = await runsOf(recorded('concurrent.log'));
  assert.deepEqual([resultLines(kinds), resultLines(strategies), others], [KINDS, STRATEGIES, []]);
  assert.ok(taskNamed(kinds, 'Run in the background').duration > 1);
  assert.equal(taskNamed(strategies, 'Download').duration, null);
});

test('a diff stays with its result, whatever its lines look like', async () => {
  const run = await runOf(recorded('diff.log'));
  assert.deepEqual(resultLines(run), ['Replace the notes: alpha changed']);
  assert.match(resultsOf(run)[0].diff, /^--- before: notes.txt[^]*\n---- before: an old note\n\+TASK \[not a task\]/);
  assert.deepEqual([run.status, run.plays[0].name, run.details['Check mode']], ['ok', 'Edit a file', 'yes']);
});

for (const name of ['broken.log', 'broken.new.log']) {
  test(`${name} is a failed run with no plays`, async () => {
    const [run, ...others] = await runsOf(recorded(name));
    assert.deepEqual([run.status, run.plays, others], ['failed', [], []]);
    assert.match(run.error.text, /broken\.yml[^]*\{\{ unquoted \}\}/);
  });
}

for (const name of ['ad-hoc.log', 'ad-hoc.oneline.log', 'ad-hoc.new.log']) {
  test(`${name} is one task with no name`, async () => {
    const run = await runOf(recorded(name));
    assert.deepEqual(resultLines(run), ['null: alpha changed', 'null: beta failed', 'null: gamma unreachable']);
    assert.deepEqual(resultOf(run, null, 'alpha').data, { rc: 0, stdout: 'one' });
    assert.match(resultOf(run, null, 'beta').cause, /denied$/);
    assert.match(resultOf(run, null, 'gamma').cause, /No route to host/);
  });
}

for (const callback of ['dense', 'selective']) {
  test(`the ${callback} callback is refused by name, and beside a readable run is never a success`, async () => {
    const text = recorded(`kinds.${callback}.log`);
    await assert.rejects(runsOf(text), new RegExp(`the ${callback} callback, which playbill cannot read`));
    const [first, ...rest] = await runsOf(recorded('strategies.log') + text);
    assert.equal(first.status, 'ok');
    assert.ok(rest.length > 0 && rest.every(({ status, caveats }) => status !== 'ok' && caveats.length > 0));
  });
}
