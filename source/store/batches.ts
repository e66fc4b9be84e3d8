import type { Play } from './play.ts';

/** Whether a host has results in both plays. They may be in different runs. */
export function shareHosts(first: Play, second: Play): boolean {
  const namesOf = (play: Play) => [...play.hostIds()].map((host) => play.run.hosts.at(host));
  const hosts = new Set(namesOf(first));
  return namesOf(second).some((host) => hosts.has(host));
}

/** Groups plays into the serial batches of one play: banners in a row with the same name and different hosts. */
export function groupBatches(plays: readonly Play[]): Play[][] {
  const groups: Play[][] = [];
  let seen = new Set<number>();
  for (const [index, play] of plays.entries()) {
    const hasSameName = play.name === plays[index - 1]?.name;
    // Finding a play's hosts takes a pass over its results, which most plays can be spared.
    const hosts = hasSameName || play.name === plays[index + 1]?.name ? [...play.hostIds()] : [];
    if (hasSameName && !hosts.some((host) => seen.has(host))) groups.at(-1)?.push(play);
    else {
      groups.push([play]);
      seen = new Set();
    }
    for (const host of hosts) seen.add(host);
  }
  return groups;
}
