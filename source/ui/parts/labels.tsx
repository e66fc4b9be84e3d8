import type { ReactNode } from 'react';
import { inputLine, lineOf } from '../../analysis/bodies.ts';
import { shortHost } from '../../analysis/host-names.ts';
import { nameOf, OUTCOME_WORDS } from '../../analysis/outcome-words.ts';
import type { Tone, TonedText } from '../../state/tone.ts';
import { batchNumberOf } from '../../store/joined.ts';
import type { Outcome } from '../../store/outcome.ts';
import { hostLabel, type Run } from '../../store/run.ts';
import { splitRole, type Location, type Task } from '../../store/task.ts';
import { widthOf } from '../../util/width.ts';
import { percent } from '../../util/words.ts';
import { shownText, Span } from './span.tsx';

// The labels that many kinds of row share: a status, a task's name, a host's name and a fold mark.

export const STATUS_WIDTH = 8;
const LEAST_ASIDE_WIDTH = 6;

/** The words that a status column can show instead of a result's outcome. */
const OTHER_STATUSES = {
  error: { text: 'ERROR', tone: 'failed' },
  running: { text: 'running', tone: 'accent' },
  pending: { text: 'pending', tone: 'accent' },
  none: { text: '-', tone: 'dim' },
} as const satisfies Record<string, TonedText>;

type OtherStatus = keyof typeof OTHER_STATUSES;

const isOther = (status: Outcome | OtherStatus): status is OtherStatus => status in OTHER_STATUSES;

export function Status({ status }: { status: Outcome | OtherStatus | null }): ReactNode {
  const known = status ?? 'none';
  const { text, tone } = isOther(known) ? OTHER_STATUSES[known] : { text: OUTCOME_WORDS[known], tone: known };
  return (
    <Span tone={tone} width={STATUS_WIDTH}>
      {text}
    </Span>
  );
}

/** A task's name in exactly `width` cells. The role comes after the name, so that it is cut first. */
export function TaskName({ task, width }: { task: Task; width: number }): ReactNode {
  const { role, rest } = splitRole(nameOf(task));
  const aside = [role, task.isHandler && 'handler'].filter(Boolean).join(', ');
  const hasRoom = aside !== '' && width - widthOf(shownText(rest)) >= LEAST_ASIDE_WIDTH;
  return <WithAside text={rest} aside={hasRoom ? ` (${aside})` : ''} width={width} />;
}

/** A text followed by as much of a dimmed `aside` as fits, in exactly `width` cells. */
export function WithAside({
  text,
  aside,
  width,
  tone,
}: {
  text: string;
  aside: string;
  width: number;
  tone?: Tone;
}): ReactNode {
  const room = Math.max(0, width - widthOf(shownText(text)));
  return (
    <>
      <Span tone={tone} maxWidth={width}>
        {text}
      </Span>
      <Span tone={aside ? 'dim' : 'plain'} width={room}>
        {aside}
      </Span>
    </>
  );
}

/** A host's row below the row of its group, with its serial batch and its log line. */
export function HostOfGroup({
  location: { task, entry },
  indent,
  width,
}: {
  location: Location;
  indent: number;
  width: number;
}): ReactNode {
  const { run } = task;
  const [batch, line] = [batchNumberOf(task.play), inputLine(run, lineOf(run, entry))];
  const facts = [batch && `batch ${batch}`, line && `log line ${line}`].filter(Boolean).join(', ');
  return (
    <>
      {' '.repeat(indent)}
      <WithAside text={shortHost(run, run.hostName(entry))} aside={`  ${facts}`} width={width - indent} />
    </>
  );
}

/** A host's name. If that is wider than `width`, the domain that all hosts share is left out. */
export const hostNameWithin = (run: Run, host: string, width: number): string =>
  widthOf(host) <= width ? hostLabel(host) : shortHost(run, host);

export const foldMark = (isOpen: boolean | undefined): string => {
  if (isOpen === undefined) return '  ';
  return isOpen ? '▾ ' : '▸ ';
};

export function describeProgress(fraction: number | null): string {
  if (fraction === null) return '';
  const cells = Math.round(fraction * 10);
  return `${'█'.repeat(cells)}${'░'.repeat(10 - cells)} ${percent(fraction)}`;
}
