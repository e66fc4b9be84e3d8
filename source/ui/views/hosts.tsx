import { useMemo, type ReactNode } from 'react';
import { oneHost } from '../../analysis/filter.ts';
import { shortHost } from '../../analysis/host-names.ts';
import { stripWidthFor, type HostSummary } from '../../analysis/host-overview.ts';
import { OUTCOME_MARKS, nameOf, whyEmpty } from '../../analysis/outcome-words.ts';
import { describeCertainty, describeReason, NEVER_STARTED, wasCutShort } from '../../analysis/unfinished-groups.ts';
import { hostsQuery } from '../../analysis/queries.ts';
import { headline } from '../../diagnosis/cause/excerpt.ts';
import { clamp } from '../../state/scroll.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { TableView } from '../../state/state.ts';
import type { TonedText } from '../../state/tone.ts';
import { outcomeAt, OUTCOMES, SEVERITY, type Outcome } from '../../store/outcome.ts';
import { hostLabel, type Run } from '../../store/run.ts';
import { splitRole } from '../../store/task.ts';
import { pad } from '../../util/width.ts';
import { grouped, plural } from '../../util/words.ts';
import { useQuery } from '../hooks/use-query.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { TaskName } from '../parts/labels.tsx';
import { ROW_MARGINS } from '../parts/list.tsx';
import { Span } from '../parts/span.tsx';
import { copyOf, Table } from '../parts/table.tsx';

/** The later counts are left out where the window is narrow. */
const COUNTS: { heading: string; outcome: Outcome }[] = [
  { heading: 'ok', outcome: 'ok' },
  { heading: 'chg', outcome: 'changed' },
  { heading: 'fail', outcome: 'failed' },
  { heading: 'unr', outcome: 'unreachable' },
  { heading: 'skip', outcome: 'skipped' },
  { heading: 'ign', outcome: 'ignored' },
  { heading: 'resc', outcome: 'rescued' },
];
const COUNT_WIDTH = 5;

interface Columns {
  nameWidth: number;
  counts: typeof COUNTS;
  stripWidth: number;
}

const countOf = (host: HostSummary, outcome: Outcome) => host.counts[SEVERITY[outcome]] ?? 0;

/** A host that was stopped ranks between those that failed and those that got through. */
function trouble({ counts, unfinished }: HostSummary): number {
  const stopped = unfinished ? SEVERITY.rescued + (unfinished.isCertain ? 0.6 : 0.3) : 0;
  return Math.max(SEVERITY.changed, counts.findLastIndex(Boolean), stopped);
}

const ORDERS: { label: string; rankOf: (host: HostSummary) => number }[] = [
  { label: 'worst first', rankOf: trouble },
  { label: 'by name', rankOf: () => 0 },
  { label: 'most changed', rankOf: (host) => countOf(host, 'changed') },
];

function tableOf(
  run: Run,
  hosts: HostSummary[],
  order: number,
  width: number,
): { hosts: HostSummary[]; columns: Columns } {
  const rankOf = ORDERS[order % ORDERS.length]?.rankOf ?? trouble;
  const longest = hosts.reduce((most, { name }) => Math.max(most, shortHost(run, name).length), 0);
  const columns = {
    nameWidth: clamp(longest, 4, Math.floor(width / 4)),
    counts: COUNTS.slice(0, width >= 110 ? 7 : 4),
    stripWidth: stripWidthFor(width),
  };
  return { hosts: hosts.toSorted((a, b) => rankOf(b) - rankOf(a)), columns };
}

/** What happened where? */
export function Hosts({ view }: { view: TableView }): ReactNode {
  const state = useExplorer();
  const { run, size } = state;
  const { value } = useQuery(hostsQuery);
  const { hosts, columns } = useMemo(
    () => tableOf(run, value ?? [], view.order, size.width),
    [run, value, view.order, size.width],
  );
  const recap = run.recap?.size ? `; i shows the recap of ${plural(run.recap.size, 'host')}` : '';
  return (
    <Table
      view={view}
      title={`Hosts: ${grouped(hosts.length)}`}
      orders={ORDERS.map(({ label }) => label)}
      heading={<Heading columns={columns} width={size.width - ROW_MARGINS} />}
      rows={hosts}
      renderRow={(host, width) => <HostRow run={run} host={host} columns={columns} width={width} />}
      empty={whyEmpty(scopeOf(state), `No host has a result in this log${recap}.`)}
      openLabel="only this host"
      onOpen={({ name }) => [{ type: 'closeView' }, { type: 'setFilter', change: { hosts: oneHost(name) } }]}
      targetOf={(host) => ({ location: host.stoppedBy ?? host.last, copy: copyOf(detailsOf(run, host)) })}
      detailsOf={(host) => detailsOf(run, host)}
      detailShare={0.22}
    />
  );
}

