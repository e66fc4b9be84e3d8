import { memo, type ReactNode } from 'react';
import { shortHost } from '../../analysis/host-names.ts';
import { describeItems } from '../../analysis/outcome-words.ts';
import type { ResultGroup } from '../../analysis/similar-results.ts';
import { currentGroups, type HostRow } from '../../state/panes/host-rows.ts';
import type { Slot } from '../../state/panes/layout.ts';
import { hostList, type PaneList } from '../../state/panes/lists.ts';
import { isLooping, runningTask, selectedJoined } from '../../state/selectors.ts';
import type { RunState } from '../../state/state.ts';
import type { Entry } from '../../store/entries.ts';
import { batchNumberOf, type JoinedTask } from '../../store/joined.ts';
import type { Task } from '../../store/task.ts';
import { widthOf } from '../../util/width.ts';
import { percent, plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareRow } from '../parts/fit.ts';
import { foldMark, hostNameWithin, Status, STATUS_WIDTH, WithAside } from '../parts/labels.tsx';
import { shownText, Span } from '../parts/span.tsx';
import { describePlace, ListPane } from './list-pane.tsx';

export function HostsPane({ slot }: { slot: Slot }): ReactNode {
  const state = useExplorer();
  const task = selectedJoined(state);
  const list = hostList(state);
  return (
    <ListPane
      name="hosts"
      slot={slot}
      list={list}
      position={describePosition(list) + describeGrouping(state)}
      empty={whyNoHosts(state, task)}
      foldWidthOf={(row) => leadOf(row).length}
      renderRow={(row, width) => task && <Row task={task} row={row} running={runningTask(state)} width={width} />}
    />
  );
}

/** The position for the pane's title, such as "3/11". Only hosts or groups count, and not the rows below them. */
function describePosition({ items, cursor }: PaneList<HostRow>): string {
  const countIn = (rows: readonly HostRow[]) => rows.reduce((count, { depth }) => count + Number(depth === 0), 0);
  return describePlace(countIn(items.slice(0, cursor + 1)), countIn(items));
}

function describeGrouping(state: RunState): string {
  if (!state.hostList.isGrouped) return '';
  const groups = currentGroups(state);
  const { progress } = state.hostList;
  if (!groups) return progress === null ? ' · grouping…' : ` · grouping… ${percent(progress)}`;
  return groups.some(({ isSame, distinction }) => isSame || distinction)
    ? ` · ${plural(groups.length, 'group')}`
    : ' · the log has no fields to compare';
}

function whyNoHosts(state: RunState, task: JoinedTask | null): string {
  if (!task) return 'Select a task to see its hosts.';
  return task.parts.at(-1) === runningTask(state)
    ? 'No host has answered yet.'
    : 'The log has no result for this task.';
}

const leadOf = (row: HostRow) => '  '.repeat(row.depth) + foldMark(row.isOpen);

interface RowProps {
  task: JoinedTask;
  row: HostRow;
  running: Task | null;
  width: number;
}

/** A row of the hosts pane. `memo` is safe, because every change to the task makes new `row` objects. */
const Row = memo(function Row({ task: joined, row, running, width }: RowProps) {
  // A host that has not answered is in the batch that is running.
  const task = row.entry ? joined.locationOf(row.entry).task : (joined.parts.at(-1) ?? joined.first);
  const { entries } = task.run;
  const lead = leadOf(row);
  const rest = width - lead.length - STATUS_WIDTH;
  const status = isLooping({ task, entry: row.entry }, running) ? 'running' : entries.outcome(row.entry);
  return (
    <>
      <Span tone="dim">{lead}</Span>
      <Status status={row.kind === 'pending' ? (task.run.record ? 'running' : 'pending') : status} />
      {row.kind === 'pending' && <Host task={task} host={row.host} width={rest} />}
      {row.kind === 'item' && <Span width={rest}>{entries.label(row.entry) || '(no label)'}</Span>}
      {row.kind === 'group' && <Group task={task} group={row.group} width={rest} />}
      {row.kind === 'result' && row.group?.distinction && <Group task={task} group={row.group} width={rest} />}
      {row.kind === 'result' && !row.group?.distinction && (
        <Host task={task} host={entries.host(row.entry)} result={row.entry} width={rest} />
      )}
    </>
  );
});

function Host({ task, host, result, width }: { task: Task; host: number; result?: Entry; width: number }): ReactNode {
  const { run } = task;
  const delegate = result && run.entries.delegate(result);
  const included = result && run.entries.label(result)?.replace(/^\S*\//, '');
  const aside = (delegate ? ` -> ${shortHost(run, delegate)}` : '') + (included ? ` ${included}` : '');
  const retries = task.retriesOf(host) > 0 ? plural(task.retriesOf(host), 'retry') : '';
  const batch = batchNumberOf(task.play);
  const facts = [(result && describeItems(task, result)) || retries, batch && `batch ${batch}`];
  const { mainWidth, remark } = shareRow(width, facts.filter(Boolean).join(', '));
  return (
    <>
      <WithAside
        text={hostNameWithin(run, run.hosts.at(host), mainWidth - aside.length)}
        aside={aside}
        width={mainWidth}
      />
      <Span tone="dim">{remark}</Span>
    </>
  );
}

/** A group's row: its size or its only host, the value that sets it apart, and as many host names as fit. */
function Group({ task: { run }, group, width }: { task: Task; group: ResultGroup; width: number }): ReactNode {
  const { members, distinction, isSame } = group;
  const names = members.slice(0, 12).map((member) => shortHost(run, run.hostName(member)));
  const isAlone = members.length === 1;
  const who = `${isAlone ? names.join() : plural(members.length, 'host')} `;
  const whoWidth = Math.min(Math.max(9, widthOf(shownText(who))), Math.floor(width / 2));
  const what = [distinction, !isSame && !isAlone && '(fields not in the log)'].filter(Boolean).join(' ');
  return (
    <>
      <Span tone={isAlone ? 'plain' : 'strong'} width={whoWidth}>
        {who}
      </Span>
      <WithAside
        tone="key"
        text={what && `${what}  `}
        aside={isAlone ? '' : names.join(', ')}
        width={width - whoWidth}
      />
    </>
  );
}
