import { chosenHost, resultsOfHost, type HostSummary } from '../../../analysis/hosts/overview.ts';
import type { Scope } from '../../../analysis/scope.ts';
import { HOST_STATES } from '../../../diagnosis/ending/ending.ts';
import { SEVERITY } from '../../../store/outcome.ts';
import type { Location } from '../../../store/task.ts';
import { groupBy } from '../../../util/group-by.ts';
import { sortNaturally } from '../../../util/natural-order.ts';
import type { Fold } from '../../parts/table.tsx';

export type Row = { fold: Fold } & (
  | { kind: 'group'; name: string; hosts: HostSummary[]; isOpen: boolean }
  | { kind: 'host'; host: HostSummary; isOpen: boolean }
  | { kind: 'result'; host: HostSummary; location: Location; startsPlay: boolean }
);

/**
 * A host's rank for "worst first". Within one state, a host that hung comes first, then one with a lost handler or
 * task, and then one with an ignored or rescued failure.
 */
function trouble({ state, stop, owed, counts }: HostSummary): number {
  const tolerated = Math.max(SEVERITY.changed, counts.findLastIndex(Boolean));
  return -100 * HOST_STATES.indexOf(state) + (stop?.hangingIn ? 20 : 0) + (owed.length > 0 ? 10 : 0) + tolerated;
}

const RANKS = {
  'worst first': trouble,
  'by group': trouble,
  'by name': () => 0,
  'by changes': ({ changes }: HostSummary) => changes.length,
};
export type Order = keyof typeof RANKS;

export const ordersOf = (hasGroups: boolean): Order[] =>
  hasGroups ? ['worst first', 'by group', 'by name', 'by changes'] : ['worst first', 'by name', 'by changes'];

/**
 * The rows of the hosts view. A host unfolds into its results, and a group into its hosts. If the filter selects a
 * single host, that host starts unfolded.
 */
export function rowsOf(scope: Scope, hosts: HostSummary[], order: Order, unfolded: ReadonlySet<number>): Row[] {
  const rows: Row[] = [];
  const ranked = hosts.map((host, id) => ({ host, id, rank: RANKS[order](host) })).sort((a, b) => b.rank - a.rank);
  if (order !== 'by group') {
    const chosen = chosenHost(scope, hosts);
    for (const { host, id } of ranked) {
      const [fold, isOpen] = [{ id, head: rows.length }, unfolded.has(id) !== (host === chosen)];
      rows.push({ kind: 'host', host, isOpen, fold });
      const story = isOpen ? resultsOfHost(scope, host.host) : [];
      for (const [at, location] of story.entries())
        rows.push({
          kind: 'result',
          host,
          location,
          startsPlay: story[at - 1]?.task.play !== location.task.play,
          fold,
        });
    }
    return rows;
  }

  const memberships = ranked.flatMap(({ host, rank }) =>
    (host.groups.length > 0 ? host.groups : ['ungrouped']).map((name) => ({ name, host, rank })),
  );
  const groups = sortNaturally([...groupBy(memberships, ({ name }) => name)], ([name]) => name)
    .map(([name, members], index) => ({ name, members, id: -1 - index }))
    .sort((a, b) => b.members[0].rank - a.members[0].rank);
  for (const { name, members, id } of groups) {
    const [fold, isOpen] = [{ id, head: rows.length }, unfolded.has(id)];
    rows.push({ kind: 'group', name, hosts: members.map(({ host }) => host), isOpen, fold });
    for (const { host } of isOpen ? members : []) rows.push({ kind: 'host', host, isOpen: false, fold });
  }
  return rows;
}
