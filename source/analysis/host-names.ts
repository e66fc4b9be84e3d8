import type { Entry } from '../store/entries.ts';
import type { Names } from '../store/names.ts';
import { hostLabel, type Run } from '../store/run.ts';
import { sortNaturally } from '../util/natural-order.ts';
import { someOf } from '../util/words.ts';

/** Caches a function of a run's hosts, and computes it again only when hosts have been added. */
function perHosts<T>(compute: (hosts: readonly string[]) => T): (run: Run) => T {
  const cache = new WeakMap<Names, { count: number; value: T }>();
  return ({ hosts }) => {
    let known = cache.get(hosts);
    if (known?.count !== hosts.all.length)
      cache.set(hosts, (known = { count: hosts.all.length, value: compute(hosts.all) }));
    return known.value;
  };
}

/** Each host's position in the natural order of names (web2 before web10), indexed by host id. */
export const hostRanks = perHosts((hosts) => {
  const ranks = new Uint32Array(hosts.length);
  const ids = sortNaturally([...hosts.keys()], (id) => hosts[id] ?? '');
  for (const [rank, id] of ids.entries()) ranks[id] = rank;
  return ranks;
});

/** Results in the natural order of their hosts. */
export function byHost<T extends { entry: Entry }>(run: Run, results: readonly T[]): T[] {
  const ranks = hostRanks(run);
  const rankOf = ({ entry }: T) => ranks[run.entries.host(entry)] ?? 0;
  return results.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** The domain that all of a run's dotted host names share, such as `.compute-1.amazonaws.com`. */
const sharedDomain = perHosts((hosts) => {
  const dotted = hosts.filter((host) => /\.[a-z][^.]*$/i.test(host));
  let domain = dotted[0]?.replace(/^[^.]*/, '') ?? '';
  for (const host of dotted) while (!host.endsWith(domain)) domain = domain.replace(/^\.[^.]*/, '');
  return domain;
});

/** A host's name without the domain that it shares with the others. */
export function shortHost(run: Run, host: string): string {
  const domain = sharedDomain(run);
  return hostLabel(domain && host.endsWith(domain) ? host.slice(0, -domain.length) : host);
}

/** Lists hosts by their short names in natural order, such as "web1, web2 and 3 more". */
export function someHosts(run: Run, hosts: readonly string[], most: number): string {
  const ranks = hostRanks(run);
  const rankOf = (host: string) => ranks[run.hosts.find(host) ?? -1];
  // Use the cached ranks if possible, since sorting thousands of names for each frame is noticeably slow.
  const sorted = hosts.every((host) => rankOf(host) !== undefined)
    ? hosts.toSorted((a, b) => (rankOf(a) ?? 0) - (rankOf(b) ?? 0))
    : sortNaturally(hosts, (host) => host);
  return someOf(
    sorted.map((host) => shortHost(run, host)),
    most,
  );
}
