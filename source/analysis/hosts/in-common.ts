import type { Entry } from '../../store/entries.ts';
import type { JoinedTask } from '../../store/joined.ts';
import { isFailure, outcomeAt, SEVERITY, type Outcome } from '../../store/outcome.ts';
import type { Run } from '../../store/run.ts';
import { gathersFacts } from '../../store/task-kinds.ts';
import { isObject, type Json, type JsonPath } from '../../util/json-value.ts';
import type { Pace } from '../../util/pace.ts';
import { inSlices } from '../../util/incremental.ts';
import { bodyOf } from '../bodies.ts';
import { groupFailures, type FailureGroup } from '../failure-groups.ts';
import { valueAt } from '../field/path.ts';
import { NO_FILTER } from '../filter.ts';
import { Scope } from '../scope.ts';

/** Something that is true of every host that failed with one cause, and of no host that passed the same task. */
export type Trait =
  | { kind: 'group'; group: string }
  | { kind: 'status'; task: JoinedTask; outcome: Outcome }
  | { kind: 'field'; task: JoinedTask; path: string[]; value: Json };

export interface SharedTraits {
  group: FailureGroup;
  traits: Trait[];
}

const MOST = { traits: 3, causes: 10, tasksWithFields: 100, depth: 5, characters: 80 };

/** Fields that must not count as traits: times, which the hosts of a batch share anyway, and repeats of the status. */
const INCIDENTAL =
  /^(?:_ansible.*|invocation|changed|failed|skipped|skip_reason|false_condition|start|end|delta|elapsed|attempts|diff|.*date_time|.*uptime.*|[acm]time)$/;

/** The facts to prefer, since many facts vary together and these are the most informative. */
const PREFERRED_FACTS = [/distribution(?:_major_version|_version)?$/, /os_family|architecture|kernel$|python_version/];

const [FAILED, PASSED] = [1, 2];

/** Finds what the hosts of each shared cause have in common. A cause is left out if nothing sets its hosts apart. */
export async function findInCommon(scope: Scope, pace: Pace): Promise<SharedTraits[]> {
  const groups = await inSlices(groupFailures(scope), pace);
  const shared = groups.filter(({ outcome, hosts }) => isFailure(outcome) && hosts.length > 1).slice(0, MOST.causes);
  const all = [];
  for (const [index, group] of shared.entries()) {
    // A filter must not hide a host that passed and has the same trait.
    const traits = await traitsOf(Scope.of(scope.run, NO_FILTER), group, () => pace(index / shared.length));
    if (traits.length > 0) all.push({ group, traits });
  }
  return all;
}

async function traitsOf(scope: Scope, { tasks, locations }: FailureGroup, pace: Pace): Promise<Trait[]> {
  const { run } = scope;
  const { entries } = run;
  const own = new Set(tasks.flatMap((task) => scope.joined(task) ?? []));
  /** Each host's side, by host id: FAILED, PASSED, or 0 for neither. */
  const sides = new Uint8Array(run.hosts.all.length);
  for (const result of [...own].flatMap((task) => scope.results(task)))
    if (['ok', 'changed'].includes(entries.status(result))) sides[entries.host(result)] = PASSED;
  for (const { entry } of locations) sides[entries.host(entry)] = FAILED;
  const hostsOn = (side: number) => run.hosts.all.filter((_, id) => sides[id] === side);
  const [failed, passed] = [hostsOn(FAILED), hostsOn(PASSED)];
  if (passed.length === 0) return [];

  const all = scope.tasks();
  const earlier = all
    .slice(
      0,
      all.findIndex((task) => own.has(task)),
    )
    .reverse();
  const [statuses, fields]: [Trait[], Trait[]] = [[], []];
  for (const [index, task] of earlier.entries()) {
    await pace(0);
    const results = scope.results(task);
    const [onFailed = [], onPassed = []] = [FAILED, PASSED].map((side) =>
      results.filter((each) => sides[entries.host(each)] === side),
    );
    if (new Set(onFailed.map((each) => entries.host(each))).size < failed.length) continue;
    const severity = entries.severity(onFailed[0] ?? 0);
    const hasIt = (result: Entry) => entries.severity(result) === severity;
    // A host with no line may have a hidden result of the same status.
    const isKnownOfAll = onPassed.length >= passed.length;
    const isFacts = gathersFacts(task.first);
    if (onFailed.every(hasIt) && !onPassed.some(hasIt) && (isKnownOfAll || severity >= SEVERITY.changed))
      statuses.push({ kind: 'status', task, outcome: outcomeAt(severity) });
    else if (
      isKnownOfAll &&
      (isFacts || (index < MOST.tasksWithFields && fields.length < MOST.traits && !run.source.loadAll))
    )
      fields[isFacts ? 'unshift' : 'push'](...(await fieldsApart(task, onFailed, onPassed, pace)));
  }
  const kinds = [groupsApart(run, failed, passed), statuses, fields];
  return [0, 1, 2].flatMap((rank) => kinds.flatMap((traits) => traits[rank] ?? [])).slice(0, MOST.traits);
}

function groupsApart({ inventory }: Run, failed: string[], passed: string[]): Trait[] {
  if (!inventory) return [];
  const ofPassed = new Set(passed.flatMap((host) => inventory.groupsOf(host)));
  const size = (group: string) => inventory.members.get(group)?.length ?? 0;
  return inventory
    .groupsOf(failed[0] ?? '')
    .filter((group) => !ofPassed.has(group) && failed.every((host) => inventory.groupsOf(host).includes(group)))
    .sort((a, b) => size(a) - size(b))
    .map((group) => ({ kind: 'group', group }));
}

/**
 * The fields that have one value on all the failed hosts and on none that passed. Bodies are loaded only while some
 * field is still a candidate, which seldom takes more than three.
 */
async function fieldsApart(
  task: JoinedTask,
  [first = 0, ...failed]: Entry[],
  passed: Entry[],
  pace: Pace,
): Promise<Trait[]> {
  const dataOf = async (entry: Entry) => (await bodyOf(task.run, entry).catch(() => null))?.data;
  let fields = leavesOf((await dataOf(first)) ?? null, []);
  const others = [...passed.slice(0, 1), ...failed, ...passed.slice(1)];
  for (const [index, entry] of others.entries()) {
    if (fields.length === 0) break;
    const data = await dataOf(entry);
    const isFailed = index > 0 && index <= failed.length;
    const holds = ({ path, value }: (typeof fields)[number]) =>
      valueAt(
        data,
        path.map((key) => ({ key })),
      ) === value;
    fields = data ? fields.filter((field) => holds(field) === isFailed) : [];
    await pace(0);
  }
  const rankOf = (path: JsonPath) =>
    PREFERRED_FACTS.findIndex((name) => name.test(path.join('.'))) + 1 || PREFERRED_FACTS.length + 1;
  fields.sort((a, b) => rankOf(a.path) - rankOf(b.path) || a.path.length - b.path.length);
  return fields.slice(0, MOST.traits).map((field) => ({ kind: 'field', task, ...field }));
}

function leavesOf(value: Json, path: string[]): { path: string[]; value: Json }[] {
  if (!isObject(value)) {
    const isShort =
      typeof value === 'string' ? value.length <= MOST.characters : !Array.isArray(value) && value !== null;
    return isShort ? [{ path, value }] : [];
  }
  if (path.length >= MOST.depth) return [];
  return Object.entries(value).flatMap(([key, inner]) => (INCIDENTAL.test(key) ? [] : leavesOf(inner, [...path, key])));
}
