import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Masker } from '../source/report/masker.ts';
import { failure, fixturePath, log, playbill } from './support/read.ts';

const SECRETS = [
  'password=hunter2x',
  'password:     hunter2x',
  'db_pass\t=\thunter2x',
  'passphrase: >-\n    one\n    hunter2x\nnext: 1',
  'password: correct horse hunter2x',
  String.raw`password: 'it''s hunter2x'`,
  String.raw`token: "a\"b hunter2x"`,
  '{"db_password": "y hunter2x"}',
  String.raw`{\"api_key\": \"hunter2x\"}`,
  'masterauth: hunter2x',
  "{u'token': u'hunter2x'}",
  'PGPASSWORD=hunter2x psql',
  'export AWS_SECRET_ACCESS_KEY=ab/hunter2x+c',
  'clientSecret: hunter2x',
  'SECRET_KEY_BASE=hunter2x',
  'signing-key = hunter2x',
  'Server=db;Uid=sa;PWD=a&hunter2x;Encrypt=yes',
  'GET /hook?user=bob&access_token=hunter2x&page=2',
  '<adminPassword encrypted="no">hunter2x</adminPassword>',
  'cloning https://bot:hunter2x@git.example.com/r.git',
  'cloning https://hunter2xAbCdEf@git.example.com/r.git',
  'amqp://:hunter2x@queue/',
  'Authorization: Bearer hunter2x',
  "-H 'X-Auth-Token: hunter2x'",
  'mysql -u root -phunter2x',
  "mysqldump -p'hunter2x y' shop",
  'sshpass -p hunter2x ssh',
  'podman login -p hunter2x registry',
  'redis-cli -h cache -a hunter2x ping',
  'curl -s -u bot:hunter2x https://example.com',
  'login --password hunter2x',
  '["tool", "--api-token", "hunter2x"]',
  "ALTER USER 'app' IDENTIFIED BY 'hunter2x'",
  `ghp_hunter2x${'a'.repeat(28)}`,
  '-----BEGIN RSA PRIVATE KEY-----\nhunter2x\n-----END RSA PRIVATE KEY-----',
];

const WORDS = [
  "Access denied for 'root' (using password: YES)",
  'Permission denied (publickey,password).',
  'https://example.com:8443/a@b',
  'ssh://git@example.com/r.git and https://deployment@example.com',
  'cannot refresh token: 403 Forbidden',
  'token: x509: certificate has expired',
  'failed to get secret: context deadline exceeded',
  'chpasswd: line 1: user unknown',
  'cat: /run/secrets/password: Too many open files',
  'Missing sudo password',
  'password: required',
  'password_file=/etc/app/pw.txt token_url: https://example.com/t secretName: shop-tls',
  'pass=12 fail=3 bypass=proxy1 PWD=/srv/app',
  "password: '{{ vault_password }}'",
  'mysql --port=3306 --password --host db',
  'num_tokens=81920 primary_key=user_id1 ssh_public_key=AAAAB3',
  'Authorization: required, Bearer token is missing',
];

test('secrets are masked by their shape', () => {
  for (const secret of SECRETS) assert.doesNotMatch(new Masker().mask(secret), /hunter2x/, secret);
  assert.equal(new Masker().mask('Uid=sa;Pwd=hunter2x;Port=1, then'), 'Uid=sa;Pwd=********;Port=1, then');
});

test('the words of an error are left alone', () => {
  for (const words of WORDS) assert.equal(new Masker().mask(words), words);
});

const report = (tasks, ...flags) => playbill(['--summary', ...flags], { input: log(tasks) }).stdout;

test('a value under a secret key is masked wherever else it stands', () => {
  const invocation = { module_args: { login_password: 'wé"ird one', env: [{ name: 'API_TOKEN', value: 'zz81kq07' }] } };
  const text = report([
    ['Read settings', 'ok: [a] => {"settings": {"smtp_password": "m41l-Pass"}}'],
    ['Use m41l-Pass', failure('a', { msg: 'tried wé"ird one, -tzz81kq07 and m41l-Pass', invocation })],
  ]);
  assert.match(text, /Use \*{8}\n[^]*tried \*{8}, -t\*{8} and \*{8}\n/);
});

test('a value that only a later line gives away is masked in the earlier one too', () => {
  const text = report([
    ['T', failure('a', { msg: 'bad login bot/q7Vv20xx' }), failure('b', { msg: 'token=q7Vv20xx' })],
  ]);
  assert.doesNotMatch(text, /q7Vv20xx/);
});

test('names of tasks and hosts stay, even when a password is the same word', () => {
  const text = report([
    [
      'vault_token : Renew 2 leases',
      failure('postgres', { msg: 'refused postgres by postgresql', password: 'postgres' }),
    ],
    ['postgres : Set password: first try', failure('b', { msg: 'no' })],
  ]);
  assert.match(text, /vault_token : Renew 2 leases\n +postgres, log line \d+\n +refused \*{8} by postgresql/);
  assert.match(text, /postgres : Set password: first try[^]*--limit b,postgres/);
  assert.match(report([['user name=bob, password=swordfish', failure('a', {})]]), /name=bob, password=\*{8}/);
});

test('both reports say when they have masked; --no-mask and --json leave all as it is', () => {
  const input = log([['T', failure('a', { msg: SECRETS.join('\n') })]]);
  for (const flag of ['--summary', '--markdown']) {
    const { stdout } = playbill([flag, '--all'], { input });
    assert.doesNotMatch(stdout, /hunter2x/);
    assert.match(stdout, /Masking is best effort/);
    const unmasked = playbill([flag, '--all', '--no-mask'], { input }).stdout;
    assert.deepEqual([unmasked.match(/hunter2x/g).length, unmasked.includes('Masking')], [SECRETS.length, false]);
  }
  assert.doesNotMatch(playbill([fixturePath('demo.log')]).stdout, /Masking/);
  assert.match(playbill(['--json'], { input }).stdout, /hunter2x/);
});
