import { joinedPlays, type JoinedTask } from '../../store/joined.ts';
import type { Names } from '../../store/names.ts';
import { SEVERITY } from '../../store/outcome.ts';
import type { Run } from '../../store/run.ts';
import { inTimeOrder } from '../../store/time-order.ts';
import { align } from '../../util/align.ts';
import type { Pace } from '../../util/pace.ts';
import { inSlices, type Incremental } from '../../util/incremental.ts';
import type { Filter } from '../filter.ts';
import { FuzzyIndex } from '../fuzzy.ts';
import { missingHosts, missingRuns } from './absences.ts';
import { columnsOf, resultsIn, type RunColumn } from './columns.ts';
import { findingsOf } from './findings.ts';
import { FINDING_KINDS, isStale, type Finding, type History, type PlaybookHistory, type TaskHistory } from './model.ts';
import { groupByPlaybook } from './playbooks.ts';
import { NOT_REACHED, trailOf } from './trail.ts';

/**
 * What each task did in each of these runs, and what stands out. The history is computed each time, and is never
 * stored.
 */
export async function findHistory(runs: readonly Run[], filter: Filter, pace: Pace): Promise<History> {
  const history: History = { playbooks: [], findings: [] };
  let done = 0;
  for (const { name, title, runs: own } of groupByPlaybook(inTimeOrder(runs))) {
    // The first half of the work is to join each run's batches, and the second to follow each task.
    const paceWithin = (fraction: number) => pace((done + fraction * own.length) / runs.length);
    const sequences = [];
    for (const [index, run] of own.entries()) {
      sequences.push(namedTasksOf(run));
      await paceWithin(index / own.length / 2);
    }
    const { columns, hosts } = await inSlices(columnsOf(own, filter.hosts), () => paceWithin(1 / 2));
    const playbook: PlaybookHistory = { name, title, runs: own, columns, tasks: [] };
    const rows = matching(align(sequences, keyOf), filter.search);
    const indexOf = new Map(own.map((run, index) => [run, index]));
    for (const [index, row] of rows.entries()) {
      const tasks: (JoinedTask | undefined)[] = own.map(() => undefined);
      for (const task of row) tasks[indexOf.get(task.run) ?? 0] = task;
      const paceHere = () => paceWithin((1 + index / rows.length) / 2);
      history.findings.push(...(await inSlices(follow(playbook, tasks, hosts, filter), paceHere)));
      await paceHere();
    }
    const isNarrowed = filter.hosts ?? filter.outcomes ?? filter.search;
    if (playbook.tasks.length > 0 || isNarrowed === null) history.playbooks.push(playbook);
    // Ad-hoc commands have neither hosts nor a schedule in common.
    if (playbook.tasks.length > 0 && !filter.outcomes && filter.search === null)
      history.findings.push(
        ...(await inSlices(missingHosts(playbook, hosts), () => paceWithin(1))),
        ...missingRuns(playbook).reverse(),
      );
    done += own.length;
  }
  history.findings.sort((a, b) => rankOf(a) - rankOf(b) || Number(b.isCurrent) - Number(a.isCurrent));
  return history;
}

/**
 * The sort order of a finding. Stale failures go last, since a long history has many and they would bury current ones.
 */
const rankOf = (finding: Finding) => (isStale(finding) ? FINDING_KINDS.length : FINDING_KINDS.indexOf(finding.kind));

/**
 * A run's tasks that have a name. Unnamed tasks, such as ad-hoc commands, cannot be matched from one run to another.
 */
function namedTasksOf(run: Run): JoinedTask[] {
  return joinedPlays(run).flatMap((play) => play.tasks.filter(({ name }) => name !== null));
}

const keyOf = ({ first }: JoinedTask) => `${first.play.name}\n${first.isHandler} ${first.name}`;

function matching(rows: JoinedTask[][], search: string | null): JoinedTask[][] {
  if (search === null) return rows;
  const nameOf = ([task]: JoinedTask[]) => task?.name ?? '';
  const found = new Set(new FuzzyIndex([...new Set(rows.map(nameOf))]).search(search).map(({ name }) => name));
  return rows.filter((row) => found.has(nameOf(row)));
}

/** Adds one task to its playbook, unless the filters leave it out, and returns its findings. */
function* follow(
  playbook: PlaybookHistory,
  tasks: (JoinedTask | undefined)[],
  hosts: Names,
  filter: Filter,
): Incremental<Finding[]> {
  const { columns } = playbook;
  const trail = trailOf(tasks, columns, hosts.all.length);
  const { severities } = trail;
  const latest = tasks[severities.findLastIndex((severity) => severity !== NOT_REACHED)];
  if (!latest || !hasWantedOutcome(tasks, columns, filter)) return [];
  // A task that every host skipped takes no time, and would seem to get slower once it runs.
  const seconds = columns.map((column, index) =>
    (severities[index] ?? NOT_REACHED) > SEVERITY.skipped ? secondsOf(tasks[index], column, filter) : null,
  );
  const history: TaskHistory = { playbook, latest, tasks, severities, seconds };
  playbook.tasks.push(history);
  return yield* findingsOf(history, trail, hosts);
}

/** A history needs the passes as well as the failures, so the status filter chooses tasks and not results. */
function hasWantedOutcome(
  tasks: (JoinedTask | undefined)[],
  columns: readonly RunColumn[],
  { outcomes }: Filter,
): boolean {
  if (!outcomes) return true;
  return columns.some((column, index) =>
    resultsIn(tasks[index], column).some((result) => outcomes.has(column.run.entries.outcome(result))),
  );
}

/**
 * A task's duration. Under a host filter this is the slowest chosen host's time, if the format has times for each host.
 */
function secondsOf(task: JoinedTask | undefined, column: RunColumn, filter: Filter): number | null {
  const own = (filter.hosts ? resultsIn(task, column) : []).flatMap(
    (result) => column.run.entries.timing(result)?.duration ?? [],
  );
  return own.length > 0 ? own.reduce((most, each) => Math.max(most, each)) : (task?.duration ?? null);
}
