// The benchmark's verdict, on made-up figures.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare, isRegression, missesTarget } from '../../scripts/bench/compare.ts';

/** Each build gives its values in turn, and then its last one again. */
async function outcomeOf(now, release, more = {}) {
  const measure = async ({ values }) => [{ name: 'x', value: values.length > 1 ? values.shift() : values[0], ...more }];
  return (await compare(measure, 3, { values: now }, { values: release }))[0];
}

test('a figure that is 20% worse is a regression, even if one round hides it', async () => {
  assert.ok(isRegression(await outcomeOf([120], [100])));
  assert.ok(isRegression(await outcomeOf([120], [150, 100])));
  assert.ok(!isRegression(await outcomeOf([104], [100])));
});

test('a busy moment in most of the first rounds is outvoted by further rounds', async () => {
  const outcome = await outcomeOf([200, 200, 100], [100]);
  assert.deepEqual([outcome.value, outcome.before, isRegression(outcome)], [100, 100, false]);
});

test('a target is for the ratio, where a figure has one', async () => {
  assert.ok(missesTarget(await outcomeOf([100], [100], { target: 9 })));
  assert.ok(!missesTarget(await outcomeOf([100], [100], { target: 9, ratio: { times: 8, of: 'a peer' } })));
});
