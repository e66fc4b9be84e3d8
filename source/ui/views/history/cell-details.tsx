import type { ReactNode } from 'react';
import { legendOf, marksOf, secondsOf, locationsAt, type GridRow } from '../../../analysis/history/grid.ts';
import type { TaskHistory } from '../../../analysis/history/model.ts';
import {
  describeFinding,
  describeFrequency,
  describeRun,
  remarksOnHistory,
  subjectOf,
} from '../../../analysis/history/words.ts';
import { someHosts } from '../../../analysis/host-names.ts';
import { describeOutcome, nameOf, taskLabel } from '../../../analysis/outcome-words.ts';
import { describeArguments } from '../../../analysis/run-arguments.ts';
import { headline } from '../../../diagnosis/cause/excerpt.ts';
import { fatalErrors } from '../../../diagnosis/errors.ts';
import { toneOfRun } from '../../../state/content/outcome.ts';
import { clamp } from '../../../state/scroll.ts';
import type { Size } from '../../../state/state.ts';
import { labelledText, type Paragraph, type TonedText } from '../../../state/tone.ts';
import type { Run } from '../../../store/run.ts';
import type { Store } from '../../../store/store.ts';
import { duration } from '../../../util/words.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { Paragraphs } from '../../parts/paragraphs.tsx';
import { StyledLine } from '../../parts/styled-line.tsx';
import { markPieces } from './grid-line.tsx';

const NAMED_HOSTS = 4;

/** How many causes the details list, which is more than any window has room for. */
const MOST_CAUSES = 100;

interface Props {
  row: GridRow;
  /** The index of the selected run among the playbook's runs. */
  index: number;
  size: Size;
  /** True if several runs share each mark of the grid. The nearby runs are then shown again, with one mark each. */
  showsStrip: boolean;
}

/** The details below the history's grid: the row's result in the selected run, and its finding with the causes. */
export function CellDetails({ row, index, size: { width, height }, showsStrip }: Props): ReactNode {
  const { store } = useExplorer();
  const run = row.playbook.runs[index];
  if (!run) return null;
  const legend: TonedText = { text: legendOf(showsStrip).join('\n'), tone: 'dim' };
  const texts: Paragraph[] = [
    ...(row.finding
      ? findingTexts(store, row)
      : [{ text: row.task ? placeOfTask(row.task) : row.playbook.title, tone: 'strong' } as const]),
    ...remarksOnHistory(row.playbook).map((text) => labelledText('Note', 'warning', text)),
    ...(row.finding ? [] : [legend]),
  ];
  const lines = [...(showsStrip ? [stripAround(row, index, width - 2)] : []), cellLine(store, row, index, run)];
  return (
    <>
      {lines.map((pieces, at) => (
        <StyledLine key={at} width={width} pieces={[{ text: ' ', tone: 'plain' }, ...pieces]} />
      ))}
      <Paragraphs
        texts={texts}
        extras={row.finding ? [legend] : []}
        size={{ width, height: height - lines.length }}
        more="playbill --history --summary prints the rest"
      />
    </>
  );
}

function stripAround(row: GridRow, index: number, width: number): TonedText[] {
  const marks = marksOf(row);
  const room = width - 2;
  const start = clamp(index - Math.floor(room / 2), 0, Math.max(0, marks.length - room));
  const [before, after] = [marks.slice(start, index), marks.slice(index + 1, start + room)];
  return [
    ...markPieces(before, null, 1),
    ...markPieces(marks.slice(index, index + 1), 0, 3),
    ...markPieces(after, null, 1),
  ];
}

const placeOfTask = ({ latest }: TaskHistory) => `${taskLabel(latest)}, in the play "${nameOf(latest.first.play)}"`;

const hostList = (run: Run, hosts: string[]) => someHosts(run, hosts, NAMED_HOSTS);

/** Describes one cell, as in "run 5 (2026-03-06), 1.0s: failed on web1: the certificate has expired". */
function cellLine(store: Store, row: GridRow, index: number, run: Run): TonedText[] {
  const when = [describeRun(store, run), describeArguments(run), duration(secondsOf(row)[index] ?? null)]
    .filter(Boolean)
    .join(', ');
  const lead: TonedText = { text: `${when}: `, tone: 'strong' };
  const because = (cause: string | null | undefined): TonedText => ({
    text: cause ? `: ${headline(cause)}` : '',
    tone: 'plain',
  });
  if (!row.task)
    return [lead, { text: describeOutcome(run), tone: toneOfRun(run) }, because(fatalErrors(run)[0]?.text)];

  const locations = locationsAt(row, index);
  const [worst] = locations;
  if (!worst) return [lead, { text: `this task has no result, and the run is ${describeOutcome(run)}`, tone: 'dim' }];
  const outcome = run.entries.outcome(worst.entry);
  const hosts = locations.flatMap(({ entry }) => (run.entries.outcome(entry) === outcome ? [run.hostName(entry)] : []));
  return [
    lead,
    { text: `${outcome} on ${hostList(run, hosts)}`, tone: outcome },
    because(run.entries.cause(worst.entry)),
  ];
}

function findingTexts(store: Store, { finding }: GridRow): Paragraph[] {
  if (!finding) return [];
  const { playbook, task, hosts } = finding;
  const run = task?.latest.run ?? playbook.runs[0];
  if (!run) return [];
  return [
    { text: task ? `${placeOfTask(task)}, on ${hostList(run, hosts)}` : subjectOf(finding), tone: 'strong' },
    { text: describeFinding(store, finding), tone: 'plain' },
    ...finding.causes
      .slice(0, MOST_CAUSES)
      .map((group) =>
        labelledText(`${describeFrequency(group)}, on ${hostList(run, group.hosts)}`, 'error', headline(group.cause)),
      ),
    ...(playbook.title === task?.latest.first.play.name ? [] : [labelledText('Playbook', 'key', playbook.title)]),
  ];
}
