import type { ReactNode } from 'react';
import {
  describeChange,
  nameOfChange,
  taskOfChange,
  titleOfKind,
  type Comparison as Model,
  type Change,
  type ChangeKind,
} from '../../analysis/comparison.ts';
import { someHosts } from '../../analysis/host-names.ts';
import { adviceOnHandlers } from '../../analysis/owed.ts';
import { taskLabel, whyEmpty } from '../../analysis/outcome-words.ts';
import type { ComparisonQuery } from '../../analysis/queries.ts';
import { statusOf } from '../../diagnosis/verdict.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { QueryView } from '../../state/state.ts';
import { labelledText, type Paragraph, type TonedText } from '../../state/tone.ts';
import type { Run } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import { plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useQuery } from '../hooks/use-query.ts';
import { shareRow, WIDEST_ROW } from '../parts/fit.ts';
import { TaskName } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { copyOf, Table } from '../parts/table.tsx';

const KINDS: Record<ChangeKind, TonedText> = {
  'new-failure': { text: 'NEW FAILURE', tone: 'failed' },
  'still-failing': { text: 'still failing', tone: 'failed' },
  'handler-pending': { text: 'HANDLER LOST', tone: 'failed' },
  fixed: { text: 'fixed', tone: 'ok' },
  status: { text: 'status', tone: 'key' },
  'changed-twice': { text: 'changed twice', tone: 'changed' },
  slower: { text: 'slower', tone: 'warning' },
  added: { text: 'added', tone: 'added' },
  'not-run': { text: 'not run', tone: 'skipped' },
};
const KIND_WIDTH = 15;

const labelOf = (change: Change) => taskLabel({ name: nameOfChange(change) });

/** The comparison view (`C`), which lists the tasks that differ between two runs. */
export function Comparison({ view, query }: { view: QueryView; query: ComparisonQuery }): ReactNode {
  const state = useExplorer();
  const { value, status } = useQuery(query);
  const describe = (run: Run) => `run ${state.store.numberOf(run)} (${statusOf(run)})`;
  return (
    <Table
      view={view}
      title={value ? `Comparing ${describe(value.before)} with ${describe(value.after)}` : 'Comparing runs'}
      rows={value?.changes ?? []}
      textOf={(change) => [KINDS[change.kind].text, nameOfChange(change), ...change.hosts].join(' ')}
      renderRow={(change, width) => <ChangeRow change={change} width={Math.min(width, WIDEST_ROW)} />}
      empty={status ?? whyEmpty(scopeOf(state), 'No task differs between the two runs.')}
      onOpen={(change) => {
        const location = locationOf(change);
        return location ? [{ type: 'goTo', location }] : [];
      }}
      targetOf={(change) => ({ location: locationOf(change), copy: copyOf(detailsOf(change, value)) })}
      detailsOf={(change) => detailsOf(change, value)}
      hints={[['changes', 'compare the changes']]}
      detailShare={0.32}
    />
  );
}

function ChangeRow({ change, width }: { change: Change; width: number }): ReactNode {
  const { text, tone } = KINDS[change.kind];
  const task = taskOfChange(change);
  const { mainWidth, remark } = shareRow(
    width - KIND_WIDTH,
    `${change.handler ? 'never ran' : describeChange(change)}, ${plural(change.hosts.length, 'host')}`,
  );
  return (
    <>
      <Span tone={tone} width={KIND_WIDTH}>
        {text}
      </Span>
      {task && !change.handler ? (
        <TaskName task={task} width={mainWidth} />
      ) : (
        <Span width={mainWidth}>{labelOf(change)}</Span>
      )}
      <Span tone="dim">{remark}</Span>
    </>
  );
}

function locationOf(change: Change): Location | null {
  const task = taskOfChange(change);
  return task && { task, entry: change.entry };
}

function detailsOf(change: Change, comparison: Model | undefined): Paragraph[] {
  const task = taskOfChange(change);
  if (!task || !comparison) return [];
  const cause = task.run.entries.cause(change.entry);
  return [
    { text: `${titleOfKind(change.kind, comparison)}: ${labelOf(change)}`, tone: 'strong' },
    labelledText('Hosts', 'key', someHosts(task.run, change.hosts, 8)),
    ...(change.handler ? [labelledText('Note', 'warning', adviceOnHandlers(task.run))] : []),
    ...(change.handler || cause === null ? [] : [labelledText('Cause', 'failed', cause)]),
  ];
}
