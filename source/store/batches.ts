import type { Play } from './play.ts';

export const GATHERING_FACTS = 'Gathering Facts';

/** Whether any host has results in both plays. The plays may be in different runs. */
export function shareHosts(first: Play, second: Play): boolean {
  const hosts = new Set(first.hostNames());
  return second.hostNames().some((host) => hosts.has(host));
}

interface Group {
  batches: [Play, ...Play[]];
  hosts: Set<number>;
  names: Set<string>;
}

/**
 * Groups the plays that are serial batches of the same play. Ansible prints a PLAY banner for each batch and does not
 * mark it as one. Consecutive plays therefore count as batches if they have the same name, no host in common, and some
 * task name in common.
 */
export function groupBatches(plays: readonly Play[]): [Play, ...Play[]][] {
  const groups: Group[] = [];
  for (const [index, play] of plays.entries()) {
    const hasSameName = play.name === plays[index - 1]?.name;
    // Finding a play's hosts takes a pass over its results, so it is done only if a neighbour has the same name.
    const mayBeBatch = hasSameName || play.name === plays[index + 1]?.name;
    const [hosts, names] = mayBeBatch ? [[...play.hostIds()], distinctiveNames(play)] : [[], []];
    let group = groups.at(-1);
    if (group && hasSameName && isNextBatch(group, play, hosts, names)) group.batches.push(play);
    else groups.push((group = { batches: [play], hosts: new Set(), names: new Set() }));
    for (const host of hosts) group.hosts.add(host);
    for (const name of names) group.names.add(name);
  }
  // If none of the banners has a result under it, nothing shows that they are batches.
  return groups.flatMap(({ batches, hosts }) => (hosts.size > 0 ? [batches] : batches.map((play): [Play] => [play])));
}

/** The task names by which a play can be recognised. Fact gathering is left out, since any play may have it. */
const distinctiveNames = ({ tasks }: Play) =>
  tasks.flatMap(({ name }) => (name && name !== GATHERING_FACTS ? [name] : []));

function isNextBatch(group: Group, play: Play, hosts: number[], names: string[]): boolean {
  if (play.hasNoHosts || group.batches[0].hasNoHosts || hosts.some((host) => group.hosts.has(host))) return false;
  return names.length === 0 || group.names.size === 0 || names.some((name) => group.names.has(name));
}
