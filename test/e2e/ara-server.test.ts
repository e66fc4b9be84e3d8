// What a real server cannot be made to do on demand. test/services/ has the tests against the real one.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { serve } from '../support/http.ts';
import { playbillAsync, resultsOf, storeOf } from '../support/read.ts';

const TASKS = 800;
const LOGIN = { ARA_API_USERNAME: 'reader', ARA_API_PASSWORD: 'correct-horse' };

/** One playbook whose last task failed. */
function ara({ nextOrigin = '', fails = () => false } = {}) {
  const ids = Array.from({ length: TASKS }, (_, index) => index + 1);
  const tables = {
    playbooks: [{ id: 1, status: 'failed', path: '/srv/site.yml', ansible_version: '2.16.3', user: 'ops' }],
    plays: [{ id: 1, name: 'Site' }],
    hosts: [{ id: 1, name: 'web1', ok: TASKS - 1, changed: 0, failed: 1, skipped: 0, unreachable: 0 }],
    tasks: ids.map((id) => ({ id, play: 1, name: `Step ${id}` })),
    results: ids.map((id) => ({ id, task: id, host: 1, status: id === TASKS ? 'failed' : 'ok' })),
  };
  return ({ pathname, searchParams }, response) => {
    const [table, id] = pathname.replace(/.*\/api\/v1\//, '').split('/');
    if (fails(pathname)) return response.writeHead(500).end();
    if (id)
      return response.end(
        JSON.stringify({
          ...tables[table][id - 1],
          playbook: { id: 1 },
          content: { msg: `body ${id}`, ...(id === '5' && { warnings: ['The disk is slow'] }) },
        }),
      );
    const end = Number(searchParams.get('offset')) + 100;
    const next = end < tables[table].length ? `${nextOrigin}${pathname}?offset=${end}` : null;
    return response.end(JSON.stringify({ next, results: tables[table].slice(end - 100, end) }));
  };
}

const bodyRequests = (requests) => requests.filter(({ url }) => /results\/\d/.test(url));

test("the first screen costs the failure's body, and others are fetched when shown", async (t) => {
  const { address, requests } = await serve(t, ara());
  const app = await openApp(t, `${address}/behind/a/proxy/playbooks/1.html`);
  assert.match(app.pane('Result'), /FAILED · msg body 800/);
  assert.equal(bodyRequests(requests).length, 1);
  await app.press('2', 'k');
  assert.match(app.pane('Result'), /msg: body 799/);
  await app.press('/', 'Tab');
  await app.type('body 123');
  assert.match(app.screen, /: 1 line[^]*Step 123/);
  assert.equal(bodyRequests(requests).length, TASKS);
  assert.ok(requests.every(({ method, url }) => method === 'GET' && url.startsWith('/behind/a/proxy/api/v1/')));
});

test("a result's address opens at that result", async (t) => {
  const { address } = await serve(t, ara());
  assert.match((await openApp(t, `${address}/results/17.html`)).pane('Result'), /Fields msg: body 17$/);
});

test('a body that fails to load can be tried again', async (t) => {
  let isDown = true;
  const { address } = await serve(t, ara({ fails: (path) => isDown && path.endsWith('/799') }));
  const app = await openApp(t, address);
  await app.press('2', 'k');
  assert.match(app.pane('Result'), /Could not load the result: the server answered 500/);
  isDown = false;
  await app.press('4', 'Enter');
  assert.match(app.pane('Result'), /msg: body 799/);
});

test('--json fetches every body, a few at a time', async (t) => {
  let [open, most] = [0, 0];
  const answer = ara();
  const { address } = await serve(t, (url, response) => {
    most = Math.max(most, ++open);
    setImmediate(() => (open--, answer(url, response)));
  });
  const [run] = JSON.parse((await playbillAsync(['--json', address])).stdout).runs;
  assert.equal(resultsOf(run).filter(({ data }) => data.msg).length, TASKS);
  assert.ok(most <= 6, `${most} at once`);
});

const behindLogin = (answer) => (url, response, request) =>
  request.headers.authorization ? answer(url, response) : response.writeHead(401).end();

test('credentials go to the named origin alone, whatever a next link or a redirect says', async (t) => {
  const elsewhere = await serve(t, (_url, response) => response.end('{}'));
  const paged = await serve(t, behindLogin(ara({ nextOrigin: elsewhere.address })));
  assert.equal((await playbillAsync([paged.address], LOGIN)).status, 0);
  assert.equal(paged.requests.at(-1).headers.authorization, `Basic ${btoa('reader:correct-horse')}`);

  const moved = await serve(t, (_url, response) => response.writeHead(302, { location: elsewhere.address }).end());
  assert.match((await playbillAsync([moved.address], LOGIN)).stderr, /it redirects to http:\/\/127/);
  assert.deepEqual(elsewhere.requests, []);
});

const FAULTS = [
  [
    '401',
    (_url, response) => response.writeHead(401).end(),
    /needs a login \(401\); it refused the user name and password/,
  ],
  ['404', (_url, response) => response.writeHead(404).end(), /not found \(404/],
  ['a web page', (_url, response) => response.end('<html>'), /the reply is not ARA's/],
  ["another API's list", (_url, response) => response.end('{"results": [{"id": 1}]}'), /the reply is not ARA's/],
  ['silence', () => {}, /no answer in 0.2 s/],
];

for (const [name, answer, message] of FAULTS) {
  test(`${name} gets one plain line, without the password`, async (t) => {
    const { address } = await serve(t, answer);
    const { status, stderr } = await playbillAsync(
      [address.replace('//', '//reader:correct-horse@')],
      name === 'silence' ? { ARA_API_TIMEOUT: '0.2' } : {},
    );
    assert.deepEqual([status, stderr.split('\n').length], [2, 2]);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /correct-horse/);
  });
}

test('a refused connection gets one plain line', async (t) => {
  const { address, server } = await serve(t, () => {});
  await once(server.close(), 'close');
  assert.match((await playbillAsync([address])).stderr, /^playbill: .*the connection was refused.*\n$/);
});

test('one body that cannot be fetched costs only its own result', async (t) => {
  const { address } = await serve(t, ara({ fails: (path) => path.endsWith('/results/3') }));
  const { status, stdout } = await playbillAsync(['--json', address]);
  const [run] = JSON.parse(stdout).runs;
  const lacking = resultsOf(run).flatMap(({ data }, index) => (data === null ? [index + 1] : []));
  assert.deepEqual([status, lacking], [0, [3]]);
  assert.deepEqual(run.caveats, ['1 result could not be fetched: the server answered 500 for /api/v1/results/3']);
});

test('a server that gives no body at all is not asked for every one', async (t) => {
  const { address, requests } = await serve(t, ara({ fails: (path) => /results\/\d/.test(path) }));
  const [run] = JSON.parse((await playbillAsync(['--json', address])).stdout).runs;
  assert.deepEqual([run.status, run.caveats[0].slice(0, 32)], ['failed', '800 results could not be fetched']);
  assert.ok(bodyRequests(requests).length < 150, `${bodyRequests(requests).length} requests`);
});

test('W fetches the bodies, and does not say that there are no warnings while some are missing', async (t) => {
  const whole = await openApp(t, (await serve(t, ara())).address);
  await whole.press('W');
  await whole.waitFor(/Warnings: 1 ─/);
  assert.match(whole.screen, /The disk is slow/);

  const partial = await openApp(t, (await serve(t, ara({ fails: (path) => path.endsWith('/results/5') }))).address);
  await partial.press('W');
  await partial.waitFor(/Warnings: 0 so far, with 1 result not fetched/);
  assert.doesNotMatch(partial.screen, /This run has no warnings/);
});

test('each of its pages opens', async (t) => {
  const { address } = await serve(t, ara());
  const pages = ['hosts/1.html', 'tasks/7', 'api/v1/plays/1', 'hosts', 'tasks?status=failed', 'hosts/index.html'];
  for (const page of pages) assert.equal((await storeOf(`${address}/${page}`)).runs[0].playbook, '/srv/site.yml', page);
});

test('a % in a password is taken as it stands, and a / in one is not shown', async (t) => {
  const { address, requests } = await serve(t, behindLogin(ara()));
  assert.equal((await playbillAsync([address.replace('//', '//reader:100%sure%21@')])).status, 0);
  assert.equal(requests.at(-1).headers.authorization, `Basic ${btoa('reader:100%sure!')}`);
  const { status, stderr } = await playbillAsync([address.replace('//', '//reader:horse/staple@')]);
  assert.deepEqual([status, /horse|staple/.test(stderr)], [2, false]);
  assert.match(stderr, /write \/ as %2F/);
});
