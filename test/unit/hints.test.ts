import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HINT_RULES } from '../../source/diagnosis/hint-rules.ts';
import { hintForMessage } from '../../source/diagnosis/hints.ts';
import { failure, log, recorded, resultsOf, runOf, runsOf, tasksOf } from '../support/read.ts';

const ruleOf = (hint) => HINT_RULES.find((rule) => rule.hint === hint)?.name ?? null;
const ruleFor = async (data) => ruleOf(resultsOf(await runOf(log([['Try', failure('a', data)]])))[0].hint);

/** What real Ansible printed for each fault, as `[the rule that it was made for, the rule that it got]`. */
async function recordedFaults(name) {
  const [tasks, ...errors] = await runsOf(recorded(name));
  const failures = tasksOf(tasks).flatMap((task) =>
    task.results
      .filter(({ status }) => ['failed', 'unreachable'].includes(status))
      .map(({ hint }) => [task.name, ruleOf(hint)]),
  );
  const stops = errors.map(({ playbook, error, warnings }) => [
    /([\w-]+)\.yml/.exec(playbook)[1].replace('-', ' '),
    ruleOf(error ? error.hint : hintForMessage(warnings[0].text)),
  ]);
  // 2.14 still has `include`, and only misses its file.
  return [...failures, ...stops.filter(([fault]) => fault !== 'removed include' || name.includes('new'))];
}

const RECORDED = [...(await recordedFaults('faults.log')), ...(await recordedFaults('faults.new.log'))];

/** These need what a local connection cannot give, such as Windows, another Python, or systemd. */
const WRITTEN = {
  'unprivileged become': {
    msg: 'Failed to set permissions on the temporary files Ansible needs to create when becoming an unprivileged user (rc: 1)',
  },
  winrm: {
    msg: "ssl: HTTPSConnectionPool(host='pc', port=5986): Max retries exceeded with url: /wsman",
    unreachable: true,
  },
  'old python': {
    msg: 'MODULE FAILURE\nSee stdout/stderr for the exact error',
    module_stdout:
      'Traceback (most recent call last):\n  File "basic.py", line 5\nSyntaxError: future feature annotations is not defined',
  },
  'old ansible': {
    msg: 'The following modules failed to execute: ansible.legacy.setup\n',
    failed_modules: {
      setup: { failed: true, module_stderr: "ModuleNotFoundError: No module named 'ansible.module_utils.six.moves'" },
    },
  },
  'removed yaml callback': { msg: "The 'community.general.yaml' callback plugin has been removed." },
  'not writable': { msg: 'Destination /etc not writable' },
  'dpkg lock': { msg: "'apt-get install x' failed", stderr: 'E: Could not get lock /var/lib/dpkg/lock-frontend.' },
  'failed service': {
    msg: 'Unable to start service web: Job for web.service failed because the control process exited',
  },
  'curl connection': { msg: 'non-zero return code', rc: 7, stderr: 'curl: (7) Failed to connect to db port 9200' },
};

for (const { name, hint } of HINT_RULES) {
  test(`the hint for ${name}`, async () => {
    const got = RECORDED.filter(([fault]) => fault === name).map(([, rule]) => rule);
    if (name in WRITTEN) got.push(await ruleFor(WRITTEN[name]));
    assert.deepEqual(new Set(got), new Set([name]));
    // It is put into Markdown as it is, and must fit two lines of 80 columns.
    assert.doesNotMatch(hint, /[*`<>[\]]|\b_|_\b/);
    assert.ok(hint.length <= 154);
  });
}

test('words that only look like a well-known error get no hint', async () => {
  assert.deepEqual(new Set(RECORDED.filter(([fault]) => fault === 'no hint').map(([, rule]) => rule)), new Set([null]));
  const command = { msg: 'non-zero return code', rc: 1 };
  for (const data of [
    { msg: 'the pool is too small' },
    { ...command, stderr: "TypeError: 'port' is undefined" },
    { ...command, stdout: 'fatal: [b]: FAILED! => {"msg": "Missing sudo password"}' },
    { ...command, item: { mode: '__omit_place_holder__1f' }, stderr: 'disk full' },
    { msg: 'git@git.example: Permission denied (publickey).' },
    { msg: 'could not connect to the database: Connection refused' },
    { msg: 'MODULE FAILURE', module_stderr: "AttributeError: 'NoneType' object has no attribute 'port'" },
  ])
    assert.equal(await ruleFor(data), null, JSON.stringify(data));
});

test("a loop's hint is that of the cause that it shows, not of the error that then ended it", async () => {
  const hintOfLoop = async (ofItem, ofLoop) => {
    const item = `failed: [a] (item=x) => ${JSON.stringify({ item: 'x', msg: ofItem })}`;
    const [{ cause, hint }] = resultsOf(await runOf(log([['Loop', item, failure('a', { msg: ofLoop })]])));
    assert.equal(cause, ofItem);
    return hint;
  };
  assert.equal(await hintOfLoop('disk quota exceeded', "'port' is undefined"), null);
  assert.equal(await hintOfLoop('checksum mismatch', 'Missing sudo password'), null);
  assert.match(await hintOfLoop('Missing sudo password', "'port' is undefined"), /^sudo wants/);
});
