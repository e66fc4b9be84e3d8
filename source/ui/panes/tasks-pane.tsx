import { memo, type ReactNode } from 'react';
import { countTolerated, nameOf } from '../../analysis/outcome-words.ts';
import { sectionsAround, totalsOf, type OutlineNode } from '../../analysis/outline/outline.ts';
import { overallOutcome, totalOf, worstOf, type Counts, type Scope } from '../../analysis/scope.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { inside, type Slot } from '../../state/panes/layout.ts';
import { taskList } from '../../state/panes/lists.ts';
import { outlineAround, selectedLeaf, type TaskRow } from '../../state/panes/task-rows.ts';
import { runningTasks, scopeOf } from '../../state/selectors.ts';
import type { RunState } from '../../state/state.ts';
import type { JoinedPlay, JoinedTask } from '../../store/joined.ts';
import { isFailure } from '../../store/outcome.ts';
import { splitRole, type Task } from '../../store/task.ts';
import { duration, grouped, plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareRow } from '../parts/fit.ts';
import { foldMark, Status, STATUS_WIDTH, WithAside } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { describePlace, ListPane } from './list-pane.tsx';

/** Deeper rows are indented no further, so that their names still have room. */
const MOST_INDENTS = 5;

type OtherStatus = 'running' | 'error';

export function TasksPane({ slot }: { slot: Slot }): ReactNode {
  const state = useExplorer();
  const scope = scopeOf(state);
  const leaf = selectedLeaf(state);
  const otherStatuses = otherStatusesOf(state);
  // The title names the role, since the role's own row may have scrolled out of sight.
  const role = leaf && inside(slot).height > 0 && sectionsAround(leaf).findLast(({ kind }) => kind === 'role');
  return (
    <ListPane
      name="tasks"
      slot={slot}
      list={taskList(state)}
      position={describePosition(scope, leaf) + (role ? ` · ${role.name}` : '')}
      empty="No task ran."
      foldWidthOf={(row) => STATUS_WIDTH + leadOf(row).length}
      renderRow={(row, width) => {
        if (row.kind === 'overview') return <Heading label="RUN" name="Overview" width={width} />;
        if (row.kind === 'play') return <PlayHeading play={row.play} width={width} />;
        const otherStatus = otherStatuses.get(row.node);
        return <Row node={row.node} lead={leadOf(row)} scope={scope} otherStatus={otherStatus} width={width} />;
      }}
    />
  );
}

/** The task's position in its play. Under a filter, its position among the matching tasks of the whole run. */
function describePosition(scope: Scope, leaf: OutlineNode | undefined): string {
  const [task] = leaf?.tasks ?? [];
  if (leaf && task && !scope.isNarrowed) {
    const { leaves } = outlineAround(scope, task);
    return describePlace(leaves.indexOf(leaf) + 1, leaves.length);
  }
  const tasks = scope.tasks();
  return describePlace(task ? tasks.indexOf(task) + 1 : 0, tasks.length);
}

function Heading({
  label,
  name,
  aside = '',
  width,
}: Record<'label' | 'name', string> & { aside?: string; width: number }): ReactNode {
  return (
    <>
      <Span tone="key" width={STATUS_WIDTH}>
        {label}
      </Span>
      <WithAside tone="key" text={name} aside={aside} width={width - STATUS_WIDTH} />
    </>
  );
}

function PlayHeading({ play, width }: { play: JoinedPlay; width: number }): ReactNode {
  return (
    <Heading label="PLAY" name={nameOf(play)} aside={play.tasks.length > 0 ? '' : '  no task ran'} width={width} />
  );
}

const leadOf = ({ depth, isOpen }: TaskRow) =>
  '  '.repeat(Math.min(depth, MOST_INDENTS)) + (isOpen === undefined ? '' : foldMark(isOpen));

/** The tasks and enclosing sections that show "running" or "ERROR" as their status, unless they have a failure. */
function otherStatusesOf(state: RunState): Map<OutlineNode, OtherStatus> {
  const statuses = new Map<OutlineNode, OtherStatus>();
  const mark = (task: Task | null, status: OtherStatus) => {
    const joined = task && scopeOf(state).joined(task);
    const leaf = joined && outlineAround(scopeOf(state), joined).leafOf.get(joined);
    if (leaf) for (const node of [...sectionsAround(leaf), leaf]) statuses.set(node, status);
  };
  for (const task of runningTasks(state)) mark(task, 'running');
  for (const { task } of fatalErrors(state.run)) mark(task, 'error');
  return statuses;
}

interface RowProps {
  node: OutlineNode;
  lead: string;
  scope: Scope;
  otherStatus: OtherStatus | undefined;
  width: number;
}

/** A row of the tasks pane. `memo` is safe, because every change to the play makes new nodes. */
const Row = memo(function Row({ node, lead, scope, otherStatus, width }: RowProps) {
  const { counts, duration: seconds } = totalsOf(scope, node);
  const isTask = node.kind === 'task';
  const worst = isTask ? worstOf(counts) : overallOutcome(counts);
  const ofSection = [width >= 64 && countTolerated(counts), node.name && plural(node.tasks.length, 'task')];
  const count = isTask ? width >= 64 && shareOfWorst(counts) : ofSection.filter(Boolean).join(', ');
  const facts = [count, seconds !== null && duration(seconds).padStart(6)].filter(Boolean);
  const { mainWidth, remark } = shareRow(width - lead.length - STATUS_WIDTH, facts.join(' '));
  return (
    <>
      <Status status={isFailure(worst ?? 'ok') ? worst : (otherStatus ?? worst)} />
      <Span tone="dim">{lead}</Span>
      <Name node={node} width={mainWidth} />
      <Span tone="dim">{remark}</Span>
    </>
  );
});

const withoutRole = (task: JoinedTask) => splitRole(nameOf(task)).rest;

function Name({ node: { kind, name, tasks }, width }: { node: OutlineNode; width: number }): ReactNode {
  const [task] = tasks;
  if (kind === 'task')
    return <WithAside text={withoutRole(task)} aside={task.first.isHandler ? ' (handler)' : ''} width={width} />;
  if (kind !== 'skipped')
    return <WithAside tone={kind === 'role' ? 'strong' : 'plain'} text={name} aside="" width={width} />;
  const names = tasks.slice(0, 12).map(withoutRole);
  return <WithAside text={plural(tasks.length, 'task')} aside={`: ${names.join(', ')}`} width={width} />;
}

/** How many hosts have the worst status, such as "3 of 11 hosts". Empty if all of them have it. */
function shareOfWorst(counts: Counts): string {
  const worst = counts.findLast((count) => count > 0) ?? 0;
  return worst < totalOf(counts) ? `${grouped(worst)} of ${plural(totalOf(counts), 'host')}` : '';
}
