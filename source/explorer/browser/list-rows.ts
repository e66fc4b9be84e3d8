import { nameOf } from '../../analysis/outcome-words.ts';
import { totalOf, worstOf, type Counts, type Scope } from '../../analysis/scope.ts';
import { SEVERITY } from '../../store/outcome.ts';
import type { Play } from '../../store/play.ts';
import type { Task } from '../../store/task.ts';
import { duration, plural } from '../../util/words.ts';
import { hostName, outcomeCell, shortHost, taskName } from '../labels.ts';
import { span, spread, type Row } from '../row.ts';
import type { HostRow } from './host-list.ts';

const timeCell = (seconds: number | null): Row =>
  seconds === null ? [] : [span(duration(seconds).padStart(6), 'dim')];

export function playRow(scope: Scope, play: Play, width: number): Row {
  const view = scope.play(play);
  return spread(width, [outcomeCell(worstOf(view.counts))], () => [span(nameOf(play))], timeCell(view.duration));
}

export function taskRow(scope: Scope, task: Task, isRunning: boolean, width: number): Row {
  const counts = scope.counts(task);
  const worst = worstOf(counts);
  const status =
    isRunning && SEVERITY[worst ?? 'ok'] < SEVERITY.unreachable ? span('running ', 'accent') : outcomeCell(worst);
  const share = width >= 64 ? [span(shareOfWorst(counts), 'dim')] : [];
  return spread(width, [status], (room) => taskName(task, room), [...share, ...timeCell(task.duration)]);
}

/** "3/11 " where the status is not every host's. */
function shareOfWorst(counts: Counts): string {
  const worst = counts.findLast((count) => count > 0) ?? 0;
  return worst < totalOf(counts) ? `${worst}/${totalOf(counts)} ` : '';
}

export function hostRow(task: Task, row: HostRow, width: number): Row {
  const { run } = task;
  const { entries } = run;
  const mark = span('  '.repeat(row.depth) + (row.isOpen === undefined ? '  ' : row.isOpen ? '▾ ' : '▸ '), 'dim');
  if (row.kind === 'pending') {
    const name = (room: number) => [span(hostName(run, run.hosts.at(row.host), room))];
    return spread(width, [mark, span('pending ', 'accent')], name, [span(retries(task, row.host), 'dim')]);
  }
  const left = [mark, outcomeCell(entries.outcome(row.entry))];
  if (row.kind === 'item') return spread(width, left, () => [span(entries.label(row.entry) || '(no label)')]);
  if (row.kind === 'group') {
    const names = row.members.slice(0, 12).map((member) => shortHost(run, run.hostName(member)));
    return spread(width, left, () => [
      span(`${plural(row.members.length, 'host')} `, 'strong'),
      span(names.join(', '), 'dim'),
    ]);
  }
  const delegate = entries.delegate(row.entry);
  const included = entries.label(row.entry)?.replace(/^\S*\//, '');
  const extra = (delegate ? ` -> ${shortHost(run, delegate)}` : '') + (included ? ` ${included}` : '');
  const name = (room: number) => [
    span(hostName(run, run.hostName(row.entry), room - extra.length)),
    span(extra, 'dim'),
  ];
  return spread(width, left, name, [
    span(describeItems(task, row.entry) || retries(task, entries.host(row.entry)), 'dim'),
  ]);
}

const retries = (task: Task, host: number) => (task.retriesOf(host) > 0 ? plural(task.retriesOf(host), 'retry') : '');

/** "1 of 3 items" where the loop's status is not every item's. */
export function describeItems({ run: { entries } }: Task, result: number): string {
  const items = entries.items(result);
  const same = items.filter((item) => entries.status(item) === entries.status(result)).length;
  if (items.length === 0) return '';
  return (same > 0 && same < items.length ? `${same} of ` : '') + plural(items.length, 'item');
}

/** A meta task has an empty banner for each host, and one row says as much as a thousand. */
export function withoutEchoes(tasks: Task[], selected: Task | null): Task[] {
  const isEcho = (task: Task, before: Task | undefined) =>
    !task.firstResult && before?.firstResult === 0 && before.name === task.name;
  return tasks.filter((task, index) => task === selected || !isEcho(task, tasks[index - 1]));
}
