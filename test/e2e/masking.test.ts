import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Masker } from '../../source/report/masking/masker.ts';
import { render } from '../../source/report/render.ts';
import { SECRETS } from '../support/secrets.ts';
import { failure, fixturePath, log, playbill, resultsOf } from '../support/read.ts';

const report = (tasks, ...flags) => playbill(['--summary', ...flags], { input: log(tasks) }).stdout;

test('a value under a secret key is masked wherever else it stands', () => {
  const invocation = { module_args: { login_password: 'wé"ird one', env: [{ name: 'API_TOKEN', value: 'zz81kq07' }] } };
  const text = report([
    ['Read settings', 'ok: [a] => {"settings": {"smtp_password": "m41l-Pass"}}'],
    ['Use m41l-Pass', failure('a', { msg: 'tried wé"ird one, -tzz81kq07 and m41l-Pass', invocation })],
  ]);
  assert.match(text, /Use \*{8}\[\d\]\n[^]*tried \*{8}\[\d\], -t\*{8}\[\d\] and \*{8}\[\d\]\n/);
});

test('a value that only a later line gives away is masked in the earlier one too', () => {
  const text = report([
    ['T', failure('a', { msg: 'bad login bot/q7Vv20xx' }), failure('b', { msg: 'token=q7Vv20xx' })],
  ]);
  assert.match(text, /bad login bot\/\*{8}\[1\]\n[^]*token=\*{8}\[1\]\n/);
});

test('names of tasks and hosts stay, even when a password is the same word', () => {
  const text = report([
    [
      'vault_token : Renew 2 leases',
      failure('postgres', { msg: 'refused postgres by postgresql', password: 'postgres' }),
    ],
    ['postgres : Set password: first try', failure('b', { msg: 'no' })],
  ]);
  assert.match(text, /vault_token : Renew 2 leases\n +postgres, log line \d+\n +refused \*{8}\[\d\] by postgresql/);
  assert.match(text, /postgres : Set password: first try[^]*--limit b,postgres/);
  assert.match(report([['user name=bob, password=swordfish', failure('a', {})]]), /name=bob, password=\*{8}\[\d\]/);
});

test('every printed form masks and says so, and --no-mask leaves all as it is', () => {
  const input = log([['T', failure('a', { msg: SECRETS.join('\n') })]]);
  for (const flags of [
    '--summary',
    '--markdown',
    '--junit',
    '--csv',
    '--json',
    '--field .msg',
    '--field .msg --json',
  ]) {
    const { status, stdout, stderr } = playbill([...flags.split(' '), '--all'], { input });
    assert.deepEqual([status, /hunter2x/.test(stdout), stdout.includes('********[1]')], [0, false, true], flags);
    assert.match(stdout + stderr, /Likely secrets are shown as|"masked":[1-9]/, flags);
    const unmasked = playbill([...flags.split(' '), '--all', '--no-mask'], { input }).stdout;
    assert.ok(unmasked.match(/hunter2x/g).length >= SECRETS.length && !unmasked.includes('Likely secrets'), flags);
  }
  const { stdout } = playbill([fixturePath('demo.log')]);
  assert.deepEqual([stdout.includes('FAILED'), stdout.includes('Likely secrets')], [true, false]);
});

test('--json masks data by its keys, in lists and ahead of the place that names it, and counts', () => {
  const data = {
    cmd: ['sqlcmd', '-P', 'abc', '-Q', 'x'],
    stdout_lines: ['-----BEGIN PRIVATE KEY-----', 'line', '-----END PRIVATE KEY-----'],
    db: { password: 123456, password_file: '/etc/pw', port: 5432, checksum: 'Xk3fQz9LbW2mV8pR' },
    passwords: { bob: 'summer24' },
    args: { dest: '/root/.vault_pass', content: 'swordfish\n' },
  };
  const input = log([
    ['First', 'ok: [a] => {"msg": "try swordfish"}'],
    ['Second', `ok: [a] => ${JSON.stringify(data)}`],
  ]);
  const { runs, masked } = JSON.parse(playbill(['--json'], { input }).stdout);
  assert.deepEqual(
    resultsOf(runs[0]).map((result) => result.data),
    [
      { msg: 'try ********[1]' },
      {
        cmd: ['sqlcmd', '-P', '********[2]', '-Q', 'x'],
        stdout_lines: ['-----BEGIN PRIVATE KEY-----', '********[3]', '-----END PRIVATE KEY-----'],
        db: { ...data.db, password: '********[4]' },
        passwords: { bob: '********[5]' },
        args: { ...data.args, content: '********[1]\n' },
      },
    ],
  );
  assert.equal(masked, 5);
  const exact = JSON.parse(playbill(['--json', '--no-mask'], { input }).stdout);
  assert.deepEqual([resultsOf(exact.runs[0])[1].data, exact.masked], [data, 0]);
});

test('a word of many megabytes is masked or printed, whatever it starts like', () => {
  for (const start of ['', 'ghp_', 'eyJ', '$6$', 'Bearer 1', '?sig=', 'key: 1']) {
    const input = log([['Try', failure('a', { msg: `refused ${start}${'a'.repeat(11e6)}` })]]);
    const { status, stdout } = playbill(['--junit'], { input });
    assert.equal(status, 0, start);
    assert.match(stdout, /refused /);
  }
});

test('a secret that lies across the cut in a huge message is not shown in part', () => {
  for (const [before, after] of [
    ['fatal: error cloning https://bob:hunterhunter', '@git.example/x'],
    ['error: no access with ghp_hunterhunter', 'a1B2'.repeat(6)],
    ['error: bad reply {"password": "hunterhunter', ' two"}'],
  ]) {
    const padding = `${'fine\n'.repeat(20_000).slice(0, 99_999 - before.length)}\n`;
    const text = `error: the first\n`.concat(padding.slice(17), before, after, '\n', 'fine\n'.repeat(30_000));
    const shown = render([{ kind: 'quote', text, mostLines: 6 }], false, new Masker());
    assert.match(shown, /error: the first/);
    assert.doesNotMatch(shown, /hunter/);
  }
});
