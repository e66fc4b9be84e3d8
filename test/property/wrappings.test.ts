import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../scripts/random.ts';
import { runsOf } from '../support/read.ts';
import { SAMPLES } from '../support/samples.ts';
import { BYTES, doubled, PAGES, RECORDS } from '../support/wrappings.ts';

const SEEDS = Number(process.env.WRAPPING_SEEDS ?? 25);

/** The logs that a console printed. */
const LOGS = SAMPLES.filter(({ name }) => /\.log(?:\.gz)?$/.test(name)).map(({ name, content }) => ({
  name,
  text: content.toString(),
}));

/** A record adds its time, and a page or an export has line numbers of its own. */
const TIMES = ['Started', 'started', 'ended', 'duration'];
const without = (keys, runs) =>
  JSON.parse(JSON.stringify(runs, (key, value) => (keys.includes(key) ? undefined : value)));

const anyCuts = (random) => () => 1 + random.below(random.pick([3, 100, 700, 70_000]));

function assertSameRuns(name, wrap, differences, logs = LOGS) {
  test(`${name} gives the runs of the log itself, wherever its chunks are cut`, async () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = seeded(seed + name.length * 1000);
      const log = random.pick(logs);
      const [expected, wrapped] = [await runsOf(log.text), wrap(log.text, random)];
      const runs = await runsOf(wrapped, anyCuts(random));
      assert.ok(expected.length > 0);
      assert.deepEqual(without(differences, runs), without(differences, expected), `${log.name}, seed ${seed}`);
      assert.deepEqual(runs, await runsOf(wrapped), `${log.name} in one chunk, seed ${seed}`);
    }
  });
}

for (const [name, wrap] of Object.entries(BYTES)) assertSameRuns(name, wrap, ['source']);
for (const [name, wrap] of Object.entries(PAGES)) assertSameRuns(name, wrap, ['source', 'line']);
for (const [name, wrap] of Object.entries(RECORDS)) assertSameRuns(name, wrap, ['source', 'line', ...TIMES]);

assertSameRuns(
  "AWX's download",
  doubled,
  [],
  LOGS.filter(({ text }) => /^\w+: .*=> \{.*\\[n"]/m.test(text)),
);

assertSameRuns(
  'one wrapping inside another',
  (text, { pick }) =>
    pick([BYTES.gzip, BYTES.zip, BYTES.tar])(pick(Object.values(BYTES))(pick(Object.values(RECORDS))(text))),
  ['source', 'line', ...TIMES],
);

test('a database is recognised wherever its pipe pauses', async () => {
  const { content } = SAMPLES.find(({ name }) => name === 'ara.sqlite.gz');
  const expected = await runsOf(content);
  assert.ok(expected.length > 0);
  for (const pause of [1, 6, 15, 16, 17, 100, 511, 512, 513]) {
    const sizes = [pause];
    assert.deepEqual(await runsOf(content, () => sizes.pop() ?? Infinity), expected);
  }
});
