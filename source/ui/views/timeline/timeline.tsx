import { memo, use, useMemo, type ReactNode } from 'react';
import { shortHost } from '../../../analysis/host-names.ts';
import { outcomeWord, taskLabel, whyEmpty } from '../../../analysis/outcome-words.ts';
import { timelineQuery } from '../../../analysis/queries.ts';
import { lengthOf, type Bar, type Lane, type Timeline as Model } from '../../../analysis/timeline/model.ts';
import {
  describeDelays,
  describeWait,
  isNotable,
  slowestLanesFirst,
  timeWords,
} from '../../../analysis/timeline/words.ts';
import { whyNoTimes } from '../../../analysis/timings.ts';
import { headline } from '../../../diagnosis/cause/excerpt.ts';
import type { Action } from '../../../state/actions.ts';
import { bodySize } from '../../../state/notices.ts';
import { clamp } from '../../../state/scroll.ts';
import { scopeOf } from '../../../state/selectors.ts';
import type { QueryView } from '../../../state/state.ts';
import { labelledText, type Paragraph } from '../../../state/tone.ts';
import { outcomeAt } from '../../../store/outcome.ts';
import type { Run } from '../../../store/run.ts';
import { pad, widthOf } from '../../../util/width.ts';
import { plural } from '../../../util/words.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { selectedRow } from '../../parts/found-rows.ts';
import { ROW_MARGINS } from '../../parts/list.tsx';
import { Paragraphs } from '../../parts/paragraphs.tsx';
import { shownText, Span } from '../../parts/span.tsx';
import { StyledLine } from '../../parts/styled-line.tsx';
import { copyOf, Table } from '../../parts/table.tsx';
import { ThemeContext } from '../../theme.ts';
import { timeTabs } from '../time-tabs.ts';
import { barUnder } from './cursor.ts';
import { actInTimeline } from './keys.ts';
import { laneMarks, legendOf, ruler } from './marks.ts';
import { mostZoom, viewportAround, type Viewport } from './viewport.ts';

const TIME_WIDTH = 8;

/** With more plays than this, the slowest come first by default, or they might not be visible in a small window. */
const MOST_PLAYS_IN_ORDER = 12;

const NO_TIMELINE: Model = { basis: 'tasks', length: 0, lanes: [], waits: new Map() };

function ordersOf({ basis, lanes }: Model): string[] {
  if (basis !== 'tasks') return ['slowest first', 'by name'];
  return lanes.length > MOST_PLAYS_IN_ORDER ? ['slowest first', 'in run order'] : ['in run order', 'slowest first'];
}

interface Column {
  heading: string;
  of: (lane: Lane) => string;
}

const BUSY: Column = { heading: 'busy', of: ({ busy }) => timeWords(busy) };
const DELAY: Column = { heading: 'delay', of: ({ delay }) => (isNotable(delay) ? timeWords(delay) : '') };

/** How a row's width is shared between the name, the times and the lane. */
function layoutOf(run: Run, { basis, lanes }: Model, width: number, hasColour: boolean) {
  const hasHosts = basis !== 'tasks';
  const labelOf = ({ name }: Lane) => (hasHosts ? shortHost(run, name) : name);
  const longest = lanes.reduce((most, lane) => Math.max(most, widthOf(shownText(labelOf(lane)))), 4);
  const nameWidth = Math.min(longest, Math.floor(width * 0.3));
  const columns = hasHosts ? [...(width >= 100 ? [BUSY] : []), DELAY] : [{ ...BUSY, heading: 'time' }];
  const cells = width - nameWidth - columns.length * TIME_WIDTH - 1;
  return { hasHosts, labelOf, nameWidth, columns, cells, legend: legendOf(run, hasHosts, hasColour) };
}

const nameOfLane = ({ name }: Lane) => name;

