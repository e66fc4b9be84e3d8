// A run is never ok while a line that could not be read may hide a failure.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { seeded } from '../scripts/random.ts';
import { chosenJob } from '../source/analysis/choice.ts';
import { UserError } from '../source/util/limits.ts';
import {
  banner,
  failure,
  inputOf,
  outline,
  play,
  playbill,
  recap,
  recorded,
  runOf,
  runsOf,
  storeOf,
} from './support/read.ts';

const CLEAN = play('Web', ['Try', 'ok: [a]']) + recap({ a: { ok: 1 } });
const FAILED = play('Db', ['Dump', failure('d', { msg: 'locked' })]) + recap({ d: { failed: 1 } });

test('visible colour codes are repaired, however their escape character is spelt', async () => {
  const coloured = recorded('kinds.colour.log');
  const expected = await runOf(coloured);
  for (const spelling of [
    'ESC',
    '^[',
    '\\e',
    '\\033',
    '\\x1b',
    '\\u001b',
    '#033',
    '<0x1b>',
    '%1B',
    '&#27;',
    '?',
    '␛',
    '{esc}',
    '',
  ]) {
    const run = await runOf(coloured.replaceAll('\x1b', spelling));
    assert.deepEqual([outline(run), run.recap, run.caveats], [outline(expected), expected.recap, []], spelling);
  }
});

test('what looks like a failure or a recap row, or is not text, keeps a run from being ok, and its line is named', async () => {
  const line = CLEAN.split('\n').length;
  for (const [tail, look] of [
    ['xfatal: [d]: FAILED! => {"msg": "locked"}', /a failure/],
    ['fat§al: [d]: FAI§LED! => {"msg": "see [WARNING]: above"}', /a failure/],
    ['{"log": "fatal: [d]: UNREACHABLE! => {}\\n"}', /a failure/],
    ["ERR~OR! the role 'x' was not found", /a failure/],
    ['d | ok=1 changed=0 unreachable=0 failed=1', /a row of a recap/],
    ['d : ok=0 changed=0 unreach§able=1 failed=0', /a row of a recap/],
    [Buffer.from(FAILED.trimStart(), 'utf16le'), /not text/],
    [gzipSync(FAILED), /not text/],
    ['\0'.repeat(500), /not text/],
  ]) {
    const input = Buffer.concat([Buffer.from(CLEAN), Buffer.from(tail)]);
    const [run] = await runsOf(input);
    assert.deepEqual([run.status, run.recap_check.agrees], ['incomplete', false], String(tail));
    assert.match(run.caveats[0], new RegExp(`^Line ${line} .*${look.source}`));
  }
  const { stdout, status } = playbill(['--exit-code'], { input: `${CLEAN}\0\0\0\0` });
  assert.deepEqual(
    [status, /INCOMPLETE, partly unread[^]*Line \d+ is not text/.test(stdout), /add up/.test(stdout)],
    [1, true, false],
  );
});

test('UTF-8 that is appended to UTF-16, or text to gzip, is not passed over', () => {
  for (const start of [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), gzipSync(CLEAN)]) {
    const { status, stdout, stderr } = playbill(['--exit-code'], {
      input: Buffer.concat([start, Buffer.from(FAILED)]),
    });
    assert.notEqual(status, 0);
    assert.match(stdout + stderr, /is not text|gzip data is damaged/);
  }
});

test("other programs' failures and totals are no reason for doubt", async () => {
  for (const line of [
    'fatal: not a git repository',
    'Download failed: [Errno 111] Connection refused',
    'BUILD FAILED! See the report.',
    'Tests: ok=12 failed=1 skipped=3',
    '[ERROR] lint found 3 problems',
    'What does `fatal: [a]` mean?',
    '\x1b]0;ops@jump\x07$ ls\b\b  \b\b\x0f',
  ]) {
    const run = await runOf(`${CLEAN}${line}\n`);
    assert.deepEqual([run.status, run.caveats], ['ok', []], line);
  }
});

const FAILED_LOGS = [
  FAILED,
  CLEAN + FAILED,
  FAILED + CLEAN,
  play('Web', ['Ping', 'ok: [a]', 'fatal: [d]: UNREACHABLE! => {"unreachable": true}']) +
    recap({ a: { ok: 1 }, d: { unreachable: 1 } }),
  play('Web', ['Each', 'ok: [a] => {', '    "msg": "x"', '}', 'failed: [d] (item=x) => {"msg": "no"}']) +
    recap({ a: { ok: 1 }, d: { failed: 1 } }),
  play('Web', ['Try', 'ok: [a]'], ['Load', "ERROR! the role 'x' was not found"]) + recap({ a: { ok: 1 } }),
  play('Web', ['Try', 'ok: [a]'], ['Load', "[ERROR]: the role 'x' was not found"]) + recap({ a: { ok: 1 } }),
  play('Web', ['Try', 'ok: [a]']) + banner('NO MORE HOSTS LEFT') + recap({ a: { ok: 1 } }),
  'a | CHANGED | rc=0 >>\nup\nd | FAILED | rc=1 >>\ndown\n',
  'a | SUCCESS => {\n    "ping": "pong"\n}\nd | UNREACHABLE! => {\n    "unreachable": true\n}\n',
  ...['', '.colour', '.new', '.yaml', '.debug', '.hidden', '.unixy.plain', '.counter_enabled'].map((form) =>
    recorded(`kinds${form}.log`),
  ),
];

const NOISE = [...'abcXYZ0189 <>|[]{}()"\'`\\#*:;=-_.,!?§é→\t\x07\x08\ufffd', 'ESC[0m', '\x1b[K'];
const SEEDS = Number(process.env.DAMAGE_SEEDS ?? 3000);

test(`of ${SEEDS} failed logs with random prefixes and insertions in their lines, none comes out ok`, async () => {
  const passed = [];
  let read = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { pick, below, chance } = seeded(seed);
    const noise = () => Array.from({ length: 1 + below(8) }, () => pick(NOISE)).join('');
    const [shared, share, sparesBanners] = [chance(50) && noise(), pick([20, 60, 100]), chance(60)];
    const damage = (line) => {
      if (!chance(share) || (sparesBanners && /^(?:PLAY|TASK)/.test(line))) return line;
      const at = below(Math.min(line.length, pick([12, 100])) + 1);
      const inserted = chance(60) ? line.slice(0, at) + (shared || noise()) + line.slice(at) : line;
      return chance(50) ? (shared || noise()) + inserted : inserted;
    };
    const text = pick(FAILED_LOGS).replace(/.+/g, damage);
    const store = await storeOf(inputOf(text)).catch((error) => assert.ok(error instanceof UserError, error));
    if (store) read++;
    if (store && chosenJob(store, null).status === 'ok') passed.push(seed);
  }
  assert.deepEqual(passed, []);
  assert.ok(read > SEEDS / 2, `only ${read} were read`);
});
