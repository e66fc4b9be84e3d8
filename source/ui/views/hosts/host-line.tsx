import type { ReactNode } from 'react';
import { shortHost } from '../../../analysis/host-names.ts';
import { stripWidthFor, type HostSummary } from '../../../analysis/hosts/overview.ts';
import { stateWord } from '../../../analysis/hosts/words.ts';
import { OUTCOME_MARKS } from '../../../analysis/outcome-words.ts';
import type { HostState } from '../../../diagnosis/ending/ending.ts';
import { clamp } from '../../../state/scroll.ts';
import { joinedByTone, type Tone, type TonedText } from '../../../state/tone.ts';
import { outcomeAt } from '../../../store/outcome.ts';
import type { Counter, RecapRow, Run } from '../../../store/run.ts';
import { pad } from '../../../util/width.ts';
import { plural } from '../../../util/words.ts';
import { TaskName } from '../../parts/labels.tsx';
import { Span } from '../../parts/span.tsx';

/** The recap's counters that get a column. A narrow window leaves out the later ones. */
const COUNTS: Counter[] = ['ok', 'changed', 'skipped', 'rescued', 'ignored'];
const widthOfCount = (counter: Counter) => Math.max(5, counter.length + 1);
export const STATE_WIDTH = 12;

const STATE_TONES: Record<HostState, Tone> = {
  failed: 'failed',
  unreachable: 'unreachable',
  stopped: 'warning',
  'not-reached': 'key',
  unknown: 'dim',
  finished: 'ok',
};

export interface Columns {
  nameWidth: number;
  counts: typeof COUNTS;
  stripWidth: number;
}

export function nameWidthOf(run: Run, hosts: readonly { host: string }[], width: number): number {
  const longest = hosts.reduce((most, { host }) => Math.max(most, shortHost(run, host).length), 0);
  return clamp(longest, 4, Math.floor(width / 4)) + 1;
}

/** A host's state. While the run is going, only a failure is shown, since any other state may still change. */
export function State({ state, isRunOver = true }: { state: HostState; isRunOver?: boolean }): ReactNode {
  const hasFailed = state === 'failed' || state === 'unreachable';
  return (
    <Span tone={STATE_TONES[state]} width={STATE_WIDTH - 1}>
      {hasFailed ? state.toUpperCase() : isRunOver ? stateWord(state) : ''}
    </Span>
  );
}

export function columnsOf(run: Run, hosts: readonly HostSummary[], width: number): Columns {
  return {
    nameWidth: nameWidthOf(run, hosts, width),
    counts: COUNTS.slice(0, width >= 110 ? 5 : width >= 60 ? 2 : 0),
    stripWidth: stripWidthFor(width),
  };
}

export function Heading({ columns, width }: { columns: Columns; width: number }): ReactNode {
  const { nameWidth, counts, stripWidth } = columns;
  const headings = counts.map((counter) => counter.padStart(widthOfCount(counter))).join('');
  const text = `  ${pad('host', nameWidth)}${pad('state', STATE_WIDTH - 1)}${headings}  ${pad('results', stripWidth)}  last task`;
  return (
    <Span tone="dim" maxWidth={width}>
      {text}
    </Span>
  );
}

interface Props {
  run: Run;
  host: HostSummary;
  recap: RecapRow;
  columns: Columns;
  width: number;
  isRunOver: boolean;
}

export function HostLine({ run, host, recap, columns, width, isRunOver }: Props): ReactNode {
  const { nameWidth, counts, stripWidth } = columns;
  const { state, owed } = host;
  const handlers = owed.filter(({ kind }) => kind === 'handler').length;
  const countsWidth = counts.reduce((sum, counter) => sum + widthOfCount(counter), 0);
  const room = Math.max(0, width - nameWidth - STATE_WIDTH - countsWidth - stripWidth - 3);
  const count = handlers > 0 ? ` ${plural(handlers, 'handler')} lost` : ` ${owed.length} to check`;
  const lost = owed.length > 0 && room > 16 ? count : '';
  const task = host.failure?.task ?? host.stop?.hangingIn ?? host.lastTask;
  return (
    <>
      <Span width={nameWidth - 1}>{shortHost(run, host.host)}</Span> <State state={state} isRunOver={isRunOver} />
      {counts.map((counter) => (
        <Span key={counter} tone={recap[counter] ? 'plain' : 'dim'}>
          {String(recap[counter]).padStart(widthOfCount(counter))}
        </Span>
      ))}
      {'  '}
      {joinedByTone(Array.from(host.strip, markOf)).map(({ text, tone }, index) => (
        <Span key={index} tone={tone}>
          {text}
        </Span>
      ))}
      {' '.repeat(Math.max(0, stripWidth - host.strip.length) + 2)}
      {task ? (
        <TaskName task={task} width={room - lost.length} />
      ) : (
        <Span tone="dim" width={room - lost.length}>
          {host.isNamed ? '' : 'not in the log'}
        </Span>
      )}
      <Span tone="failed">{lost}</Span>
    </>
  );
}

function markOf(cell: number): TonedText {
  const outcome = cell ? outcomeAt(cell - 1) : null;
  return { text: outcome ? OUTCOME_MARKS[outcome] : ' ', tone: outcome ?? 'plain' };
}
