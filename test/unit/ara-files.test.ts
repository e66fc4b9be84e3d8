// ARA without a server: its database, and a result page copied as text.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { fixturePath, jsonOf, resultsOf, runOf, saved, storeOf } from '../support/read.ts';

test('every run of a database has a caveat while the -wal file beside it holds records', async () => {
  const path = saved('ansible.sqlite', gunzipSync(readFileSync(fixturePath('recorded/week.sqlite.gz'))));
  const warned = async (wal) => {
    saved('ansible.sqlite-wal', wal);
    const { runs } = JSON.parse(await jsonOf(await storeOf(path)));
    return [...new Set(runs.map(({ caveats }) => /newest records may be missing.*-wal/.test(caveats.join())))];
  };
  assert.deepEqual(await warned(''), [false]);
  assert.deepEqual(await warned('records'), [true]);
});

const table = (...rows) => `Field\tValue\n${rows.map((row) => `${row}\n`).join('')}\n`;
const item = (number, ...rows) => `Result #${number}\n\n${table(...rows, `item\t${number}`)}`;

const PAGES = [
  ['nothing changed', 'ok', table('changed\tFalse')],
  ['something changed', 'changed', table('changed\tTrue')],
  ['a condition was false', 'skipped', table('changed\tFalse', 'skip_reason\tConditional result was False')],
  ['ssh failed', 'unreachable', table('changed\tFalse', 'unreachable\tTrue')],
  ['a command failed', 'failed', table('changed\tTrue', 'msg\tnon-zero return code', 'rc\t1')],
  ['a module crashed', 'failed', table('changed\tFalse', 'module_stderr\tKilled')],
  ['failed_when was true', 'failed', table('changed\tTrue', 'failed_when_result\tTrue', 'rc\t0')],
  [
    'failed_when was false',
    'changed',
    table('changed\tTrue', 'failed_when_result\tFalse', 'msg\tnon-zero return code'),
  ],
  ['an item failed', 'failed', table('changed\tTrue', 'results') + item(1, 'changed\tTrue') + item(2, 'failed\tTrue')],
];

for (const [what, status, fields] of PAGES) {
  test(`a copied page with no status, whose fields show that ${what}, is ${status}`, async () => {
    const run = await runOf(`Task result details\n\nTask: Migrate\nHost: db1\n\n${fields}`);
    assert.equal(resultsOf(run)[0].status, status);
    assert.notEqual(run.status, 'ok', 'one result cannot prove that the run passed');
  });
}
