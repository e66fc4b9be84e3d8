import { commandOf } from '../../diagnosis/command.ts';
import { namedHosts } from '../../diagnosis/recap-check.ts';
import { endingOf } from '../../diagnosis/ending/ending.ts';
import { didNothing } from '../../diagnosis/verdict.ts';
import type { Names } from '../../store/names.ts';
import type { Run } from '../../store/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { median } from '../../util/median.ts';
import { sortedNames } from '../../util/natural-order.ts';
import type { Incremental } from '../../util/incremental.ts';
import { localMilliseconds } from '../../util/time.ts';
import type { Finding, PlaybookHistory } from './model.ts';
import { Streak } from './streak.ts';

// Finds the hosts and runs that are missing from a history, which no failure would reveal. See docs/views.md.

const [MINUTE, DAY] = [60_000, 86_400_000];
const FEWEST_INTERVALS = 4;
const REGULAR = { within: 0.2, share: 0.6 };

/** Whether a run can show that a host is gone: it must have reached its end, and have had no `--limit`. */
const isWhole = (run: Run) =>
  run.recap !== null && !didNothing(run) && !endingOf(run).wasCutShort() && !commandOf(run).options?.has('limit');

function isRetry(run: Run, before: Run | undefined): boolean {
  const failed = new Set(before ? endingOf(before).retryHosts() : []);
  return namedHosts(run).every((host) => failed.has(host));
}

export function* missingHosts(playbook: PlaybookHistory, hosts: Names): Incremental<Finding[]> {
  const streaks = new Map<string, Streak>();
  for (const [index, run] of playbook.runs.entries()) {
    yield 0;
    const named = new Set(namedHosts(run));
    for (const host of named) if (!streaks.has(host) && hosts.find(host) !== undefined) streaks.set(host, new Streak());
    const tellsOfAbsence = isWhole(run) && !isRetry(run, playbook.runs[index - 1]);
    for (const [host, streak] of streaks) if (tellsOfAbsence || named.has(host)) streak.add(index, named.has(host));
  }
  return [...groupBy(streaks, ([, streak]) => streak.stoppedSince)].flatMap(([since, own]): Finding[] => {
    const facts = { playbook, hosts: sortedNames(own.map(([host]) => host)), isCurrent: false, causes: [] };
    return since === null ? [] : [{ kind: 'host-missing', ...facts, since, lastSeen: playbook.runs.length - 1 }];
  });
}

/**
 * One finding for each gap in a regular schedule. The finding points to the run after the gap.
 *
 * A schedule is regular if it has four or more intervals, and 60% of them are within 20% of their median. A gap counts
 * if it is at least 1.75 times that median.
 */
export function missingRuns(playbook: PlaybookHistory): Finding[] {
  const times = playbook.runs.map(({ started }) => (started === null ? NaN : localMilliseconds(started)));
  const gaps = times.slice(1).map((time, at) => time - (times[at] ?? NaN));
  // An undated run may be the very one that seems to be missing, so the gaps beside it do not count.
  const known = gaps.filter((gap) => gap > 0);
  const period = median(known) ?? 0;
  const regular = known.filter((gap) => Math.abs(gap / period - 1) <= REGULAR.within);
  if (known.length < FEWEST_INTERVALS || period < MINUTE || regular.length < REGULAR.share * known.length) return [];

  const isExpected = expectation(times.filter(Number.isFinite), period);
  const format = (time: number) =>
    new Date(time)
      .toISOString()
      .slice(0, period > DAY / 2 ? 10 : 16)
      .replace('T', ' ');
  return gaps.flatMap((gap, at): Finding[] => {
    const slots = Math.min(Math.round(gap / period), 100_000);
    const due = Array.from(
      { length: slots - 1 || 0 },
      (_, slot) => (times[at] ?? 0) + ((slot + 1) * gap) / slots,
    ).filter(isExpected);
    const [first, last] = [due[0], due.at(-1)];
    if (first === undefined || last === undefined || gap < 1.75 * period) return [];
    const facts = { playbook, hosts: [], since: at + 1, lastSeen: at + 1, isCurrent: false, causes: [] };
    return [{ kind: 'run-missing', ...facts, due: { first: format(first), last: format(last), count: due.length } }];
  });
}

/**
 * Returns a test of whether a run is expected at a time. A schedule may leave out weekends or nights, so a weekday or
 * an hour that never has a run is not part of it.
 */
function expectation(times: number[], period: number): (time: number) => boolean {
  const [dayOf, hourOf] = [
    (time: number) => new Date(time).getUTCDay(),
    (time: number) => new Date(time).getUTCHours(),
  ];
  const [days, hours] = [new Set(times.map(dayOf)), new Set(times.map(hourOf))];
  const span = (times.at(-1) ?? 0) - (times[0] ?? 0);
  const restsAtWeekends = !days.has(6) && !days.has(0);
  const isDayOff = (day: number) =>
    period < 1.5 * DAY && !days.has(day) && (span >= 14 * DAY || (restsAtWeekends && day % 6 === 0));
  const isHourOff = (hour: number) => period <= DAY / 2 && span >= DAY && !hours.has(hour);
  return (time) => !isDayOff(dayOf(time)) && !isHourOff(hourOf(time));
}
