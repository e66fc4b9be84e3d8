import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { failure, inputOf, play, playbill, recap } from '../support/read.ts';

const fails = (host, msg = 'full') => failure(host, { msg });
const failedOn = (...hosts) =>
  play('Web', ['Try', ...hosts.map((host) => fails(host))]) +
  recap(Object.fromEntries(hosts.filter((host) => /^\w+$/.test(host)).map((host) => [host, { failed: 1 }])));

test('the summary quotes the command without its secrets', () => {
  const { stdout } = playbill([], { input: `+ ansible-playbook -e db_password=swordfish site.yml\n${failedOn('a')}` });
  assert.match(stdout, /again: --limit a\n.*The input shows: ansible-playbook -e db_password=\*{8}\[1\] site.yml\n/);
});

test('names from the log stay names, for the shell and for Ansible, in --retry too', async (t) => {
  const input = failedOn('-x', 'web*', '!db', "it's", '$(id)', '@list', 'a,b');
  const patterns = String.raw`~^!db$ ~^\$\(id\)$ ~^-x$ ~^@list$ ~^a\U0000002cb$ it's ~^web\*$`.split(' ');
  const app = await openApp(t, inputOf(input));
  await app.press('y', 'r');
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${app.asked.copied[0]}`], { encoding: 'utf8' });
  assert.equal(words, `--limit\n${patterns.join(',')}\n`);
  assert.equal(playbill(['--retry'], { input }).stdout, `${patterns.join('\n')}\n`);
});

test("a redacted name, or that of one of Ansible's own groups, gets no limit", async (t) => {
  for (const host of ['$REDACTED$-db', '***', 'db.[MASKED].example', 'all']) {
    const alone = playbill(['--retry'], { input: failedOn(host) });
    assert.deepEqual([alone.status, alone.stdout], [3, ''], host);
    const beside = playbill(['--retry'], { input: failedOn(host, 'a') });
    assert.deepEqual([beside.status, beside.stdout], [3, 'a\n']);
    assert.ok(beside.stderr.includes(`No limit can safely select 1 host that must run again: ${host}.`));
    assert.match(playbill([], { input: failedOn(host) }).stdout, /^(?![^]*--limit)[^]*No limit can safely select/);
    const app = await openApp(t, inputOf(failedOn(host)));
    await app.press('y', 'r');
    assert.deepEqual([app.asked.copied, /cannot be written in a --limit/.test(app.lines.at(-1))], [[], true]);
  }
});
