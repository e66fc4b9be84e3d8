// What is large is worked on in slices, and what is too large to show says what it leaves out.
import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { mock, test } from 'node:test';
import { groupFailures } from '../../source/analysis/failure-groups.ts';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { withoutHost } from '../../source/analysis/normalise.ts';
import { diffFields } from '../../source/analysis/result-diff.ts';
import { Scope } from '../../source/analysis/scope.ts';
import { groupSimilar } from '../../source/analysis/similar-results.ts';
import { pausedAfterLongLines } from '../../source/input/long-lines.ts';
import { diffNodes } from '../../source/state/content/result-diff.ts';
import { LogLines } from '../../source/state/raw-log/log-lines.ts';
import { atOnce, inSlices } from '../../source/util/incremental.ts';
import { failure, inputOf, log, storeOf } from '../support/read.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const wordFor = (number) => String(number).replace(/\d/g, (digit) => 'ghjklmnpqr'[digit]);
const loop = (host, last) =>
  times(2000, (at) => `ok: [${host}] => (item=${at}) => {"msg": "${at === 1999 ? last : 'same'}"}`);
const LOOPS = log([['Loop', ...loop('a', 'one'), ...loop('b', 'one'), ...loop('c', 'two')]]);

async function groupedHosts(run) {
  const groups = await groupSimilar(run, run.tasks()[0].results());
  return groups.map(({ members }) => members.map((result) => run.hostName(result)));
}

test('loops that differ only in their last item are not grouped', async () => {
  const [run] = (await storeOf(inputOf(LOOPS))).runs;
  assert.deepEqual(await groupedHosts(run), [['c'], ['a', 'b']]);
});

test('large failures that differ only in addresses are grouped, wherever their text is cut', async () => {
  const output = (address, last) => ({ msg: 'no', stdout: `${`refused by ${address}\n`.repeat(20_000)}${last}` });
  const results = [
    failure('a', output('10.0.0.1', 'one')),
    failure('b', output('192.168.100.200', 'one')),
    failure('c', output('10.0.0.1', 'two')),
  ];
  const [run] = (await storeOf(inputOf(log([['Connect', ...results]])))).runs;
  assert.deepEqual(await groupedHosts(run), [['c'], ['a', 'b']]);
});

test('long work tells its progress, and ends when its pace rejects', async () => {
  const causes = log([['Check', ...times(1000, (at) => failure(`h${at}`, { msg: wordFor(at) }))]]);
  const [failed, looped] = (await storeOf(inputOf(causes), inputOf(LOOPS))).runs;
  const [task] = looped.tasks();
  const [first, second] = task.results().map((entry) => ({ task, entry }));
  for (const work of [
    (pace) => inSlices(groupFailures(new Scope(failed, NO_FILTER)), pace),
    (pace) => groupSimilar(looped, [first.entry], pace),
    (pace) => diffNodes(first, second, pace),
  ]) {
    const shares = [];
    const pace = (share) => {
      if (shares.push(share) === 5) throw new Error('left');
    };
    await assert.rejects(work(pace), /left/);
    assert.ok(shares.length === 5 && shares[4] > shares[0] && shares[4] < 1, shares.join());
  }
});

test('of very long texts, the stretch from the first difference on is compared, and that is said', () => {
  const lines = times(200_000, (at) => `line ${at}`);
  const diffWith = (edits) => {
    const edited = lines.map((line, at) => (edits.includes(at) ? 'edited' : line));
    return atOnce(diffFields({ stdout: lines.join('\n') }, { stdout: edited.join('\n') })).fields[0].lines;
  };
  const [notice, ...early] = diffWith([70_000, 199_000]);
  assert.match(notice, /only characters [\d,]+ to [\d,]+ are compared/);
  // The edit shifts the text, so the two stretches end at different places. That is no difference between the texts.
  assert.deepEqual(early, [
    '@@ line 69999 @@',
    ' line 69998',
    ' line 69999',
    '-line 70000',
    '+edited',
    ' line 70001',
    ' line 70002',
    '@@ line 113841 and all after it are left out @@',
  ]);
  assert.equal(
    diffWith([70_000, 71_000])
      .filter((line) => /^[+-]/.test(line))
      .join(),
    '-line 70000,+edited,-line 71000,+edited',
  );
  assert.deepEqual(diffWith([199_999]), [
    '@@ line 199998 @@',
    ' line 199997',
    ' line 199998',
    '-line 199999',
    '+edited',
  ]);
});

test('the raw log shows both ends of a huge line, and says how much it leaves out', async () => {
  const [{ source }] = (await storeOf(inputOf(log([['Big', `ok: [a] => {"b": "${'x'.repeat(3e6)}"}`]])))).runs;
  assert.match(
    new LogLines(source.log, 80).line(5).text,
    /^ok: \[a\] .*x \[playbill leaves out 2,000,021 bytes.*x"\}$/,
  );
});

test("a host's names are replaced only where they are whole words", () => {
  const text = 'web1.example.net:2222, web1.example.net and web1, but not web10 or aweb1';
  assert.equal(withoutHost(text, 'web1.example.net:2222'), '<host>, <host> and <host>, but not web10 or aweb1');
  assert.equal(withoutHost('10.0.0.1 and 10.0.0.12, 10', '10.0.0.1'), '<host> and 10.0.0.12, 10');
});

test('a line that spans chunks gets a turn of its own, before the line that has its body decoded', async () => {
  const given = ['one\ntw', 'ooo', 'o\nthree\n', 'four\n'];
  const seen = [];
  for await (const chunk of pausedAfterLongLines(Readable.from(given.map((text) => Buffer.from(text))))) {
    if (seen.push(String(chunk)) === 3) setImmediate(() => seen.push('a key'));
  }
  assert.deepEqual(seen, ['one\ntw', 'ooo', 'o\n', 'a key', 'three\n', 'four\n']);
});

test("a failure's one-line body is not read from the input again, unless it needs mending", async () => {
  const readsFor = async (body) => {
    const input = inputOf(log([['Build', `fatal: [a]: FAILED! => ${body}`]]));
    const read = mock.method(input.bytes, 'read');
    const [run] = (await storeOf(input)).runs;
    return [run.entries.cause(run.failures()[0].entry), read.mock.callCount() > 0];
  };
  assert.deepEqual(await readsFor('{"msg": "no space left"}'), ['no space left', false]);
  assert.deepEqual(await readsFor('{"msg": "no space left", "cut": {}'), ['no space left', true]);
});
