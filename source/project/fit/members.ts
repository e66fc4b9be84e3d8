import { isLocalhost, type PlannedPlay } from '../../store/plan.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import { isSameList } from '../../util/memo.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { hostsOfPattern, termsOf } from '../inventory/patterns.ts';
import { fitsName } from '../names.ts';
import type { WrittenPlay } from '../playbook/plays.ts';

// Works out which hosts a play is for, and how `serial` divided them into batches.

export type Members = Pick<PlannedPlay, 'hosts' | 'mayHaveOtherHosts' | 'batchHosts'>;

/** A play of the playbook, with the batches of the log that belong to it. */
export interface Matched {
  play: WrittenPlay;
  batches: Play[];
}

export interface HostFacts {
  run: Run;
  /** All the hosts that the log names. */
  named: ReadonlySet<string>;
  /** The inventory. Null if none was given, or if it does not fit this run. */
  inventory: Inventory | null;
  /** The groups that the run's own tasks have added hosts to. Their names may be templates. */
  filled: readonly string[];
  matched: readonly Matched[];
}

export function membersOf({ play, batches }: Matched, facts: HostFacts): Members {
  const { hosts, mayHaveOtherHosts } = resolvePattern(play.pattern, facts);
  const isDivided = play.serial.length > 0 && !(facts.inventory && !mayHaveOtherHosts);
  const batchHosts = isDivided ? null : divide(hosts, play, batches, facts.named);
  return {
    hosts: [...new Set([...hosts, ...batches.flatMap((batch) => batch.hostNames())])],
    mayHaveOtherHosts,
    batchHosts,
  };
}

/** Whether the run's tasks may have added hosts to what these terms match, directly or through a child group. */
export function mayHaveGrown(terms: readonly string[], { groups }: Inventory, filled: readonly string[]): boolean {
  const isFilled = (group: string) => filled.some((written) => fitsName(written, group));
  return (
    filled.length > 0 &&
    terms.some((term) => {
      const name = term.replace(/^[!&]|\[.*\]$/g, '').replace(/^\*$/, 'all');
      // group_by adds no host, and so leaves `all` as it is.
      if (name === 'all') return filled.includes('all');
      const family = new Set([name]);
      for (const each of family) for (const child of groups.get(each)?.children ?? []) family.add(child);
      return /[*?~[]/.test(name) || [...family].some(isFilled);
    })
  );
}

/**
 * The hosts that a play's pattern matches. Without an inventory, the list is complete only if the pattern names hosts.
 * For `all`, it has the hosts that the log names, and there may be others.
 */
function resolvePattern(pattern: string[] | null, { named, inventory, filled, matched }: HostFacts) {
  if (pattern === null) return { hosts: [], mayHaveOtherHosts: true };
  const terms = termsOf(pattern);
  const fromInventory = inventory && hostsOfPattern(inventory, pattern);
  const isAllNames = terms.every((term) => named.has(term) || isLocalhost(term));
  if (fromInventory) {
    const isOpen = inventory.unread.length > 0 || mayHaveGrown(terms, inventory, filled);
    // With a `!` term, a group that has grown also excludes more hosts, so no host is certain.
    const hosts = isOpen && terms.some((term) => term.startsWith('!')) ? [] : fromInventory;
    return { hosts, mayHaveOtherHosts: isOpen && !isAllNames };
  }
  if (isAllNames) return { hosts: terms, mayHaveOtherHosts: false };
  // With no inventory, the log itself shows some of the hosts that a pattern chooses.
  const alike = matched.filter(({ play }) => play.pattern && isSameList(play.pattern, pattern));
  const isEveryHost = terms.every((term) => term === 'all' || term === '*');
  const hosts = [
    ...(isEveryHost ? [...named].filter((host) => !isLocalhost(host)) : []),
    ...alike.flatMap(({ batches }) => batches.flatMap((batch) => batch.hostNames())),
  ];
  return { hosts: [...new Set(hosts)], mayHaveOtherHosts: true };
}

/**
 * The hosts of each batch, or null if they are not known. The log does not show its `--limit`, so two extremes are
 * tried: all the play's hosts, and only those that the log names. The batches are known if both give the same division,
 * or if only one of them agrees with the log.
 */
function divide(hosts: string[], { serial, fields }: WrittenPlay, batches: Play[], named: ReadonlySet<string>) {
  const namedOnly = hosts.filter((host) => named.has(host));
  if (serial.length === 0) return batches.map(() => namedOnly);
  const order = fields?.text('order') ?? 'inventory';
  if (!/^(?:reverse_)?(?:inventory|sorted)$/.test(order) || !serial.every((size) => /^\d+%?$/.test(size))) return null;
  const divisions = [hosts, namedOnly]
    .map((all) => (order.endsWith('sorted') ? all.toSorted() : all))
    .map((all) => inBatches(order.startsWith('reverse') ? all.toReversed() : all, serial))
    .filter((all) => batches.every((batch, at) => all[at] && batch.hostNames().every(memberOf(all[at]))))
    .map((all) => all.slice(0, batches.length).map((batch) => batch.filter((host) => named.has(host))));
  const [first = null, second = first] = divisions;
  return JSON.stringify(first) === JSON.stringify(second) ? first : null;
}

function memberOf(hosts: string[]): (host: string) => boolean {
  const members = new Set(hosts);
  return (host) => members.has(host);
}

/** Divides hosts as `serial` does. The last size is repeated until no host is left. */
function inBatches(hosts: string[], serial: string[]): string[][] {
  const batches: string[][] = [];
  for (let start = 0; start < hosts.length; start += batches.at(-1)?.length ?? 0) {
    const size = serial[Math.min(batches.length, serial.length - 1)] ?? '0';
    const count = size.endsWith('%') ? Math.floor((parseInt(size) / 100) * hosts.length) || 1 : Number(size);
    batches.push(hosts.slice(start, count > 0 ? start + count : undefined));
  }
  return batches;
}
