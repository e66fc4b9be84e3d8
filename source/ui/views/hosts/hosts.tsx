import { useMemo, type ReactNode } from 'react';
import { hostPattern, oneHost } from '../../../analysis/filter.ts';
import { recapRowOf, type HostSummary } from '../../../analysis/hosts/overview.ts';
import { describeStates, explainState, remarksOnStates, stateWord } from '../../../analysis/hosts/words.ts';
import { MARKS_LEGEND, nameOf, taskLabel, whyEmpty } from '../../../analysis/outcome-words.ts';
import { hostsQuery } from '../../../analysis/queries.ts';
import type { Scope } from '../../../analysis/scope.ts';
import { headline } from '../../../diagnosis/cause/excerpt.ts';
import type { Action } from '../../../state/actions.ts';
import { isOutcomeKnown, scopeOf } from '../../../state/selectors.ts';
import type { TableView } from '../../../state/state.ts';
import { labelledText, type Paragraph } from '../../../state/tone.ts';
import { COUNTERS, hostLabel, type Run } from '../../../store/run.ts';
import type { Location } from '../../../store/task.ts';
import { plain } from '../../../util/sentence.ts';
import { cut } from '../../../util/width.ts';
import { grouped, someOf } from '../../../util/words.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { shareRow } from '../../parts/fit.ts';
import { foldMark, Status, STATUS_WIDTH, TaskName, WithAside } from '../../parts/labels.tsx';
import { ROW_MARGINS } from '../../parts/list.tsx';
import { shownText, Span } from '../../parts/span.tsx';
import { copyOf, Table } from '../../parts/table.tsx';
import { columnsOf, Heading, HostLine } from './host-line.tsx';
import { hostTabs, owedDetails, settleHint } from './owed.ts';
import { ordersOf, rowsOf, type Row } from './rows.ts';

const NO_HOSTS: HostSummary[] = [];

/** The hosts view (`H`): the state of each host in this run. */
export function Hosts({ view }: { view: TableView }): ReactNode {
  const state = useExplorer();
  const { run, size } = state;
  const { value: hosts = NO_HOSTS, status } = useQuery(hostsQuery);
  const [scope, isRunOver] = [scopeOf(state), isOutcomeKnown(state)];
  const orders = ordersOf(run.inventory !== null);
  const order = orders[view.order % orders.length] ?? 'worst first';
  const rows = useMemo(() => rowsOf(scope, hosts, order, view.unfolded), [scope, hosts, order, view.unfolded]);
  const columns = useMemo(() => columnsOf(run, hosts, size.width), [run, hosts, size.width]);
  const states = useMemo(() => describeStates(hosts), [hosts]);
  const [tabs, selected] = [hostTabs(state, 'This run'), rows[view.cursor]];
  const detailsOf = (row: Row) => detailsOfRow(scope, row, isRunOver);

  const renderRow = (row: Row, width: number) => {
    if (row.kind === 'result') return <ResultLine row={row} width={width} />;
    return (
      <>
        <Span tone="dim">{foldMark(row.kind === 'host' && order === 'by group' ? undefined : row.isOpen)}</Span>
        {row.kind === 'host' ? (
          <HostLine
            run={run}
            host={row.host}
            recap={recapRowOf(scope, row.host)}
            columns={columns}
            width={width - 2}
            isRunOver={isRunOver}
          />
        ) : (
          <WithAside tone="strong" text={row.name} aside={`  ${describeStates(row.hosts)}`} width={width - 2} />
        )}
      </>
    );
  };
  return (
    <Table
      view={view}
      title={`Hosts: ${grouped(hosts.length)}`}
      tabs={tabs}
      orders={orders}
      summary={isRunOver ? { text: states, tone: 'plain' } : undefined}
      heading={<Heading columns={columns} width={size.width - ROW_MARGINS} />}
      rows={rows}
      textOf={textOf}
      renderRow={renderRow}
      empty={status ?? whyEmpty(scope, 'No host has a result in this log.')}
      openLabel={rows[view.cursor]?.kind === 'result' ? 'go there' : `show this ${rows[view.cursor]?.kind ?? 'host'}`}
      onOpen={(row) => openRow(run, row)}
      targetOf={(row) => ({
        location: locationOf(row),
        copy: copyOf(detailsOf(row)),
        owed: row.kind === 'group' ? undefined : row.host,
      })}
      foldOf={({ fold }) => fold}
      detailsOf={detailsOf}
      detailShare={0.35}
      extras={[{ text: MARKS_LEGEND, tone: 'dim' }]}
      more="playbill --by-host --summary prints the rest"
      hints={[
        selected?.kind === 'host' && settleHint(selected.host.owed),
        tabs !== undefined && ['nextPane', 'all runs'],
        rows.length > 0 && ['toggle', order === 'by group' ? 'list hosts' : 'list tasks'],
      ]}
    />
  );
}