/** The timeline (`L`), which shows when each host ran each task, and which hosts held the run up. */
export function Timeline({ view }: { view: QueryView }): ReactNode {
  const state = useExplorer();
  const { run, size } = state;
  const { hasColour } = use(ThemeContext);
  const { value, status } = useQuery(timelineQuery);
  const timeline = value ?? NO_TIMELINE;
  const orders = ordersOf(timeline);
  const isSorted = orders[view.order % orders.length] === 'slowest first';
  const lanes = useMemo(() => (isSorted ? slowestLanesFirst(timeline.lanes) : timeline.lanes), [timeline, isSorted]);
  const summary = useMemo(() => describeDelays(run, timeline), [run, timeline]);
  const { hasHosts, labelOf, nameWidth, columns, cells, legend } = useMemo(
    () => layoutOf(run, timeline, size.width - ROW_MARGINS, hasColour),
    [run, timeline, size.width, hasColour],
  );

  const selected = selectedRow(view, lanes, nameOfLane);
  const barIn = (lane: Lane) => barUnder(lane, view.moment);
  const bar = selected && barIn(selected);
  const zoom = Math.min(view.zoom, mostZoom(timeline.length, cells));
  const at = bar ? clamp(view.moment?.at ?? 0, bar.start, bar.end) : 0;
  const viewport = viewportAround(at, timeline.length, zoom, cells);
  const detailsOf = (lane: Lane) => detailsOfBar(timeline, barIn(lane));
  const locationIn = (lane: Lane) => ({ task: barIn(lane).task, entry: barIn(lane).entry });
  const names = [plural(lanes.length, hasHosts ? 'host' : 'play'), timeWords(timeline.length)];
  const timesOf = (of: (column: Column) => string) => columns.map((each) => of(each).padStart(TIME_WIDTH)).join('');
  return (
    <Table
      view={view}
      tabs={timeTabs('Timeline')}
      title={bar ? `${names.join(', ')}${zoom > 0 ? `, zoomed ${2 ** zoom}x` : ''}` : ''}
      orders={bar ? orders : []}
      summary={{ text: summary, tone: hasHosts ? 'strong' : 'dim' }}
      heading={
        <Span tone="dim">{`${pad(hasHosts ? 'host' : 'play', nameWidth)}${timesOf(({ heading }) => heading)} `}</Span>
      }
      headingChart={bar && <StyledLine pieces={[{ text: ruler(viewport), tone: 'dim' }]} width={cells} />}
      rows={lanes}
      textOf={nameOfLane}
      renderRow={(lane) => (
        <>
          <Span width={nameWidth}>{labelOf(lane)}</Span>
          <Span tone="dim">{`${timesOf(({ of }) => of(lane))} `}</Span>
        </>
      )}
      renderChart={(lane) => <LaneChart lane={lane} selected={lane === selected ? barIn(lane) : null} {...viewport} />}
      empty={status ?? (value ? whyEmpty(scopeOf(state), '') : whyNoTimes(scopeOf(state)))}
      onOpen={(lane): Action[] => [{ type: 'goTo', location: locationIn(lane) }]}
      onKey={(action, lane) =>
        actInTimeline(action, { view, timeline, lanes, lane, bar: barIn(lane), at, zoom, viewport })
      }
      targetOf={(lane) => ({ location: locationIn(lane), copy: copyOf(detailsOf(lane)) })}
      renderDetails={(lane, room) => (
        <>
          <StyledLine pieces={legend} width={room.width} />
          <Paragraphs
            texts={detailsOf(lane)}
            extras={timeline.basis === 'answers' ? [{ text: ONLY_ANSWERS, tone: 'dim' }] : []}
            size={{ ...room, height: room.height - 1 }}
          />
        </>
      )}
      detailShare={Math.min(0.4, (timeline.basis === 'answers' ? 7.5 : 6.5) / bodySize(state).height)}
      hints={[
        ['nextPane', 'timings'],
        bar !== undefined && [['fold', 'unfold'], 'other task'],
        bar !== undefined && [['unfoldAll', 'foldAll'], 'zoom'],
        bar !== undefined && ['nextFailure', 'next failure'],
        bar !== undefined && [['previousHost', 'nextHost'], 'jump'],
      ]}
    />
  );
}

const ONLY_ANSWERS = "The log has only each host's end time, so a bar includes any wait for a fork.";

const LaneChart = memo(function LaneChart({
  lane,
  selected,
  ...viewport
}: Viewport & { lane: Lane; selected: Bar | null }) {
  const { hasColour } = use(ThemeContext);
  return <StyledLine pieces={laneMarks(lane, viewport, selected, hasColour)} width={viewport.cells} />;
});

function detailsOfBar(timeline: Model, bar: Bar): Paragraph[] {
  const { task, entry } = bar;
  const { run } = task;
  const outcome = outcomeAt(bar.severity);
  const what = entry ? `${outcomeWord(bar)} on ${shortHost(run, run.hostName(entry))}` : task.firstResult && outcome;
  const verb = timeline.basis === 'answers' ? 'answered after' : 'took';
  const time = entry || task.duration !== null ? `${verb} ${timeWords(lengthOf(bar))}` : 'not timed';
  const cause = entry ? run.entries.cause(entry) : null;
  const facts = [what, time, task.attempts > 1 && !entry && `${task.attempts} attempts`];
  const details: Paragraph[] = [
    { text: taskLabel(task), tone: 'strong' },
    { text: `${timeWords(bar.start)} into the run: ${facts.filter(Boolean).join(', ')}`, tone: 'plain' },
    { text: describeWait(timeline, bar), tone: 'plain' },
    labelledText('Cause', outcome, headline(cause ?? '')),
  ];
  return details.filter(({ text }) => text !== '');
}
