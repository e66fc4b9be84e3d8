import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Masker } from '../../source/report/masking/masker.ts';
import { SECRETS } from '../support/secrets.ts';

const WORDS = [
  "Access denied for 'root' (using password: YES)",
  'Permission denied (publickey,password).',
  'https://example.com:8443/a@b',
  'https://registry.example:5000/shop/app@sha256 and http://[::1]:80/a@b',
  'mc alias set store https://store.example admin --api S3v4',
  'The password was changed for bob: success',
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

test('a phrase is masked to the end of its line, and no further', () => {
  assert.equal(new Masker().text('passphrase = green door\nport = 1'), 'passphrase = ********[1]\nport = 1');
  assert.equal(
    new Masker().text(String.raw`"a\npsk = green door\nb", "rc": 1`),
    String.raw`"a\npsk = ********[1]\nb", "rc": 1`,
  );
  assert.equal(new Masker().text('PASSWORD=hunter2x make all'), 'PASSWORD=********[1] make all');
});

test('the words of an error are left alone', () => {
  assert.deepEqual(
    WORDS.map((words) => new Masker().text(words)),
    WORDS,
  );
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

test('of secrets that start alike, each is masked whole', () => {
  const masker = new Masker();
  masker.learner.text('pw=shared-1 pw=shared-12 pw=shared-2x pw=a&b\u00e9cd');
  assert.equal(
    masker.text('shared-12 shared-2y shared-13 a%26b%C3%A9cd'),
    '********[1] shared-2y ********[2]3 ********[3]',
  );
});
