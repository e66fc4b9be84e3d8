import { commandOf } from '../../diagnosis/command.ts';
import { namedHosts } from '../../diagnosis/recap-check.ts';
import { isLocalhost } from '../../store/plan.ts';
import type { Run } from '../../store/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { sortedNames } from '../../util/natural-order.ts';
import { someOf } from '../../util/words.ts';
import { argumentsOf, shortInventory } from '../run-arguments.ts';

/** Runs of one playbook that are for the same machines. `label` says how they differ from the others, if there are any. */
interface Deployment {
  label: string | null;
  runs: Run[];
}

/**
 * Keeps staging apart from production, so that a failure in one does not make the other's task look flaky. Runs stay
 * together unless their inventories or their hosts differ. `areSameDeployment` is too strict for this: it wants proof
 * that two runs are the same, and a CI job that works in a new folder each time never gives that.
 */
export function splitByDeployment(runs: readonly Run[]): Deployment[] {
  const byPlace = groupBy(runs, placeOf);
  const places = [...byPlace.keys()].filter((place) => place !== null);
  const groups: Deployment[] =
    places.length > 1
      ? [...byPlace].map(([place, own]) => ({
          label: place === null ? 'inventory not known' : labelOf(own[0], places),
          runs: own,
        }))
      : [{ label: null, runs: [...runs] }];
  return groups.flatMap((group) => (group.runs.every((run) => placeOf(run) !== null) ? group : splitByHosts(group)));
}

/** CI and AWX work in a new folder each time, such as /builds/4711 or /tmp/awx_812_x7f3, which says nothing of the machines. */
const withoutJobFolders = (path: string) => path.replace(/(?<=\/)(?:\d+|[^/]*\d{3}[^/]*|tmp\w{6,})(?=\/)/g, '*');

/** The inventories, or for a command that names none its folder. Null where the input shows no command. */
function placeOf(run: Run): string | null {
  const { inventories } = argumentsOf(run);
  if (inventories === null) return null;
  return (inventories.length > 0 ? inventories : [`${commandOf(run).folder}/`]).map(withoutJobFolders).join('\n');
}

function labelOf(run: Run, places: readonly string[]): string {
  const shortened = (place: string) =>
    place.endsWith('/') ? 'the default inventory' : place.split('\n').map(shortInventory).join(', ');
  const own = placeOf(run) ?? '';
  const isAmbiguous = places.some((other) => other !== own && shortened(other) === shortened(own));
  return isAmbiguous ? own.replaceAll('\n', ', ') : shortened(own);
}

/** Runs that have no host in common, directly or through other runs, were made on different fleets. */
function splitByHosts(group: Deployment): Deployment[] {
  const parents = new Map<string, string>();
  const rootOf = (host: string) => {
    let root = host;
    while (parents.has(root)) root = parents.get(root) ?? root;
    if (root !== host) parents.set(host, root);
    return root;
  };
  for (const run of group.runs) {
    const [first = '', ...others] = new Set(hostsOf(run).map(rootOf));
    for (const other of others) parents.set(other, first);
  }
  const fleetOf = (run: Run) => rootOf(hostsOf(run)[0] ?? '');
  const fleets = [...groupBy(group.runs, fleetOf)];
  const named = fleets.filter(([root]) => root !== '');
  // Where most runs have hosts of their own, the machines are made anew for each run.
  if (named.length < 2 || named.length > (group.runs.length + 1) / 2) return [group];
  return fleets.map(([root, runs]) => ({
    label: root === '' ? 'no host of its own' : `on ${someOf(sortedNames(runs.flatMap(hostsOf)), 2)}`,
    runs,
  }));
}

/** Any fleet's playbook can have a play on localhost, so that host does not tie two fleets together. */
const hostsOf = (run: Run) => namedHosts(run).filter((host) => !isLocalhost(host));
