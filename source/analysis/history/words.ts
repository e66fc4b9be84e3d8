import type { Run } from '../../store/run.ts';
import type { Store } from '../../store/store.ts';
import { dayOf } from '../../util/time.ts';
import { duration, plural, someOf } from '../../util/words.ts';
import { nameOf } from '../outcome-words.ts';
import type { CauseGroup, Finding, PlaybookHistory } from './model.ts';
import { NOT_REACHED } from './trail.ts';

// Wording shared by the history view and the reports.

/** A run's number and date, such as "run 5 (2026-03-06)". */
export function describeRun(store: Store, run: Run | undefined): string {
  if (!run) return '';
  return `run ${store.numberOf(run)}${run.started === null ? '' : ` (${dayOf(run.started)})`}`;
}

/** The number of runs and their dates, such as "7 runs, 2026-03-02 to 2026-03-08". */
export function describeSpan(runs: readonly Run[]): string {
  const days = runs.flatMap(({ started }) => (started === null ? [] : [dayOf(started)])).sort();
  const span = [...new Set([days[0], days.at(-1)])].join(' to ');
  return [plural(runs.length, 'run'), span].filter(Boolean).join(', ');
}

/** What a finding is about: its task, its hosts, or when its runs were due. */
export function subjectOf({ task, hosts, due }: Finding): string {
  if (task) return nameOf(task.latest);
  return due ? [...new Set([due.first, due.last])].join(' to ') : someOf(hosts, 3);
}

/** What a finding means, as one sentence with no name from the log in it. */
export function describeFinding(store: Store, finding: Finding): string {
  const { kind, playbook, task, hosts, since, lastSeen, isCurrent, causes, seconds, due } = finding;
  const at = (index: number) => describeRun(store, playbook.runs[index]);
  const reached = task?.severities.filter((severity) => severity !== NOT_REACHED).length ?? 0;
  const failed = new Set(causes.flatMap(({ runs }) => runs)).size;
  switch (kind) {
    case 'failing':
      if (isCurrent && reached === 1) return `It failed in ${at(lastSeen)}, the only run that reached it.`;
      return isCurrent
        ? `It has failed since ${at(since)}.`
        : `It failed the last time that it ran on these hosts, in ${at(lastSeen)}.${since < lastSeen ? ` It had been failing since ${at(since)}.` : ''} No later run shows whether it still fails.`;
    case 'now-skipped':
      return task?.tasks[since]
        ? `It used to run, and has been skipped since ${at(since)}.`
        : `It used to run, but has not appeared since ${at(since)}. These logs hide skipped tasks, so it was probably skipped.`;
    case 'host-missing':
      return `${hosts.length > 1 ? 'These hosts have' : 'This host has'} been missing since ${at(since)}. Check the inventory and the --limit.`;
    case 'run-missing':
      return `The runs follow a schedule, but there is none between ${at(since - 1)} and ${at(since)}${due && due.count > 1 ? `: ${plural(due.count, 'run')} are missing` : ''}.`;
    case 'flaky':
      return `It failed in ${failed} of ${plural(reached, 'run')}, ${isCurrent ? 'including the latest' : `most recently in ${at(lastSeen)}`}.`;
    case 'fixed':
      return `It has passed since ${at(since)}, after failing in ${plural(failed, 'run')}.`;
    case 'slower':
      return `It took ${duration(seconds?.before ?? null)} at first and takes ${duration(seconds?.after ?? null)} now. It has been slow since ${at(since)}.`;
    case 'always-changed':
      return `It has changed something every time since ${at(since)}, even when little else changed.`;
  }
}

export const describeFrequency = ({ runs }: CauseGroup): string => `In ${plural(runs.length, 'run')}`;

/** What the reader should know about how a playbook's history was worked out. */
export function remarksOnHistory({ runs, columns }: PlaybookHistory): string[] {
  const withOkHidden = columns.filter((column) => column.okHidden.length > 0).length;
  const undated = runs.filter(({ started }) => started === null).length;
  return [
    withOkHidden > 0 &&
      `Ok results are hidden in ${plural(withOkHidden, 'run')}. A task that does not appear there is counted as passed.`,
    undated > 0 &&
      runs.length > 1 &&
      `The start of ${plural(undated, 'run')} is not known, so the runs are in the order of the input.`,
  ].filter((remark) => remark !== false);
}
