import { unansweredHosts } from '../../diagnosis/unanswered.ts';
import { Flag } from '../../store/entries.ts';
import { SEVERITY } from '../../store/outcome.ts';
import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { duration, percent, plural } from '../../util/words.ts';
import { shortHost, someHosts } from '../host-names.ts';
import { lineOfAnswer, showsEachAnswer } from './host-times.ts';
import type { Bar, Lane, Timeline } from './model.ts';

/** A delay below these thresholds is just the ordinary spread between hosts. */
const NOTABLE = { milliseconds: 100, shareOfRun: 0.01 };

const NAMED_HOSTS = 3;

export const timeWords = (milliseconds: number): string => duration(milliseconds / 1000);

export const isNotable = (milliseconds: number): boolean => milliseconds >= NOTABLE.milliseconds;

export const slowestLanesFirst = (lanes: readonly Lane[]): Lane[] =>
  lanes.toSorted((a, b) => b.delay - a.delay || b.busy - a.busy);

/** Says which hosts delayed the run most, or why that is not known. */
export function describeDelays(run: Run, { basis, lanes, length }: Timeline): string {
  if (basis === 'tasks') return 'This log cannot tell which hosts were slow. To see that, use playbill run.';
  const costly = slowestLanesFirst(lanes)
    .slice(0, NAMED_HOSTS)
    .filter(({ delay }) => isNotable(delay) && delay >= length * NOTABLE.shareOfRun)
    .map(({ name, delay }) => `${shortHost(run, name)} ${timeWords(delay)} (${percent(delay / length)})`);
  // A host that hangs has no bar yet, and may cost more than any that has.
  const last = run.recap ? undefined : run.tasks().at(-1);
  const silent = last ? unansweredHosts(last).map((host) => run.hosts.at(host)) : [];
  const lead = silent.length > 0 ? `No answer yet from ${someHosts(run, silent, 2)}. ` : '';
  if (costly.length > 0) return `${lead}Delayed the run most: ${costly.join(', ')}`;
  return lead || 'No host here delayed the run by 1% of its time or more.';
}

/** Says which hosts a bar's task waited for. */
export function describeWait({ basis, waits }: Timeline, bar: Bar): string {
  const { task } = bar;
  if (task.play.isFree) return 'Under the free strategy, no host waits for another until the play ends.';
  if (basis === 'tasks') return describeLastAnswer(task);
  const wait = waits.get(task);
  if (!wait) return '';
  const verb = basis === 'hosts' ? 'took' : 'answered after';
  const usual = wait.usual === null ? 'Only one host ran it.' : `The median host ${verb} ${timeWords(wait.usual)}.`;
  const waited = (late: Bar) => `${timeWords(late.late)} for ${shortHost(task.run, task.run.hostName(late.entry))}`;
  const late = new Set([bar, wait.last].flatMap((each) => (each && isNotable(each.late) ? each : [])));
  if (late.size === 0) return `${usual} No host held this task up.`;
  return `${usual} The task waited ${Array.from(late, waited).join(', and ')}.`;
}

/**
 * Names the host that answered last. A text log has the results in order of arrival, even if it has no times for them.
 */
function describeLastAnswer(task: Task): string {
  const { run } = task;
  const { entries } = run;
  const worked = task.results().filter((result) => entries.severity(result) !== SEVERITY.skipped);
  const isOrderKnown = worked.length > 1 && showsEachAnswer(run);
  if (!isOrderKnown || worked.some((result) => entries.has(result, Flag.include))) return '';
  const last = worked.reduce((latest, result) =>
    lineOfAnswer(run, result) > lineOfAnswer(run, latest) ? result : latest,
  );
  return `The last of its ${plural(worked.length, 'host')} to answer was ${shortHost(run, run.hostName(last))}.`;
}
