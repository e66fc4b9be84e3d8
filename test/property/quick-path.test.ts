// The quick path must give the store that the general path gives. QUICK_ROUNDS sets the number of seeds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../scripts/random.ts';
import { Chunk } from '../../source/input/chunk.ts';
import { ByteCache } from '../../source/formats/text/quick/byte-cache.ts';
import { QuickPath } from '../../source/formats/text/quick/quick-path.ts';
import { UserError } from '../../source/util/limits.ts';
import { inputOf, jsonOf, row, storeOf } from '../support/read.ts';
import { SAMPLES } from '../support/samples.ts';

const ROUNDS = Number(process.env.QUICK_ROUNDS ?? 600);

const HOSTS = ['a', 'web-1', 'web-2', 'db.example.net', 'nœud', 'web-1 -> localhost', 'db -> db(10.0.0.2)'];
const ODD_HOSTS = ['', '[::1]:22', 'a] b', ' '];
const NAMES = ['Install', 'role : Wait', 'Déployer ✓', 'a] ** [b', '', 'x [CHECK MODE', 'y] [CHECK MODE'];
const TAILS = ['', '', ' => {"changed": true, "msg": "é"}', ' => (item=one)', ' => (item=ü) => {"rc": 0}'];
const ODD_TAILS = [
  ' => {',
  ' => {}',
  ' => {"cut": ',
  ' => changed=false ',
  ' => (item=a) => {) => {"b": 1}',
  ' => (item=x)  => {"skipped": true}',
  ' => (item=two',
  ' => (item=y) => {',
  ' => (name=z)',
  ' ok: [web-2]',
  ' => [1, 2]',
  ']',
  ' trailing words',
  '\t',
];
const OTHER_LINES = [
  'PLAY [Site] *****',
  'PLAY RECAP *****',
  row('web-1', { ok: 2 }),
  'RUNNING HANDLER [Restart] *****',
  'fatal: [web-2]: FAILED! => {"msg": "no"}',
  'failed: [a] (item=q) => {"msg": "no"}',
  'fatal: [a]:',
  'FAILED! => {"msg": "late"}',
  '...ignoring',
  'included: /x.yml for web-1, a',
  '[WARNING]: careful',
  'ERROR! stop',
  '[ERROR]: Task failed: no',
  '--- before: /etc/x\n+++ after: /etc/x\n@@ -1 +1 @@\n-a\n+b',
  '    "msg": "inside"',
  '}',
  '*****',
  '*** ok: [a]',
  '-'.repeat(80),
  'some other output',
  'task path: /site.yml:3',
  'ansible-playbook site.yml',
  'a | SUCCESS => {"ping": "pong"}',
  'TASK 1/2 [Counted] *****',
  'ok: [a\u00a0b]',
];
const INTRUDERS = ['\x1b[0m', '\x1b[1;31m', '\r', ' ', '"', '{', '(', ')', ']', '*', '9', '\0', '\ufeff', '\n'];

function lineOf({ pick, chance, below }) {
  const host = () => pick(chance(5) ? ODD_HOSTS : HOSTS);
  const time = () => `${below(chance(5) ? 30 : 3)}:0${below(10)}:${10 + below(50)}.${100 + below(900)}`;
  const result = () => `${pick(['ok', 'changed', 'skipping'])}: [${host()}]${pick(chance(10) ? ODD_TAILS : TAILS)}`;
  const kinds = [
    ...Array(5).fill(result),
    () => '',
    () => `TASK [${pick(NAMES)}]${pick([' ***', ' *', ' **********', ''])}`,
    () => `Monday 0${1 + below(9)} March 2026  09:15:01 +0000 (${time()})    ${time()}${pick([' ***', ''])}`,
    () => `FAILED - RETRYING: ${pick(['', `[${host()}]: `])}${pick(NAMES)} (${below(5)} retries left).`,
    () => pick(OTHER_LINES),
  ];
  return pick(kinds)();
}

const logPath = (line, id) => `2026-03-02 09:15:${10 + (line % 50)},${100 + line} p=${id} u=ops n=ansible | `;

/** Each takes a line's number, and which of two jobs printed it. */
const PREFIXES = [
  () => '',
  () => '>',
  (line) => `[09:15:${10 + (line % 50)}] `,
  (line) => `${line} `,
  (_line, job) => `web_${job} | `,
  (_line, job) => ['', 'nœud: '][job],
  (line, job) => logPath(line, 41 + job),
  (line) => `11:30:00.${100 + line} ${logPath(line, 7)}`,
  (line, job) => `ci ${line % 10} | ${job ? '' : logPath(line, 7)}`,
];

function randomLog(random) {
  const { pick, chance, below } = random;
  const prefixOf = pick(PREFIXES);
  const colour = chance(30) ? (text) => `\x1b[0;32m${text}\x1b[0m` : (text) => text;
  const ending = pick(['\n', '\n', '\r\n', ' \n']);
  let job = 0;
  const lines = ['PLAY [Site] *****', ...Array.from({ length: 120 }, () => lineOf(random).split('\n')).flat()];
  const dress = (text, number) => {
    if (chance(5)) job = 1 - job;
    const line = (chance(2) ? '' : prefixOf(number, job)) + colour(text);
    const at = below(line.length + 1);
    return (chance(4) ? line.slice(0, at) + pick(INTRUDERS) + line.slice(at) : line) + ending;
  };
  return lines.map(dress).join('');
}

