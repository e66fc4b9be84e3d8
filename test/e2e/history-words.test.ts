// What the history's report says about something that has gone missing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, folderWith, play, playbill, recap } from '../support/read.ts';

/** The report on a log for each of these days in March. `linesOn` gives the results of the day's one task. */
function historyOf(days, linesOn) {
  const files = days.map((day) => {
    const lines = linesOn(day);
    const counter = (line) => ({ fatal: 'failed', skipping: 'skipped', ok: 'ok' })[line.split(':')[0]];
    const rows = lines.map((line) => [/\[(\w+)\]/.exec(line)[1], { [counter(line)]: 1 }]);
    return [`2026-03-${day}.log`, play('Site', ['Back up', ...lines]) + recap(Object.fromEntries(rows))];
  });
  return playbill(['--history', '--summary', folderWith(Object.fromEntries(files))]).stdout;
}

const WEEK = [11, 12, 13, 14, 15, 16, 17];

test('a host that has gone is named, with the first run that lacks it', () => {
  const report = historyOf(WEEK, (day) => (day < 16 ? ['ok: [a]', 'ok: [db1]'] : ['ok: [a]']));
  assert.match(report, /: db1\n.*This host has been missing since run 6 /);
});

test('a task that is skipped after running regularly is named, with the first run that skips it', () => {
  const report = historyOf(WEEK, (day) => [day < 16 ? 'ok: [a]' : 'skipping: [a]']);
  assert.match(report, /: Back up\n.*has been skipped since run 6 /);
});

test('a gap in a daily schedule is given with its days', () => {
  const report = historyOf([11, 12, 13, 14, 15, 18, 19], () => ['ok: [a]']);
  assert.match(report, /: 2026-03-16.* to 2026-03-17.*\n.*between run 5 .* and run 6 .*: 2 runs are missing/);
});

test("a failing task's commonest cause comes first, even if another is more recent", () => {
  const report = historyOf([11, 12, 13], (day) => [failure('a', { msg: day < 13 ? 'no room' : 'timed out' })]);
  assert.match(report, /In 2 runs, on a:\n +no room\n.*\n +timed out/);
});
