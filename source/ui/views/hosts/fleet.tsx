import type { ReactNode } from 'react';
import { shortHost } from '../../../analysis/host-names.ts';
import type { FleetHost } from '../../../analysis/hosts/fleet.ts';
import { describeStates, explainState, stateWord } from '../../../analysis/hosts/words.ts';
import { taskLabel } from '../../../analysis/outcome-words.ts';
import { fleetQuery } from '../../../analysis/queries.ts';
import { describeArguments } from '../../../analysis/run-arguments.ts';
import { headline } from '../../../diagnosis/cause/excerpt.ts';
import type { Action } from '../../../state/actions.ts';
import type { RunState, TableView } from '../../../state/state.ts';
import { labelledText, type Paragraph } from '../../../state/tone.ts';
import { plain } from '../../../util/sentence.ts';
import { minuteOf } from '../../../util/time.ts';
import { pad } from '../../../util/width.ts';
import { grouped, someOf } from '../../../util/words.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { ROW_MARGINS } from '../../parts/list.tsx';
import { Span } from '../../parts/span.tsx';
import { copyOf, Table } from '../../parts/table.tsx';
import { nameWidthOf, State, STATE_WIDTH } from './host-line.tsx';
import { hostTabs, owedDetails, settleHint } from './owed.ts';

/** The width of "2026-03-02 02:00" and a gap. */
const TIME_WIDTH = 18;

/** The "All runs" tab of the hosts view: the state of each host after all the runs of this deployment. */
export function Fleet({ view }: { view: TableView }): ReactNode {
  const state = useExplorer();
  const { run, size } = state;
  const { value, status } = useQuery(fleetQuery);
  const hosts = value?.hosts ?? [];
  const nameWidth = nameWidthOf(run, hosts, size.width);
  const heading = `${pad('host', nameWidth)}${pad('latest', STATE_WIDTH)}${pad('when', TIME_WIDTH)}still owed`;
  return (
    <Table
      view={view}
      title={`Hosts: ${grouped(hosts.length)}`}
      tabs={hostTabs(state, 'All runs')}
      summary={{ text: describeStates(hosts), tone: 'plain' }}
      heading={
        <Span tone="dim" maxWidth={size.width - ROW_MARGINS}>
          {heading}
        </Span>
      }
      rows={hosts}
      textOf={({ host, state: own }) => `${host} ${stateWord(own)}`}
      renderRow={({ host, state: own, time, owed }, width) => (
        <>
          <Span width={nameWidth - 1}>{shortHost(run, host)}</Span> <State state={own} />{' '}
          <Span width={Math.min(TIME_WIDTH, width - nameWidth - STATE_WIDTH)}>
            {time?.slice(0, 16).replace('T', ' ') ?? ''}
          </Span>
          <Span tone="failed" maxWidth={Math.max(0, width - nameWidth - STATE_WIDTH - TIME_WIDTH)}>
            {owed.map(taskLabel).join(', ')}
          </Span>
        </>
      )}
      empty={status ?? 'This deployment has no host to show. Dry runs are not counted.'}
      onOpen={openHost}
      targetOf={(row) => ({ location: locationOf(row), copy: copyOf(detailsOf(state, row)), owed: row })}
      detailsOf={(row) => detailsOf(state, row)}
      detailShare={0.4}
      more="playbill --by-host --summary prints the rest"
      hints={[settleHint(hosts[view.cursor]?.owed), ['nextPane', 'this run']]}
    />
  );
}

const locationOf = ({ latest }: FleetHost) => latest?.summary.failure ?? latest?.summary.last ?? null;

function openHost(row: FleetHost): Action[] {
  const location = locationOf(row);
  return [location ? { type: 'goTo', location } : { type: 'say', message: 'This host has no result in that run.' }];
}

function detailsOf({ store }: RunState, { host, latest, time, owed }: FleetHost): Paragraph[] {
  if (!latest)
    return [{ text: `${host} is not in any of the runs that you opened.`, tone: 'strong' }, ...owedDetails(owed)];
  const { run, summary } = latest;
  const { failure, changes } = summary;
  const cause = failure && `${taskLabel(failure.task)}: ${headline(run.entries.cause(failure.entry) ?? '')}`;
  const details: Paragraph[] = [
    { text: `${host}  run ${store.numberOf(run)}, ${minuteOf(time ?? '')}  ${describeArguments(run)}`, tone: 'strong' },
    labelledText('Failed in', 'failed', cause ?? ''),
    { text: plain(explainState(run, summary, taskLabel) ?? []), tone: 'plain' },
    ...owedDetails(owed),
    labelledText('Changed by', 'changed', someOf([...new Set(changes.map(taskLabel))], 5)),
  ];
  return details.filter(({ text }) => text !== '');
}
