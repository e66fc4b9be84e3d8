import { failedHosts } from '../diagnosis/verdict.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { sortNaturally } from '../util/natural-order.ts';
import { inSlices } from '../util/incremental.ts';
import { findChanges } from './changes/changes.ts';
import { compareChanges } from './changes/dry-run-differences.ts';
import { compareRuns } from './comparison.ts';
import { groupFailures } from './failure-groups.ts';
import { findField, type FieldChoice } from './field/tables.ts';
import { findHistory } from './history/history.ts';
import { findFleet } from './hosts/fleet.ts';
import { findInCommon } from './hosts/in-common.ts';
import { stripWidthFor, summariseHosts } from './hosts/overview.ts';
import { owedAt } from './owed.ts';
import type { Query } from './query.ts';
import { noCounts, Scope } from './scope.ts';
import { timelineOf } from './timeline/timeline.ts';
import { slowestFirst } from './timings.ts';
import { groupWarnings } from './warnings.ts';

// All the queries. A query has the same name as the view that shows it.

const query = <const Name extends string, Value>(name: Name, definition: Query<Value>) => ({ name, ...definition });

export const inCommonQuery = query('inCommon', { waitsForInput: true, run: findInCommon });
export const failuresQuery = query('failures', {
  secondary: inCommonQuery,
  run: (scope, pace) => inSlices(groupFailures(scope), pace),
});
export const warningsQuery = query('warnings', { run: (scope, pace) => inSlices(groupWarnings(scope), pace) });
export const timingsQuery = query('timings', { run: (scope) => slowestFirst(scope) });
export const timelineQuery = query('timeline', {
  waitsForInput: true,
  run: (scope, pace) => inSlices(timelineOf(scope), pace),
});
export const changesQuery = query('changes', { waitsForInput: true, run: findChanges });

export const hostsQuery = query('hosts', {
  key: ({ width }) => [width],
  run: (scope, pace, { store, width }) =>
    inSlices(summariseHosts(scope, stripWidthFor(width), owedAt(store, scope.run)), pace),
});

export const fleetQuery = query('fleet', { run: (scope, pace, { store }) => findFleet(store, scope, pace) });

export const hostNamesQuery = query('hostPicker', {
  run: ({ run }) => ({ hosts: sortNaturally(run.hosts.all, (host) => host), failed: new Set(failedHosts(run)) }),
});

/** How many results each status would show, with the other filters unchanged. */
export const statusCountsQuery = query('statusMenu', {
  run({ run, filter }) {
    const scope = new Scope(run, { ...filter, outcomes: null });
    const plays = scope.plays().map((play) => scope.play(play).counts);
    return noCounts().map((_, severity) => plays.reduce((sum, counts) => sum + (counts[severity] ?? 0), 0));
  },
});

export const fieldQuery = (choice: FieldChoice) => ({
  choice,
  ...query('field', { waitsForInput: true, run: (scope, pace) => findField(scope, choice, pace) }),
});

/** The history of all runs, or with `lastRun` only of those up to the run with that number. */
export const historyQuery = (lastRun = Infinity) =>
  query('history', {
    waitsForInput: true,
    runs: (store) => store.runs.slice(0, lastRun),
    run: ({ filter }, pace, { runs }) => findHistory(runs, filter, pace),
  });

export const comparisonQuery = (choose: (store: Store) => [before: Run, after: Run]) =>
  query('comparison', {
    waitsForInput: true,
    runs: choose,
    run: ({ run, filter }, pace, { runs: [before = run, after = run] }) => compareRuns(before, after, filter, pace),
  });

/** Compares the changes that a run made with those that an earlier dry run predicted. */
export const dryRunQuery = (choose: (store: Store) => [before: Run, after: Run]) =>
  query('dry-run', {
    waitsForInput: true,
    runs: choose,
    run: ({ run, filter }, pace, { runs: [before = run, after = run] }) => compareChanges(before, after, filter, pace),
  });

export type FieldQuery = ReturnType<typeof fieldQuery>;
export type HistoryQuery = ReturnType<typeof historyQuery>;
export type ComparisonQuery = ReturnType<typeof comparisonQuery>;
export type DryRunQuery = ReturnType<typeof dryRunQuery>;

/** The queries that the command line can ask for, each of which has a report. */
export type ReportQuery =
  typeof changesQuery | typeof hostsQuery | FieldQuery | HistoryQuery | ComparisonQuery | DryRunQuery;
export type TableQuery =
  | ReportQuery
  | typeof failuresQuery
  | typeof fleetQuery
  | typeof warningsQuery
  | typeof timingsQuery
  | typeof timelineQuery
  | typeof hostNamesQuery;
