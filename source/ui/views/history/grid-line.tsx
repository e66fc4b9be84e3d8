import type { ReactNode } from 'react';
import {
  cellOf,
  fitMarks,
  marksOf,
  secondsOf,
  trendOf,
  type GridRow,
  type Mark,
} from '../../../analysis/history/grid.ts';
import {
  isStale,
  type Finding,
  type FindingKind,
  type History,
  type PlaybookHistory,
} from '../../../analysis/history/model.ts';
import { shortHost } from '../../../analysis/host-names.ts';
import { nameOf, taskLabel } from '../../../analysis/outcome-words.ts';
import { subjectOf } from '../../../analysis/history/words.ts';
import { joinedByTone, type Tone, type TonedText } from '../../../state/tone.ts';
import type { Run } from '../../../store/run.ts';
import { dayOf } from '../../../util/time.ts';
import { widthOf } from '../../../util/width.ts';
import { duration, plural } from '../../../util/words.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { TaskName, WithAside } from '../../parts/labels.tsx';
import { shownText, Span } from '../../parts/span.tsx';
import { StyledLine } from '../../parts/styled-line.tsx';

/** The widths of the columns of the history's grid. */
export interface GridLayout {
  kindWidth: number;
  /** The width of the name column, including `kindWidth`. */
  nameWidth: number;
  cells: number;
  /** The width of one mark: 3 if there are few runs, which leaves room for brackets around the selected one, or 1. */
  cellWidth: number;
  trendWidth: number;
}

const KINDS: Record<FindingKind, TonedText> = {
  failing: { text: 'FAILING', tone: 'failed' },
  'now-skipped': { text: 'now skipped', tone: 'warning' },
  'host-missing': { text: 'host missing', tone: 'warning' },
  'run-missing': { text: 'run missing', tone: 'warning' },
  flaky: { text: 'flaky', tone: 'odd' },
  slower: { text: 'slower', tone: 'warning' },
  'always-changed': { text: 'always changed', tone: 'changed' },
  fixed: { text: 'fixed', tone: 'ok' },
};

const labelOf = (finding: Finding): TonedText =>
  isStale(finding) ? { text: 'last failed', tone: 'dim' } : KINDS[finding.kind];

const TREND_CELLS = 7;
const TIME_WIDTH = 6;

/** The narrowest name column that still fits the heading. */
const LEAST_NAME_WIDTH = 30;

/** The room for a count of runs or hosts after a name. */
const ASIDE_WIDTH = 11;

/** Lays out the grid. The names get only what the longest needs, so that the marks are close to them. */
export function layoutOf(history: History | undefined, width: number): GridLayout {
  const { playbooks = [], findings = [] } = history ?? {};
  const runs = playbooks.reduce((most, playbook) => Math.max(most, playbook.runs.length), 1);
  const isTimed = playbooks.some((playbook) => playbook.runs.some((run) => run.duration !== null));
  const trendWidth = isTimed && width >= 60 ? 1 + TREND_CELLS + TIME_WIDTH : 0;
  const kindWidth = findings.reduce((most, finding) => Math.max(most, labelOf(finding).text.length + 1), 0);
  const needs = [
    ...playbooks.flatMap(({ title, tasks }) => [title, ...tasks.map(({ latest }) => nameOf(latest))].map(widthOfName)),
    ...findings.map((finding) => kindWidth + widthOfName(subjectOf(finding))),
  ];
  const needed = needs.reduce((most, need) => Math.max(most, need), LEAST_NAME_WIDTH);
  const room = Math.max(Math.floor((width - trendWidth) * 0.36), width - trendWidth - needed - 1);
  const cellWidth = runs * 3 <= room ? 3 : 1;
  const cells = Math.min(runs, room);
  const nameWidth = Math.min(needed, width - trendWidth - cells * cellWidth - 1);
  return { kindWidth: Math.min(kindWidth, Math.floor(nameWidth * 0.45)), nameWidth, cells, cellWidth, trendWidth };
}

const widthOfName = (name: string) => widthOf(shownText(name)) + ASIDE_WIDTH;

function toneOfMark({ outcome }: Mark): Tone {
  if (outcome === 'unsure') return 'warning';
  return outcome ?? 'plain';
}

