import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../scripts/random.ts';
import { Masker } from '../../source/report/masking/masker.ts';

test('a word that looks random is masked with nothing to name it', () => {
  const { pick } = seeded(1);
  const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'];
  for (const [length, signs, least] of [
    [14, '', 980],
    [24, '', 998],
    [43, '+/', 990],
    [32, '-_', 990],
  ]) {
    const words = Array.from({ length: 1000 }, () =>
      Array.from({ length }, () => pick([...LETTERS, ...signs])).join(''),
    );
    const masked = words.filter(
      (word) => !/\w{12}/.test(new Masker().text(`POST https://chat.example/hooks/${word} failed`)),
    );
    assert.ok(masked.length >= least, `${masked.length} of length ${length}`);
  }
});
