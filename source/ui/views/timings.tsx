import { useMemo, type ReactNode } from 'react';
import { nameOf, whyEmpty } from '../../analysis/outcome-words.ts';
import type { Scope } from '../../analysis/scope.ts';
import { describeTime, HOW_TO_TIME, totalsBy, type Total } from '../../analysis/timings.ts';
import { timingsQuery } from '../../analysis/queries.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { TableView } from '../../state/state.ts';
import type { JoinedTask } from '../../store/joined.ts';
import { splitRole } from '../../store/task.ts';
import { duration, plural } from '../../util/words.ts';
import { useQuery } from '../hooks/use-query.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareRow } from '../parts/fit.ts';
import { TaskName } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';

type NameOfTotal = (task: JoinedTask) => string;

const ORDERS: { label: string; nameOfTotal: NameOfTotal | null }[] = [
  { label: 'by task', nameOfTotal: null },
  { label: 'by role', nameOfTotal: (task) => splitRole(task.name ?? '').role ?? '(no role)' },
  { label: 'by play', nameOfTotal: (task) => nameOf(task.first.play) },
];

function totalsOf(tasks: JoinedTask[], nameOfTotal: NameOfTotal | null): { totals: Total[]; sum: number } {
  const totals = nameOfTotal
    ? totalsBy(tasks, nameOfTotal)
    : tasks.map((task) => ({ name: nameOf(task), seconds: task.duration ?? 0, tasks: [task] }));
  return { totals, sum: totals.reduce((sum, { seconds }) => sum + seconds, 0) };
}

/** Where did the time go? */
export function Timings({ view }: { view: TableView }): ReactNode {
  const state = useExplorer();
  const nameOfTotal = ORDERS[view.order % ORDERS.length]?.nameOfTotal ?? null;
  const { value: slowest, status } = useQuery(timingsQuery);
  const { totals, sum } = useMemo(() => totalsOf(slowest ?? [], nameOfTotal), [slowest, nameOfTotal]);
  const longest = totals[0]?.seconds ?? 0;
  const locationOf = ({ tasks: [task] }: Total) => (task ? { task: task.first, entry: 0 } : null);
  return (
    <Table
      view={view}
      title={sum > 0 ? `Timings: ${duration(sum)} in tasks` : 'Timings'}
      orders={ORDERS.map(({ label }) => label)}
      rows={totals}
      renderRow={(total, width) => (
        <TotalRow total={total} isOneTask={!nameOfTotal} sum={sum} longest={longest} width={width} />
      )}
      empty={totals.length > 0 ? '' : (status ?? whyNoTimings(scopeOf(state)))}
      onOpen={({ tasks: [task] }) => (task ? [{ type: 'goTo', location: { task: task.first, entry: 0 } }] : [])}
      targetOf={(total) => ({
        location: locationOf(total),
        copy: { text: `${total.name}: ${duration(total.seconds)}`, what: 'this row' },
      })}
    />
  );
}

interface RowProps {
  total: Total;
  isOneTask: boolean;
  sum: number;
  longest: number;
  width: number;
}

function TotalRow({ total: { name, seconds, tasks }, isOneTask, sum, longest, width }: RowProps): ReactNode {
  const time = `${seconds.toFixed(1)}s`.padStart(8);
  const share = `${Math.round((100 * seconds) / (sum || 1))}% `.padStart(6);
  const barWidth = Math.floor(width / 7);
  const task = isOneTask ? tasks[0] : undefined;
  const isWorthWords = !task || task.attempts > 1 || task.parts.length > 1 || seconds >= 60;
  const words = task ? describeTime(task) : `${plural(tasks.length, 'task')}, ${duration(seconds)}`;
  const { mainWidth, remark } = shareRow(width - time.length - share.length - barWidth - 1, isWorthWords ? words : '');
  return (
    <>
      <Span tone="strong">{time}</Span>
      <Span tone="dim">{share}</Span>
      <Span tone="key" width={barWidth + 1}>
        {'█'.repeat(Math.round((barWidth * seconds) / (longest || 1)))}
      </Span>
      {task ? <TaskName task={task.first} width={mainWidth} /> : <Span width={mainWidth}>{name}</Span>}
      <Span tone="dim">{remark}</Span>
    </>
  );
}

function whyNoTimings(scope: Scope): string {
  const { run } = scope;
  if (run.tasks().some((task) => task.duration !== null)) return whyEmpty(scope, '');
  const isFree = run.duration !== null && run.plays.some((play) => play.isFree);
  return isFree ? "Under the free strategy hosts overlap, and the log does not tell a task's time." : HOW_TO_TIME;
}
