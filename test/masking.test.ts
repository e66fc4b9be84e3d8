import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Masker } from '../source/report/masking/masker.ts';
import { seeded } from '../scripts/random.ts';
import { failure, fixturePath, log, playbill, resultsOf } from './support/read.ts';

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
  'requirepass hunter2x',
  'machine git.example login bot password hunter2x',
  'enable secret 5 hunter2x',
  'snmp-server community hunter2x RO',
  'snmpwalk -v2c -c hunter2x switch1',
  "define('DB_PASSWORD', 'hunter2x');",
  "$db['password'] = 'hunter2x';",
  '<add key="SmtpPassword" value="hunter2x" />',
  '<entry key="db.password">hunter2x</entry>',
  '<name>fs.secret.key</name>\n  <value>hunter2x</value>',
  '- name: API_TOKEN\n  value: "hunter2x"',
  "{'name': 'smtp_pass', 'value': 'hunter2x'}",
  'The password for bob is hunter2x',
  'aws configure set aws_secret_access_key hunter2x',
  'echo bob:hunter2x | chpasswd',
  "echo 'hunter2x' | sudo -S id",
  'echo hunter2x | passwd --stdin bob',
  'htpasswd -cb /etc/users bob hunter2x',
  'htpasswd -nbB bob hunter2x',
  'rabbitmqctl add_user shop hunter2x',
  'keytool -list -storepass hunter2x',
  'openssl rsa -passin pass:hunter2x',
  'mosquitto_pub -u a -P hunter2x -t x',
  'smbclient //files/x -U bob%hunter2x',
  'sqlplus shop/hunter2x@orcl',
  'net user bob hunter2x /add',
  'ConvertTo-SecureString "hunter2x" -AsPlainText',
  'vault operator unseal hunter2x',
  'java -Ddb.password=hunter2x -jar a.jar',
  'stats auth admin:hunter2x',
  'root:hunter2x@tcp(db:3306)/shop',
  'db1:5432:*:shop:hunter2x',
  'Set-Cookie: sessionid=hunter2x; Path=/',
  'proxy_set_header Authorization "Basic hunter2x";',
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
  'ops ALL=(ALL) NOPASSWD:ALL',
  'proxy_pass backend1;',
  '{"proxy_pass": "staging", "token": 3000, "secret": "shop-tls", "key": "web01.example"}',
  'passwd: compat',
  'password mismatch',
  'BAD PASSWORD: it is based on a dictionary word',
  'secret db1-creds not found',
  "unexpected token 'newline'",
  'private_key: /etc/ssl/private/shop.key',
  'password    required    pam_unix.so sha512 shadow',
  '["publickey", "password", "keyboard-interactive"]',
  'AnsibleUndefinedVariable in HTTPSConnectionPool, with X509v3SubjectAltName on GigabitEthernet1/0/24',
  'sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08 of v1.28.3-eks-4f4795d',
  'key fingerprint is SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s',
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl ops',
  'RequestId: kJ8xQw2LmZp0Vt7RbN4c, id 3f2504e0-4f89-11d3-9a0c-0305e82c3301 on i-0b22a22eec53b9321',
  '/tmp/tmp.Xk3fQz9LbW2m/x and /home/a/.ansible/tmp/ansible-local-5130ab8nj0r/tmp6v9w8yc_ and /tmp/ssh-XXqLw8ZkPv2R/agent.7',
  'pod coredns-5d78c9869d-x7k2p of RHEL-8-for-x86_64-BaseOS-RPMs on Standard_D2s_v3',
];

test('secrets are masked by their shape', () => {
  const isMasked = (secret) => /^(?![^]*hunter2x)[^]*\*{8}/.test(new Masker().text(secret));
  assert.deepEqual(
    SECRETS.filter((secret) => !isMasked(secret)),
    [],
  );
  assert.equal(new Masker().text('Uid=sa;Pwd=hunter2x;Port=1, then'), 'Uid=sa;Pwd=********[1];Port=1, then');
});

test('the words of an error are left alone', () => {
  assert.deepEqual(
    WORDS.map((words) => new Masker().text(words)),
    WORDS,
  );
});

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

test('a word that looks random is masked with nothing to name it', () => {
  const { pick } = seeded(1);
  const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'];
  for (const [length, signs, least] of [
    [14, '', 980],
    [24, '', 998],
    [43, '+/', 990],
    [32, '-_', 990],
  ]) {
    const words = Array.from({ length: 1000 }, () =>
      Array.from({ length }, () => pick([...LETTERS, ...signs])).join(''),
    );
    const masked = words.filter(
      (word) => !/\w{12}/.test(new Masker().text(`POST https://chat.example/hooks/${word} failed`)),
    );
    assert.ok(masked.length >= least, `${masked.length} of length ${length}`);
  }
});

const diffOf = (file, ...lines) =>
  `--- before: ${file}\n+++ after: ${file}\n@@ -1 +1,${lines.length} @@\n${lines.join('\n')}\n`;

test('in a file of secrets they need no name', () => {
  for (const [file, line] of [
    ['/root/.pgpass', 'db1:*:*:*:swordfish'],
    ['/etc/postfix/sasl_passwd', '[relay]:587 bob:swordfish'],
    ['/etc/rsyncd.secrets', 'bob:swordfish'],
    ['/etc/ppp/chap-secrets', 'bob * swordfish1 *'],
    ['/etc/pgbouncer/userlist.txt', '"bob" "swordfish1"'],
    ['/home/a/.vault_pass', 'swordfish'],
    ['/home/a/.netrc', '  password swordfish'],
  ])
    assert.match(new Masker().diff(diffOf(file, '-', `+${line}`), null), /^\+[^\n]*\*{8}\[1\](?![^]*sword)/m, file);
  for (const [file, line] of [
    ['/etc/passwd', 'bob:x:1000:1000:Bob:/home/bob:/bin/bash'],
    ['/etc/pam.d/common-password', 'password requisite pam_pwquality.so retry=3 sha512'],
  ])
    assert.equal(new Masker().diff(diffOf(file, '-', `+${line}`), null), diffOf(file, '-', `+${line}`));
});

test('different secrets get different marks, so a change still shows', () => {
  const diff = diffOf('/a.yml', ' - name: DB_PASSWORD', '-  value: first', '+  value: second', '+token=first');
  assert.match(new Masker().diff(diff, null), /value: \*{8}\[1\]\n\+ {2}value: \*{8}\[2\]\n\+token=\*{8}\[1\]\n/);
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

test('of secrets that start alike, each is masked whole', () => {
  const masker = new Masker();
  masker.learner.text('pw=shared-1 pw=shared-12 pw=shared-2x pw=a&b\u00e9cd');
  assert.equal(
    masker.text('shared-12 shared-2y shared-13 a%26b%C3%A9cd'),
    '********[1] shared-2y ********[2]3 ********[3]',
  );
});
