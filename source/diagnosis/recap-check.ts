import { Flag } from '../store/entries.ts';
import { OUTCOMES, SEVERITY } from '../store/outcome.ts';
import { COUNTERS, perRevision, type Counter, type Recap, type RecapRow, type Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { countsIgnoredChanges, mostExtraCounts } from './ending/versions.ts';

export interface Mismatch {
  host: string;
  /** The recap's count minus the count from the results, for each counter that differs. */
  gaps: Partial<Record<Counter, number>>;
}

export interface RecapCheck {
  /** True if there is no mismatch, and no unread line that could hide one. */
  agrees: boolean;
  mismatches: Mismatch[];
  /** True if the log has results that the recap does not count. */
  hasExcess: boolean;
  /** The likely reason for the mismatches. */
  reason: string;
  /** The reason in two or three words. */
  brief: string;
  /** Set if Ansible's own settings or behaviour explain the mismatches, so that nothing is wrong with the log. */
  isHidden?: true;
}

/** Each host has one slot for each outcome, followed by these extra slots that Ansible's counting rules need. */
const CHANGED_IGNORED = OUTCOMES.length;
const MAYBE_UNCOUNTED = CHANGED_IGNORED + 1;
const MAYBE_META = CHANGED_IGNORED + 2;
const SLOTS = CHANGED_IGNORED + 3;

export const hasFailed = (row: RecapRow): boolean => Boolean(row.failed) || Boolean(row.unreachable);

/** The counts of `recap` minus those of `earlier`. Null if `recap` cannot include `earlier`. */
export function subtractRecap(recap: Recap, earlier: Recap): Recap | null {
  if ([...earlier.keys()].some((host) => !recap.has(host))) return null;
  const rest = new Map<string, RecapRow>();
  for (const [host, row] of recap) {
    const counters = COUNTERS.filter((counter) => row[counter] !== undefined);
    const counts = counters.map((counter) => (row[counter] ?? 0) - (earlier.get(host)?.[counter] ?? 0));
    if (counts.some((count) => count < 0)) return null;
    if (counts.some(Boolean)) rest.set(host, Object.fromEntries(counters.map((counter, at) => [counter, counts[at]])));
  }
  return rest;
}

/** The part of the recap that counts this run, without the same command's earlier playbooks. */
export const ownRecap = perRevision(({ recap, earlierRecap }) =>
  recap && earlierRecap ? (subtractRecap(recap, earlierRecap) ?? recap) : recap,
);

/** Every host that has a result or a row in the recap. */
export const namedHosts = perRevision((run): string[] => [
  ...new Set([...run.hosts.all, ...(ownRecap(run)?.keys() ?? [])]),
]);

/** Sums the results as Ansible does and compares them with its recap, which is an independent check of the reader. */
export const checkRecap = perRevision((run): RecapCheck | null => {
  const recap = ownRecap(run);
  if (!recap) return null;
  const sums = sumByHost(run);
  const mismatches: Mismatch[] = [];
  for (const host of new Set([...recap.keys(), ...run.hosts.all])) {
    const id = run.hosts.find(host);
    const gaps = gapsOf(recap.get(host), (slot) => (id === undefined ? 0 : (sums[id * SLOTS + slot] ?? 0)));
    if (Object.keys(gaps).length > 0) mismatches.push({ host, gaps });
  }
  const hasExcess = mismatches.some(({ gaps }) => Object.values(gaps).some((gap) => gap < 0));
  return { agrees: mismatches.length + run.unread.length === 0, mismatches, hasExcess, ...explain(run, mismatches) };
});

/**
 * Whether a task may be a meta task, whose "skipping" the recap does not count. In a text log, the only sign is that
 * each host gets its own banner.
 */
export const mayBeMeta = (task: Task): boolean =>
  task.run.entries.next(task.firstResult) === 0 || /(?:^|\.)meta$/.test(task.action ?? '');

function sumByHost(run: Run): Uint32Array {
  const { entries } = run;
  const sums = new Uint32Array(run.hosts.all.length * SLOTS);
  const count = (index: number) => (sums[index] = (sums[index] ?? 0) + 1);
  for (const task of run.tasks()) {
    const isMeta = mayBeMeta(task);
    for (let result = task.firstResult; result; result = entries.next(result)) {
      const row = entries.host(result) * SLOTS;
      const severity = entries.severity(result);
      count(row + severity);
      if (severity === SEVERITY.ignored && entries.has(result, Flag.changed)) count(row + CHANGED_IGNORED);
      if (severity === SEVERITY.ok && entries.has(result, Flag.maybeUncounted)) count(row + MAYBE_UNCOUNTED);
      if (isMeta && severity === SEVERITY.skipped) count(row + MAYBE_META);
    }
  }
  return sums;
}

function gapsOf(row: RecapRow | undefined, sum: (slot: number) => number): Mismatch['gaps'] {
  const ours: Record<Counter, number> = {
    ok: sum(SEVERITY.ok) + sum(SEVERITY.changed) + sum(SEVERITY.ignored),
    changed: sum(SEVERITY.changed) + sum(CHANGED_IGNORED),
    unreachable: sum(SEVERITY.unreachable),
    failed: sum(SEVERITY.failed),
    skipped: sum(SEVERITY.skipped),
    rescued: sum(SEVERITY.rescued),
    ignored: sum(SEVERITY.ignored),
  };
  const uncountedChanges = countsIgnoredChanges(row) ? 0 : sum(CHANGED_IGNORED);
  const mayLack: RecapRow = { ok: sum(MAYBE_UNCOUNTED), skipped: sum(MAYBE_META), changed: uncountedChanges };
  const mayAdd = mostExtraCounts(ours);
  const gaps: Mismatch['gaps'] = {};
  for (const counter of COUNTERS) {
    const printed = row ? row[counter] : 0;
    if (printed === undefined) continue;
    const gap = printed - ours[counter];
    if (gap < -(mayLack[counter] ?? 0) || gap > (mayAdd[counter] ?? 0)) gaps[counter] = gap;
  }
  return gaps;
}

function explain(run: Run, mismatches: Mismatch[]): Pick<RecapCheck, 'reason' | 'brief' | 'isHidden'> {
  const gaps = mismatches.flatMap((mismatch) => Object.entries(mismatch.gaps));
  const only = (...counters: string[]) => gaps.every(([counter, gap]) => gap > 0 && counters.includes(counter));
  if (run.unread[0]) return { brief: 'lines unread', reason: `line ${run.unread[0].line} could not be read` };
  if (mismatches.some(({ host }) => !run.recap?.has(host))) {
    return { brief: 'rows missing', reason: 'the recap lacks some hosts, so it is cut off or belongs to another run' };
  }
  if (run.record?.hasRedo)
    return { isHidden: true, brief: 'task redone', reason: 'Ansible miscounts a task that was redone in its debugger' };
  if (gaps.some(([, gap]) => gap < 0)) {
    return {
      brief: 'extra results',
      reason: 'the log has results that the recap does not count: lines are repeated, or runs are mixed',
    };
  }
  const hasStart = typeof run.plays[0]?.name === 'string';
  if (hasStart && run.omissions) return { brief: 'not all printed', reason: run.omissions };
  if (hasStart && only('skipped')) {
    return {
      isHidden: true,
      brief: 'skipped hidden',
      reason: 'skipped results are not printed (display_skipped_hosts is off, or a loop was empty)',
    };
  }
  if (hasStart && only('ok', 'skipped') && mayHideIncludes(run, mismatches)) {
    return {
      isHidden: true,
      brief: 'includes hidden',
      reason: 'included files are not printed (display_included_hosts is off)',
    };
  }
  if (hasStart && only('ok', 'skipped')) {
    return { brief: 'ok hidden', reason: 'ok results are not printed (display_ok_hosts is off), or lines are missing' };
  }
  // A result that was missing would leave a gap in `ok` too.
  if (only('changed')) {
    return {
      brief: 'changes hidden',
      reason:
        "a loop item is missing, or a change is printed as ok (Ansible 2.7 to 2.9 do this for a debug task's items)",
    };
  }
  return { brief: 'lines missing', reason: 'lines are missing: the log is cut, or is an excerpt' };
}

/**
 * Whether hidden includes can explain the mismatches. Each leaves a banner with no results except skips, and counts as
 * ok in the recap, while ordinary ok results are still shown.
 */
function mayHideIncludes(run: Run, mismatches: Mismatch[]): boolean {
  const { entries } = run;
  const has = (task: Task, isWanted: (result: number) => boolean) => task.results().some(isWanted);
  const tasks = run.tasks();
  if (tasks.some((task) => has(task, (result) => entries.has(result, Flag.include)))) return false;
  const bare = tasks.filter((task) => !has(task, (result) => entries.status(result) !== 'skipped')).length;
  const showsOk = tasks.some((task) => has(task, (result) => entries.status(result) === 'ok'));
  return showsOk && mismatches.every(({ gaps }) => (gaps.ok ?? 0) <= bare);
}

/** Describes how far the recap's counts are above those from the results, such as "ok +3, skipped +1". */
export function describeGaps({ gaps }: Mismatch): string {
  return Object.entries(gaps)
    .map(([counter, gap]) => `${counter} ${gap > 0 ? '+' : ''}${gap}`)
    .join(', ');
}

export const describeHidden = ({ reason }: RecapCheck): string =>
  `The results add up to Ansible's recap, except that ${reason}.`;
