import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { seeded } from '../../scripts/random.ts';
import { Loader } from '../../source/load.ts';
import { bulky, commandMessages, consoleLog, logged, logPathFile } from '../support/long-logs.ts';
import { banner, failure, folderWith, jsonOf, play, recap, saved, storeOf } from '../support/read.ts';

const ROUNDS = Number(process.env.LAST_RUN_ROUNDS ?? 25);

/** The store that the explorer would show first, if any, and the one that it ends with. */
async function readEndFirst(...paths) {
  const loader = new Loader(paths);
  loader.hugeBytes = 1;
  let early = null;
  loader.subscribe(() => (early ??= loader.lastRun));
  await loader.load();
  assert.equal(loader.lastRun, null);
  return { early, whole: loader.store };
}

/** The last run as --json gives it, without what depends on the runs above it. */
async function lastRunOf(store, linesAbove = 0) {
  const revive = (key, value) => (key === 'line' && value !== null ? value + linesAbove : value);
  const { number: _number, ...run } = JSON.parse(await jsonOf(store), revive).runs.at(-1);
  return run;
}

/** Returns whether the last run was shown early. */
async function check(text, label?) {
  const path = saved('huge.log', text);
  const { early, whole } = await readEndFirst(path);
  assert.equal(await jsonOf(whole), await jsonOf(await storeOf(path)), label);
  if (!early) return false;
  assert.equal(early.runs.length, 1, label);
  const linesAbove = Buffer.from(text).toString('latin1', 0, early.runs[0].source.skippedBytes).split('\n').length - 1;
  assert.deepEqual(await lastRunOf(early, linesAbove), await lastRunOf(whole), label);
  return true;
}

const FORMS = {
  'a console log': (_random, commands) => consoleLog(commands),
  'a log_path file': logPathFile,
  'a log with prefixes and CRLF': (_random, commands) =>
    consoleLog(commands).replace(/^(.*)\n/gm, '2026-03-02T08:00:00.0000000Z $1\r\n'),
};

for (const [name, write] of Object.entries(FORMS)) {
  test(`reading the end of ${name} first gives its true last run, and then the same store`, async () => {
    let shownEarly = 0;
    for (let seed = 1; seed <= ROUNDS; seed++) {
      const random = seeded(seed);
      const commands = Array.from({ length: 25 }, (_, index) => commandMessages(random, `job${index}`));
      const text = write(random, commands);
      // The last run may still be under way.
      const end = random.chance(25) ? text.length - random.below(5000) : undefined;
      shownEarly += Number(await check(text.slice(0, end), `seed ${seed}`));
    }
    assert.ok(shownEarly > ROUNDS / 2, `only ${shownEarly} were shown early`);
  });
}

const passing = (bytes) => play('Old', ['Work', bulky('a', bytes)]) + recap({ a: { ok: 1 } });
const failing = play('New', ['Check', failure('a', { msg: 'broke' })]) + recap({ a: { failed: 1 } });
const earlier = passing(20_000).repeat(50);
const asProcess = (pid, text) => text.replace(/^(.+)\n+/gm, (_, line) => logged(pid, line)).trimStart();

test('a process that was silent for long is not taken for a new run', async () => {
  const start = asProcess(1, play('First', ['Check', failure('b', { msg: 'broke early' })]));
  for (const rest of [play('Second', ['Go on', 'ok: [a]']), 'ERROR! User interrupted execution\n']) {
    const text = asProcess(2, earlier) + start + asProcess(3, passing(20_000).repeat(5)) + asProcess(1, rest);
    assert.ok(await check(text));
  }
});

test('a later play is not taken for the start of a run because a task quotes a recap', async () => {
  const first = play('First', ['Check', failure('b', { msg: 'broke early' })], ['Quote']);
  const noise = 'noise\n'.repeat(12_000);
  const inner = noise + passing(1);
  const second = play('Second', ['Go on', 'ok: [a]']);
  const rests = {
    'below the play': noise + play('Second', ['Quote', 'ok: [a]', 'PLAY RECAP, says a wrapper']),
    'on one line': `ok: [a] => ${JSON.stringify({ stdout: inner })}${second}`,
    'in YAML': `ok: [a] => \n  stdout: |-\n${inner.replace(/^/gm, '    ')}${second}`,
    'in a list': `ok: [a] => \n  stdout_lines:\n${inner.replace(/^/gm, '  - ')}${second}`,
  };
  for (const [name, rest] of Object.entries(rests))
    for (const prefix of ['', '08:00:00 '])
      assert.ok(await check((earlier + first + rest).replace(/^/gm, prefix), name), name);
});

test('a process id that is given out again, as in a container, is no obstacle', async () => {
  const turn = asProcess(8, passing(20_000).repeat(5)) + asProcess(7, failing);
  assert.ok(await check(turn.repeat(20)));
  assert.ok(await check(asProcess(7, earlier + failing)));
});

test('a job that was silent for long under its own prefix is not shown in part', async () => {
  const under = (prefix, text) => text.replace(/^(?=.)/gm, prefix);
  const start = under('one | ', play('First', ['Check', failure('b', { msg: 'broke early' })]));
  const rest = under('one | ', play('Second', ['Go on', 'ok: [a]']) + recap({ a: { ok: 1 }, b: { failed: 1 } }));
  assert.equal(await check(start + under('two | ', earlier) + rest), false);
});

test('a run that hides its ok results is shown early', async () => {
  assert.ok(await check(earlier + failing.replace('ok=0', 'ok=9')));
});

test('nothing is shown early where the end alone cannot tell', async () => {
  const longRun = play('Long', ['Check', failure('b', { msg: 'broke early' })], ['Work', bulky('a', 600_000)]);
  const cases = {
    'a run longer than a quarter of the log': earlier + longRun + recap({ a: { ok: 1 }, b: { failed: 1 } }),
    'no recap': longRun + banner('PLAY [More]'),
    'a caveat that cites a line': earlier + failing.replace('\nfatal', '\n\0\0\0\0\nfatal'),
    gzip: gzipSync(earlier + failing, { level: 0 }),
  };
  for (const [name, text] of Object.entries(cases)) assert.equal(await check(text, name), false, name);
});

test('only an input that is one file has its end read first', async () => {
  const path = saved('one.log', earlier + failing);
  assert.ok((await readEndFirst(path)).early);
  assert.equal((await readEndFirst(path, saved('two.log', failing))).early, null);
  assert.equal((await readEndFirst(folderWith({ 'one.log': earlier + failing, 'two.log': failing }))).early, null);
});
