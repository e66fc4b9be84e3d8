import type { ReactNode } from 'react';
import { shortHost, someHosts } from '../../analysis/host-names.ts';
import { nameOf } from '../../analysis/outcome-words.ts';
import { showsItsEnd } from '../../diagnosis/recorded.ts';
import { unansweredHosts } from '../../diagnosis/unanswered.ts';
import { describeCertainty, placeOfStop } from '../../analysis/unfinished-groups.ts';
import { keyOf } from '../../state/keys.ts';
import type { Notice } from '../../state/notices.ts';
import type { Tone } from '../../state/tone.ts';
import { splitRole, type Task } from '../../store/task.ts';
import { someOf, wholeDuration } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareRow } from './fit.ts';
import { TaskName } from './labels.tsx';
import { Line } from './line.tsx';
import { Span } from './span.tsx';

/** One line of the header. */
export function NoticeLine({ notice, width }: { notice: Notice; width: number }): ReactNode {
  switch (notice.kind) {
    case 'filters':
      return (
        <Labelled
          width={width}
          label="Filter:"
          labelTone="accent"
          tone="strong"
          text={notice.parts.join(' · ')}
          hint={`${keyOf('back')} clears`}
        />
      );
    case 'newFailure': {
      const { task, entry } = notice.location;
      const text = `on ${shortHost(task.run, task.run.hostName(entry))}: ${nameOf(task)}`;
      return (
        <Labelled
          width={width}
          label="New failure"
          labelTone="failed"
          tone="plain"
          text={text}
          hint={`${keyOf('nextFailure')} goes there`}
        />
      );
    }
    case 'running':
      return <Running task={notice.task} width={width} />;
    case 'progress':
      return <Labelled width={width} text={notice.parts.join(' · ')} tone="plain" />;
    case 'question':
      return (
        <Labelled width={width} label={`Press ${keyOf('lend')} to answer:`} labelTone="failed" text={notice.text} />
      );
    case 'command':
      return (
        <Labelled width={width} text="The command is still running." hint={`${keyOf('lend')} gives it the terminal`} />
      );
    case 'unfinished':
      return <Unfinished notice={notice} width={width} />;
    case 'states':
      return <Labelled width={width} label="Hosts:" text={notice.text} hint={`${keyOf('overview')} lists them`} />;
    case 'handlers':
      return <Handlers notice={notice} width={width} />;
    case 'secondRun':
      return <Labelled width={width} text="A second run will not notify a handler again: run it yourself." />;
    case 'project':
    case 'input':
      return <Caveats texts={[notice.text]} width={width} />;
    case 'skipped':
      return <Labelled width={width} text={notice.text} tone="dim" hint={`press ${keyOf('details')} to see why`} />;
    case 'caveats':
      return <Caveats texts={notice.texts} width={width} />;
  }
}

/** The details have all of them in full. */
function Caveats({ texts: [text = '', ...others], width }: { texts: string[]; width: number }): ReactNode {
  const isWhole = others.length === 0 && text.length < width - 1;
  return <Labelled width={width} text={text} hint={isWhole ? '' : `press ${keyOf('details')} for more`} />;
}

interface LabelledProps {
  width: number;
  label?: string;
  labelTone?: Tone;
  text: string;
  tone?: Tone;
  hint?: string;
}

function Labelled({ width, label, labelTone, text, tone = 'warning', hint = '' }: LabelledProps): ReactNode {
  const lead = label ? ` ${label} ` : ' ';
  const { mainWidth, remark } = shareRow(width - lead.length, hint && ` ${hint}`);
  return (
    <Line>
      <Span tone={labelTone}>{lead}</Span>
      <Span tone={tone} maxWidth={mainWidth}>
        {text}
      </Span>
      <Span tone="dim">{remark}</Span>
    </Line>
  );
}

function Unfinished({ notice, width }: { notice: Extract<Notice, { kind: 'unfinished' }>; width: number }): ReactNode {
  const { run } = useExplorer();
  const [first] = notice.groups;
  const { isCertain, hangingIn } = first;
  const hosts = notice.groups.flatMap((group) =>
    group.isCertain === isCertain && group.hangingIn === hangingIn ? group.hosts : [],
  );
  const [words, task] = placeOfStop(first) ?? [];
  const place = task ? `${words} ${splitRole(nameOf(task)).rest}` : '';
  const story = hangingIn ? place : describeCertainty(isCertain) + (place && `: ${place}`);
  return (
    <Labelled
      width={width}
      text={`${someHosts(run, hosts, width > 100 ? 3 : 2)} ${story}`}
      hint={`press ${keyOf('overview')} for more`}
    />
  );
}

function Handlers({ notice, width }: { notice: Extract<Notice, { kind: 'handlers' }>; width: number }): ReactNode {
  const { run, store } = useExplorer();
  const [{ name, hosts, run: origin }, ...others] = notice.handlers;
  const hints = [
    origin !== run && `since run ${store.numberOf(origin)}`,
    others.length > 0 && `and ${others.length} more`,
  ];
  return (
    <Labelled
      width={width}
      label={showsItsEnd(origin) ? 'Handler never ran:' : 'Handler not yet run:'}
      labelTone="failed"
      text={`${splitRole(name).rest}, on ${someHosts(origin, hosts, width > 100 ? 4 : 2)}`}
      hint={hints.filter(Boolean).join(', ')}
    />
  );
}

function Running({ task, width }: { task: Task; width: number }): ReactNode {
  const { run, input, isFollowing } = useExplorer();
  const pending = unansweredHosts(task).map((host) => shortHost(run, run.hosts.at(host)));
  const elsewhere = (run.record?.running.size ?? 0) - pending.length;
  const seconds = Math.max(0, Math.floor((input.time - task.seenAt) / 1000));
  const facts = [
    wholeDuration(seconds),
    task.attempts > 1 && `attempt ${task.attempts}`,
    pending.length > 0 && `waiting for ${someOf(pending, width > 100 ? 4 : 2)}`,
    elsewhere > 0 && `${elsewhere} in other tasks`,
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
