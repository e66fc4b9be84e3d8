import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { Scope } from '../../source/analysis/scope.ts';
import { Project } from '../../source/project/project.ts';
import { resultNodes } from '../../source/state/content/result.ts';
import { render } from '../../source/report/render.ts';
import { withSources } from '../../source/report/sources.ts';
import { summary } from '../../source/report/summary.ts';
import { UserError } from '../../source/util/limits.ts';
import { seeded } from '../../scripts/random.ts';
import { inputOf, jsonOf, noProject, storeOf } from '../support/read.ts';
import { SAMPLES } from '../support/samples.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 600);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);

const FRAGMENTS = [
  '\x1b]52;c;eA==\x07',
  '\x1b[2J',
  '\\u001b[31m',
  '\\u009b',
  '\r',
  '\n',
  '\0',
  '\xff',
  '{',
  '}',
  '[',
  '"',
  ') => {',
  '```',
  '*',
  ' ',
  '> ',
  '__proto__',
  '9'.repeat(30),
];
const VALUES = ['null', '[]', '{}', '7', '"x"', 'true', '[null]', '"constructor"'];

/** Each works on bytes, held as Latin-1. */
const MUTATIONS = [
  (text, at, { pick }) => text.slice(0, at) + pick(FRAGMENTS) + text.slice(at),
  (text, at, { pick }) => text.slice(0, at) + pick(FRAGMENTS).repeat(3000) + text.slice(at),
  (text, at, { below }) => text.slice(0, at) + text.slice(at + below(400)),
  (text, at, { below }) => text.slice(0, at) + String.fromCharCode(below(256)) + text.slice(at + 1),
  (text, at, { below }) => text.slice(0, at) + text.slice(below(text.length)).slice(0, 2000) + text.slice(at),
  (text, at, { pick }) =>
    text.slice(0, at) +
    pick(SAMPLES)
      .content.toString('latin1')
      .slice(at, at + 2000) +
    text.slice(at),
  (text, at) => text.slice(0, at),
  (text, at) => text.slice(at),
  // These two leave JSON valid, and so get past the parser to the readers.
  (text, at, { pick }) =>
    text.slice(0, at) + text.slice(at).replace(/": ?(?:"[^"\\]*"|\w+|\{[^{}"]*\})/, `": ${pick(VALUES)}`),
  (text, at) => text.slice(0, at) + text.slice(at).replace(/"(\w+)":/, '"$1_":'),
];

async function outputsOf(content, random) {
  const store = await storeOf(inputOf(content, () => 1 + random.below(50_000)));
  for (const run of store.runs) {
    await run.fetch?.();
    for (const location of run.failures()) await resultNodes(location);
  }
  const scopes = store.runs.map((run) => new Scope(run, NO_FILTER));
  const report = await withSources(summary(store, scopes, false), new Project(noProject), false);
  return [await jsonOf(store), render(report, false), render(report, true)];
}

test(`${ROUNDS} mutated inputs are each read or refused, and no output holds a control character`, async () => {
  let read = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + ROUNDS; seed++) {
    const random = seeded(seed);
    const { name, content } = random.pick(SAMPLES);
    let text = content.toString('latin1');
    for (let count = random.below(6); count >= 0; count--)
      text = random.pick(MUTATIONS)(text, random.below(text.length), random);
    const outputs = await outputsOf(Buffer.from(text, 'latin1'), random).catch((error) => {
      if (!(error instanceof UserError)) throw new Error(`seed ${seed}, ${name}`, { cause: error });
    });
    if (!outputs) continue;
    read++;
    assert.equal(JSON.parse(outputs[0]).schema, 1);
    assert.doesNotMatch(outputs.join(''), /[^\P{Cc}\n]/u, `seed ${seed}, ${name}`);
  }
  assert.ok(read > ROUNDS / 2, `only ${read} were read`);
});
