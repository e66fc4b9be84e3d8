import type { ReactNode } from 'react';
import { shortHost, someHosts } from '../../analysis/host-names.ts';
import { taskLabel } from '../../analysis/outcome-words.ts';
import type { Owed } from '../../analysis/owed.ts';
import { endingOf } from '../../diagnosis/ending/ending.ts';
import { unansweredHosts } from '../../diagnosis/unanswered.ts';
import { describeCertainty, placeOfStop, type UnfinishedGroup } from '../../analysis/unfinished-groups.ts';
import { keyOf, type BindingName } from '../../state/keys.ts';
import type { Notice } from '../../state/notices.ts';
import type { RunState } from '../../state/state.ts';
import type { Tone } from '../../state/tone.ts';
import { nextUndo } from '../../state/undo.ts';
import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { plural, wholeDuration } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareRow } from './fit.ts';
import { TaskName } from './labels.tsx';
import { Line } from './line.tsx';
import { Span } from './span.tsx';

/** The text of a notice. `hint` names the key that shows more. */
interface Words {
  label: string;
  tone: Tone;
  text: string;
  hint: string;
}

/** One row of the header. `more` is the number of notices after it that have no row. */
export function NoticeLine({ notice, more, width }: { notice: Notice; more: number; width: number }): ReactNode {
  const state = useExplorer();
  const rest = more > 0 ? `press ${keyOf('details')} for ${plural(more, 'more notice')}` : null;
  if (notice.kind === 'running') return <Running task={notice.task} hint={rest} width={width} />;
  const { label, tone, text, hint } = wordsOf(state, notice);
  const lead = ` ${label}: `;
  const { mainWidth, remark } = shareRow(width - lead.length, (rest ?? hint) && ` ${rest ?? hint}`);
  return (
    <Line>
      <Span tone={tone}>{lead}</Span>
      <Span maxWidth={mainWidth}>{text}</Span>
      <Span tone="dim">{remark}</Span>
    </Line>
  );
}

const forMore = (key: BindingName) => `press ${keyOf(key)} for more`;

function wordsOf(state: RunState, notice: Exclude<Notice, { kind: 'running' }>): Words {
  const { run, size } = state;
  const mostHosts = size.width > 100 ? 4 : 2;
  const warning = (label: string, text: string, hint: string): Words => ({ label, tone: 'warning', text, hint });
  const noteOf = ([text = '', ...others]: string[]) =>
    warning('Note', text, others.length === 0 && text.length < size.width - 8 ? '' : forMore('details'));
  switch (notice.kind) {
    case 'filters': {
      const undo = nextUndo(state)?.kind;
      const hint = undo === 'filter' ? `${keyOf('back')} clears it` : '';
      return { label: 'Filter', tone: 'accent', text: notice.parts.join(' · '), hint };
    }
    case 'newFailure': {
      const { task, entry } = notice.location;
      const label = `New failure on ${shortHost(task.run, task.run.hostName(entry))}`;
      return { label, tone: 'failed', text: taskLabel(task), hint: `press ${keyOf('nextFailure')} to go there` };
    }
    case 'question':
      return { label: `Press ${keyOf('lend')} to answer`, tone: 'failed', text: notice.text, hint: '' };
    case 'command':
      return warning('Note', 'The command is still running.', `press ${keyOf('lend')} to give it the terminal`);
    case 'unfinished':
      return warning('Hosts', describeUnfinished(run, notice.groups, mostHosts), forMore('hostsView'));
    case 'states':
      return warning('Hosts', notice.text, forMore('hostsView'));
    case 'handlers':
    case 'checks': {
      const [first] = notice.owed;
      const hosts = notice.owed.flatMap((owed) => (owed.name === first.name ? owed.hosts : []));
      const others = new Set(notice.owed.map(({ name }) => name)).size - 1;
      const text = [
        `${taskLabel(first)}, on ${someHosts(run, hosts, mostHosts)}`,
        first.since !== null && first.key === null && `since ${first.since}`,
        others > 0 && `and ${plural(others, `other ${first.kind}`)}`,
      ];
      const tone = notice.kind === 'checks' ? 'warning' : 'failed';
      return { label: labelOf(run, first), tone, text: text.filter(Boolean).join(', '), hint: forMore('details') };
    }
    case 'project':
    case 'input':
      return noteOf([notice.text]);
    case 'caveats':
      return noteOf(notice.texts);
    case 'skipped':
      return { label: 'Note', tone: 'dim', text: notice.text, hint: forMore('details') };
  }
}

function labelOf(run: Run, { kind, key, since }: Owed): string {
  const isOver = endingOf(run).isOver();
  if (kind === 'task') return 'Check by hand';
  if (since === null || key === null) return isOver || since !== null ? 'Handler never ran' : 'Handler not yet run';
  if (!run.record?.resumed || run.isCheckMode) return 'Handler owed, use --resume';
  return isOver ? 'Handler owed after --resume' : '--resume will run';
}

function describeUnfinished(run: Run, groups: [UnfinishedGroup, ...UnfinishedGroup[]], mostHosts: number): string {
  const [first] = groups;
  const { isCertain, hangingIn } = first;
  const hosts = groups.flatMap((group) =>
    group.isCertain === isCertain && group.hangingIn === hangingIn ? group.hosts : [],
  );
  const [words, task] = placeOfStop(first) ?? [];
  const place = task ? `${words} ${taskLabel(task)}` : '';
  const story = hangingIn ? place : describeCertainty(isCertain) + (place && `: ${place}`);
  return `${someHosts(run, hosts, mostHosts)} ${story}`;
}

function Running({ task, hint, width }: { task: Task; hint: string | null; width: number }): ReactNode {
  const { run, input, isFollowing } = useExplorer();
  const pending = unansweredHosts(task).map((host) => run.hosts.at(host));
  const elsewhere = (run.record?.running.size ?? 0) - pending.length;
  const seconds = Math.max(0, Math.floor((input.time - task.seenAt) / 1000));
  const facts = [
    wholeDuration(seconds),
    task.attempts > 1 && `attempt ${task.attempts}`,
    pending.length > 0 && `waiting for ${someHosts(run, pending, width > 100 ? 4 : 2)}`,
    elsewhere > 0 && `${elsewhere} in other tasks`,
    hint ?? (!isFollowing && `${keyOf('follow')} to follow`),
  ];
  const lead = isFollowing ? ' Following ' : ' Running ';
  const { mainWidth, remark } = shareRow(width - lead.length - 1, facts.filter(Boolean).join(' · '));
  return (
    <Line>
      <Span tone="accent">{lead}</Span>
      <TaskName task={task} width={mainWidth} />
      <Span tone="strong">{remark}</Span>
    </Line>
  );
}
