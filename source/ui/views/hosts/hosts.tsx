import { useMemo, type ReactNode } from 'react';
import { hostPattern, oneHost } from '../../../analysis/filter.ts';
import type { HostSummary } from '../../../analysis/hosts/overview.ts';
import { describeStates, explainState, NOT_AGAIN, remarksOnStates, stateWord } from '../../../analysis/hosts/words.ts';
import { nameOf, OUTCOME_MARKS, whyEmpty } from '../../../analysis/outcome-words.ts';
import { hostsQuery } from '../../../analysis/queries.ts';
import { headline } from '../../../diagnosis/cause/excerpt.ts';
import type { Action } from '../../../state/actions.ts';
import { isSettled, scopeOf } from '../../../state/selectors.ts';
import type { TableView } from '../../../state/state.ts';
import type { TonedText } from '../../../state/tone.ts';
import { OUTCOMES } from '../../../store/outcome.ts';
import { hostLabel, type Run } from '../../../store/run.ts';
import type { Location } from '../../../store/task.ts';
import { plain } from '../../../util/sentence.ts';
import { cut } from '../../../util/width.ts';
import { grouped, plural, someOf } from '../../../util/words.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { shareRow } from '../../parts/fit.ts';
import { foldMark, Status, STATUS_WIDTH, TaskName, WithAside } from '../../parts/labels.tsx';
import { ROW_MARGINS } from '../../parts/list.tsx';
import { shownText, Span } from '../../parts/span.tsx';
import { copyOf, Table } from '../../parts/table.tsx';
import { columnsOf, countOf, Heading, HostLine, STATE_TONES } from './host-line.tsx';
import { ordersOf, rowsOf, type Row } from './rows.ts';

const NO_HOSTS: HostSummary[] = [];

/** Where does each host stand? */
export function Hosts({ view }: { view: TableView }): ReactNode {
  const state = useExplorer();
  const { run, size } = state;
  const { value: hosts = NO_HOSTS, status } = useQuery(hostsQuery);
  const [scope, isRunOver] = [scopeOf(state), isSettled(state)];
  const orders = ordersOf(run.inventory !== null);
  const order = orders[view.order % orders.length] ?? 'worst first';
  const rows = useMemo(() => rowsOf(scope, hosts, order, view.unfolded), [scope, hosts, order, view.unfolded]);
  const columns = useMemo(() => columnsOf(run, hosts, size.width), [run, hosts, size.width]);
  const detailsOf = (row: Row) => detailsOfRow(run, row, isRunOver);

  const renderRow = (row: Row, width: number) => {
    if (row.kind === 'result') return <ResultLine row={row} width={width} />;
    return (
      <>
        <Span tone="dim">{foldMark(row.kind === 'host' && order === 'by group' ? undefined : row.isOpen)}</Span>
        {row.kind === 'host' ? (
          <HostLine run={run} host={row.host} columns={columns} width={width - 2} isRunOver={isRunOver} />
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
      orders={orders}
      heading={<Heading columns={columns} width={size.width - ROW_MARGINS} />}
      rows={rows}
      textOf={textOf}
      renderRow={renderRow}
      empty={status ?? whyEmpty(scope, 'No host has a result in this log.')}
      openLabel={rows[view.cursor]?.kind === 'result' ? 'go there' : `only this ${rows[view.cursor]?.kind ?? 'host'}`}
      onOpen={(row) => openRow(run, row)}
      targetOf={(row) => ({ location: locationOf(row), copy: copyOf(detailsOf(row)) })}
      foldOf={({ fold }) => fold}
      detailsOf={detailsOf}
      detailShare={0.35}
      more="--by-host --summary prints it all"
      hints={[rows.length > 0 && ['toggle', order === 'by group' ? 'hosts' : 'its run']]}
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
  if (row.kind === 'host' && !row.host.isNamed) return [{ type: 'say', message: 'The log has nothing of this host.' }];
  const hosts = row.kind === 'group' ? hostPattern(row.name, run.inventory) : oneHost(row.host.host);
  return [{ type: 'closeView' }, { type: 'setFilter', change: { hosts } }];
}

function detailsOfRow(run: Run, row: Row, isRunOver: boolean): TonedText[] {
  if (row.kind === 'result') {
    const { task, entry } = row.location;
    return [
      { text: `${nameOf(task)}, in ${nameOf(task.play)}`, tone: 'strong' },
      { text: headline(run.entries.cause(entry) ?? ''), tone: 'error' },
    ];
  }
  const own: TonedText[] =
    row.kind === 'host'
      ? detailsOfHost(run, row.host, isRunOver)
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
    ...(isRunOver ? remarksOnStates(run).map(plain) : []).map((text): TonedText => ({ text, tone: 'dim' })),
  ];
}

function detailsOfHost(run: Run, host: HostSummary, isRunOver: boolean): TonedText[] {
  const { failure, handlers, changes, groups, state } = host;
  const counts = OUTCOMES.filter((outcome) => countOf(host, outcome)).map(
    (outcome) => `${countOf(host, outcome)} ${outcome} (${OUTCOME_MARKS[outcome]})`,
  );
  const facts = [...(isRunOver ? [stateWord(state)] : []), counts.join(', ') || 'no result is shown'].join('; ');
  const changed = someOf([...new Set(changes.map(nameOf))], 5);
  const details: (TonedText | false | null)[] = [
    { text: `${hostLabel(host.host)}: ${facts}`, tone: 'strong' },
    handlers.length > 0 && { text: `Never ran: ${handlers.join(', ')}. ${NOT_AGAIN}`, tone: 'warning' },
    failure && { text: `${nameOf(failure.task)}: ${headline(run.entries.cause(failure.entry) ?? '')}`, tone: 'error' },
    isRunOver && { text: plain(explainState(run, host) ?? []), tone: STATE_TONES[state] },
    changes.length > 0 && { text: `${plural(changes.length, 'change')} so far: ${changed}`, tone: 'changed' },
    groups.length > 0 && { text: `Groups: ${someOf(groups, 10)}`, tone: 'plain' },
  ];
  return details.flatMap((each) => (each && each.text !== '' ? each : []));
}

function textOf(row: Row): string {
  if (row.kind === 'result') return nameOf(row.location.task);
  return row.kind === 'host' ? `${row.host.host} ${stateWord(row.host.state)}` : row.name;
}