/** What the JSON leaves out of a task. Handles are numbered in order, so equal ones mean that as much was kept. */
function internalsOf(task) {
  const { entries } = task.run;
  const all = task.results().flatMap((result) => [result, ...entries.items(result)]);
  return {
    lastLine: task.lastLine,
    times: [task.startTime, ...task.results().map((result) => entries.answerTime(result, 0))],
    other: task.otherOutput.map((handle) => task.run.source.textOf?.(handle)),
    retries: task.retryingHosts().map((host) => [host, task.retriesOf(host)]),
    entries: all.map((entry) => [entry, entries.flags.get(entry), entries.lastLine(entry), entries.attached(entry)]),
  };
}

/** `accepts` stands in for the quick path's `read`. */
async function contentsOf(content, chunkSize, accepts) {
  const read = Reflect.get(QuickPath.prototype, 'read');
  QuickPath.prototype.read = function (...line) {
    return accepts(() => read.apply(this, line));
  };
  try {
    const store = await storeOf(inputOf(content, chunkSize));
    const internals = store.runs.map((run) => [run.hosts.all, run.tasks().map(internalsOf)]);
    return { json: JSON.parse(await jsonOf(store)), internals };
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  } finally {
    QuickPath.prototype.read = read;
  }
}

/** Returns the share of the lines that the quick path took. */
async function assertSame(content, random, label) {
  const answers = [];
  const note = (read) => answers[answers.push(read()) - 1];
  const quick = await contentsOf(content, () => 1 + random.below(8000), note);
  assert.deepEqual(quick, await contentsOf(content, undefined, () => false), label);
  return answers.filter(Boolean).length / answers.length;
}

test(`the quick path and the general one agree on ${ROUNDS} random logs`, async () => {
  let shares = 0;
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const random = seeded(seed);
    shares += await assertSame(randomLog(random), random, `seed ${seed}`);
  }
  assert.ok(shares / ROUNDS > 0.25, `the quick path took only ${shares / ROUNDS} of the lines`);
});

test('they agree on every sample, and the quick path takes most of the demo', async () => {
  for (const { name, content } of SAMPLES) {
    const share = await assertSame(content, seeded(1), name);
    if (name === 'demo.log') assert.ok(share > 0.5, `it took only ${share}`);
  }
});

test("they agree on a blank line that stands amid one job's results and belongs to another job's message", async () => {
  const lines = [
    'PLAY [One] *****',
    'TASK [First] *****',
    '    PLAY [Two] *****',
    '    TASK [Second] *****',
    `    [WARNING]: ${'long '.repeat(12)}enough to wrap`,
    'ok: [web-1]',
    '',
    '    and this is other output',
  ];
  await assertSame(lines.join('\n'), seeded(1), 'two jobs');
});

test('a chunk finds a byte wherever it stands, beside bytes with the top bit set too', () => {
  for (let at = 0; at < 70; at++) {
    const chunk = new Chunk(Buffer.alloc(70, Buffer.from([0x8a, 0x0b, 0xff])).fill(10, at, at + 1));
    for (let from = 0; from <= 70; from++) assert.equal(chunk.find(10, from), from <= at ? at : 70);
  }
});

test('a chunk tells texts apart by any one byte, whatever their length', () => {
  for (let length = 1; length <= 13; length++) {
    const wanted = Chunk.of('x'.repeat(length));
    const same = Chunk.of(`ab${'x'.repeat(length)}`);
    assert.ok(same.has(wanted, 2));
    assert.ok(!same.has(wanted, 3), 'it runs past the end');
    assert.equal(same.hash(2, 2 + length), wanted.hash(0, length));
    for (let at = 0; at < length; at++) {
      const other = new Chunk(Buffer.from(same.bytes).fill('y', 2 + at, 3 + at));
      assert.ok(!other.has(wanted, 2), `byte ${at} of ${length}`);
    }
  }
});

test("a fleet's host names seldom share a hash, since each pair that does is decoded again and again", () => {
  const shapes = [(n) => `${n}`, (n) => `web${n}`, (n) => `node-${n}.example.net`, (n) => `10.0.${n >> 8}.${n & 255}`];
  for (const nameOf of shapes) {
    const chunks = Array.from({ length: 10_000 }, (_, index) => Chunk.of(nameOf(index)));
    const hashes = new Set(chunks.map((chunk) => chunk.hash(0, chunk.length)));
    assert.ok(hashes.size > 9950, `${hashes.size} hashes for names like ${nameOf(300)}`);
  }
});

test('two names with the same hash stay apart', () => {
  const cache = new ByteCache((text) => text);
  const chunk = Object.assign(Chunk.of('web1web2'), { hash: () => 7 });
  assert.deepEqual(
    [0, 4, 4, 0].map((from) => cache.get(chunk, from, from + 4)),
    ['web1', 'web2', 'web2', 'web1'],
  );
});

test('a name is decoded once, and again after a megabyte of other names', () => {
  const decoded = [];
  const cache = new ByteCache((text) => (decoded.push(text), text));
  const get = (text) => cache.get(Chunk.of(text), 0, Buffer.byteLength(text));
  assert.deepEqual([get('Déployer'), get('Déployer'), decoded], ['Déployer', 'Déployer', ['Déployer']]);
  // Some of these are longer than a page of the cache.
  const others = Array.from({ length: 500 }, (_, index) => `${index}`.padEnd(index * 10, '.'));
  assert.deepEqual(others.map(get), others);
  assert.equal(get('Déployer'), 'Déployer');
  assert.deepEqual(decoded, ['Déployer', ...others, 'Déployer']);
});
