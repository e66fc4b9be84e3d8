import { useMemo, type ReactNode } from 'react';
import { hostMatcher, hostPattern, oneHost, type HostFilter } from '../../analysis/filter.ts';
import { hostNamesQuery } from '../../analysis/queries.ts';
import type { TableView } from '../../state/state.ts';
import type { HostGroups } from '../../store/plan.ts';
import { hostLabel } from '../../store/run.ts';
import { UserError } from '../../util/limits.ts';
import { sortedNames } from '../../util/natural-order.ts';
import { plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useQuery } from '../hooks/use-query.ts';
import { STATUS_WIDTH } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';

interface Choice {
  /** Null is all hosts. */
  filter: HostFilter | null;
  label: string;
  hasFailed: boolean;
}

/** The host that is typed in full, then all that match, then the groups, then each host with the failed ones first. */
function choicesOf(
  typed: string,
  inventory: HostGroups | null,
  names: string[] = [],
  failed = new Set<string>(),
): { choices: Choice[]; problem?: string } {
  const pattern = typed ? hostPattern(typed, inventory) : null;
  let matching;
  try {
    matching = names.filter(hostMatcher(pattern, names));
  } catch (error) {
    if (error instanceof UserError) return { choices: [], problem: error.message };
    throw error;
  }
  const hosts = matching.map((host) => ({
    filter: oneHost(host),
    label: hostLabel(host),
    hasFailed: failed.has(host),
  }));
  const exact = hosts.filter(({ filter }) => typed !== '' && filter.text === typed);
  const others = hosts
    .filter((host) => !exact.includes(host))
    .sort((a, b) => Number(b.hasFailed) - Number(a.hasFailed));
  const all = {
    filter: pattern,
    label: pattern ? `all ${plural(hosts.length, 'host')} that match` : 'all hosts',
    hasFailed: false,
  };
  const groups = groupChoices(typed, inventory, new Set(names));
  const isGroup = groups[0]?.filter?.text === typed;
  return { choices: [...exact, ...((hosts.length > 1 && !isGroup) || !pattern ? [all] : []), ...groups, ...others] };
}

/** The groups that have a host of this run and a name with the typed text in it. */
function groupChoices(typed: string, inventory: HostGroups | null, hosts: Set<string>): Choice[] {
  const names = [...(inventory?.members.keys() ?? [])].filter(
    (name) => name !== 'all' && name.toLowerCase().includes(typed.toLowerCase()),
  );
  return sortedNames(names)
    .sort((a, b) => Number(b === typed) - Number(a === typed))
    .flatMap((name) => {
      const count = inventory?.members.get(name)?.filter((host) => hosts.has(host)).length;
      return count
        ? { filter: hostPattern(name, inventory), label: `group ${name}, ${plural(count, 'host')}`, hasFailed: false }
        : [];
    });
}

/** Narrows the hosts as the user types. Enter takes one host, or all that the pattern matches. */
export function HostPicker({ view }: { view: TableView }): ReactNode {
  const { value } = useQuery(hostNamesQuery);
  const { inventory } = useExplorer().run;
  const typed = view.typed?.trim() ?? '';
  const { choices, problem } = useMemo(
    () => choicesOf(typed, inventory, value?.hosts, value?.failed),
    [typed, inventory, value],
  );
  return (
    <Table
      view={view}
      title="Filter by host: a part of a name, web*,!web3 or ~regex"
      promptLabel="@"
      rows={choices}
      renderRow={({ filter, label, hasFailed }, width) => (
        <>
          <Span tone="failed" width={STATUS_WIDTH}>
            {hasFailed ? 'FAILED' : ''}
          </Span>
          <Span tone={filter?.isExact ? 'plain' : 'strong'} width={width - STATUS_WIDTH}>
            {label}
          </Span>
        </>
      )}
      empty={problem ?? 'No host of this run matches.'}
      openLabel="filter"
      onOpen={({ filter }) => [{ type: 'closeView' }, { type: 'setFilter', change: { hosts: filter } }]}
    />
  );
}
