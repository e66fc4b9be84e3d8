// What the lines around a run say of how its command ended.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, play, recap, recorded, runsOf } from '../support/read.ts';

const passed = (host = 'a') => play('Web', ['Try', `ok: [${host}]`]) + recap({ [host]: { ok: 1 } });
const CLEAN = passed();
const CUT = play('Web', ['Try', 'ok: [a]']);
const behind = (prefix, text) => text.replace(/^(?=.*\n)/gm, prefix);
const verdicts = async (text) => (await runsOf(text)).map((run) => [run.status, run.exit_status]);

const STEP_FAILED = [
  ['##[error]Process completed with exit code 2.', 2],
  ["##[error]Bash exited with code '4'.", 4],
  ["##[error]The action 'Deploy' has timed out after 5 minutes.", null],
  [
    'section_end:1:step_script\r\x1b[0Ksection_start:1:cleanup\r\x1b[0KCleaning up project directory and file based variables\nERROR: Job failed: exit code 2',
    2,
  ],
  ['Running after_script\n$ ./notify\nsent\nERROR: Job failed: command terminated with exit code 2', 2],
  ['ERROR: Job failed: run exit (exit code: 2)', 2],
  ['ERROR: Job failed: execution took longer than 1h0m0s seconds', null],
  [
    '[Pipeline] }\n[Pipeline] // stage\n[Pipeline] End of Pipeline\nERROR: script returned exit code 2\nFinished: FAILURE',
    2,
  ],
  ["Build step 'Execute shell' marked build as failure\nFinished: FAILURE", null],
  ['Running app failed: exit status 2', 2],
  [
    "╷\n│ Error: local-exec provisioner error\n│   with null_resource.a,\n│ Error running command './go': exit status 2. Output:",
    2,
  ],
  ['  └─ Return code: 2 ───', 2],
  ['systemd[1]: pull.service: Main process exited, code=exited, status=2/INVALIDARGUMENT', 2],
  ['systemd[1]: pull.service: Main process exited, code=killed, status=9/KILL', null],
  ['Result: 2\nFailed: NonZeroResultCode: Result code was 2', 2],
  ['Exited with code exit status 2\nCircleCI received exit code 2', 2],
  ['make[1]: *** [Makefile:2: deploy] Error 4\nmake: *** [Makefile:9: all] Error 2', 4],
  ['make: [Makefile:4: t] Error 2 (ignored)', 2],
  ['py: exit 2 (1.23 seconds) /src> ./go pid=7\n  py: FAIL code 2 (1.5 seconds)', 2],
  ['Connection to jump closed.\nScript done on 2026-01-01 10:00:09+00:00 [COMMAND_EXIT_CODE="2"]', 2],
];

test("a step's failure straight after a clean recap fails the run", async () => {
  for (const [lines, status] of STEP_FAILED) {
    assert.deepEqual(await verdicts(`${CLEAN}${lines}\n`), [['failed', status]], lines);
    assert.deepEqual(
      await verdicts(behind('2026-01-01T10:00:00.1Z ', `${CLEAN}${lines}\n`)),
      [['failed', status]],
      lines,
    );
  }
});

