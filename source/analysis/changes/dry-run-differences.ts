import type { JoinedTask } from '../../store/joined.ts';
import type { Outcome } from '../../store/outcome.ts';
import type { Run } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import { addTo } from '../../util/group-by.ts';
import { sortedNames } from '../../util/natural-order.ts';
import type { Pace } from '../../util/pace.ts';
import { fetchBodies } from '../bodies.ts';
import { NO_FILTER, type Filter } from '../filter.ts';
import { withoutHost, withoutTemporaryPaths } from '../normalise.ts';
import { Scope } from '../scope.ts';
import { pairTasks, type TaskPair } from '../task-pairs.ts';
import { changedEntries, holdsChange } from './changed-entries.ts';
import { editsOf, type Edit } from './edits.ts';

// Compares a run's changes with those of the run before it, which is usually its dry run. A change in the earlier run
// is "promised", and a change in the later run is "made".

export const DEVIATION_KINDS = ['differs', 'not-promised', 'not-made'] as const;
export type DeviationKind = (typeof DEVIATION_KINDS)[number];

/** One difference between the two runs in one task, with all the hosts that have the same difference. */
export interface Deviation {
  kind: DeviationKind;
  /** The first host's changed result, from the later run if that run made the change. */
  location: Location;
  file: string | null;
  item: string | null;
  hosts: string[];
  /**
   * The first host's changed lines in the earlier run, as `made` has for the later. Null without a change or a diff.
   */
  promised: string | null;
  made: string | null;
  /** What the task did in the run that lacks the change. Null if the host has no result there. */
  instead: Outcome | null;
  /** True if a diff may belong to another host that printed at the same moment. */
  isUnsure: boolean;
}

export interface DryRunDifferences {
  before: Run;
  after: Run;
  deviations: Deviation[];
  /** How many changes both runs made with the same diff. `uncompared` counts those that have no diff to compare. */
  kept: number;
  uncompared: number;
}

/** One run's side of a task. */
interface Side {
  /** The task's edits, by host and loop item. */
  edits: Map<string, [Edit, ...Edit[]]>;
  outcomes: Map<string, Outcome>;
}

async function sideOf(scope: Scope, task: JoinedTask | null, pace: Pace): Promise<Side> {
  const { run } = scope;
  const results = task ? scope.results(task) : [];
  const changed = results.filter((result) => holdsChange(run.entries, result));
  await fetchBodies(run, changed, pace);
  const edits: Side['edits'] = new Map();
  for (const entry of changed.flatMap((result) => changedEntries(run.entries, result))) {
    for (const edit of task ? await editsOf(task.locationOf(entry)) : [])
      addTo(edits, JSON.stringify([edit.host, edit.label && withoutTemporaryPaths(edit.label)]), edit);
    await pace(0);
  }
  return {
    edits,
    outcomes: new Map(results.map((result) => [run.hostName(result), run.entries.outcome(result)])),
  };
}

/** The lines of these edits' diffs, as one text. Null unless the log shows the whole change. */
function linesOf(edits: Edit[] | undefined, part: 'changed' | 'lines' = 'changed'): string | null {
  const isShown = edits?.every(({ section, isGuess }) => section && section.kind !== 'skipped' && !isGuess);
  return (isShown && edits?.flatMap(({ section }) => section?.[part] ?? []).join('\n')) || null;
}

const fileOf = (edits: Edit[] | undefined) => edits?.find(({ file }) => file !== null)?.file ?? null;

