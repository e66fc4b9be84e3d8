// A recorded rollout that aborted, on the screen and in the reports; and inventories as people give them.
import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { logOf, projectWith, say } from '../support/project.ts';
import { banner, failure, fixturePath, folderWith, inputOf, play, playbill, recap, saved } from '../support/read.ts';

const [ROOT, HOSTS] = [fixturePath('rollout'), fixturePath('rollout/production')];
const [LOG, AGAIN] = [fixturePath('recorded/rollout.log'), fixturePath('recorded/rollout-again.log')];
const BESIDE = ['--project', ROOT, '-i', HOSTS];
const open = (t, logs = LOG, more = {}) => openApp(t, logs, { projectFolder: ROOT, inventory: [HOSTS], ...more });

test('the first screen counts the hosts, names the lost handler, and says where others get the variable', async (t) => {
  const app = await open(t, LOG, { width: 80, height: 24 });
  assert.match(app.lines[2], /Hosts: 1 failed, 1 stopped, 3 not reached, 2 finished/);
  assert.match(app.lines[1], /Handler never ran: Restart the shop \(shop\), on shop3, shop4 +press i/);
  assert.match(
    app.pane('Result'),
    /No file sets queue_url for shop4. Other hosts get it from: production\/group_vars\/south.yml:1/,
  );
});

test('with no project, nothing nags', async (t) => {
  const app = await openApp(t, LOG);
  assert.match(app.lines[1], /Hosts: 1 failed, 1 stopped, 5 unknown/);
  for (const text of [app.screen, playbill([LOG]).stdout])
    assert.doesNotMatch(text, /inventory|--project|cannot see|not known/);
  assert.equal(JSON.parse(playbill(['--json', LOG]).stdout).runs[0].pending_handlers, null);
});

test("H tells a host's whole run, a skipped result tells why, and v goes to the variable", async (t) => {
  const app = await open(t);
  await app.press('H', 'j', 'Space');
  assert.match(
    app.screen,
    /shop3 +stopped.*1 handler lost\n.*Make room.*Check the fleet\n.*Leave the balancer +Roll out/,
  );
  await app.press('j', 'j', 'j', 'j', 'Enter');
  assert.match(
    app.pane('Result'),
    /Why when: sends_traces .*first wins: production\/host_vars\/shop3.yml:2 roles\/shop\/defaults\/main.yml:4/,
  );
  await app.press('v', 'j', 'Enter');
  assert.deepEqual(app.asked.edited, [join(HOSTS, 'host_vars/shop3.yml:2')]);
});

test('H, @ and the finder know the groups', async (t) => {
  const app = await open(t);
  await app.press('H', 'o');
  assert.match(app.screen, /by group[^]*north +1 failed, 1 stopped, 2 finished[^]*south +2 not reached/);
  await app.press('G', 'Enter');
  assert.match(app.lines[1], /Filter: host south/);
  await app.press('Esc', 'Esc', '@');
  await app.type('search');
  assert.equal(app.cursors[0], 'group search, 1 host');
  await app.press('Enter');
  assert.match(app.pane('Hosts'), /^ok index1$/);
  await app.press('Esc', '/');
  await app.type('nort');
  assert.equal(app.cursors[0], 'group north');
});

test('--host takes a group, which hides hosts that only have its name in theirs', () => {
  const log = saved('groups.log', logOf(['PLAY Site', 'Ask | db1:. old-db:. web1:.']));
  const inventory = saved('groups.ini', '[db]\ndb1\n[legacy]\nold-db\n[live:children]\ndb\n[live]\nweb1\n');
  const hostsOf = (pattern) =>
    JSON.parse(playbill(['--by-host', '--json', '-i', inventory, '--host', pattern, log]).stdout)
      .hosts.map(({ host }) => host)
      .join();
  assert.deepEqual(['db', 'live:!db', 'l*', 'old', 'all'].map(hostsOf), [
    'db1',
    'web1',
    'db1,old-db,web1',
    'old-db',
    'db1,old-db,web1',
  ]);
});

test('the second try leaves the handler pending, in the comparison and on its own first screen', async (t) => {
  assert.match(
    playbill([...BESIDE, '--compare', LOG, AGAIN]).stdout,
    /still not run: 1\n +shop : Restart the shop.* on shop3, shop4[^]*Fixed: 1/,
  );
  const app = await open(t, [LOG, AGAIN], { run: 2 });
  assert.match(app.screen, /Handler never ran: Restart the shop \(shop\), on shop3, shop4, since run 1/);
  await app.press('C');
  assert.match(app.cursors[0], /^HANDLER LOST Restart the shop \(shop\)/);
  await app.press('D');
  assert.match(app.screen, /The changes of run 2 compared with run 1[^]*later only +Join the balancer/);
  await app.press('Esc');
  assert.match(app.screen, /Comparing run 1/);
});

