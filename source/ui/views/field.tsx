import { useMemo, type ReactNode } from 'react';
import type { FieldGroup, FieldTable, Member } from '../../analysis/field/tables.ts';
import { describeValues, MISSING_REASON_WORDS, valueText, whyNoField } from '../../analysis/field/words.ts';
import { shortHost, someHosts } from '../../analysis/host-names.ts';
import { taskLabel, withFilter } from '../../analysis/outcome-words.ts';
import type { FieldQuery } from '../../analysis/queries.ts';
import type { Target } from '../../state/actions.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { QueryView } from '../../state/state.ts';
import type { TonedText } from '../../state/tone.ts';
import type { Location } from '../../store/task.ts';
import { plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useQuery } from '../hooks/use-query.ts';
import { foldMark, HostOfGroup, WithAside } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { Table, type Fold } from '../parts/table.tsx';

/** A row of the field view. Keys on a task's row act on its rarest value, and on a value's row its first host. */
interface Row {
  kind: 'task' | 'value' | 'host';
  table: FieldTable;
  group: FieldGroup;
  member: Member;
  /** The fold that a value's row heads, and that its hosts belong to. */
  fold: Fold & { isOpen: boolean };
}

const COUNT_WIDTH = 13;
const NAMED_HOSTS = 12;

function rowsOf(tables: readonly FieldTable[], unfolded: ReadonlySet<number>): Row[] {
  const rows: Row[] = [];
  let id = 0;
  for (const table of tables) {
    for (const group of table.groups) {
      const [member] = group.members;
      if (!member) continue;
      const hasHeading = tables.length > 1 && group === table.groups[0];
      const fold = { id, head: rows.length + Number(hasHeading), isOpen: unfolded.has(id++) };
      if (hasHeading) rows.push({ kind: 'task', table, group, member, fold });
      rows.push({ kind: 'value', table, group, member, fold });
      for (const each of fold.isOpen ? group.members : [])
        rows.push({ kind: 'host', table, group, member: each, fold });
    }
  }
  return rows;
}

/** The field view (`f`): the values of one field on all hosts, with the rarest first. Each unfolds into its hosts. */
export function Field({ view, query }: { view: QueryView; query: FieldQuery }): ReactNode {
  const state = useExplorer();
  const { path } = query.choice;
  const { value: tables, status } = useQuery(query);
  const rows = useMemo(() => rowsOf(tables ?? [], view.unfolded), [tables, view.unfolded]);
  const only = tables?.length === 1 ? tables[0] : undefined;
  return (
    <Table
      view={view}
      title={only ? `${path.text}: ${describeValues(only)}` : path.text}
      heading={
        only && (
          <Span tone="key" maxWidth={state.size.width - 3}>
            {describeTask(only)}
          </Span>
        )
      }
      rows={rows}
      textOf={textOf}
      renderRow={renderRow}
      empty={status ?? withFilter(whyNoField(scopeOf(state), path), state.filter)}
      onOpen={(row) => [{ type: 'goTo', location: locationOf(row) }]}
      targetOf={targetOf}
      foldOf={({ kind, fold }) => (kind === 'task' ? null : fold)}
      detailsOf={detailsOf}
      detailShare={0.3}
      hints={[rows.length > 0 && ['toggle', 'list hosts']]}
    />
  );
}

const describeTask = ({ task, item }: FieldTable) => taskLabel(task) + (item === null ? '' : `, item ${item}`);

const locationOf = ({ table, member }: Row): Location => table.task.locationOf(member.entry);

function shownValue(group: FieldGroup, indent?: number): TonedText {
  if (group.lack)
    return {
      text: group.why ? `No value. ${group.why}` : `No value: ${MISSING_REASON_WORDS[group.lack]}`,
      tone: 'dim',
    };
  return { text: valueText(group.value, indent), tone: 'plain' };
}

function namesOf({ table, group: { members } }: Row): string {
  return someHosts(
    table.task.run,
    members.map(({ host }) => host),
    NAMED_HOSTS,
  );
}

function renderRow(row: Row, width: number): ReactNode {
  const { kind, table, group, member, fold } = row;
  if (kind === 'task')
    return <WithAside tone="key" text={describeTask(table)} aside={`  ${describeValues(table)}`} width={width} />;
  if (kind === 'host') {
    const indent = 2 + COUNT_WIDTH;
    if (member.entry) return <HostOfGroup location={locationOf(row)} indent={indent} width={width} />;
    return <Span width={width}>{' '.repeat(indent) + shortHost(table.task.run, member.host)}</Span>;
  }
  return (
    <>
      <Span tone="dim">{foldMark(fold.isOpen)}</Span>
      <Span tone="strong" width={COUNT_WIDTH}>
        {`${plural(group.members.length, 'host')} `.padStart(COUNT_WIDTH - 1)}
      </Span>
      <WithAside {...shownValue(group)} aside={`  ${namesOf(row)}`} width={width - 2 - COUNT_WIDTH} />
    </>
  );
}

function detailsOf(row: Row): TonedText[] {
  return [{ text: row.kind === 'host' ? row.member.host : namesOf(row), tone: 'strong' }, shownValue(row.group, 2)];
}

function targetOf(row: Row): Target {
  const hosts = row.kind === 'host' ? [row.member] : row.group.members;
  const copy = { text: hosts.map(({ host }) => host).join(','), what: plural(hosts.length, 'host name') };
  return { location: row.member.entry ? locationOf(row) : null, copy };
}

function textOf({ kind, table, group, member }: Row): string {
  if (kind === 'task') return describeTask(table);
  if (kind === 'host') return member.host;
  return [shownValue(group).text.slice(0, 200), ...group.members.map(({ host }) => host)].join(' ');
}
