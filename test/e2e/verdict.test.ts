import assert from 'node:assert/strict';
import { test } from 'node:test';
import { banner, play, playbill, recap, runsOf, statuses } from '../support/read.ts';
import { CRASH } from '../support/samples.ts';

const START = play('Site', ['First', 'ok: [a]', 'ok: [b]']);
const CLEAN = recap({ a: { ok: 1 }, b: { ok: 1 } });
const task = (name, ...lines) => banner(`TASK [${name}]`) + lines.map((line) => `${line}\n`).join('');
const prefixed = (text, prefix) => text.replace(/^(?=.)/gm, prefix);

const SIGNS = {
  'ERROR!': ['ERROR! no such thing\n', /no such thing/],
  'a 2.19 error': ['[ERROR]: no such thing\nOrigin: /srv/site.yml:4:7\n', /no such thing/],
  'a "Task failed" block with no result': ['[ERROR]: Task failed: no such thing\n', /no such thing/],
  "Ansible's own traceback": [CRASH, /MemoryError: out of room/],
  'NO MORE HOSTS LEFT': [banner('NO MORE HOSTS LEFT'), /aborted/],
  'the notice of a retry file': ['\tto retry, use: --limit @/srv/site.retry\n', /retry file/],
};

for (const [name, [sign, shown]] of Object.entries(SIGNS)) {
  test(`${name} fails the run whatever the recap says, and is in the report`, async () => {
    const text = START + task('Second') + sign + CLEAN;
    for (const form of [text, prefixed(text, 'ci | '), START + task('Second') + sign])
      assert.deepEqual(await statuses(form), ['failed']);
    const { status, stdout } = playbill(['--exit-code'], { input: text });
    assert.equal(status, 1);
    assert.match(stdout, shown);
  });
}

const passed = (host = 'a') => play('Web', ['Try', `ok: [${host}]`]) + recap({ [host]: { ok: 1 } });
const verdicts = async (text) => (await runsOf(text)).map((run) => [run.status, run.exit_status]);

const described = async (text) => (await runsOf(text)).map((run) => `${run.playbook} ${run.status}`);

test('a command that was echoed and printed nothing is an incomplete run', async () => {
  for (const echo of [
    '+ ',
    '$ ',
    '[ops@jump site]$ sudo ',
    '##[group]Run ',
    '==> vm: Executing Ansible: ',
    'cd site && ',
    '',
  ])
    assert.deepEqual(
      await described(`${passed()}${echo}ansible-playbook db.yml\nKilled\n`),
      ['null ok', 'db.yml incomplete'],
      echo,
    );
  assert.deepEqual(await described(`+ ansible-playbook a.yml\n+ ansible-playbook b.yml\n${passed()}`), [
    'a.yml incomplete',
    'b.yml ok',
  ]);
  const notFound = '$ ansible-playbook a.yml\nsh: ansible-playbook: not found\nERROR: Job failed: exit code 127\n';
  assert.deepEqual(await verdicts(passed() + notFound), [
    ['ok', null],
    ['failed', 127],
  ]);
  assert.equal(playbill(['--exit-code'], { input: '+ ansible-playbook a.yml\n' }).status, 1);
});
