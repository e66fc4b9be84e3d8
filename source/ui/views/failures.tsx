import { useMemo, type ReactNode } from 'react';
import { lineOf } from '../../analysis/bodies.ts';
import type { FailureGroup } from '../../analysis/failure-groups.ts';
import { byHost, shortHost, someHosts } from '../../analysis/host-names.ts';
import type { SharedTraits } from '../../analysis/hosts/in-common.ts';
import { describeTrait, IN_COMMON } from '../../analysis/hosts/words.ts';
import { labelOfCommand, taskLabel, whyEmpty } from '../../analysis/outcome-words.ts';
import { adviceOnHandlers, losesHandler } from '../../analysis/owed.ts';
import { mayResume } from '../../analysis/recorded-command.ts';
import { ADD_TO_COMMAND, hostsOfCause, hostsToRerun, rerunOf } from '../../analysis/rerun.ts';
import { failuresQuery, inCommonQuery } from '../../analysis/queries.ts';
import { headline, leadOf } from '../../diagnosis/cause/excerpt.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { hintForMessage } from '../../diagnosis/hints.ts';
import { jobOf } from '../../diagnosis/jobs.ts';
import type { Action, Target } from '../../state/actions.ts';
import { keyOf } from '../../state/keys.ts';
import { isLastRunOnly } from '../../state/last-run.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { RunState, TableView } from '../../state/state.ts';
import { labelledText, type Paragraph } from '../../state/tone.ts';
import { isFailure } from '../../store/outcome.ts';
import { hostLabel, type PrintedError, type Run } from '../../store/run.ts';
import { countedLine } from '../../store/source.ts';
import type { Location, Task } from '../../store/task.ts';
import { stringifyJson } from '../../util/json.ts';
import { plain } from '../../util/sentence.ts';
import { plural, someOf } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useQuery } from '../hooks/use-query.ts';
import { shareRow } from '../parts/fit.ts';
import { foldMark, Status, STATUS_WIDTH, TaskName, WithAside } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { copyOf, Table } from '../parts/table.tsx';

type Row =
  | { kind: 'error'; error: PrintedError }
  | { kind: 'cause'; group: FailureGroup; isOpen: boolean }
  | { kind: 'failure'; group: FailureGroup; location: Location };

const MARK_WIDTH = 2;

function rowsOf(
  errors: readonly PrintedError[],
  groups: readonly FailureGroup[],
  unfolded: ReadonlySet<number>,
): Row[] {
  const rows: Row[] = errors.map((error) => ({ kind: 'error', error }));
  for (const group of groups) {
    const isOpen = unfolded.has(group.first.entry);
    rows.push({ kind: 'cause', group, isOpen });
    if (isOpen)
      for (const location of byHost(group.first.task.run, group.locations))
        rows.push({ kind: 'failure', group, location });
  }
  return rows;
}

/** The failures view (`!`): one row for each cause, which unfolds into its hosts. */
export function Failures({ view }: { view: TableView }): ReactNode {
  const state = useExplorer();
  const { run } = state;
  const { value: groups, status } = useQuery(failuresQuery);
  const { value: common } = useQuery(inCommonQuery);
  const errors = fatalErrors(run);
  const rows = useMemo(() => (groups ? rowsOf(errors, groups, view.unfolded) : []), [errors, groups, view.unfolded]);
  const { command } = rerunOf(run, []);
  const headOf = (group: FailureGroup) => rows.findIndex((row) => row.kind === 'cause' && row.group === group);
  return (
    <Table
      view={view}
      title={groups ? `Failures: ${plural(errors.length + groups.length, 'cause')}` : 'Failures'}
      rows={rows}
      textOf={(row) => textOf(run, row)}
      renderRow={(row, width) =>
        row.kind === 'failure' ? (
          <FailureRow location={row.location} width={width} />
        ) : (
          <CauseRow run={run} row={row} width={width} />
        )
      }
      empty={status ?? whyEmpty(scopeOf(state), 'No task in this log failed.')}
      onOpen={onOpen}
      targetOf={(row) => targetOf(state, row)}
      foldOf={(row) => (row.kind === 'error' ? null : { id: row.group.first.entry, head: headOf(row.group) })}
      detailsOf={(row) => detailsOf(run, row)}
      notesOf={(row) => [...traitsOf(row, common), ...notesOf(state, row)]}
      extras={command === null ? [] : [{ text: `${labelOfCommand(run)}: ${command}`, tone: 'dim' }]}
      detailShare={0.5}
      hints={[
        Boolean(groups?.length) && ['toggle', 'list hosts'],
        rows.length > 0 && ['edit', 'edit'],
        Boolean(groups?.length) && ['copyLimit', 'copy --limit'],
      ]}
    />
  );
}

/** The row of one cause: the status, the host or the number of hosts, the task, and the cause's main line. */
function CauseRow({ run, row, width }: { run: Run; row: Exclude<Row, { kind: 'failure' }>; width: number }): ReactNode {
  const rest = width - MARK_WIDTH - STATUS_WIDTH;
  const whoWidth = Math.max(10, Math.floor(rest * 0.15));
  const taskWidth = Math.floor(rest * 0.32);
  const [host, ...others] = row.kind === 'cause' ? row.group.hosts : [];
  const who = others.length > 0 ? plural(others.length + 1, 'host') : shortHost(run, host ?? '');
  const task: Task | null = row.kind === 'cause' ? row.group.first.task : row.error.task;
  return (
    <>
      <Span tone="dim">{foldMark(row.kind === 'cause' ? row.isOpen : undefined)}</Span>
      <Status status={row.kind === 'cause' ? row.group.outcome : 'error'} />
      {task && (
        <>
          <Span tone="strong" width={whoWidth - 1}>
            {row.kind === 'cause' ? who : ''}
          </Span>{' '}
          <TaskName task={task} width={taskWidth - 2} />
          {'  '}
        </>
      )}
      <Span width={task ? rest - whoWidth - taskWidth : rest}>
        {headline(row.kind === 'cause' ? row.group.cause : row.error.text)}
      </Span>
    </>
  );
}

