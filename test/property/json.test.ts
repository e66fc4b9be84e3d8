import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../scripts/random.ts';
import { tryParseIncrementally } from '../../source/util/json-slices.ts';
import { jsonText } from '../../source/util/json-text.ts';
import { parseJson, tryParseJson } from '../../source/util/json.ts';
import { atOnce } from '../../source/util/incremental.ts';
import { parseYamlAsWritten } from '../../source/util/yaml.ts';

const SCALARS = [
  '1.0',
  '-0.0',
  '1e-05',
  '1.50',
  '7',
  '18446744073709551615',
  'null',
  'true',
  '"a,]}"',
  String.raw`"q\"\\"`,
];
const KEYS = ['443', '80', '0', 'b', 'a', 'x,y', String.raw`q\"`, 'constructor'];

/** JSON with no blank outside its strings, and none in them. */
function randomJson(random, depth) {
  if (depth > 0 && random.chance(depth * 25)) return random.pick(SCALARS);
  const keys = [...new Set(Array.from({ length: random.below(7) }, () => random.pick(KEYS)))];
  if (random.chance(50)) return `[${keys.map(() => randomJson(random, depth + 1)).join(',')}]`;
  return `{${keys.map((key) => `"${key}":${randomJson(random, depth + 1)}`).join(',')}}`;
}

const written = (value) => atOnce(jsonText(value)).join('').replace(/\s/g, '');

test('JSON is written again with its own numbers and order of keys, whether it was parsed whole or in slices', () => {
  const random = seeded(1);
  for (let round = 0; round < 500; round++) {
    const text = randomJson(random, 0);
    assert.equal(written(parseJson(text)), text);
    if (text.length > 40) assert.equal(written(atOnce(tryParseIncrementally(text, 40))), text);
  }
});

test('parsing in slices accepts no damaged JSON that parsing it whole refuses', () => {
  const random = seeded(2);
  let refused = 0;
  for (let round = 0; round < 3000; round++) {
    const whole = randomJson(random, 0);
    const at = random.below(whole.length);
    const text = whole.slice(0, at) + random.pick(['', ',', ']', '}', '"', ':']) + whole.slice(at + random.below(2));
    const [expected, sliced] = [tryParseJson(text), atOnce(tryParseIncrementally(text, 40))];
    if (expected === undefined) refused++;
    if (sliced !== undefined)
      assert.equal(written(sliced), expected === undefined ? 'refused' : written(expected), text);
  }
  assert.ok(refused > 1000);
});

test('YAML keeps its floats and its order of keys too', () => {
  const value = parseYamlAsWritten('load: 1.0\nports:\n  443: [1.0e-05, 0x10]\n  80: x\n', {});
  assert.equal(written(value), '{"load":1.0,"ports":{"443":[1.0e-05,16],"80":"x"}}');
});
