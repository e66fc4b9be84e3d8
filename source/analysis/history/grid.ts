import { namedHosts } from '../../diagnosis/recap-check.ts';
import { didNothing, statusOf } from '../../diagnosis/verdict.ts';
import type { Entry } from '../../store/entries.ts';
import { isFailure, outcomeAt, SEVERITY, type Outcome } from '../../store/outcome.ts';
import type { Run } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { median } from '../../util/median.ts';
import { MARKS_LEGEND, OUTCOME_MARKS } from '../outcome-words.ts';
import { resultsIn } from './columns.ts';
import type { Finding, PlaybookHistory, TaskHistory } from './model.ts';
import { NOT_REACHED } from './trail.ts';

/** One row of the history grid: a playbook's overall results, a task, or a finding with its task. */
export interface GridRow {
  playbook: PlaybookHistory;
  task?: TaskHistory;
  finding?: Finding;
}

/** One cell of a row, for one run or several. `unsure` stands for a run that is incomplete or did nothing. */
export interface Mark {
  text: string;
  outcome: Outcome | 'unsure' | null;
}

/** The two lines of the grid's legend. `isShared` says that there are more runs than cells. */
export const legendOf = (isShared: boolean): string[] => [
  MARKS_LEGEND,
  `${isShared ? 'f failed in some of its runs  ' : ''}? incomplete or no host  blank: not reached`,
];

const BARS = '▁▂▃▄▅▆▇█';

/** A full bar stands for at least this many seconds. */
const FULL_BAR_SECONDS = 10;

export const rowOfFinding = (finding: Finding): GridRow => ({
  playbook: finding.playbook,
  task: finding.task,
  finding,
});

function markOfRun(run: Run): Mark {
  const status = statusOf(run);
  if (status === 'incomplete' || didNothing(run)) return { text: '?', outcome: 'unsure' };
  return { text: OUTCOME_MARKS[status], outcome: status };
}

/** A finding about failures or skips is shown for its own hosts, so that another host's results do not blur it. */
const isAboutItsHosts = ({ kind, causes }: Finding) => causes.length > 0 || kind === 'now-skipped';

function resultsAt({ playbook, task, finding }: GridRow, index: number): Entry[] {
  const column = playbook.columns[index];
  const results = column ? resultsIn(task?.tasks[index], column) : [];
  if (!column || !finding || !isAboutItsHosts(finding)) return results;
  const hosts = new Set(finding.hosts);
  return results.filter((entry) => hosts.has(column.run.hostName(entry)));
}

function severitiesOf(row: GridRow, task: TaskHistory): number[] {
  if (!row.finding || !isAboutItsHosts(row.finding)) return [...task.severities];
  return row.playbook.runs.map(({ entries }, index) =>
    resultsAt(row, index).reduce((worst, entry) => Math.max(worst, entries.severity(entry)), NOT_REACHED),
  );
}

function markOfSeverity(severity: number): Mark {
  const outcome = severity === NOT_REACHED ? null : outcomeAt(severity);
  return { text: outcome ? OUTCOME_MARKS[outcome] : ' ', outcome };
}

const lacksHosts = (run: Run, { finding }: GridRow) =>
  finding?.kind === 'host-missing' && !namedHosts(run).includes(finding.hosts[0] ?? '');

const knownMarks = new WeakMap<GridRow, Mark[]>();

/** A mark for each run. */
export function marksOf(row: GridRow): Mark[] {
  const marks =
    knownMarks.get(row) ??
    (row.task
      ? severitiesOf(row, row.task).map(markOfSeverity)
      : row.playbook.runs.map((run) => (lacksHosts(run, row) ? markOfSeverity(NOT_REACHED) : markOfRun(run))));
  knownMarks.set(row, marks);
  return marks;
}

/** The cell that run `index` falls in, when `count` runs share at most `cells` cells. */
export const cellOf = (index: number, count: number, cells: number): number =>
  Math.floor((index * Math.min(cells, count)) / count);

function shared<T>(values: readonly T[], cells: number): T[][] {
  const groups: T[][] = [];
  for (const [index, value] of values.entries()) (groups[cellOf(index, values.length, cells)] ??= []).push(value);
  return groups;
}

export const isFailed = ({ outcome }: Mark): boolean => outcome !== null && outcome !== 'unsure' && isFailure(outcome);

function rankOf({ outcome }: Mark): number {
  if (outcome === null) return NOT_REACHED;
  return outcome === 'unsure' ? SEVERITY.rescued : SEVERITY[outcome];
}

/**
 * Fits the marks into at most `cells` cells. A shared cell shows any trouble among its runs, or else the commonest
 * mark.
 */
export function fitMarks(marks: readonly Mark[], cells: number): Mark[] {
  return shared(marks, cells).map((own) => {
    const worst = own.reduce((a, b) => (rankOf(b) > rankOf(a) ? b : a));
    const reached = own.filter(({ outcome }) => outcome !== null);
    if (isFailed(worst)) return reached.every(isFailed) ? worst : { text: 'f', outcome: 'failed' };
    if (rankOf(worst) > SEVERITY.changed) return worst;
    const [usual] = [...groupBy(reached, ({ text }) => text).values()].sort((a, b) => b.length - a.length);
    return usual?.[0] ?? worst;
  });
}

export const secondsOf = ({ playbook, task }: GridRow): (number | null)[] =>
  task?.seconds ?? playbook.runs.map(({ duration }) => duration);

/**
 * A sparkline of a row's durations. The scale starts at zero, so that a steady time looks flat, and has a minimum
 * height, so that the noise of a quick task does not look like a trend.
 */
export function trendOf(row: GridRow, cells: number): string {
  const medians = shared(secondsOf(row), cells).map((own) => median(own.filter((seconds) => seconds !== null)));
  const top = medians.reduce<number>((most, seconds) => Math.max(most, seconds ?? 0), FULL_BAR_SECONDS);
  return medians
    .map((seconds) => (seconds === null ? ' ' : BARS[Math.round((seconds / top) * (BARS.length - 1))]))
    .join('');
}

/** The results behind a mark, the worst first. */
export function locationsAt(row: GridRow, index: number): Location[] {
  const task = row.task?.tasks[index];
  if (!task) return [];
  const { entries } = task.run;
  const results = resultsAt(row, index).sort((a, b) => entries.severity(b) - entries.severity(a));
  return results.map((entry) => task.locationOf(entry));
}

/**
 * The last run before `index` in which the row's task passed and was not yet slow. For a playbook's row, the last that
 * passed.
 */
export function lastGoodRun(row: GridRow, index: number): Run | undefined {
  const end = row.finding?.kind === 'slower' ? Math.min(index, row.finding.since) : index;
  const earlier = marksOf(row).slice(0, end);
  return row.playbook.runs[earlier.findLastIndex(({ outcome }) => outcome === 'ok' || outcome === 'changed')];
}
