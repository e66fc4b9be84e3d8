import { basename, resolve } from 'node:path';
import { namedHosts } from '../../diagnosis/recap-check.ts';
import { isLocalhost, type Plan, type PlannedPlay, type Script } from '../../store/plan.ts';
import { UNKNOWN_HOST, type Run } from '../../store/run.ts';
import type { Pace } from '../../util/pace.ts';
import { someOf } from '../../util/words.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { hostsOfPattern, termsOf } from '../inventory/patterns.ts';
import { mayHoldName } from '../names.ts';
import type { Project } from '../project.ts';
import { fitPlaybook, readLaterPlays, type Fit, type FittedPlay, type Fitting } from './fit.ts';
import { mayHaveGrown, membersOf, type HostFacts } from './members.ts';

// Finds the playbook that a run was made with. Several may fit, and then only what they agree on is known.

const IN_ROLE = /\/roles\/.+\/(?:tasks|handlers|meta)\//;
const LIST_START = /^(?:[ \t]*(?:#.*|---.*|%.*)?\n)*[ \t]*[-[]/;

/**
 * Returns the run's plan, or null, with sentences on what did not match. If no playbook even starts like the run, no
 * sentence mentions one.
 */
export async function findPlan(project: Project, run: Run, given: Inventory | null, pace: Pace) {
  const fits: Fit[] = [];
  const fitting: Fitting = { project, run, pace, playMatches: new Map() };
  for (const path of await candidatesFor(project, run)) {
    const fit = await fitPlaybook(path, fitting);
    if (fit) fits.push(fit);
  }
  const filled = [...new Set(fits.flatMap(({ steps }) => [...steps.values()].flatMap(([step]) => step.fills)))];
  const named = new Set(namedHosts(run).filter((host) => host !== UNKNOWN_HOST));
  const unknownHosts = filled.includes('all')
    ? []
    : [...named].filter((host) => !isLocalhost(host) && !given?.hostVariables.has(host));
  const isOwn = given !== null && (unknownHosts.length === 0 || given.unread.length > 0);
  let inventory = isOwn ? given : null;
  const mismatches = [
    ...(given && !isOwn
      ? [`The inventory lacks ${someOf(unknownHosts, 3)}, so it is not taken to be this run's.`]
      : []),
    ...(given?.unread ?? []).map(
      (path) => `Only Ansible can read ${project.nameOf(path)}, so the inventory may have more hosts.`,
    ),
  ];

  let best = bestOf(fits);
  if (given && inventory && given.unread.length === 0) {
    const inventoryMismatches = best.map((fit) => inventoryMismatchOf(fit, given, filled));
    if (inventoryMismatches.includes(null)) best = best.filter((_, index) => inventoryMismatches[index] === null);
    else if (inventoryMismatches[0]) [inventory, mismatches[0]] = [null, inventoryMismatches[0]];
  }
  const [first] = best;
  if (!first) return { plan: null, mismatches };
  const playbooks = best.map(({ playbook }) => project.nameOf(playbook));
  const changed = first.mismatches.map((mismatch) => `${playbooks[0]} ${mismatch}`);
  if (first.plays.length === 0) return { plan: null, mismatches: [...mismatches, ...changed] };
  const several = `${someOf(playbooks, 3)} all fit the log, and it does not say which was run.`;
  if (best.length > 1 && new Set(best.map(signatureOf)).size > 1)
    return { plan: null, mismatches: [...mismatches, several] };

  await pace(1);
  await readLaterPlays(first, fitting);
  const plays = mergePlays(best, { run, named, inventory, filled });
  const plan: Plan = { root: project.root, playbooks, plays, steps: mergeSteps(first, best) };
  return { plan, mismatches: [...mismatches, ...changed, ...(plays.every(({ isSure }) => isSure) ? [] : [several])] };
}

/** The playbooks that the run may have used. A log seldom names its playbook, so they are found by their first play. */
async function candidatesFor(project: Project, { plays: [play], playbook, isAdHoc, record }: Run): Promise<string[]> {
  const name = play?.name;
  if (!name || isAdHoc) return [];
  // A recording gives its playbook's path, relative to the project's root.
  const recorded = record && playbook && resolve(project.root, playbook);
  if (recorded && (await project.yaml(recorded))) return [recorded];
  const file = playbook && /\.ya?ml$/.test(playbook) ? basename(playbook) : null;
  return project.once(JSON.stringify(['playbooks', name, file]), async () => {
    const paths = (await project.paths()).filter((path) => !IN_ROLE.test(path) && (!file || basename(path) === file));
    const mayHold = mayHoldName(name);
    const mayStartSo = (text: string) =>
      /import_playbook|^- +include:/m.test(text) ||
      (text.includes('hosts') && (mayHold(text) || /hosts:\s.*\{\{/.test(text)));
    return project.search(paths, (text) => LIST_START.test(text) && mayStartSo(text));
  });
}

function bestOf(fits: Fit[]): Fit[] {
  const faultsOf = ({ plays, mismatches }: Fit) => (plays.length === 0 ? Infinity : mismatches.length);
  const fewest = Math.min(...fits.map(faultsOf));
  return fits.filter((fit) => faultsOf(fit) === fewest);
}

/** A sentence about a host that ran a play although this inventory does not put it in that play. Null if none did. */
function inventoryMismatchOf({ plays }: Fit, inventory: Inventory, filled: string[]): string | null {
  for (const { play, batches } of plays) {
    const hosts = play.pattern && batches.length > 0 && hostsOfPattern(inventory, play.pattern);
    if (!hosts || mayHaveGrown(termsOf(play.pattern ?? []), inventory, filled)) continue;
    const members = new Set([...hosts, UNKNOWN_HOST]);
    const outsider = batches.flatMap((batch) => batch.hostNames()).find((host) => !members.has(host));
    if (outsider !== undefined)
      return `By the inventory, "${play.name}" is not for ${outsider}, which ran it. So the inventory is not taken to be this run's.`;
  }
  return null;
}

/** A text that is equal for two playbooks if their started plays agree on all that the diagnosis depends on. */
function signatureOf({ plays }: Fit): string {
  const ofScript = ({ steps, handlers, forcesHandlers, maxFailPercentage }: Script) => [
    [...steps, ...handlers].map((step) => [
      step.name,
      step.notify,
      step.listen,
      step.isFatal,
      step.isRunOnce,
      step.guard,
    ]),
    forcesHandlers,
    maxFailPercentage,
  ];
  const started = plays.filter(({ batches }) => batches.length > 0);
  return JSON.stringify(started.map(({ play, script }) => [play.pattern, play.serial, script && ofScript(script)]));
}

/** Gives each task all the steps that any of the fitting playbooks has for it. */
function mergeSteps({ steps }: Fit, fits: Fit[]): Plan['steps'] {
  for (const [task, own] of fits.length > 1 ? steps : []) {
    const others = new Set(fits.flatMap((fit) => fit.steps.get(task) ?? []).filter((step) => !own.includes(step)));
    steps.set(task, [...own, ...others]);
  }
  return steps;
}

function mergePlays(fits: Fit[], facts: Omit<HostFacts, 'matched'>): PlannedPlay[] {
  const matched = fits[0]?.plays ?? [];
  const keyOf = ({ play }: FittedPlay) => JSON.stringify([play.name, play.pattern]);
  const laterPlays = fits.map(({ plays }) => plays.filter(({ batches }) => batches.length === 0));
  const keys = laterPlays.map((plays) => new Set(plays.map(keyOf)));
  const later = new Map(laterPlays.flat().map((play) => [keyOf(play), play]));
  return [...matched.filter(({ batches }) => batches.length > 0), ...later.values()].map((fitted, index) => {
    const { play, batches, script, laterSteps, expected } = fitted;
    const variablesOf = (each?: Script | null) => JSON.stringify([each?.variables, each?.variableFiles, each?.folder]);
    const hasOwnVariables = fits.every(({ plays }) => variablesOf(plays[index]?.script) === variablesOf(script));
    const isSure = batches.length > 0 || keys.every((own) => own.has(keyOf(fitted)));
    const members = membersOf(fitted, { ...facts, matched });
    const shared =
      script && (hasOwnVariables ? script : { ...script, variables: [], variableFiles: [], hidesVariables: true });
    return {
      name: play.name,
      batches,
      isSerial: play.serial.length > 0,
      script: shared,
      laterSteps,
      expected,
      isSure,
      ...members,
    };
  });
}
