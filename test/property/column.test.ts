import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../scripts/random.ts';
import { Column, PAGE_MASK } from '../../source/store/column.ts';

test('a column gives back what was set last, while its first page grows and across the edges of pages', () => {
  const { below, pick } = seeded(1);
  const column = new Column();
  const wanted = new Map();
  for (let round = 1; round <= 20_000; round++) {
    const index = pick([below(round), PAGE_MASK - 3 + below(8), 3 * PAGE_MASK + below(8)]);
    const value = pick([0, round, 0xffffffff]);
    column.set(index, value);
    wanted.set(index, value);
  }
  for (let index = 0; index < 4 * PAGE_MASK; index++) assert.equal(column.get(index), wanted.get(index) ?? 0);
});
