// A login goes only to the service and the server that it is for, and only when that server asks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { awx, awxJob } from '../support/awx.ts';
import { serve } from '../support/http.ts';
import { playbillAsync } from '../support/read.ts';

const LOGINS = { CONTROLLER_OAUTH_TOKEN: 'x', CONTROLLER_PASSWORD: 'p', ARA_API_USERNAME: 'u', ARA_API_PASSWORD: 'p' };
const JOB = '/#/jobs/playbook/42';
const answering = (status) => (_url, response) => response.writeHead(status).end();
const loginsIn = (requests) => requests.map(({ headers }) => headers.authorization ?? null);

for (const [path, command] of [
  ['/shop/web/-/jobs/42', /GitLab.*: glab ci trace 42 --repo http:\S+\/shop\/web \| playbill$/m],
  ['/shop/web/-/pipelines/7', /glab ci trace JOB_ID/],
  ['/ci/job/shop/job/deploy/12/console', /Jenkins.*: curl .* http:\S+\/ci\/job\/shop\/job\/deploy\/12\/consoleText \|/],
  ["/job/$(id)'x/", /'http:\S+\/job\/\$\(id\)'\\''x\/lastBuild\/consoleText' \|/],
  ['/shop/web/actions/runs/9', /GitHub Actions.*: gh run view 9 --log --repo \S+\/shop\/web \|/],
  ['/shop/web/actions/runs/9/job/31', /gh run view --job 31 --log/],
  ['/project/3/templates/5/tasks?t=77', /Semaphore.*\/api\/project\/3\/tasks\/77\/raw_output/],
  ['/org/shop/_build/results?buildId=5&view=logs', /Azure.*builds\/5\/logs/],
  ['/#/inventories/inventory/3/details', /not the page of a job, a workflow or a template on AWX/],
  ['/api/v2/inventories/3/', /template on AWX/],
  ['/infrastructure/hosts/3', /template on AWX/],
]) {
  test(`${path} is refused with no request`, async (t) => {
    const { address, requests } = await serve(t, answering(401));
    const { status, stderr } = await playbillAsync([address.replace('//', '//bob:s3cret@') + path], LOGINS);
    assert.deepEqual([status, requests.length], [2, 0]);
    assert.match(stderr, command);
    assert.doesNotMatch(stderr, /s3cret/);
  });
}

test("an address of neither service's form gets no login, though its server asks", async (t) => {
  for (const path of ['/github/shop/web/jobs/42', '/api/v4/projects/1/jobs/42', '/view/all/', '/board/tasks/5']) {
    const { address, requests } = await serve(t, answering(401));
    const { stderr } = await playbillAsync([address + path], LOGINS);
    assert.deepEqual(loginsIn(requests), [null], path);
    assert.match(stderr, /only if ARA_API_SERVER names this server/);
  }
});

test('a server that does not ask gets no login', async (t) => {
  const { address, requests } = await serve(t, awx([awxJob(42)]));
  assert.match((await playbillAsync([address + JOB], LOGINS)).stdout, /FAILED/);
  assert.deepEqual([...new Set(loginsIn(requests))], [null]);
  for (const status of [403, 404]) {
    const other = await serve(t, answering(status));
    assert.equal((await playbillAsync([other.address], LOGINS)).status, 2);
    assert.deepEqual(loginsIn(other.requests), [null]);
  }
});

for (const [variable, path, login] of [
  ['CONTROLLER_HOST', '/api/v2/jobs/42/', 'Bearer x'],
  ['ARA_API_SERVER', '/any/path', 'Basic dTpw'],
]) {
  test(`the login goes only to the scheme, host and port in ${variable}`, async (t) => {
    const { address, port, requests } = await serve(t, answering(401));
    const sentWith = async (server, target = address) => {
      requests.length = 0;
      await playbillAsync([target + path], { ...LOGINS, [variable]: server });
      return loginsIn(requests);
    };
    assert.deepEqual(await sentWith(`${address}/`), [null, login]);
    for (const other of [
      `https://127.0.0.1:${port}`,
      `127.0.0.1:${port}`,
      'http://127.0.0.1',
      `http://awx:${port}`,
      ':',
    ])
      assert.deepEqual(await sentWith(other), [null], other);
    // A user in the address does not bring the saved password along.
    assert.deepEqual(await sentWith('awx.example', address.replace('//', '//u@')), [null, 'Basic dTo=']);
  });
}

test("AWX's 403 is a lack of permission, and no wrong token", async (t) => {
  const { address } = await serve(t, (_url, response, { headers }) =>
    response.writeHead(headers.authorization ? 403 : 401).end(),
  );
  const { stderr } = await playbillAsync([`${address}/api/v2/jobs/42/`], LOGINS);
  assert.match(stderr, /: there is no permission to see \/api\/v2\/jobs\/42\/ \(403\)\n$/);
});
