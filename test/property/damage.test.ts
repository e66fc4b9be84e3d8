import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../scripts/random.ts';
import { chosenJob } from '../../source/analysis/choice.ts';
import { UserError } from '../../source/util/limits.ts';
import { banner, failure, inputOf, play, recap, recorded, storeOf } from '../support/read.ts';

const CLEAN = play('Web', ['Try', 'ok: [a]']) + recap({ a: { ok: 1 } });
const FAILED = play('Db', ['Dump', failure('d', { msg: 'locked' })]) + recap({ d: { failed: 1 } });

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
