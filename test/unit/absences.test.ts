// Failures that pass: what has stopped happening, in the history.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { findHistory } from '../../source/analysis/history/history.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { dateInName } from '../../source/util/time.ts';
import { logOf } from '../support/project.ts';
import { folderWith, storeOf } from '../support/read.ts';

async function findingsOf(files) {
  const { runs } = await storeOf(folderWith(files));
  assert.equal(runs.length, Object.keys(files).length);
  const { findings } = await findHistory(runs, NO_FILTER, UNPACED);
  return findings
    .map(({ kind, hosts, since, due }) => `${kind} ${due ? `${due.first} x${due.count}` : `${hosts} ${since + 1}`}`)
    .join('; ');
}

const night = (results) => logOf(['PLAY Nightly', `Back up | ${results}`]);
const numbered = (...all) => Object.fromEntries(all.map((results, at) => [`${at}.log`, night(results)]));
const marks = (text) => numbered(...Array.from(text, (mark) => (mark === ' ' ? 'b:.' : `a:${mark} b:.`)));

for (const [what, files, expected] of [
  ['a task that is now skipped on one host', marks('...--'), 'now-skipped a 4'],
  ['the same where skipped results are hidden', marks('..ss'), 'now-skipped a 3'],
  ['a task that ran once', marks('.---'), ''],
  ['a task that comes and goes', marks('..--..--'), ''],
  ['the same, away for longer than ever', marks('..-..--'), 'now-skipped a 6'],
  ['a task that runs again', marks('..--.'), ''],
  ['a host that has gone', marks('...  '), 'host-missing a 4'],
  ['a host that came back', marks('..  .'), ''],
  ['a second try on the failed host', numbered('a:. b:.', 'a:. b:F', 'b:.'), 'fixed b 3'],
  ['a run with --limit', { ...marks('..'), '2.log': `$ ansible-playbook -l b night.yml\n${night('b:.')}` }, ''],
])
  test(`history of ${what}`, async () => assert.equal(await findingsOf(files), expected));

const dated = (...times) => Object.fromEntries(times.map((time) => [`run-${time}.log`, night('a:.')]));
/** The first of June 2026 is a Monday. */
const days = (...all) => dated(...all.map((day) => `202606${String(day).padStart(2, '0')}`));
const hours = (...all) => dated(...all.map((hour) => `2026-06-01T${String(hour).padStart(2, '0')}-05`));

for (const [what, files, expected] of [
  ['a missed night', days(1, 2, 3, 5, 6, 7), 'run-missing 2026-06-04 x1'],
  ['two missed hours', hours(1, 2, 3, 6, 7, 8), 'run-missing 2026-06-01 04:05 x2'],
  ['weekdays only', days(1, 2, 3, 4, 5, 8, 9, 10), ''],
  ['weekdays only, with a missed Monday', days(1, 2, 3, 4, 5, 9, 10, 11), 'run-missing 2026-06-08 x1'],
  ['no schedule', days(1, 2, 6, 9, 17, 19), ''],
  ['too few runs to tell', days(1, 2, 4), ''],
])
  test(`schedule with ${what}`, async () => assert.equal(await findingsOf(files), expected));

test("a file's name dates only a run that has no time of its own", async () => {
  const stamped = night('a:.').replace(/^(?=.)/gm, '2026-01-05 02:00:00,000 p=1 u=ops n=ansible | ');
  const { runs } = await storeOf(folderWith({ 'b-2026-01-09.log': stamped, 'a-2026-01-07.log': night('a:.') }));
  assert.deepEqual(
    runs.map(({ started }) => started),
    ['2026-01-05T02:00:00', '2026-01-07'],
  );
  const names = [
    'ansible.log-20260308.gz',
    'x_2026_03_08_1430.log',
    'job-120260308.log',
    '2026-02-30.log',
    'v2026-0308.log',
  ];
  assert.deepEqual(names.map(dateInName), ['2026-03-08', '2026-03-08T14:30:00', null, null, null]);
});
