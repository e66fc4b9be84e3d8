import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { awx, awxJob } from '../support/awx.ts';
import { serve } from '../support/http.ts';
import { banner, failure, fixturePath, inputOf, play, recap, recorded } from '../support/read.ts';

const fails = (host, msg = 'full') => failure(host, { msg });
const failedOn = (...hosts) =>
  play('Web', ['Try', ...hosts.map((host) => fails(host))]) +
  recap(Object.fromEntries(hosts.filter((host) => /^\w+$/.test(host)).map((host) => [host, { failed: 1 }])));

test("y r copies the run's limit alone, and in ! that of the cause; both ! and i show it", async (t) => {
  const app = await openApp(t, fixturePath('demo.log'), { projectFolder: fixturePath('playbooks'), width: 200 });
  await app.press('y', 'r');
  const all = '--limit cache1.shop.example,web2.shop.example,web4.shop.example';
  assert.equal(app.lines.at(-1).trim(), `Sent the limit. Add it to your original command: ${all}`);
  await app.press('i');
  assert.ok(app.screen.includes(all));
  await app.press('!', 'j', 'y', 'r');
  assert.deepEqual(app.asked.copied, [all, '--limit cache1.shop.example']);
  assert.match(app.screen, /To run again: --limit cache1.shop.example\n.*same command.* leaves out 2 other hosts/);
});

test('on a narrow screen the advice and the whole limit are both shown', async (t) => {
  const app = await openApp(t, fixturePath('demo.log'), { width: 80 });
  await app.press('y', 'r');
  assert.match(app.lines.slice(-2).join(''), /Add it to your original command: --limit +cache1.*web4.shop.example/);
});

test("the input's own command is shown beside the limit, and never copied", async (t) => {
  const job = awxJob(42, {
    job_args: '["podman", "run", "-e", "KEY=1", "image", "ansible-playbook", "-i", "hosts", "a.yml"]',
  });
  const { address } = await serve(t, awx([job]));
  for (const [input, command] of [
    [
      inputOf(`$ REL=7 ansible-playbook -i staging \\\n  --check deploy.yml\n${failedOn('a')}`),
      /REL=7 ansible-playbook -i staging --check deploy.yml$/m,
    ],
    [
      inputOf(recorded('kinds.vvvv.log')),
      /Positional arguments: kinds.yml; .*inventory: \('\/tmp\/shop\/inventory.ini',\)/,
    ],
    [`${address}/#/jobs/playbook/42`, /shows: ansible-playbook -i hosts a.yml$/m],
    [fixturePath('recorded/review.sqlite.gz'), null],
  ]) {
    const app = await openApp(t, input, { width: 250, height: 50, run: command ? null : 1 });
    await app.press(command ? '!' : 'i');
    assert.match(app.screen, command ?? /The input shows: .*inventory/);
    if (!command) continue;
    await app.press('y', 'r');
    assert.match(app.asked.copied[0], /^--limit \w+$/);
  }
});

test('in ! the limit has the hosts that the failure stopped, and none for a failure that was ignored', async (t) => {
  const text =
    play('Db', ['Probe', fails('e', 'slow'), '...ignoring', 'ok: [d]'], ['Dump', fails('d', 'locked'), 'ok: [e]']) +
    play('Web', ['Drain', 'ok: [a]', 'ok: [b]'], ['Try', fails('a'), 'ok: [b]']) +
    banner('NO MORE HOSTS LEFT') +
    recap({ a: { ok: 1, failed: 1 }, b: { ok: 2 }, d: { ok: 1, failed: 1 }, e: { ok: 2, ignored: 1 } });
  const app = await openApp(t, inputOf(text));
  await app.press('!', 'y', 'r', 'j', 'y', 'r', 'j', 'y', 'r');
  assert.deepEqual(app.asked.copied, ['--limit d', '--limit a,b']);
});

test('with no host to name, nothing is copied', async (t) => {
  for (const name of ['demo-earlier.log', 'recorded/broken.log']) {
    const app = await openApp(t, fixturePath(name));
    await app.press('y', 'r');
    assert.deepEqual(app.asked.copied, []);
    assert.match(app.lines.at(-1), /nothing was copied/);
  }
});
