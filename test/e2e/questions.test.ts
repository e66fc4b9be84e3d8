import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fixture, fixturePath, log, playbill, saved } from '../support/read.ts';

const DEMO = fixturePath('demo.log');
const EARLIER = fixturePath('demo-earlier.log');

test('what changed: in all three reports', () => {
  assert.match(
    playbill(['--compare', EARLIER, DEMO]).stdout,
    /New failures: 2[^]*not idempotent[^]*Slower: 2\n +postgres : Dump the database instead: 1\.\ds -> 7\.\ds/,
  );
  assert.match(
    playbill(['--compare', '--markdown', DEMO, EARLIER]).stdout,
    /### Fixed: 1\n\n- `shop : Wait for the services/,
  );
  const { comparison, runs } = JSON.parse(
    playbill(['--compare', '--json', saved('both.log', fixture('demo-earlier.log') + fixture('demo.log'))]).stdout,
  );
  assert.deepEqual(
    [comparison.changes[0].hosts.toSorted(), runs.length],
    [['web2.shop.example', 'web4.shop.example'], 2],
  );
});

test('what changed: tasks are aligned in spite of added, removed and repeated names', () => {
  const before = log([
    ['debug', 'ok: [a]'],
    ['Old', 'ok: [a]'],
    ['Anchor', 'ok: [a]'],
    ['debug', 'skipping: [a]'],
    ['End', 'ok: [a]'],
  ]);
  const after = log([
    ['New', 'ok: [a]'],
    ['Anchor', 'ok: [a]'],
    ['debug', 'skipping: [a]'],
    ['End', 'changed: [a]'],
  ]);
  const { changes } = JSON.parse(
    playbill(['--compare', '--json', saved('a.log', before), saved('b.log', after)]).stdout,
  ).comparison;
  assert.deepEqual(
    changes.map(({ kind, task }) => `${kind} ${task}`),
    ['status End', 'added New', 'not-run debug', 'not-run Old'],
  );
});