function Heading({
  columns: { nameWidth, counts, stripWidth },
  width,
}: {
  columns: Columns;
  width: number;
}): ReactNode {
  const headings = counts.map(({ heading }) => heading.padStart(COUNT_WIDTH)).join('');
  return (
    <Span
      tone="dim"
      maxWidth={width}
    >{`${pad('host', nameWidth)}${headings}  ${pad('over the run', stripWidth)}  stopped at`}</Span>
  );
}

function HostRow({
  run,
  host,
  columns,
  width,
}: {
  run: Run;
  host: HostSummary;
  columns: Columns;
  width: number;
}): ReactNode {
  const { nameWidth, counts, stripWidth } = columns;
  const rest = width - nameWidth - counts.length * COUNT_WIDTH - stripWidth - 4;
  return (
    <>
      <Span width={nameWidth}>{shortHost(run, host.name)}</Span>
      {counts.map(({ outcome }) => (
        <Span key={outcome} tone={countOf(host, outcome) ? outcome : 'dim'}>
          {String(countOf(host, outcome)).padStart(COUNT_WIDTH)}
        </Span>
      ))}
      {'  '}
      {stretchesOf(host.strip).map(({ text, tone }, index) => (
        <Span key={index} tone={tone}>
          {text}
        </Span>
      ))}
      {' '.repeat(stripWidth - host.strip.length + 2)}
      {host.stoppedBy ? (
        <TaskName task={host.stoppedBy.task} width={rest} />
      ) : (
        <Span tone="warning" width={rest}>
          {describeStop(host)}
        </Span>
      )}
    </>
  );
}

/** The strip's marks, with equal neighbours joined. */
function stretchesOf(strip: Uint8Array): TonedText[] {
  const stretches: TonedText[] = [];
  for (const cell of strip) {
    const outcome = cell ? outcomeAt(cell - 1) : null;
    const mark: TonedText = { text: outcome ? OUTCOME_MARKS[outcome] : ' ', tone: outcome ?? 'plain' };
    const last = stretches.at(-1);
    if (last?.tone === mark.tone) last.text += mark.text;
    else stretches.push(mark);
  }
  return stretches;
}

function describeStop({ unfinished }: HostSummary): string {
  if (!unfinished) return '';
  const { isCertain, lastTask } = unfinished;
  return isCertain && lastTask ? `stopped after ${splitRole(nameOf(lastTask)).rest}` : describeCertainty(isCertain);
}

function detailsOf(run: Run, host: HostSummary): TonedText[] {
  const { stoppedBy, unfinished } = host;
  const counts = OUTCOMES.filter((outcome) => countOf(host, outcome)).map(
    (outcome) => `${countOf(host, outcome)} ${outcome} (${OUTCOME_MARKS[outcome]})`,
  );
  const details: TonedText[] = [
    { text: `${hostLabel(host.name)}: ${counts.join(', ') || 'no result is shown'}`, tone: 'strong' },
  ];
  if (stoppedBy)
    details.push({
      text: `${nameOf(stoppedBy.task)}: ${headline(run.entries.cause(stoppedBy.entry) ?? '')}`,
      tone: 'error',
    });
  if (unfinished) {
    const place = unfinished.lastTask ? ` Its last task was ${nameOf(unfinished.lastTask)}.` : '';
    details.push({
      text: `It ${describeCertainty(unfinished.isCertain)}: ${describeReason(unfinished.reason)}.${place}`,
      tone: 'warning',
    });
  }
  const isInLastPlay = unfinished !== null || stoppedBy?.task.play === run.plays.at(-1);
  if (isInLastPlay && wasCutShort(run)) details.push({ text: NEVER_STARTED, tone: 'warning' });
  return details;
}
