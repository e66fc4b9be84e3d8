// A recording with a result that is past a limit, or whose lines the plugin did not store.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { memoryBytes, withoutRanges } from '../../source/input/bytes.ts';
import { LIMITS } from '../../source/util/limits.ts';
import { jsonOf, resultLines, resultsOf, storeOf } from '../support/read.ts';
import { copyOfRollout, ROLLOUT } from '../support/recordings.ts';

const runsIn = async (path) => JSON.parse(await jsonOf(await storeOf(path))).runs;
const failureIn = (run) => resultsOf(run).find(({ status }) => status === 'failed');
const isFailure = ({ event, status }) => event === 'result' && status === 'failed';

/** The kept rollout, with another result for its first failure. */
const failingWith = (result, more = {}) =>
  copyOfRollout((events) => events.with(events.findIndex(isFailure), { ...events.find(isFailure), result, ...more }));

function withLimits(t, limits) {
  const usual = { ...LIMITS };
  t.after(() => Object.assign(LIMITS, usual));
  Object.assign(LIMITS, limits);
}

const linesOf = (count) => Array.from({ length: count }, (_, at) => `"${at}", {said} \\ [é] at a usual length`);
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

test('marked lines come back as Python makes them, at their place and at any depth', async () => {
  const text = 'a\r\nb\rc\n\nd\ve\ff\x1cg\x1dh\x1ei\x85j\u2028k\u2029l\x1fm\n';
  const script = 'import json, sys; print(json.dumps(json.load(sys.stdin).splitlines()))';
  const lines = JSON.parse(execFileSync('python3', ['-c', script], { input: JSON.stringify(text), encoding: 'utf8' }));
  const inner = { stderr: '\n', _ansible_stderr_lines: true };
  const [run] = await runsIn(failingWith({ stdout: text, _ansible_stdout_lines: true, rc: 1, earlier: [inner] }));
  assert.deepEqual(Object.entries(failureIn(run).data), [
    ['stdout', text],
    ['stdout_lines', lines],
    ['rc', 1],
    ['earlier', [{ stderr: '\n', stderr_lines: [''] }]],
  ]);
});

const PAST_LIMIT = {
  'a text and its lines': [{ stdout: linesOf(40_000).join('\n'), stdout_lines: linesOf(40_000) }, 'stdout_lines'],
  'a text with a mark': [{ stdout: 'x'.repeat(4e6), _ansible_stdout_lines: true }, 'stdout, stdout_lines'],
  'too many lines': [{ stdout: 'y\n'.repeat(60_000), _ansible_stdout_lines: true }, 'stdout_lines'],
  'too many values': [{ files: Array(60_000).fill(0) }, 'files'],
  'too many levels': [{ tree: nested(199), shallow: nested(198) }, 'tree'],
};

for (const [what, [fields, names]] of Object.entries(PAST_LIMIT)) {
  test(`a result with ${what} past the limit loses only those fields, and says so`, async (t) => {
    withLimits(t, { lineBytes: 3e6, jsonValues: 50_000 });
    const result = { ...fields, msg: 'the disk is full', rc: 2 };
    const [[run], [usual]] = [await runsIn(failingWith(result)), await runsIn(ROLLOUT)];
    assert.deepEqual([run.status, resultLines(run)], [usual.status, resultLines(usual)]);
    const { data: kept, left_out: why, cause } = failureIn(run);
    const isKept = ([name]) => !name.startsWith('_') && !names.split(', ').includes(name);
    assert.deepEqual(kept, Object.fromEntries(Object.entries(result).filter(isKept)));
    assert.match(cause, /the disk is full/);
    const limit = 'is past the limit of 3 MB, 50,000 values or 200 levels, so it is read without';
    assert.equal(why, `This result ${limit} ${names}.`);
    assert.deepEqual(run.caveats, [`A result on shop4 ${limit} ${names}.`]);
  });
}

test('a result past the limit still says what the plugin left out of it', async (t) => {
  withLimits(t, { lineBytes: 2e6 });
  const [run] = await runsIn(failingWith({ msg: 'no', stdout: 'x'.repeat(3e6) }, { left_out: ['content'] }));
  assert.match(failureIn(run).left_out, /without stdout\. The recording leaves out content\./);
});

test('a line past the limit that is not one whole event is a gap', async (t) => {
  withLimits(t, { lineBytes: 2e6 });
  const path = failingWith({ stdout: 'x'.repeat(3e6) });
  const file = join(path, 'events-1.jsonl');
  writeFileSync(file, readFileSync(file, 'utf8').replace('xx"}}\n', 'xx"}}'));
  assert.match((await runsIn(path))[0].caveats.join(), /event \d+ cannot be read/);
});

test("a console's line past the limit costs neither the later lines' numbers nor a later ad-hoc run", async (t) => {
  withLimits(t, { lineBytes: 2e6 });
  const path = copyOfRollout();
  const text = String(gunzipSync(readFileSync(join(path, 'console.log.gz'))));
  const body = (host) => `${host} => {"stdout": "${'x'.repeat(3e6)}"}`;
  const adHoc = `${body('db1 | SUCCESS')}\ndb2 | FAILED! => {"msg": "no route"}\n`;
  rmSync(join(path, 'console.log.gz'));
  writeFileSync(join(path, 'console.log'), text.replace('ok: [shop1]', body) + adHoc);
  const [[run, later], [usual]] = [await runsIn(path), await runsIn(ROLLOUT)];
  assert.deepEqual(resultsOf(run), resultsOf(usual));
  assert.deepEqual(
    resultsOf(later).map(({ host, status }) => `${host} ${status}`),
    ['db1 ok', 'db2 failed'],
  );
  const taskLines = async (folder) =>
    (await storeOf(folder)).runs[0].plays.flatMap(({ tasks }) => tasks.map(({ line }) => line));
  assert.deepEqual(await taskLines(path), await taskLines(ROLLOUT));
});

test('any part of bytes with stretches taken out reads as what is left', () => {
  const cuts = [2, 6].map((start) => ({ start, end: start + 3 }));
  const [bytes, left] = [withoutRanges(memoryBytes(Buffer.from('ab...c...de')), cuts), 'abcde'];
  for (let start = 0; start <= left.length; start++) {
    for (let end = start; end <= left.length + 1; end++)
      assert.equal(String(bytes.read(start, end)), left.slice(start, end));
  }
});