function ResultLine({ row, width }: { row: Extract<Row, { kind: 'result' }>; width: number }): ReactNode {
  const { task, entry } = row.location;
  const { mainWidth, remark } = shareRow(
    width - 4 - STATUS_WIDTH,
    row.startsPlay ? cut(shownText(nameOf(task.play)), Math.floor(width * 0.4)) : '',
  );
  return (
    <>
      {'    '}
      <Status status={task.run.entries.outcome(entry)} />
      <TaskName task={task} width={mainWidth} />
      <Span tone="dim">{remark}</Span>
    </>
  );
}

function locationOf(row: Row): Location | null {
  if (row.kind === 'group') return null;
  return row.kind === 'result' ? row.location : (row.host.failure ?? row.host.last);
}

function openRow(run: Run, row: Row): Action[] {
  if (row.kind === 'result') return [{ type: 'goTo', location: row.location }];
  if (row.kind === 'host' && !row.host.isNamed)
    return [{ type: 'say', message: 'This host has no result in the log.' }];
  const hosts = row.kind === 'group' ? hostPattern(row.name, run.inventory) : oneHost(row.host.host);
  return [{ type: 'showHosts', hosts }];
}

function detailsOfRow(scope: Scope, row: Row, isRunOver: boolean): Paragraph[] {
  const { run } = scope;
  if (row.kind === 'result') {
    const { task, entry } = row.location;
    const cause = run.entries.cause(entry);
    return [
      { text: `${taskLabel(task)}, in the play "${nameOf(task.play)}"`, tone: 'strong' },
      ...(cause === null ? [] : [labelledText('Cause', run.entries.outcome(entry), headline(cause))]),
    ];
  }
  const own: Paragraph[] =
    row.kind === 'host'
      ? detailsOfHost(scope, row.host, isRunOver)
      : [
          { text: `${row.name}: ${describeStates(row.hosts)}`, tone: 'strong' },
          {
            text: someOf(
              row.hosts.map(({ host }) => host),
              20,
            ),
            tone: 'plain',
          },
        ];
  return [
    ...own,
    ...(isRunOver ? remarksOnStates(run).map(plain) : []).map((text): Paragraph => ({ text, tone: 'dim' })),
  ];
}

function detailsOfHost(scope: Scope, host: HostSummary, isRunOver: boolean): Paragraph[] {
  const { run } = scope;
  const { failure, owed, changes, groups } = host;
  const recap = recapRowOf(scope, host);
  const counts = COUNTERS.flatMap((counter) => (recap[counter] ? `${counter}=${recap[counter]}` : []));
  const cause = failure && `${taskLabel(failure.task)}: ${headline(run.entries.cause(failure.entry) ?? '')}`;
  const details: (Paragraph | false | null)[] = [
    { text: `${hostLabel(host.host)}  ${counts.join(' ') || 'has no result in the log'}`, tone: 'strong' },
    cause !== null && labelledText('Failed in', 'failed', cause),
    isRunOver && { text: plain(explainState(run, host, taskLabel) ?? []), tone: 'plain' },
    ...owedDetails(owed),
    labelledText('Changed by', 'changed', someOf([...new Set(changes.map(taskLabel))], 5)),
    labelledText('Groups', 'key', someOf(groups, 10)),
  ];
  return details.flatMap((each) => (each && each.text !== '' ? each : []));
}

function textOf(row: Row): string {
  if (row.kind === 'result') return taskLabel(row.location.task);
  return row.kind === 'host' ? `${row.host.host} ${stateWord(row.host.state)}` : row.name;
}
