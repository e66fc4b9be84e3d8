import { posix } from 'node:path';
import { HIDDEN, SECRET } from '../store/record.ts';
import { perRevision, type Run } from '../store/run.ts';
import { CUT, shellCommands } from '../util/shell.ts';
import { isAssignment, withVariables, UNTOUCHED_SHELL } from '../util/shell-state.ts';
import { commandOf, inventoriesOf } from './command.ts';

// Decides whether two runs are for the same machines. Staging and production often have the same playbook and even the
// same host names, so the answer is yes only if the two commands agree in everything that the input shows.

/** Whether a value is unknown because the recording hid it, it came from a pipe, or it was cut off. */
const isWithheld = (text: string) =>
  [HIDDEN, SECRET, CUT].some((mark) => text.includes(mark)) || /\/dev\/(?:fd\/|stdin)/.test(text);

/** Whether a value in an echoed command was masked, or had yet to be expanded by a shell or a CI system. */
const isUnfilled = (text: string) => /\$[\w{(]|<\(|`|\*{3}|\[MASKED\]/i.test(text);

/**
 * Environment variables that cannot select other machines. ANSIBLE_INVENTORY can, but it is compared as an inventory.
 */
const HARMLESS_VARIABLE = /^(?:ANSIBLE_(?!CONFIG$)|PYTHON|LC_|(?:PATH|LANG|TERM|NO_COLOR|FORCE_COLOR|PY_COLORS)$)/;

/** Comparison keys that are equal for two runs with the same target. */
interface Target {
  /** The folder, inventories and variables, as written in the command. Null if any of them is not shown. */
  written: string | null;
  /** The folder, inventories and variables, as Ansible resolved them. Only a recording has this. */
  resolved: string | null;
  playbooks: string;
}

const targetOf = perRevision((run): Target => {
  const { folder, variables, options, launcher } = commandOf(run);
  const pathOf = (path: string) => (/^[/~]/.test(path) ? posix.join(path, '.') : posix.join(folder, path, '.'));
  const inventories = inventoriesOf(commandOf(run));
  const [extra, operands] = [options?.valuesOf('extra-vars') ?? [], options?.operands ?? []];
  const environment = Object.entries(variables).filter(([name]) => !HARMLESS_VARIABLE.test(name));
  const isUnknown = [folder, ...launcher, ...inventories, ...extra, ...operands, ...environment.flat()].some(
    (text) => isWithheld(text) || (!run.record && isUnfilled(text)),
  );
  const written = [options !== null, folder, launcher, inventories.map(pathOf), sorted(environment), merged(extra)];
  const target = run.record?.invocation.target;
  return {
    written: isUnknown ? null : JSON.stringify(written),
    resolved: target ? JSON.stringify([folder, target.inventories, target.variablesDigest]) : null,
    playbooks: JSON.stringify(operands.map(pathOf)),
  };
});

const sorted = (pairs: [string, string][]) => pairs.sort(([a], [b]) => (a < b ? -1 : 1));

/**
 * Normalises extra variables, so that `-e a=1 -e b=2` equals `-e 'b=2 a=1'`. They are left as they are if a file or
 * JSON is among them, since the order can then matter.
 */
function merged(extra: string[]): unknown {
  const isPlain = extra.every((text) => /^[\w=.,:/@+\s-]*$/.test(text));
  const words = extra.flatMap((text) => shellCommands(text).flat());
  return isPlain && words.every(isAssignment)
    ? sorted(Object.entries(withVariables(UNTOUCHED_SHELL, words).variables))
    : extra;
}

/**
 * Whether two runs have the same folder, inventories and extra variables. Two logs that show no command count as the
 * same.
 */
export function haveSameTarget(a: Run, b: Run): boolean {
  const [first, second] = [targetOf(a), targetOf(b)];
  if (first.resolved !== null && second.resolved !== null) return first.resolved === second.resolved;
  return first.written !== null && first.written === second.written;
}

/** Whether two runs have the same target and the same playbooks. The limit, the tags and the verbosity may differ. */
export const areSameDeployment = (a: Run, b: Run): boolean =>
  haveSameTarget(a, b) && targetOf(a).playbooks === targetOf(b).playbooks && !areOtherPlaybooks(a, b);

/** A key that is equal for all recorded runs of one deployment. Null for a log, and if the inventory is not known. */
export const deploymentOf = perRevision((run): string | null => {
  const { folder, playbooks = [], realInventories } = run.record?.invocation ?? {};
  if (!folder) return null;
  // An inventory with a comma in it is a list of hosts.
  const pathOf = (path: string) => (path.includes(',') ? path : posix.resolve(folder, path));
  // The oldest recordings have no `realInventories`, so take the inventories from the command.
  const inventories = realInventories ?? inventoriesOf(commandOf(run)).map(pathOf);
  if (!realInventories && inventories.length === 0) return null;
  return JSON.stringify([folder, playbooks.map((path) => posix.resolve(folder, path)), inventories]);
});

/** Whether the log shows that two runs are of different playbooks: by their files, or else by their first plays. */
function areOtherPlaybooks(a: Run, b: Run): boolean {
  if (a.playbook === null || b.playbook === null) {
    const [first, second] = [a.plays[0]?.name, b.plays[0]?.name];
    return Boolean(first && second && first !== second);
  }
  const [first = '', second = ''] = [a.playbook, b.playbook].map((path) => `/${path.replace(/^\.?\//, '')}`);
  return !first.endsWith(second) && !second.endsWith(first);
}
