import type { Entry } from '../../store/entries.ts';
import { joinedPlayOf, type JoinedTask } from '../../store/joined.ts';
import type { Task } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { withSortedKeys, type Json } from '../../util/json-value.ts';
import { stringifyJson } from '../../util/json.ts';
import { paceOfPart, type Pace } from '../../util/pace.ts';
import { groupIncrementally, inSlices, type Incremental } from '../../util/incremental.ts';
import { fetchBodies } from '../bodies.ts';
import { byHost, hostRanks } from '../host-names.ts';
import type { Scope } from '../scope.ts';
import type { FieldPath } from './path.ts';
import { readingsOf, type MissingReason, type Reading } from './readings.ts';

export interface FieldChoice {
  path: FieldPath;
  /** The tasks to look in. Null means every task that has the field. */
  tasks: readonly Task[] | null;
  /** If set, only the loop items with this label are read. */
  label?: string | null;
}

/** A host, with the result or item that its value comes from. `entry` is 0 if the host has no result. */
export interface Member {
  host: string;
  entry: Entry;
}

/** The hosts that have one value, or that lack the field for one reason. */
export type FieldGroup = { members: Member[]; why?: string } & (
  { value: Json; lack?: undefined } | { lack: MissingReason; value?: undefined }
);

/** The field on every host, in one task or in one item of its loop. */
export interface FieldTable {
  task: JoinedTask;
  item: string | null;
  /** A group for each value, the rarest first, followed by the groups of hosts that have no value. */
  groups: FieldGroup[];
}

/** A table for each task and item in which some host has the field. */
export async function findField(scope: Scope, query: FieldChoice, pace: Pace): Promise<FieldTable[]> {
  const { run } = scope;
  const wanted = query.tasks && new Set(query.tasks.map((task) => scope.joined(task)));
  const tasks = scope.tasks().filter((task) => !wanted || wanted.has(task));
  const all = tasks.flatMap((task) => scope.results(task));
  await fetchBodies(run, all, pace);

  const tables: FieldTable[] = [];
  let done = 0;
  for (const task of tasks) {
    const readings = new Map<Entry, Reading[]>();
    for (const result of scope.results(task)) {
      readings.set(
        result,
        await readingsOf(task.first, result, query.path.segments, paceOfPart(pace, done, all.length)),
      );
      await pace(done++ / all.length);
    }
    for (const [item, own] of await inSlices(byItem(task, readings), () => pace(done / all.length))) {
      const isWanted = query.label === undefined || item === query.label;
      // A task that was asked for by itself is shown even where no host has the field.
      if (isWanted && (wanted?.size === 1 || own.some(({ lack }) => !lack)))
        tables.push({ task, item, groups: groupsOf(scope, task, withOtherHosts(task, own, readings)) });
      await pace(done / all.length);
    }
  }
  return tables;
}

/**
 * Groups the readings by loop item. Hosts may loop in different orders, so items are matched by label, and items with
 * the same label by their order.
 */
function* byItem(
  { run: { entries } }: JoinedTask,
  readings: Map<Entry, Reading[]>,
): Incremental<[string | null, Reading[]][]> {
  const labelOf = ({ entry }: Reading) => (entries.resultOf(entry) === entry ? null : (entries.label(entry) ?? ''));
  const turns = new Map<string | null, number>();
  let result = 0;
  const groups = yield* groupIncrementally([...readings.values()].flat(), (reading) => {
    // Each host's items are consecutive, so restart the count at every new result.
    if (entries.resultOf(reading.entry) !== result) turns.clear();
    result = entries.resultOf(reading.entry);
    const label = labelOf(reading);
    turns.set(label, (turns.get(label) ?? 0) + 1);
    return `${label !== null} ${turns.get(label)} ${label}`;
  });
  return [...groups.values()].map((members) => [labelOf(members[0]), members]);
}

/** Adds a reading for each host that ran the task but does not have this item. */
function withOtherHosts({ run: { entries } }: JoinedTask, own: Reading[], all: Map<Entry, Reading[]>): Reading[] {
  const present = new Set(own.map(({ entry }) => entries.resultOf(entry)));
  const others = [...all.keys()].filter((result) => !present.has(result));
  return [
    ...own,
    ...others.map((entry): Reading => ({ entry, lack: entries.status(entry) === 'skipped' ? 'skipped' : 'no-item' })),
  ];
}

function groupsOf(scope: Scope, task: JoinedTask, readings: Reading[]): FieldGroup[] {
  const { run } = scope;
  const byValue = groupBy(byHost(run, readings), ({ value, lack }) => lack ?? stringifyJson(withSortedKeys(value)));
  const groups = [...byValue.values()].map((same): FieldGroup => {
    const { entry: _entry, ...content } = same[0];
    return { ...content, members: same.map(({ entry }) => ({ host: run.hostName(entry), entry })) };
  });
  groups.sort((a, b) => Number(Boolean(a.lack)) - Number(Boolean(b.lack)) || a.members.length - b.members.length);
  const members = hostsWithoutResult(scope, task).map((host) => ({ host, entry: 0 }));
  return members.length > 0 ? [...groups, { lack: 'no-result', members }] : groups;
}

/**
 * The play's hosts that have no result for the task. An audit must still list those that had failed or were
 * unreachable.
 */
function hostsWithoutResult(scope: Scope, task: JoinedTask): string[] {
  const { run } = scope;
  if (scope.filter.outcomes) return [];
  const ranks = hostRanks(run);
  const hosts = new Set(joinedPlayOf(task.first.play).batches.flatMap((batch) => [...batch.hostIds()]));
  for (const result of scope.results(task)) hosts.delete(run.entries.host(result));
  const wanted = [...hosts].filter((host) => scope.hasHost(host));
  return wanted.sort((a, b) => (ranks[a] ?? 0) - (ranks[b] ?? 0)).map((host) => run.hosts.at(host));
}