test("after another command's output it gets a caveat, and leaves the run ok", async () => {
  for (const [lines] of [...STEP_FAILED, ['CRITICAL Idempotence test failed because of the following tasks:']]) {
    const [run] = await runsOf(`${CLEAN}curl: (6) no such host\n${lines}\n`);
    assert.deepEqual([run.status, run.exit_status], ['ok', null], lines);
    assert.match(run.caveats.join(), /^Something failed after this run \(line \d+: /);
  }
});

test('a wrapper that names Ansible is believed whatever stands between', async () => {
  for (const [line, status] of [
    ['Ansible failed to complete successfully. Any error output should be', null],
    ["Build 'vm' errored after 2 minutes: Error executing Ansible: Non-zero exit status: 2", 2],
    ['hudson.AbortException: Ansible playbook execution failed', null],
    ['CRITICAL Ansible return code was 4, command was: ansible-playbook verify.yml', 4],
    ['ERROR: InvocationError for command /bin/ansible-playbook site.yml (exited with code 2)', 2],
  ])
    assert.deepEqual(await verdicts(`${CLEAN}Deleting the machine\n${line}\n`), [['failed', status]], line);
});

test("the status is found after any kind of run, and Ansible's timings are no other command's output", async () => {
  const profiled = recorded('kinds.hidden.log');
  for (const text of [
    CUT,
    profiled,
    recorded('kinds.json.log'),
    recorded('broken.log'),
    'a | CHANGED | rc=0 >>\nup\n',
  ]) {
    const runs = await runsOf(`${text}##[error]Process completed with exit code 137.\n`);
    assert.deepEqual([runs.at(-1).status, runs.at(-1).exit_status], ['failed', 137], text.slice(0, 80));
  }
  const [run] = await runsOf('ERROR! the playbook: x.yml could not be found\nmake: *** [Makefile:2: go] Error 1\n');
  assert.deepEqual([run.exit_status, run.error.text], [1, 'the playbook: x.yml could not be found']);
});

test('a status of 0 is given, and makes no run ok', async () => {
  const done = 'Script done on 2026-01-01 [COMMAND_EXIT_CODE="0"]\n';
  assert.deepEqual(await verdicts(CLEAN + done), [['ok', 0]]);
  assert.deepEqual(await verdicts(CUT + done), [['incomplete', 0]]);
  assert.deepEqual(await verdicts(play('Web', ['Try', failure('a', {})]) + done), [['failed', 0]]);
});

test("a task's own make or service, and a job that was cancelled, fail no run", async () => {
  const make = 'make: *** [Makefile:2: go] Error 2';
  assert.deepEqual(await verdicts(play('Web', ['Try', make, 'ok: [a]']) + recap({ a: { ok: 1 } })), [['ok', null]]);
  assert.deepEqual(await verdicts(`a | CHANGED | rc=0 >>\n${make}\n`), [['ok', null]]);
  assert.deepEqual(await verdicts(`${CUT}##[error]The operation was canceled.\n`), [['incomplete', null]]);
  assert.deepEqual(await verdicts(`${CLEAN}Job's log exceeded limit of 4194304 bytes.\n`), [['incomplete', null]]);
});

test('of jobs that print side by side, the one that is named has failed', async () => {
  const both = behind('    vm.eu: ', CLEAN) + behind('    vm.us: ', passed('b'));
  assert.deepEqual(await verdicts(`${both}Build 'vm.eu' errored: Error executing Ansible: Non-zero exit status: 2\n`), [
    ['failed', 2],
    ['ok', null],
  ]);
});

const described = async (text) => (await runsOf(text)).map((run) => `${run.playbook} ${run.status}`);

test('a command that is only mentioned, only checks, or is shown twice is no run', async () => {
  for (const line of [
    '+ echo ansible-playbook db.yml',
    'Next, try ansible-playbook db.yml',
    '+ ansible-playbook db.yml --syntax-check\n\nplaybook: db.yml',
    '$ ansible-playbook \\\n  --list-tasks db.yml',
    '```sh\n$ ansible-playbook db.yml\n```',
  ])
    assert.deepEqual(await described(`${CLEAN}${line}\n`), ['null ok'], line);
  const step = '##[group]Run ansible-playbook $BOOK -v\nansible-playbook $BOOK -v\nshell: bash\n##[endgroup]\n';
  assert.deepEqual(await described(`${step}+ ansible-playbook a.yml -v\n${CLEAN}`), ['a.yml ok']);
  const script = '##[group]Run ansible-playbook a.yml\nansible-playbook a.yml\nansible-playbook b.yml\n##[endgroup]\n';
  assert.deepEqual(await described(script + CLEAN + passed('b')), ['a.yml ok', 'null ok']);
  const echoes = 'eu | + ansible-playbook eu.yml\nus | + ansible-playbook us.yml\n';
  assert.deepEqual(await described(echoes + behind('eu | ', CLEAN) + behind('us | ', CLEAN)), [
    'eu.yml ok',
    'us.yml ok',
  ]);
});
