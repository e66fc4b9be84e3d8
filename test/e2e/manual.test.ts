// The manual must cover what the program does. `npm run docs -- --check` checks the guide's screens.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2019.js';
import { BLIND_SPOTS } from '../../scripts/judge/blind-spots.ts';
import { FLAGS, RUN_FLAGS } from '../../source/command/flags.ts';
import { meaningOfKey } from '../../source/state/typing.ts';
import { fixturePath, playbill, saved } from '../support/read.ts';
import { SAMPLES } from '../support/samples.ts';

const read = (path) => readFileSync(path, 'utf8');
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
const matches = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([all, group]) => group ?? all))];
/** The names that are not a whole word of the text. */
const missingFrom = (text, names) => names.filter((name) => !text.split(/[^\w-]+/).includes(name));

const PAGES = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...filesIn('docs', /\.md$/)];
const MANUAL = PAGES.filter((page) => page !== 'CHANGELOG.md')
  .map(read)
  .join('\n');
const HELP = playbill(['--help']).stdout;

test('--help has an entry for each flag and for no other, and the manual names them too', () => {
  const flags = Object.entries({ ...FLAGS, ...RUN_FLAGS }).map(([name, flag]) => {
    const long = `--${flag.default ? 'no-' : ''}${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return flag.shortFlag ? `${long}, -${flag.shortFlag}` : long;
  });
  assert.deepEqual(matches(HELP, /^ +(--[\w-]+(?:, -\w)?) /gm).toSorted(), flags.toSorted());
  assert.deepEqual(missingFrom(MANUAL, matches(flags.join(' '), /--[\w-]+/g)), []);
});

test('--help fits 80 columns', () => {
  assert.deepEqual(matches(HELP, /^.{81,}$/gm), []);
});

test('--help and the manual name each environment variable that the source reads', () => {
  const source = filesIn('source', /\.tsx?$/)
    .map(read)
    .join('\n');
  const variables = [
    ...matches(source, /(?<!delete )process\.env\.([A-Z_]+)/g),
    ...matches(source, /\b(?:CONTROLLER|AWXKIT|ARA_API)_[A-Z_]+|\b[A-Z]+_CA_BUNDLE/g),
  ];
  assert.ok(variables.includes('NO_COLOR') && variables.includes('ARA_API_CA'));
  assert.deepEqual(missingFrom(HELP, variables), []);
  assert.deepEqual(missingFrom(MANUAL, variables), []);
});

test('the key page has each key that does something, and no other', () => {
  const characters = Array.from({ length: 94 }, (_, index) => String.fromCodePoint(33 + index));
  const named = 'Up Down Left Right PgUp PgDn Home End Enter Esc Backspace Tab Shift-Tab Space'.split(' ');
  const keys = [...characters, ...named, ...characters.map((character) => `Ctrl-${character}`)];
  const meaning = (key, state) => meaningOfKey({ views: [], findPrompt: null, chord: '', ...state }, key);

  const single = keys.filter((key) => meaning(key).action);
  const whileTyping = keys.filter((key) => key.length > 1 && meaning(key, { findPrompt: '' }).action);
  const chords = keys
    .filter((key) => meaning(key).chord)
    .flatMap((chord) => characters.filter((key) => meaning(key, { chord }).action).map((key) => `${chord} ${key}`));
  const listed = matches(matches(read('docs/keys.md'), /^\| (`.*`) \|/gm).join(' '), /`([^`]+)`/g);
  assert.deepEqual(new Set(listed), new Set([...single, ...whileTyping, ...chords]));
});

const ROLLOUT = ['--project', fixturePath('rollout'), '-i', fixturePath('rollout/production')];
const SCHEMA = read('docs/output.schema.json');

test('the JSON of every sample and view fits the schema, and has no field that the schema lacks', () => {
  // The published schema allows more fields, so that later releases can add some. Here each object is closed.
  const { $schema: _draft, ...closed } = JSON.parse(SCHEMA, (key, value) =>
    value?.properties && key !== 'content' ? { ...value, unevaluatedProperties: false } : value,
  );
  const validate = new Ajv({ allowUnionTypes: true }).compile(closed);
  const commands = [
    SAMPLES.map(({ name, content }) => saved(name, content)),
    ['--compare', fixturePath('demo-earlier.log'), fixturePath('demo.log')],
    ['--history', fixturePath('recorded/week')],
    ['--by-host', fixturePath('recordings/format-1')],
    ['--changes', fixturePath('recorded/review.log')],
    ['--compare', '--changes', fixturePath('recorded/review.log'), fixturePath('recorded/review.new.log')],
    ['--by-host', ...ROLLOUT, fixturePath('recorded/rollout.log')],
    ['--by-host', fixturePath('demo.log')],
    ['--compare', ...ROLLOUT, fixturePath('recorded/rollout.log'), fixturePath('recorded/rollout-again.log')],
    ['--field', 'stdout', fixturePath('recorded/audit.log')],
  ];
  for (const args of commands)
    assert.ok(validate(JSON.parse(playbill(['--json', ...args]).stdout)), JSON.stringify(validate.errors));
  assert.ok(!validate({ schema: 1, runs: [{ status: 'fine' }] }));
  assert.ok(!validate({ schema: 1, runs: [], unknown: true }));
});

test('the JSON page names each field of the schema', () => {
  const fields = [];
  JSON.parse(SCHEMA, (key, value) => {
    if (key === 'properties') fields.push(...Object.keys(value));
    return value;
  });
  assert.ok(fields.includes('retry_hosts'));
  assert.deepEqual(missingFrom(matches(read('docs/reports.md'), /(?<!`)`([^`\n]+)`/g).join(' '), fields), []);
});

test('the verdict page lists each blind spot that the judge excuses', () => {
  for (const { name } of BLIND_SPOTS) assert.ok(read('docs/verdict.md').includes(`| ${name} |`), name);
});

const anchorsOf = (page) =>
  matches(read(page), /^#+ (.*)$/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('each link between pages leads to a file and a heading that exist', () => {
  for (const page of PAGES) {
    for (const link of matches(read(page), /\]\((?!https?:)([^)\s]+)\)/g)) {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)), `${page} links to ${link}`);
    }
  }
});
