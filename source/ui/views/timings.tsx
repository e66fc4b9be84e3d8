import { useMemo, type ReactNode } from 'react';
import { nameOf } from '../../analysis/outcome-words.ts';
import { describeRepeats, totalsBy, whyNoTimes, type Total } from '../../analysis/timings.ts';
import { timingsQuery } from '../../analysis/queries.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { TableView } from '../../state/state.ts';
import type { JoinedTask } from '../../store/joined.ts';
import { splitRole } from '../../store/task.ts';
import { widthOf } from '../../util/width.ts';
import { duration, plural } from '../../util/words.ts';
import { useQuery } from '../hooks/use-query.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareRow, WIDEST_ROW } from '../parts/fit.ts';
import { TaskName } from '../parts/labels.tsx';
import { ROW_MARGINS } from '../parts/list.tsx';
import { shownText, Span } from '../parts/span.tsx';
import { StyledLine } from '../parts/styled-line.tsx';
import { Table } from '../parts/table.tsx';
import { timeTabs } from './time-tabs.ts';

/** The width of the time and percentage columns together. */
const FIGURES_WIDTH = 13;
const REMARK_WIDTH = 12;
const LEAST_NAMES_WIDTH = 40;

type NameOfTotal = (task: JoinedTask) => string;

const ORDERS: { label: string; nameOfTotal: NameOfTotal | null }[] = [
  { label: 'by task', nameOfTotal: null },
  { label: 'by role', nameOfTotal: (task) => splitRole(task.name ?? '').role ?? '(no role)' },
  { label: 'by play', nameOfTotal: (task) => nameOf(task.first.play) },
];

function totalsOf(
  tasks: JoinedTask[],
  nameOfTotal: NameOfTotal | null,
): { totals: Total[]; sum: number; namesWidth: number } {
  const totals = nameOfTotal
    ? totalsBy(tasks, nameOfTotal)
    : tasks.map((task) => ({ name: nameOf(task), seconds: task.duration ?? 0, tasks: [task] }));
  const namesWidth = totals.reduce(
    (most, { name }) => Math.max(most, widthOf(shownText(name)) + REMARK_WIDTH),
    LEAST_NAMES_WIDTH,
  );
  return { totals, namesWidth, sum: totals.reduce((sum, { seconds }) => sum + seconds, 0) };
}

/** The timings view (`t`), which lists the slowest tasks, roles or plays. */
export function Timings({ view }: { view: TableView }): ReactNode {
  const state = useExplorer();
  const nameOfTotal = ORDERS[view.order % ORDERS.length]?.nameOfTotal ?? null;
  const { value: slowest, status } = useQuery(timingsQuery);
  const { totals, sum, namesWidth } = useMemo(() => totalsOf(slowest ?? [], nameOfTotal), [slowest, nameOfTotal]);
  const longest = totals[0]?.seconds ?? 0;
  const width = state.size.width - ROW_MARGINS;
  const textWidth = Math.min(width - Math.floor(width / 7), namesWidth + FIGURES_WIDTH, WIDEST_ROW);
  const barWidth = width - textWidth;
  const locationOf = ({ tasks: [task] }: Total) => (task ? { task: task.first, entry: 0 } : null);
  return (
    <Table
      view={view}
      tabs={timeTabs('Timings')}
      title={sum > 0 ? `${duration(sum)} in tasks` : ''}
      orders={ORDERS.map(({ label }) => label)}
      rows={totals}
      textOf={({ name }) => name}
      renderRow={(total) => <TotalRow total={total} isOneTask={!nameOfTotal} sum={sum} width={textWidth} />}
      renderChart={({ seconds }) => (
        <StyledLine
          pieces={[{ text: '█'.repeat(Math.round((barWidth * seconds) / (longest || 1))), tone: 'key' }]}
          width={barWidth}
        />
      )}
      hints={[['nextPane', 'timeline']]}
      empty={totals.length > 0 ? '' : (status ?? whyNoTimes(scopeOf(state)))}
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
  width: number;
}

function TotalRow({ total: { name, seconds, tasks }, isOneTask, sum, width }: RowProps): ReactNode {
  const task = isOneTask ? tasks[0] : undefined;
  const words = task ? describeRepeats(task) : plural(tasks.length, 'task');
  const { mainWidth, remark } = shareRow(width - FIGURES_WIDTH, words);
  return (
    <>
      {task ? <TaskName task={task.first} width={mainWidth} /> : <Span width={mainWidth}>{name}</Span>}
      <Span tone="dim">{remark}</Span>
      <Span tone="strong">{duration(seconds).padStart(7)}</Span>
      <Span tone="dim">{`${Math.round((100 * seconds) / (sum || 1))}% `.padStart(6)}</Span>
    </>
  );
}
