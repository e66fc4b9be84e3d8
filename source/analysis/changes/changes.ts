import type { JoinedTask } from '../../store/joined.ts';
import { groupBy } from '../../util/group-by.ts';
import type { Pace } from '../../util/pace.ts';
import { fetchBodies } from '../bodies.ts';
import { sortedNames } from '../../util/natural-order.ts';
import { inSlices } from '../../util/incremental.ts';
import type { Scope } from '../scope.ts';
import { changedEntries, holdsChange } from './changed-entries.ts';
import { editsOf, type Edit } from './edits.ts';
import { HostNameNormaliser } from './host-name-normaliser.ts';
import { variantsOf, type Variant } from './variants.ts';

/** What one task did to one file, on all hosts. */
export interface FileChange {
  task: JoinedTask;
  /** The file's path, with `<host>` where each host has its own name in it. Null if the log names no file. */
  file: string | null;
  /** True if `file` is the source of a new file, because the log does not give the destination. */
  isSource: boolean;
  hostCount: number;
  /** The groups of hosts that had the same change, the rarest first. */
  variants: Variant[];
  /** The hosts whose diffs may have been swapped, because they were printed at the same moment. */
  unsureHosts: string[];
}

/** What the run changed, or would change in check mode, in the order of its tasks. */
export async function findChanges(scope: Scope, pace: Pace): Promise<FileChange[]> {
  const { entries } = scope.run;
  const tasks = scope.tasks().map((task) => ({
    task,
    results: scope.results(task).filter((result) => holdsChange(entries, result)),
  }));
  const all = tasks.flatMap(({ results }) => results);
  await fetchBodies(scope.run, all, pace);

  const changes: FileChange[] = [];
  let done = 0;
  for (const { task, results } of tasks) {
    const edits: Edit[] = [];
    for (const result of results) {
      for (const entry of changedEntries(entries, result)) {
        for (const edit of await editsOf(task.locationOf(entry))) edits.push(edit);
        await pace(done / all.length);
      }
      done++;
    }
    for (const [name, own] of groupByFile(edits)) {
      const variants = await inSlices(variantsOf(own), () => pace(done / all.length));
      changes.push(changeOf(task, name, own, variants));
    }
  }
  return changes;
}

function groupByFile(edits: Edit[]): Map<string | null, [Edit, ...Edit[]]> {
  const names = new HostNameNormaliser();
  for (const { file, host } of edits) if (file !== null) names.note(file, host);
  const files = edits.map(({ file, host }) => file && names.comparable(file, host));

  // The diff of a new file does not name it, but the same task and item may name it on hosts that already had the file.
  const filesByLabel = new Map<string | null, Set<string>>();
  for (const [index, { label }] of edits.entries()) {
    const file = files[index];
    if (file) filesByLabel.set(label, (filesByLabel.get(label) ?? new Set<string>()).add(file));
  }
  return groupBy(edits, ({ label, section }, index) => {
    const known = section?.kind === 'free' ? undefined : filesByLabel.get(label);
    const [onlyFile] = known?.size === 1 ? known : [];
    return files[index] ?? onlyFile ?? section?.source ?? null;
  });
}

function changeOf(task: JoinedTask, name: string | null, edits: [Edit, ...Edit[]], variants: Variant[]): FileChange {
  const [{ file: firstPath }] = edits;
  const unsure = edits.flatMap(({ host, isUnsure }) => (isUnsure ? [host] : []));
  return {
    task,
    file: firstPath !== null && edits.every(({ file }) => file === firstPath) ? firstPath : name,
    isSource: name !== null && edits.every(({ file, section }) => file === null && section?.source === name),
    hostCount: variants.reduce((sum, { hosts }) => sum + hosts.length, 0),
    variants,
    unsureHosts: sortedNames(unsure),
  };
}

/** The hosts that have a result for the task but did not get this change. */
export function untouchedHosts(scope: Scope, { task, variants }: FileChange): string[] {
  const touched = new Set(variants.flatMap(({ hosts }) => hosts));
  const hosts = scope.results(task).map((result) => scope.run.hostName(result));
  return sortedNames(hosts.filter((host) => !touched.has(host)));
}

/**
 * Sorts the files on which hosts differ to the front, starting with those where the smallest share of hosts differs.
 */
export function oddOnesFirst(changes: readonly FileChange[]): FileChange[] {
  const oddShare = ({ variants, hostCount }: FileChange) =>
    variants.length > 1 ? 1 - (variants.at(-1)?.hosts.length ?? 0) / hostCount : 1;
  const oddLines = ({ variants }: FileChange) => variants[0]?.extra.filter((line) => line.startsWith('-')).length ?? 0;
  return changes.toSorted((a, b) => oddShare(a) - oddShare(b) || oddLines(b) - oddLines(a));
}
