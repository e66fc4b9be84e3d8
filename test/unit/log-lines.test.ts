// Lines that only some callbacks, commands and log services write.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, log, resultLines, row, runOf, tasksOf } from '../support/read.ts';

const PASSED = log([['Restart', 'ok: [web1]']], row('web1', { ok: 1 }));

test("the timer callback's line gives the run's duration", async () => {
  const run = await runOf(`${PASSED}Playbook run took 1 days, 2 hours, 3 minutes, 4 seconds\n`);
  assert.deepEqual([run.status, run.duration], ['ok', 86_400 + 2 * 3600 + 3 * 60 + 4]);
});

test("an ERROR! in an ad-hoc command's output gets a caveat, and does not fail the run", async () => {
  const run = await runOf('web1 | CHANGED | rc=0 >>\nchecking\nERROR! the cache is cold\ndone\n');
  assert.equal(run.status, 'ok');
  assert.match(run.caveats.join(), /ERROR! at line 3/);
});

test("the journal's lists of bytes and repeated fields are read as text", async () => {
  const bytes = (text) => [...Buffer.from(`\x1b[0;31m${text}\x1b[0m`)];
  const messages = [
    'PLAY [Site] ********',
    'TASK [Restart] ********',
    bytes(failure('web1', { msg: 'arrêté' })),
    ['ok: [web2]', bytes('changed: [web3]')],
  ];
  const entry = (MESSAGE) => JSON.stringify({ __REALTIME_TIMESTAMP: '1772442000000000', _PID: '7', MESSAGE });
  const run = await runOf(messages.map(entry).join('\n'));
  assert.deepEqual(resultLines(run), ['Restart: web1 failed', 'Restart: web2 ok', 'Restart: web3 changed']);
  assert.equal(tasksOf(run)[0].results[0].cause, 'arrêté');
});

test("an export with Kibana's dates is timed and put in order by them", async () => {
  const lines = PASSED.split('\n').filter(Boolean);
  const rows = lines.map((line, at) => `"Mar 2, 2026 @ 09:00:0${at}.000","${line}"\n`);
  const run = await runOf(`"@timestamp",message\n${rows.toReversed().join('')}`);
  assert.deepEqual([run.status, tasksOf(run)[0].duration], ['ok', 2]);
  assert.match(run.started, /^2026-03-02.09:00:00/);
});
