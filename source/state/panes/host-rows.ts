import { hostRanks } from '../../analysis/host-names.ts';
import { unansweredHosts } from '../../diagnosis/unanswered.ts';
import type { Scope } from '../../analysis/scope.ts';
import type { ResultGroup } from '../../analysis/similar-results.ts';
import type { Entry } from '../../store/entries.ts';
import type { JoinedTask } from '../../store/joined.ts';
import type { Task } from '../../store/task.ts';
import { memoLast } from '../../util/memo.ts';
import { runningTasks, scopeOf, selectedJoined } from '../selectors.ts';
import type { HostList, RunState } from '../state.ts';

/** A row of the hosts pane. `isOpen` is undefined for a row that does not fold. */
export type HostRow =
  /** The heading of a group of hosts with the same result. Selecting this row selects the first member. */
  | { kind: 'group'; entry: Entry; depth: 0; group: ResultGroup; isOpen: boolean }
  /** One host's result. `group` is set if the result is the only member of its group. */
  | { kind: 'result'; entry: Entry; depth: number; group?: ResultGroup; isOpen: boolean | undefined }
  | { kind: 'item'; entry: Entry; depth: number; isOpen?: undefined }
  | { kind: 'pending'; entry: 0; depth: 0; host: number; isOpen?: undefined };

/** The row's key in `HostList.folds`. */
export const foldIdOf = (row: HostRow): number => (row.kind === 'group' ? -row.entry : row.entry);

/** A task's results, with the worst status first, and then in natural order of host: web2 before web10. */
export const sortedResults = memoLast((scope: Scope, task: JoinedTask): readonly Entry[] => {
  const { entries } = task.run;
  const ranks = hostRanks(task.run);
  const rankOf = (result: Entry) => ranks[entries.host(result)] ?? 0;
  return scope.results(task).sort((a, b) => entries.severity(b) - entries.severity(a) || rankOf(a) - rankOf(b));
});

/** The groups of the selected task. Null if grouping is off, or has not finished. */
export function currentGroups(state: RunState): ResultGroup[] | null {
  const { isGrouped, grouping } = state.hostList;
  const isCurrent = isGrouped && grouping?.task === selectedJoined(state)?.first && grouping?.filter === state.filter;
  return isCurrent ? grouping.groups : null;
}

const makeRows = memoLast(
  (scope: Scope, task: JoinedTask, running: Task | null, list: HostList, groups: ResultGroup[] | null) => {
    const { entries } = task.run;
    const results = sortedResults(scope, task);
    const resultRows = (entry: Entry, depth: number, group?: ResultGroup): HostRow[] => {
      if (!entries.isLoop(entry)) return [{ kind: 'result', entry, depth, group, isOpen: undefined }];
      const isOpen = list.folds.get(entry) ?? list.opensAll ?? results.length === 1;
      const items = isOpen ? entries.items(entry) : [];
      return [
        { kind: 'result', entry, depth, group, isOpen },
        ...items.map((item): HostRow => ({ kind: 'item', entry: item, depth: depth + 1 })),
      ];
    };
    const groupRows = (group: ResultGroup): HostRow[] => {
      const [entry = 0, ...others] = group.members;
      if (others.length === 0) return resultRows(entry, 0, group);
      const isOpen = list.folds.get(-entry) ?? list.opensAll ?? false;
      const members = isOpen ? group.members.flatMap((member) => resultRows(member, 1)) : [];
      return [{ kind: 'group', entry, depth: 0, group, isOpen }, ...members];
    };
    const ranks = hostRanks(task.run);
    const pending =
      running && !scope.filter.outcomes ? unansweredHosts(running).filter((host) => scope.hasHost(host)) : [];
    return [
      ...pending
        .sort((a, b) => (ranks[a] ?? 0) - (ranks[b] ?? 0))
        .map((host): HostRow => ({ kind: 'pending', entry: 0, depth: 0, host })),
      ...(groups ? groups.flatMap(groupRows) : results.flatMap((result) => resultRows(result, 0))),
    ];
  },
);

/** The rows of the hosts pane: the selected task's results with their loop items, perhaps in groups. */
export function hostRows(state: RunState): readonly HostRow[] {
  const task = selectedJoined(state);
  if (!task) return [];
  const running = [...runningTasks(state)].find((each) => task.parts.includes(each)) ?? null;
  return makeRows(scopeOf(state), task, running, state.hostList, currentGroups(state));
}

/** The index of the selected result's row, or of the folded row that contains it. -1 if there is none. */
export function selectedHostRow(state: RunState): number {
  const { entry, isOnGroup } = state.selection;
  if (!entry) return -1;
  const rows = hostRows(state);
  const own = rows.findIndex((row) => row.entry === entry && (row.kind === 'group') === isOnGroup);
  if (own >= 0) return own;
  const result = state.run.entries.resultOf(entry);
  const holdsIt = (row: HostRow) => row.kind === 'group' && !row.isOpen && row.group.members.includes(result);
  const folded = rows.findLastIndex((row) => row.entry === result || holdsIt(row));
  const exact = rows.findIndex((row) => row.entry === entry);
  return exact >= 0 ? exact : folded;
}
