// The diff of a structured result whose sides differ too much to search for the shortest one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyPatch } from 'diff';
import { diffOfData } from '../../source/analysis/diffs/from-data.ts';

const lines = (word, count) => Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join('');

const SIDES = [
  ['a rewritten file', lines('old', 600), `${lines('new', 600)}\n`, '@@ -1,600 +1,601 @@'],
  ['a new file', '', lines('new', 1200), '@@ -0,0 +1,1200 @@'],
  ['an emptied file', lines('old', 1200), '', '@@ -1,1200 +0,0 @@'],
  ['a file that loses its last line break', lines('old', 600), lines('new', 600).trimEnd(), '@@ -1,600 +1,600 @@'],
];

for (const [what, before, after, header] of SIDES) {
  test(`the diff of ${what} turns the one side into the other`, () => {
    const diff = diffOfData({ diff: { before, after } });
    assert.equal(diff.split('\n')[2], header);
    assert.ok(applyPatch(before, `${diff}\n`) === after);
  });
}