function FailureRow({ location: { task, entry }, width }: { location: Location; width: number }): ReactNode {
  const { run } = task;
  const indent = MARK_WIDTH + STATUS_WIDTH;
  const line = countedLine(run.source, lineOf(run, entry));
  const { mainWidth, remark } = shareRow(width - indent, line === null ? '' : `log line ${line}`);
  return (
    <>
      {' '.repeat(indent)}
      <WithAside text={shortHost(run, run.hostName(entry))} aside={`  ${taskLabel(task)}`} width={mainWidth} />
      <Span tone="dim">{remark}</Span>
    </>
  );
}

const locationOf = (row: Exclude<Row, { kind: 'error' }>): Location =>
  row.kind === 'failure' ? row.location : row.group.first;

function onOpen(row: Row): Action[] {
  if (row.kind !== 'error') return [{ type: 'goTo', location: locationOf(row) }];
  const { task } = row.error;
  return [task ? { type: 'goTo', location: { task, entry: 0 } } : { type: 'toggleDocument', name: 'details' }];
}

function targetOf({ store, run }: RunState, row: Row): Target {
  const copy = copyOf(detailsOf(run, row, (cause) => [cause]));
  return row.kind === 'error'
    ? { copy, location: null, place: { run, line: row.error.line }, sources: [row.error] }
    : { copy, location: locationOf(row), hosts: hostsOfCause(store, row.group) };
}

function traitsOf(row: Row, all: readonly SharedTraits[] = []): Paragraph[] {
  const common = all.find(({ group }) => row.kind !== 'error' && group.first.entry === row.group.first.entry);
  const texts = common?.traits.map(
    (trait) =>
      plain(describeTrait(trait, taskLabel)) + (trait.kind === 'field' ? ` ${stringifyJson(trait.value)}` : ''),
  );
  return texts ? [labelledText(IN_COMMON, 'key', `${texts.join('; ')}.`)] : [];
}

/** The notes below a cause: the hint, and the limit that `y r` copies. */
function notesOf(state: RunState, row: Row): Paragraph[] {
  const { store, run, size } = state;
  const hint = row.kind === 'error' ? hintForMessage(row.error.text) : run.entries.hint(locationOf(row).entry);
  const notes: Paragraph[] = hint === null ? [] : [labelledText('Hint', 'key', hint)];
  if (row.kind !== 'error' && isFailure(row.group.outcome) && losesHandler(locationOf(row).task))
    notes.push(labelledText('Note', 'warning', adviceOnHandlers(run)));
  if (isLastRunOnly(state)) return notes;
  const all = hostsToRerun(store, run);
  const hosts = row.kind === 'error' ? all : hostsOfCause(store, row.group);
  if (mayResume(run) && hosts.length > 0)
    return [
      ...notes,
      labelledText('To run again', 'key', `Press ${keyOf('copyLimit')} for the command, with --resume.`),
    ];
  const { limit, gaps } = rerunOf(run, hosts);
  notes.push(...gaps.map((text) => labelledText('Note', 'warning', text)));
  if (limit === null) return notes;
  const others = all.length - hosts.length;
  const unreached = jobOf(store, run).hostsNotReached(run).length;
  const omitted = [
    others > 0 && `${plural(others, 'other host')} that failed or stopped`,
    unreached > 0 && `${plural(unreached, 'host')} not reached`,
  ].filter(Boolean);
  const leftOut = omitted.length > 0 ? ` This limit leaves out ${omitted.join(', and ')}.` : '';
  // A long limit would push the advice off the screen.
  const isShort = limit.length <= size.width * 1.5;
  const shown = isShort
    ? limit
    : `Press ${keyOf('copyLimit')} to copy the --limit for ${plural(hosts.length, 'host')}.`;
  return [...notes, labelledText('To run again', 'key', shown), { text: ADD_TO_COMMAND + leftOut, tone: 'dim' }];
}

/** Puts the most important lines of a long cause first, since there may be no room for the rest. */
function leadFirst(cause: Paragraph): Paragraph[] {
  const lead = leadOf(cause.text);
  if (lead === null || cause.text.startsWith(lead)) return [cause];
  return [{ ...cause, text: lead }, labelledText('The whole error', 'dim', cause.text)];
}

function detailsOf(run: Run, row: Row, arrange = leadFirst): Paragraph[] {
  if (row.kind === 'error') {
    return [
      { text: 'Ansible stopped with an error', tone: 'strong' },
      ...arrange(labelledText('Error', 'failed', row.error.text)),
    ];
  }
  const { group } = row;
  const location = locationOf(row);
  const isOne = row.kind === 'failure';
  const tasks = isOne ? [location.task] : group.tasks;
  const hosts = isOne ? hostLabel(run.hostName(location.entry)) : someHosts(run, group.hosts, 8);
  return [
    { text: someOf([...new Set(tasks.map(taskLabel))], 3), tone: 'strong' },
    labelledText('Hosts', 'key', hosts),
    ...arrange(labelledText('Cause', group.outcome, run.entries.cause(location.entry) ?? group.cause)),
  ];
}

function textOf(run: Run, row: Row): string {
  if (row.kind === 'error') return headline(row.error.text);
  const { task, entry } = locationOf(row);
  if (row.kind === 'failure') return `${run.hostName(entry)} ${taskLabel(task)}`;
  return [row.group.outcome, taskLabel(task), headline(row.group.cause), ...row.group.hosts].join(' ');
}
