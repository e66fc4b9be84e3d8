import type { ReactNode } from 'react';
import { hostMatcher, hostPattern, oneHost, type HostFilter } from '../../analysis/filter.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import type { Scope } from '../../analysis/scope.ts';
import { failedHosts } from '../../diagnosis/verdict.ts';
import type { TableView } from '../../state/state.ts';
import { hostLabel } from '../../store/run.ts';
import { UserError } from '../../util/limits.ts';
import { plural } from '../../util/words.ts';
import { useAnalysis } from '../hooks/use-analysis.ts';
import { STATUS_WIDTH } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';

interface Choice {
  /** Null is all hosts. */
  filter: HostFilter | null;
  label: string;
  hasFailed: boolean;
}

/** The host that is typed in full, then all that match, then each of them with the failed ones first. */
function choicesOf({ run }: Scope, typed: string): { choices: Choice[]; problem?: string } {
  const pattern = typed ? hostPattern(typed) : null;
  let matching;
  try {
    matching = run.hosts.all.filter(hostMatcher(pattern, run.hosts.all));
  } catch (error) {
    if (error instanceof UserError) return { choices: [], problem: error.message };
    throw error;
  }
  const failed = new Set(failedHosts(run));
  const hosts = sortNaturally(matching, (host) => host).map((host) => ({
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
  return { choices: [...exact, ...(hosts.length > 1 || !pattern ? [all] : []), ...others] };
}

/** Narrows the hosts as the user types. Enter takes one host, or all that the pattern matches. */
export function HostPicker({ view }: { view: TableView }): ReactNode {
  const { choices, problem } = useAnalysis(choicesOf, view.typed?.trim() ?? '');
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
