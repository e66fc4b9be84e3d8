// The HTTP client that ARA and AWX share. Every server and proxy here is on the loopback address.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { request as send } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { awx, awxJob } from '../support/awx.ts';
import { serve } from '../support/http.ts';
import { playbillAsync, saved, scratch } from '../support/read.ts';

const PAGE = '/api/v2/jobs/42/';
const NO_PROXIES = Object.fromEntries(
  ['http', 'https', 'all', 'no']
    .flatMap((name) => [`${name}_proxy`, `${name.toUpperCase()}_PROXY`])
    .map((name) => [name, '']),
);

function certificate(name, ...options) {
  const [cert, key] = [join(scratch, `${name}.pem`), join(scratch, `${name}.key`)];
  const request = ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-days', '2'];
  execFileSync('openssl', [...request, '-subj', `/CN=${name}`, '-out', cert, '-keyout', key, ...options], {
    stdio: 'pipe',
  });
  return { path: cert, keyPath: key, cert: readFileSync(cert), key: readFileSync(key) };
}

const ca = certificate('ca');
const signed = ['-CA', ca.path, '-CAkey', ca.keyPath];
const { cert, key } = certificate('server', ...signed, '-addext', 'subjectAltName=IP:127.0.0.1');
const client = certificate('client', ...signed);

const job = () => awx([awxJob(42)]);
const playbook = { id: 1, status: 'completed', ansible_version: '2.16.3' };
const ara = ({ pathname }, response) =>
  response.end(JSON.stringify({ results: pathname.endsWith('playbooks') ? [playbook] : [] }));

const open = (address, env = {}) =>
  playbillAsync([address], { ...NO_PROXIES, REQUESTS_CA_BUNDLE: '', CURL_CA_BUNDLE: '', ...env });

async function assertOpens(address, env?) {
  const { status, stderr } = await open(address, env);
  assert.deepEqual([status, stderr], [0, '']);
}

async function assertRefused(address, env, message) {
  const { status, stderr } = await open(address, env);
  assert.deepEqual([status, stderr.split('\n').length], [2, 2], stderr);
  assert.match(stderr, message);
}

test('a private CA is trusted once a variable names it', async (t) => {
  const onAwx = (await serve(t, job(), { cert, key })).address + PAGE;
  await assertRefused(onAwx, {}, /certificate is not trusted .*REQUESTS_CA_BUNDLE names a private CA/);
  await assertOpens(onAwx, { REQUESTS_CA_BUNDLE: ca.path });
  await assertOpens(onAwx, { CONTROLLER_VERIFY_SSL: 'false' });

  const onAra = (await serve(t, ara, { cert, key })).address;
  await assertRefused(onAra, { ARA_API_INSECURE: 'false', CONTROLLER_VERIFY_SSL: 'false' }, /ARA_API_CA names/);
  await assertOpens(onAra, { ARA_API_CA: ca.path });
  await assertOpens(onAra, { ARA_API_INSECURE: 'true' });
});

test('a client certificate is shown, from two files or from one', async (t) => {
  const { address } = await serve(t, ara, { cert, key, ca: ca.cert, requestCert: true });
  await assertRefused(address, { ARA_API_CA: ca.path }, /wants? a client certificate/);
  await assertOpens(address, { ARA_API_CA: ca.path, ARA_API_CERT: client.path, ARA_API_KEY: client.keyPath });
  const both = saved('both.pem', Buffer.concat([client.cert, client.key]));
  await assertOpens(address, { ARA_API_CA: ca.path, ARA_API_CERT: both });
});

test('each mistake with a certificate gets its own line', async (t) => {
  const { address } = await serve(t, ara, { cert, key });
  await assertRefused(address, { ARA_API_CA: join(scratch, 'absent') }, /ARA_API_CA names .*absent: no such file/);
  await assertRefused(address, { ARA_API_CA: saved('notes', 'hello') }, /is not a PEM file/);
  await assertRefused(address, { ARA_API_CERT: client.path, ARA_API_KEY: ca.keyPath }, /cannot be used together/);
  const misnamed = await serve(t, ara, { cert: client.cert, key: client.key });
  await assertRefused(misnamed.address, { ARA_API_CA: ca.path }, /certificate is for another host name/);
  await assertRefused((await serve(t, ara)).address.replace('http', 'https'), {}, /does not speak TLS/);
});

