// The text of the reports that compare two runs or list a field.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { logOf } from '../support/project.ts';
import { play, playbill, saved } from '../support/read.ts';

const edit = (host, line) =>
  `--- before: /etc/app.conf\n+++ after: /etc/app.conf\n@@ -1 +1 @@\n-port = 80\n+${line}\n\nchanged: [${host}]`;
const logWith = (name, write, migrate) => saved(name, play('Site', ['Write', ...write], ['Migrate', migrate]));

const CHECK = logWith(
  'check.log',
  ['web1', 'web2', 'web3'].map((host) => edit(host, 'port = 81')),
  'skipping: [db1]',
);
const REAL = logWith(
  'real.log',
  [edit('web1', 'port = 81'), edit('web2', 'password = hunter2hunter2'), 'ok: [web3]'],
  'changed: [db1]',
);

test('--compare --changes puts each difference under its heading, with the diff of each run', () => {
  const { status, stdout } = playbill(['--compare', '--changes', '--no-mask', CHECK, REAL]);
  const [, differs, later, earlier] = stdout.split(/^Changed /m);
  assert.equal(status, 0);
  assert.match(differs, /^differently in the two runs: 1\n.*Write.*app\.conf.*web2/);
  assert.match(differs, /Earlier run:[^]*\+port = 81[^]*Later run:[^]*\+password = hunter2/);
  assert.match(later, /^only in the later run: 1\n.*Migrate.*db1.*skipped/);
  assert.match(earlier, /^only in the earlier run: 1\n.*Write.*web3[^]*\+port = 81/);
  assert.match(earlier, /1 change was the same in both runs/);
  assert.doesNotMatch(differs + later + earlier, /web1|no difference/);
});

test('--compare --changes masks a secret in a diff', () => {
  for (const form of ['--summary', '--markdown']) {
    const { stdout } = playbill(['--compare', '--changes', form, CHECK, REAL]);
    assert.match(stdout, /\+password = /);
    assert.doesNotMatch(stdout, /hunter2/);
  }
});

test('--compare --changes says so if the runs made the same changes', () => {
  const again = logWith(
    'again.log',
    ['web3', 'web2', 'web1'].map((host) => edit(host, 'port = 81')),
    'skipping: [db1]',
  );
  const { stdout } = playbill(['--compare', '--changes', CHECK, again]);
  assert.match(stdout, /no difference in what changed\. 3 changes were the same/);
  assert.doesNotMatch(stdout, /^Changed /m);
});

test('--compare quotes the error that stopped the later run', () => {
  const text = logOf(['PLAY Site', 'Write | web1:.']);
  const error = "ERROR! The requested handler 'Restart' was not found";
  const stopped = `${logOf(['PLAY Site', 'Write'], { hasRecap: false })}${error}\n`;
  const { stdout } = playbill(['--compare', saved('passed.log', text), saved('stopped.log', stopped)]);
  assert.match(stdout, /later run was stopped by an error\n.*The requested handler 'Restart' was not found/);
});

test('--field tells a host that has no value from one whose value is empty', () => {
  const log = saved('field.log', play('Site', ['Ask', 'ok: [web1] => {"stdout": ""}', 'skipping: [web2]']));
  const { stdout } = playbill(['--field', 'stdout', log]);
  assert.match(stdout, /On 1 host: web1/);
  assert.match(stdout, /No value \(.*skipped.*\) on 1 host: web2/);
  assert.match(playbill(['--field', 'stdout', '--csv', log]).stderr, /No value in 1 row: .*skipped/);
});