export async function compareChanges(before: Run, after: Run, filter: Filter, pace: Pace): Promise<DryRunDifferences> {
  // The status filter would hide what a host did instead of a change, so it is applied to the deviations at the end.
  const [earlier, later] = [
    new Scope(before, { ...filter, outcomes: null }),
    new Scope(after, { ...filter, outcomes: null }),
  ];
  const differences: DryRunDifferences = { before, after, deviations: [], kept: 0, uncompared: 0 };
  const pairs = pairTasks(before, after);
  for (const [index, [old, current]] of pairs.entries()) {
    const paceHere = () => pace(index / pairs.length);
    await paceHere();
    if (!old?.parts.some((task) => earlier.hasTask(task)) && !current?.parts.some((task) => later.hasTask(task)))
      continue;
    const sides = [await sideOf(earlier, old, paceHere), await sideOf(later, current, paceHere)] as const;
    const alike = new Map<string, [Deviation, ...Deviation[]]>();
    for (const key of new Set(sides.flatMap(({ edits }) => [...edits.keys()]))) {
      const deviation = deviationAt(key, ...sides, differences);
      if (deviation) addTo(alike, likenessOf(deviation), deviation);
      await paceHere();
    }
    for (const same of alike.values()) {
      await paceHere();
      differences.deviations.push({
        ...same[0],
        file: fileOfAll(same),
        hosts: sortedNames(same.flatMap(({ hosts }) => hosts)),
        isUnsure: same.some(({ isUnsure }) => isUnsure),
      });
    }
  }
  const { outcomes } = filter;
  differences.deviations = differences.deviations
    .filter(({ instead }) => !outcomes || outcomes.has('changed') || (instead !== null && outcomes.has(instead)))
    .sort((a, b) => DEVIATION_KINDS.indexOf(a.kind) - DEVIATION_KINDS.indexOf(b.kind));
  return differences;
}

/** The file to show for a group of deviations. If the paths differ, the host's name is replaced by a placeholder. */
function fileOfAll([{ file, hosts }, ...others]: [Deviation, ...Deviation[]]): string | null {
  return file === null || others.every((other) => other.file === file) ? file : withoutHost(file, hosts[0] ?? '');
}

const likenessOf = ({ kind, file, item, promised, made, instead, hosts: [host = ''] }: Deviation) =>
  withoutHost([kind, instead, file, item, promised, made].join('\0'), host);

/** Compares the two runs for one host and item. If both made the same change, adds it to `counts` and returns null. */
function deviationAt(
  key: string,
  earlier: Side,
  later: Side,
  counts: Pick<DryRunDifferences, 'kept' | 'uncompared'>,
): Deviation | null {
  const [old, current] = [earlier.edits.get(key), later.edits.get(key)];
  const [first] = current ?? old ?? [];
  if (!first) return null;
  const { host, label, location } = first;
  const [promised, made] = [linesOf(old), linesOf(current)];
  const [oldFile, file] = [fileOf(old), fileOf(current)];
  const isUnsure = [...(old ?? []), ...(current ?? [])].some((edit) => edit.isUnsure);
  const facts = { location, file: file ?? oldFile, item: label, hosts: [host], promised, made, isUnsure };
  if (!old) return { ...facts, kind: 'not-promised', instead: earlier.outcomes.get(host) ?? null };
  if (!current) return { ...facts, kind: 'not-made', instead: later.outcomes.get(host) ?? null };
  const differ = (a: string | null, b: string | null) =>
    a !== null && b !== null && withoutTemporaryPaths(a) !== withoutTemporaryPaths(b);
  if (differ(promised, made) || differ(oldFile, file)) return { ...facts, kind: 'differs', instead: null };
  counts[promised === null || made === null ? 'uncompared' : 'kept']++;
  return null;
}

const SAMPLED_TASKS = 20;

/**
 * Whether the files that both runs changed had the same content before each run. This suggests that the first was a dry
 * run, which few logs state.
 */
export async function startFromSameContent(pairs: TaskPair[], pace: Pace): Promise<boolean> {
  const startOf = (edits: Edit[] | undefined) => linesOf(edits, 'lines')?.replace(/^\+.*\n?|(?<=^@@ \S+) .*/gm, '');
  const sideFor = (task: JoinedTask) => sideOf(Scope.of(task.run, NO_FILTER), task, pace);
  let [compared, sampled] = [0, 0];
  for (const [old, current] of pairs) {
    if (!old || !current || sampled >= SAMPLED_TASKS) continue;
    const earlier = await sideFor(old);
    if (earlier.edits.size === 0) continue;
    sampled++;
    // With no diff in the earlier run, the later run's results need not be read.
    if (![...earlier.edits.values()].some((edits) => startOf(edits) !== undefined)) continue;
    for (const [key, edits] of (await sideFor(current)).edits) {
      const [first, second] = [startOf(earlier.edits.get(key)), startOf(edits)];
      if (first === undefined || second === undefined) continue;
      if (first.trimEnd() !== second.trimEnd()) return false;
      compared++;
    }
  }
  return compared > 0;
}