/** It passes everything on to one port, and like most proxies makes tunnels for TLS alone. */
async function proxyTo(t, port, login?) {
  const tunnels = [];
  const proxy = await serve(t, ({ pathname, search }, response, { headers }) => {
    if (headers['proxy-authorization'] !== login) return void response.writeHead(407).end();
    send({ host: '127.0.0.1', port, path: pathname + search, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    ).end();
  });
  proxy.server.on('connect', ({ url, headers }, socket) => {
    socket.on('error', () => {});
    if (headers['proxy-authorization'] !== login) return void socket.end('HTTP/1.1 407 Who are you\r\n\r\n');
    tunnels.push({ url, authorization: headers.authorization });
    const upstream = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket.pipe(upstream.on('error', () => {})).pipe(socket);
  });
  return { ...proxy, tunnels };
}

test('http_proxy is used with no tunnel, unless no_proxy names the host', async (t) => {
  const { address, port } = await serve(t, job());
  const proxy = await proxyTo(t, port);
  await assertOpens(address + PAGE, { http_proxy: proxy.address, no_proxy: 'example.org,127.0.0.1' });
  await assertOpens(address + PAGE, { https_proxy: proxy.address });
  assert.equal(proxy.requests.length, 0);
  await assertOpens(address + PAGE, { HTTP_PROXY: `127.0.0.1:${proxy.port}` });
  assert.deepEqual([proxy.requests[0].url, proxy.tunnels], [address + PAGE, []]);
});

test("https_proxy gets a tunnel and its own login, and never sees the server's", async (t) => {
  const { address, port } = await serve(t, awx([awxJob(42)], { login: 'Bearer x' }), { cert, key });
  const proxy = await proxyTo(t, port, `Basic ${btoa('me:pass')}`);
  const env = { REQUESTS_CA_BUNDLE: ca.path, CONTROLLER_TOKEN: 'x' };
  await assertRefused(address + PAGE, { ...env, https_proxy: proxy.address }, /the proxy in https_proxy answered 407/);
  await assertOpens(address + PAGE, { ...env, https_proxy: proxy.address.replace('//', '//me:pass@') });
  assert.deepEqual(proxy.tunnels[0], { url: `127.0.0.1:${port}`, authorization: undefined });
});

test('a proxy that wants a login for plain HTTP is named too', async (t) => {
  const { address, port } = await serve(t, job());
  const proxy = await proxyTo(t, port, 'Basic x');
  await assertRefused(address + PAGE, { http_proxy: proxy.address }, /the proxy in http_proxy answered 407/);
});

const PASSING_FAULTS = {
  'a dropped connection': (response) => response.destroy(),
  'a reply that breaks off': (response) =>
    response.writeHead(200, { 'content-length': 500 }).write('{"status"', () => response.destroy()),
  '429': (response) => response.writeHead(429).end(),
  '503': (response) => response.writeHead(503).end(),
};

for (const [name, fail] of Object.entries(PASSING_FAULTS)) {
  test(`${name} is tried again, but only a few times`, async (t) => {
    let failuresLeft = 2;
    const answer = job();
    const { address, requests } = await serve(t, (url, response, request) =>
      failuresLeft-- > 0 ? fail(response) : answer(url, response, request),
    );
    await assertOpens(address + PAGE);
    [failuresLeft, requests.length] = [Infinity, 0];
    await assertRefused(address + PAGE, {}, /closed the connection|answered (?:429|503)/);
    assert.equal(requests.length, 4);
  });
}

test('a 404, or a request to come back in an hour, is not tried again', async (t) => {
  for (const [status, headers] of [[404], [429, { 'retry-after': '3600' }]]) {
    const { address, requests } = await serve(t, (_url, response) => response.writeHead(status, headers).end());
    await assertRefused(address + PAGE, {}, new RegExp(String(status)));
    assert.equal(requests.length, 1);
  }
});

test('a reply that never ends, or that unpacks past the limit, is given up', async (t) => {
  const endless = await serve(t, (_url, response) => response.write('{'));
  await assertRefused(endless.address + PAGE, { CONTROLLER_REQUEST_TIMEOUT: '0.3' }, /no answer in 0.3 s/);
  const packed = gzipSync(Buffer.alloc(130_000_000, ' '), { level: 1 });
  const huge = await serve(t, (_url, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(packed));
  await assertRefused(huge.address + PAGE, {}, /larger than 128 MB/);
});
