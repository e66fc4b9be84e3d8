import { useMemo, type ReactNode } from 'react';
import { hostMatcher, hostPattern, oneHost, type HostFilter } from '../../analysis/filter.ts';
import { FuzzyIndex } from '../../analysis/fuzzy.ts';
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
  /** The filter that the row sets. Null shows all hosts. */
  filter: HostFilter | null;
  /** The name of the host or the group. Empty for a row that covers several hosts. */
  name: string;
  label: string;
  hasFailed: boolean;
}

/** Text with one of these characters is taken as a pattern, as `--host` takes it, and is not matched fuzzily. */
const PATTERN_MARKS = /[*?[,:!&~]/;

/** The groups that have a host of this run, and then the hosts, with the failed ones first. */
function allChoices(inventory: HostGroups | null, names: string[] = [], failed = new Set<string>()): Choice[] {
  const inRun = new Set(names);
  const groups = sortedNames(inventory?.members.keys() ?? []).flatMap((name): Choice[] => {
    const count = name === 'all' ? 0 : inventory?.members.get(name)?.filter((host) => inRun.has(host)).length;
    if (!count) return [];
    const label = `group ${name}, ${plural(count, 'host')}`;
    return [{ filter: hostPattern(name, inventory), name, label, hasFailed: false }];
  });
  const hosts = names.map((name) => ({
    filter: oneHost(name),
    name,
    label: hostLabel(name),
    hasFailed: failed.has(name),
  }));
  return [...groups, ...hosts.sort((a, b) => Number(b.hasFailed) - Number(a.hasFailed))];
}

/** The rows for the typed text: an exact match, one row for all hosts that `--host` would select, and the rest. */
function choicesOf(typed: string, inventory: HostGroups | null, all: Choice[], index: FuzzyIndex): Choice[] {
  if (typed === '') return [{ filter: null, name: '', label: 'all hosts', hasFailed: false }, ...all];
  const pattern = hostPattern(typed, inventory);
  const hosts = all.filter(({ filter }) => filter?.isExact);
  const isTaken = hostMatcher(
    pattern,
    hosts.map(({ name }) => name),
  );
  const taken = hosts.filter(({ name }) => isTaken(name));
  const isPattern = PATTERN_MARKS.test(typed);
  const similar = isPattern ? [] : index.ranked(typed).flatMap((place) => all[place] ?? []);
  const exact = all.filter(({ name }) => name === typed);
  const isGroup = exact.some(({ filter }) => !filter?.isExact);
  const label = `all ${plural(taken.length, 'host')} that ${isPattern ? 'match' : `contain "${typed}"`}`;
  const together = taken.length > 1 && !isGroup ? [{ filter: pattern, name: '', label, hasFailed: false }] : [];
  return [...new Set([...exact, ...together, ...similar, ...taken])];
}

/** The host filter (`@`), which narrows as the user types. Enter selects one host, or all that a pattern matches. */
export function HostPicker({ view }: { view: TableView }): ReactNode {
  const { value } = useQuery(hostNamesQuery);
  const { inventory } = useExplorer().run;
  const typed = view.typed?.trim() ?? '';
  const all = useMemo(() => allChoices(inventory, value?.hosts, value?.failed), [inventory, value]);
  const index = useMemo(() => new FuzzyIndex(all.map(({ name }) => name)), [all]);
  const { choices, problem } = useMemo(() => {
    try {
      return { choices: choicesOf(typed, inventory, all, index) };
    } catch (error) {
      if (error instanceof UserError) return { choices: [], problem: error.message };
      throw error;
    }
  }, [typed, inventory, all, index]);
  return (
    <Table
      view={view}
      title="Filter by host: type part of a name, or a pattern such as web*,!web3"
      promptLabel="@"
      rows={choices}
      textOf={({ name }) => name}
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
