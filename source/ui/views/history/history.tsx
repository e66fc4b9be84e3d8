import { useMemo, type ReactNode } from 'react';
import {
  isFailed,
  lastGoodRun,
  marksOf,
  rowOfFinding,
  locationsAt,
  type GridRow,
} from '../../../analysis/history/grid.ts';
import type { History as Model } from '../../../analysis/history/model.ts';
import { describeSpan } from '../../../analysis/history/words.ts';
import { withFilter } from '../../../analysis/outcome-words.ts';
import { comparisonQuery, type HistoryQuery } from '../../../analysis/queries.ts';
import type { Action, Target } from '../../../state/actions.ts';
import { clamp } from '../../../state/scroll.ts';
import type { QueryView } from '../../../state/state.ts';
import type { Run } from '../../../store/run.ts';
import { plural } from '../../../util/words.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { selectedRow } from '../../parts/found-rows.ts';
import { ROW_MARGINS } from '../../parts/list.tsx';
import { Table } from '../../parts/table.tsx';
import { CellDetails } from './cell-details.tsx';
import { GridChart, GridHeading, layoutOf, RowName, textOfRow } from './grid-line.tsx';

/** How many presses of `[` or `]` it takes to cross all runs. */
const JUMPS = 12;

function rowsOf(history: Model | undefined): GridRow[] {
  if (!history) return [];
  const grids = history.playbooks.flatMap((playbook) => [
    { playbook },
    ...playbook.tasks.map((task) => ({ playbook, task })),
  ]);
  return [...history.findings.map(rowOfFinding), ...grids];
}

/**
 * The index of a row's selected run. Until the user picks one, this is the last run that shows the row's finding or
 * reached its task.
 */
function indexIn({ playbook, task, finding }: GridRow, picked: Run | null): number {
  const index = picked ? playbook.runs.indexOf(picked) : -1;
  if (index >= 0) return index;
  return finding?.lastSeen ?? (task ? task.tasks.indexOf(task.latest) : playbook.runs.length - 1);
}

/** The history view (`T`): the findings, such as flaky or slower tasks, and then a grid for each playbook. */
export function History({ view, query }: { view: QueryView; query: HistoryQuery }): ReactNode {
  const { size, filter } = useExplorer();
  const { value: history, status } = useQuery(query);
  const rows = useMemo(() => rowsOf(history), [history]);
  const selected = selectedRow(view, rows, textOfRow);
  const layout = useMemo(() => layoutOf(history, size.width - ROW_MARGINS), [history, size.width]);
  const at = (row: GridRow) => indexIn(row, view.picked);
  const span = history && describeSpan(history.playbooks.flatMap(({ runs }) => runs));
  return (
    <Table
      view={view}
      title={history ? `History: ${span}; ${plural(history.findings.length, 'finding')}` : 'History'}
      heading={selected && <GridHeading playbook={selected.playbook} layout={layout} />}
      rows={rows}
      textOf={textOfRow}
      renderRow={(row) => (
        <>
          <RowName row={row} layout={layout} />{' '}
        </>
      )}
      renderChart={(row) => <GridChart row={row} layout={layout} picked={row === selected ? at(row) : null} />}
      empty={status ?? withFilter('No task in any run matches.', filter)}
      onOpen={(row) => openAt(row, at(row))}
      onKey={(action, row) => actAt(action, row, at(row))}
      targetOf={(row) => targetAt(row, at(row))}
      renderDetails={(row, room) => (
        <CellDetails row={row} index={at(row)} size={room} showsStrip={row.playbook.runs.length > layout.cells} />
      )}
      detailShare={0.4}
      hints={
        selected
          ? [
              [['fold', 'unfold'], 'other run'],
              ['comparison', 'compare with last good run'],
              ['previousFailure', 'earlier failure'],
            ]
          : []
      }
    />
  );
}

function openAt(row: GridRow, index: number): Action[] {
  const [location] = locationsAt(row, index);
  const run = row.playbook.runs[index];
  if (location) return [{ type: 'goTo', location }];
  return run ? [{ type: 'showRun', run }] : [];
}

function targetAt(row: GridRow, index: number): Target {
  const locations = locationsAt(row, index);
  const run = row.playbook.runs[index];
  const hosts = row.finding?.hosts ?? locations.map(({ task, entry }) => task.run.hostName(entry));
  return {
    location: locations[0] ?? null,
    place: run && locations.length === 0 ? { run, line: run.line } : undefined,
    copy: hosts.length > 0 ? { text: hosts.join(','), what: plural(hosts.length, 'host name') } : null,
  };
}

/** Handles the history's own keys. Those that move sideways or to a failure select another run in the row. */
function actAt(action: Action, row: GridRow, index: number): Action[] | undefined {
  const { runs } = row.playbook;
  const say = (message: string): Action[] => [{ type: 'say', message }];
  const pick = (wanted: number): Action[] => {
    const run = runs[clamp(wanted, 0, runs.length - 1)];
    return run ? [{ type: 'pickRun', run }] : [];
  };
  switch (action.type) {
    case 'fold':
      return pick(index - 1);
    case 'unfold':
      return pick(index + 1);
    case 'nextHost':
      return pick(index + action.direction * Math.ceil(runs.length / JUMPS));
    case 'nextFailure': {
      const failed = marksOf(row).flatMap((mark, at) => (isFailed(mark) ? [at] : []));
      const next = action.direction > 0 ? failed.find((at) => at > index) : failed.findLast((at) => at < index);
      return next === undefined
        ? say(`This row has no ${action.direction > 0 ? 'later' : 'earlier'} failure.`)
        : pick(next);
    }
    case 'compareWithPrevious': {
      const [before, after] = [lastGoodRun(row, index), runs[index]];
      return before && after
        ? [{ type: 'openTable', query: comparisonQuery(() => [before, after]) }]
        : say('This row did not pass in any earlier run, so there is nothing to compare with.');
    }
    case 'copyLimit':
      return say('Press Enter to open this run first. Then y r copies its command.');
    default:
      return undefined;
  }
}