test('--retry exits with 3 where hosts were not reached, or may have been stopped', () => {
  const { status, stdout, stderr } = playbill([...BESIDE, '--retry', LOG]);
  assert.deepEqual([status, stdout], [3, 'shop3\nshop4\n']);
  assert.match(
    stderr,
    /With the hosts not reached: --limit index1,shop3,shop4,shop5,shop6\n.*Restart the shop never ran/,
  );

  const log = saved('last.log', logOf(['PLAY Site', 'Ask | a:F b:.']));
  const retry = (more) =>
    playbill([
      '--retry',
      '--project',
      projectWith(more ? { 'site.yml': [{ name: 'Site', hosts: 'all', tasks: [say('Ask')], ...more }] } : {}),
      log,
    ]);
  const answers = [null, {}, { any_errors_fatal: true }].map(retry).map((each) => [each.status, each.stdout]);
  assert.deepEqual(answers, [
    [3, 'a\n'],
    [0, 'a\n'],
    [0, 'a\nb\n'],
  ]);
});

test('the note on an incident has each state, and places but no values', () => {
  const { stdout } = playbill([...BESIDE, '--by-host', '--markdown', LOG]);
  assert.match(
    stdout,
    /\| `shop3` \| stopped \| `shop : Try the queue` \| `Leave the balancer, shop : Choose the release` \| `shop : Restart the shop` \|/,
  );
  assert.match(stdout, /- `shop5, shop6`: Targeted by a later batch of "`Roll out the shop`", which never started/);
  assert.match(stdout, /host_vars\/shop3.yml:1/);
  assert.doesNotMatch(stdout, /amqp/);
});

test('what failed hosts have in common is in !, and masked in a report', async (t) => {
  const body = (secret) => ` => {"vault": {"password": "${secret}"}}`;
  const text = logOf(['PLAY Site', 'Read | a:c b:c c:c', 'Use | a:F b:F c:.']).replace(
    /changed: \[(.)\]/g,
    (line, host) => line + body(host === 'c' ? 'fresh-one' : 'stale-one'),
  );
  const app = await openApp(t, inputOf(text));
  await app.press('!');
  assert.match(app.screen, /those that passed: in "Read", .vault.password is "stale-one"/);
  for (const form of ['--summary', '--json']) {
    const { stdout } = playbill(['--by-host', form], { input: text });
    assert.match(stdout, /those that passed|"traits":\[\{"kind":"field"/);
    assert.doesNotMatch(stdout, /stale-one/);
  }
});

test('an inventory that only Ansible can read is refused, and never run', () => {
  const folder = folderWith({
    script: '#!/bin/sh\ntouch "$0.ran"\n',
    'aws.yml': 'plugin: amazon.aws.aws_ec2\n',
    vault: '$ANSIBLE_VAULT;1.1;AES256\n31\n',
  });
  chmodSync(join(folder, 'script'), 0o755);
  for (const name of ['script', 'aws.yml', 'vault', '']) {
    const { status, stderr } = playbill(['-i', join(folder, name), LOG]);
    assert.deepEqual([status, /^playbill: inventory .*ansible-inventory --list/.test(stderr)], [2, true], stderr);
  }
  const partly = playbill(['--project', ROOT, '-i', HOSTS, '-i', folder, '--by-host', LOG]).stdout;
  assert.match(partly, /Only Ansible can read .*script, so the inventory may have more hosts/);
  assert.match(partly, /shop1, shop2 +unknown/);
  assert.equal(existsSync(join(folder, 'script.ran')), false);
});

for (const [name, text, reason] of [
  ['a.ini', '[web]\nweb1 ansible_password=hunter2 stray\n', /line 2: expected name=value$/m],
  ['b.ini', '[web:children]\nnowhere\n', /line 2: there is no group nowhere/],
  ['c.ini', '[a:children]\nb\n[b:children]\na\n[b]\nx\n', /among its own children/],
  ['d.ini', 'web[1:999999999]\n', /more than 200,000 hosts/],
  ['e.ini', 'web[1-3]\n', /line 1: \[1-3\] is not a range/],
  ['f.yml', 'web:\n  hosts: {a: "hunter2\n', /line \d is not valid YAML/],
  ['g.yml', '- hosts: all\n', /not a mapping of groups/],
  ['h.ini', '# nothing\n', /it has no hosts/],
])
  test(`a wrong inventory is refused with its reason: ${reason.source}`, () => {
    const { status, stderr } = playbill(['-i', saved(name, text), LOG]);
    assert.deepEqual([status, reason.test(stderr), stderr.includes('hunter2')], [2, true, false], stderr);
  });

test('in the explorer a wrong inventory is named, and the log can still be read', async (t) => {
  const app = await open(t, LOG, { inventory: [saved('wrong.ini', '[web:what]\n')], width: 160 });
  assert.match(
    app.screen,
    /inventory .*wrong.ini: line 1: a section cannot be of the kind what[^]*'queue_url' is undefined/,
  );
  assert.match(app.screen, /Handler never ran/);
});

test('a handler that fails in a dry run is not one to run by hand', () => {
  const summaryOf = (mark) => {
    const input =
      play('Web', ['Write the settings', 'changed: [web1]']).replace('[Web]', `[Web]${mark}`) +
      banner(`RUNNING HANDLER [Restart]${mark}`) +
      `${failure('web1', { msg: 'no such service' })}\n` +
      recap({ web1: { ok: 1, changed: 1, failed: 1 } });
    return playbill(['--summary'], { input }).stdout;
  };
  assert.match(summaryOf(''), /no such service[^]*Run the handler yourself/);
  assert.match(summaryOf(' [CHECK MODE]'), /no such service/);
  assert.doesNotMatch(summaryOf(' [CHECK MODE]'), /Run the handler yourself/);
});
