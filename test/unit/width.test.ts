import assert from 'node:assert/strict';
import { test } from 'node:test';
import { wrap } from '../../source/util/width.ts';

test('a row ends after a space near the edge, or else after a comma or a slash', () => {
  assert.deepEqual(wrap('copy to/from a,b and more', 20), ['copy to/from a,b ', 'and more']);
  assert.deepEqual(wrap('--limit web1.example,web2.example', 26), ['--limit web1.example,', 'web2.example']);
  assert.deepEqual(wrap('/srv/roles/web/tasks/main.yml:3', 28), ['/srv/roles/web/tasks/', 'main.yml:3']);
});

test('a row with no such place near its edge is filled', () => {
  assert.deepEqual(wrap('a/bcdefghijklmn', 10), ['a/bcdefghi', 'jklmn']);
});
