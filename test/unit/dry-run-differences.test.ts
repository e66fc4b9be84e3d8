// A real run against its dry run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compareChanges } from '../../source/analysis/changes/dry-run-differences.ts';
import { compareRuns, titleOfKind } from '../../source/analysis/comparison.ts';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { inputOf, play, storeOf } from '../support/read.ts';

let folders = 0;
const edit = (host, from, to, item = '') =>
  `--- before: /etc/app.conf\n+++ after: /tmp/ansible-local-1/tmp${folders++}/app.conf.j2\n@@ -1 +1 @@\n-${from}\n+${to}\n\nchanged: [${host}]${item && ` => (item=${item})`}`;

const runsOf = async (...logs) => (await storeOf(...logs.map((log) => inputOf(log)))).runs;

async function deviationsOf(dry, real) {
  const { deviations, kept, uncompared } = await compareChanges(
    ...(await runsOf(play('Site', ...dry), play('Site', ...real))),
    NO_FILTER,
    UNPACED,
  );
  return [
    ...deviations.map(({ kind, hosts, item, instead }) => [kind, hosts, item, instead].filter(Boolean).join(' ')),
    `${kept} kept, ${uncompared} uncompared`,
  ];
}

test('changes that differ, were not promised and were not made are told apart', async () => {
  const dry = [
    ['Write', edit('a', 1, 2), edit('b', 1, 2), edit('c', 1, 2), edit('d', 1, 2)],
    ['Migrate', 'skipping: [a]'],
    ['Restart', 'changed: [a]'],
  ];
  const real = [
    ['Write', edit('b', 1, 9), edit('a', 1, 2), 'ok: [c]'],
    ['Migrate', 'changed: [a]'],
    ['Restart', 'changed: [a]'],
  ];
  assert.deepEqual(await deviationsOf(dry, real), [
    'differs b',
    'not-promised a skipped',
    'not-made c ok',
    'not-made d',
    '1 kept, 1 uncompared',
  ]);
});

test('items are held to their own promises, and hosts that deviate alike share a row', async () => {
  const dry = [['Write', edit('a', 1, 2, 'x'), edit('a', 3, 4, 'y'), edit('b', 1, 2, 'x'), edit('b', 3, 4, 'y')]];
  const real = [
    ['Write', edit('a', 3, 'for a', 'y'), edit('a', 1, 2, 'x'), edit('b', 1, 2, 'x'), edit('b', 3, 'for b', 'y')],
  ];
  assert.deepEqual(await deviationsOf(dry, real), ['differs a,b y', '2 kept, 0 uncompared']);
});

test('a change after a dry run says nothing of idempotence', async () => {
  const titlesOf = async (...logs) => {
    const comparison = await compareRuns(...(await runsOf(...logs)), NO_FILTER, UNPACED);
    return comparison.changes.map(({ kind }) => titleOfKind(kind, comparison)).join();
  };
  const [first, second] = [play('Site', ['Write', edit('a', 1, 2)]), play('Site', ['Write', edit('a', 2, 3)])];
  assert.match(await titlesOf(first, second), /not idempotent/);
  assert.match(
    await titlesOf(first, first),
    /^Changed in both runs, starting from the same content \(as after a dry run\)$/,
  );
  assert.equal(await titlesOf(`$ ansible-playbook --check site.yml\n${first}`, second), '');
});