export function markPieces(marks: readonly Mark[], picked: number | null, cellWidth: number): TonedText[] {
  return joinedByTone(
    marks.map((mark, index) => {
      const isPicked = index === picked;
      const wide = isPicked ? `[${mark.text}]` : ` ${mark.text} `;
      return { text: cellWidth > 1 ? wide : mark.text, tone: isPicked && cellWidth === 1 ? 'match' : toneOfMark(mark) };
    }),
  );
}

/** The heading above the marks: each run's number, or with many runs only the first and the last. */
export function GridHeading({
  playbook: { runs },
  layout,
}: {
  playbook: PlaybookHistory;
  layout: GridLayout;
}): ReactNode {
  const { store } = useExplorer();
  const { nameWidth, cells, cellWidth, trendWidth } = layout;
  const width = cells * cellWidth;
  const [first, last] = [runs[0], runs.at(-1)];
  const ends = (label: (run: Run) => string) => (first && last ? [label(first), label(last)] : []);
  const byNumber = ends((run) => String(store.numberOf(run)));
  const byDay = ends(({ started }) => (started === null ? '' : dayOf(started)));
  const used = Math.min(width, runs.length * cellWidth);
  const [from = '', to = ''] = byDay.every(Boolean) && byDay.join(' ').length <= used ? byDay : byNumber;
  const isNumbered = cellWidth > 1 && store.runs.length < 100;
  const labels = isNumbered
    ? runs.map((run) => `${store.numberOf(run)} `.padStart(cellWidth)).join('')
    : `${from} `.padEnd(used - to.length) + to;
  const share = runs.length > cells ? `about ${Math.round(runs.length / cells)} per mark: ` : '';
  return (
    <>
      <Span tone="dim" width={nameWidth + 1}>
        {`${share ? `runs, ${share}` : 'run '}`.padStart(nameWidth + 1)}
      </Span>
      <Span tone="dim" width={width}>
        {labels}
      </Span>
      <Span tone="dim" width={trendWidth}>
        {' time'}
      </Span>
    </>
  );
}

/** A mark for each run, and the trend of the row's time. `picked` is the index of the run under the cursor. */
export function GridChart({
  row,
  layout,
  picked,
}: {
  row: GridRow;
  layout: GridLayout;
  picked: number | null;
}): ReactNode {
  const { cells, cellWidth, trendWidth } = layout;
  const count = row.playbook.runs.length;
  const marks = fitMarks(marksOf(row), cells);
  const latest = secondsOf(row).findLast((seconds) => seconds !== null) ?? null;
  const trend = ` ${trendOf(row, TREND_CELLS).padEnd(TREND_CELLS)}${duration(latest).padStart(TIME_WIDTH)}`;
  const pieces: TonedText[] = [
    ...markPieces(marks, picked === null ? null : cellOf(picked, count, cells), cellWidth),
    { text: ' '.repeat((cells - marks.length) * cellWidth), tone: 'plain' },
    { text: trendWidth > 0 ? trend : '', tone: row.finding?.kind === 'slower' ? 'warning' : 'dim' },
  ];
  return <StyledLine pieces={pieces} width={cells * cellWidth + trendWidth} />;
}

/** The text that `/` matches a row against. */
export function textOfRow({ playbook, task, finding }: GridRow): string {
  if (finding) return [labelOf(finding).text, subjectOf(finding), ...finding.hosts].join(' ');
  return task ? (task.latest.name ?? '') : playbook.title;
}

export function RowName({
  row: { playbook, task, finding },
  layout: { nameWidth, kindWidth },
}: {
  row: GridRow;
  layout: GridLayout;
}): ReactNode {
  if (!task && !finding)
    return (
      <WithAside
        tone="accent"
        text={playbook.title}
        aside={`  ${plural(playbook.runs.length, 'run')}`}
        width={nameWidth}
      />
    );
  if (!finding) {
    return (
      <>
        {'  '}
        {task && <TaskName task={task.latest.first} width={nameWidth - 2} />}
      </>
    );
  }
  const { text, tone } = labelOf(finding);
  const [host = '', ...others] = finding.hosts;
  const who = task
    ? `  ${others.length > 0 ? plural(others.length + 1, 'host') : shortHost(task.latest.run, host)}`
    : '';
  const name = task ? taskLabel(task.latest) : subjectOf(finding);
  return (
    <>
      <Span tone={tone} width={kindWidth - 1}>
        {text}
      </Span>{' '}
      <WithAside
        text={name}
        aside={widthOf(shownText(name + who)) <= nameWidth - kindWidth ? who : ''}
        width={nameWidth - kindWidth}
      />
    </>
  );
}
