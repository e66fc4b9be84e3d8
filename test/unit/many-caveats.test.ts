// A problem that occurs many times gets ten caveats and a note that there are more, and hides no other problem.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LIMITS } from '../../source/util/limits.ts';
import { jsonOf, recorded, runOf, storeOf } from '../support/read.ts';
import { copyOfRollout } from '../support/recordings.ts';

const recordedRun = async (change) => JSON.parse(await jsonOf(await storeOf(copyOfRollout(change)))).runs[0];
const matching = (run, pattern) => run.caveats.filter((caveat) => pattern.test(caveat));
const eventWithoutTime = { event: 'result' };

const PROBLEMS = {
  'broken JSON line': {
    runWith: (count) => {
      const lines = recorded('kinds.jsonl.log').split('\n');
      const broken = lines.find((line) => line.includes('"v2_runner_on_ok"')).slice(0, -20);
      return runOf(lines.toSpliced(3, 0, ...Array(count).fill(broken)).join('\n'));
    },
    each: /^The JSON at line \d+ is cut off/,
    more: 'More lines of JSON cannot be read either.',
  },
  "ERROR! in a command's output": {
    runWith: (count) => runOf(`web1 | CHANGED | rc=0 >>\n${'ERROR! from the application\n'.repeat(count)}done\n`),
    each: /^The ERROR! at line \d+ is taken/,
    more: "More ERROR! lines are also taken to be the command's own output.",
  },
  'unreadable event of a recording': {
    runWith: (count) => recordedRun((events) => events.toSpliced(5, 0, ...Array(count).fill(eventWithoutTime))),
    each: /event \d+ cannot be read/,
    more: 'More parts of the recording are missing as well.',
  },
};

for (const [name, { runWith, each, more }] of Object.entries(PROBLEMS)) {
  test(`each ${name} is named up to the tenth, and then a caveat says that there are more`, async () => {
    const [ten, many] = [await runWith(10), await runWith(40)];
    assert.deepEqual([matching(ten, each).length, ten.caveats.includes(more)], [10, false]);
    assert.deepEqual([matching(many, each).length, many.caveats.includes(more)], [10, true]);
  });
}

test('a result past a limit is still named after many gaps in the recording', async (t) => {
  const usual = LIMITS.jsonValues;
  t.after(() => (LIMITS.jsonValues = usual));
  LIMITS.jsonValues = 50_000;
  const enlarge = (event) =>
    event.status === 'failed' ? { ...event, result: { files: Array(60_000).fill(0) } } : event;
  const run = await recordedRun((events) => events.map(enlarge).toSpliced(5, 0, ...Array(40).fill(eventWithoutTime)));
  assert.equal(matching(run, /^A result on shop4 is past the limit/).length, 1);
});
