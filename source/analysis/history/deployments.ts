import { commandOf } from '../../diagnosis/command.ts';
import { namedHosts } from '../../diagnosis/recap-check.ts';
import { isLocalhost } from '../../store/plan.ts';
import type { Run } from '../../store/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { sortedNames } from '../../util/natural-order.ts';
import { someOf } from '../../util/words.ts';
import { argumentsOf, shortInventory } from '../run-arguments.ts';

/** Runs of one playbook on the same machines. `label` says how they differ from its other runs, if there are any. */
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

/** Replaces per-job folders with `*`. CI and AWX use a new one each time, such as /builds/4711 or /tmp/awx_812_x7f3. */
const withoutJobFolders = (path: string) => path.replace(/(?<=\/)(?:\d+|[^/]*\d{3}[^/]*|tmp\w{6,})(?=\/)/g, '*');

/** A key for a run's inventories, or for its folder if the command names none. Null if the input shows no command. */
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

/** Splits runs into fleets. Two runs are in the same fleet if they share a host, directly or through other runs. */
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
  // If most runs have hosts of their own, the machines are probably created for each run, so keep the runs together.
  if (named.length < 2 || named.length > (group.runs.length + 1) / 2) return [group];
  return fleets.map(([root, runs]) => ({
    label: root === '' ? 'no host of its own' : `on ${someOf(sortedNames(runs.flatMap(hostsOf)), 2)}`,
    runs,
  }));
}

/** A run's hosts without localhost. Any fleet's playbook can have a play there, so it must not join two fleets. */
const hostsOf = (run: Run) => namedHosts(run).filter((host) => !isLocalhost(host));
