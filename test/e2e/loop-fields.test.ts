// --field on a loop whose items differ from host to host.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { play, playbill } from '../support/read.ts';

const item = (host, name, rc) => `ok: [${host}] => (item=${name}) => ${JSON.stringify({ item: name, rc })}`;
const input = play('Site', ['Probe', item('a', 'x', 1), item('a', 'y', 2), item('b', 'x', 3), 'skipping: [c]']);
const tablesOf = (path) => JSON.parse(playbill(['--json', '--field', path], { input }).stdout).field.tasks;

const ONLY_ON_A = { values: [{ value: 2, hosts: ['a'] }], without: ['no-item b', 'skipped c'] };
const contentOf = ({ values, without }) => ({
  values,
  without: without.map(({ reason, hosts }) => `${reason} ${hosts}`).toSorted(),
});

test("an item's table names the hosts that have no such item, and those that skipped the task", () => {
  assert.deepEqual(contentOf(tablesOf('.rc').find((table) => table.item === 'y')), ONLY_ON_A);
});

test('an index in results chooses that item on each host', () => {
  assert.deepEqual(tablesOf('.results[1].rc').map(contentOf), [ONLY_ON_A]);
});
