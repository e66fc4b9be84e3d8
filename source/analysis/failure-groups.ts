import { groupBy } from '../util/group-by.ts';
import {
  between,
  eachIncrementally,
  groupIncrementally,
  mapIncrementally,
  type Incremental,
} from '../util/incremental.ts';
import { batchNumberOf } from '../store/joined.ts';
import { SEVERITY, type Outcome } from '../store/outcome.ts';
import type { Location, Task } from '../store/task.ts';
import { HostNameNormaliser } from './changes/host-name-normaliser.ts';
import { byHost } from './host-names.ts';
import { withoutIncidentals } from './normalise.ts';
import type { Scope } from './scope.ts';

export interface FailureGroup {
  outcome: Outcome;
  /** The cause of the first failure, in its original wording. */
  cause: string;
  first: Location;
  locations: Location[];
  hosts: string[];
  /** The tasks that failed. A task that ran in several serial batches is listed once. */
  tasks: Task[];
}

/** Only this many characters at each end of a cause are compared, which is enough to tell causes apart. */
const COMPARED_CHARACTERS = 2000;

/** A key that is equal for causes that differ only in incidental details, such as the host's name or a time. */
export function causeKey(cause: string, host: string): string {
  const isLong = cause.length > 2 * COMPARED_CHARACTERS;
  return withoutIncidentals(
    isLong ? cause.slice(0, COMPARED_CHARACTERS) + cause.slice(-COMPARED_CHARACTERS) : cause,
    host,
  );
}

export const causeOf = ({ task, entry }: Location) => task.run.entries.cause(entry) ?? 'the cause has not been fetched';

/** Failed and unreachable hosts rank together, above rescued and then ignored failures. */
const rankOf = ({ outcome }: FailureGroup) => Math.min(SEVERITY[outcome], SEVERITY.unreachable);

/** Groups failures by cause. Real failures come first, starting with the group that has the most hosts. */
export function* groupFailures(scope: Scope): Incremental<FailureGroup[]> {
  const { run } = scope;
  const failures = scope.failures();
  // A cause that several hosts have word for word is one cause, even if it names one of them.
  const names = new HostNameNormaliser();
  yield* between(
    0,
    0.1,
    eachIncrementally(failures, (each) => names.note(causeOf(each), run.hostName(each.entry))),
  );
  const keyOf = (location: Location) => {
    const cause = causeOf(location);
    return `${run.entries.outcome(location.entry)} ${causeKey(cause, names.isShared(cause) ? '' : run.hostName(location.entry))}`;
  };
  // `scope.joined` counts every result of the play, which is not needed if the play has only one batch.
  const inFirstBatch = (task: Task) => (batchNumberOf(task.play) === null ? task : (scope.joined(task)?.first ?? task));
  const groupOf = (locations: [Location, ...Location[]]): FailureGroup => ({
    outcome: run.entries.outcome(locations[0].entry),
    cause: causeOf(locations[0]),
    first: locations[0],
    locations,
    hosts: [...new Set(byHost(run, locations).map(({ entry }) => run.hostName(entry)))],
    tasks: [...new Set(locations.map(({ task }) => inFirstBatch(task)))],
  });
  const byCause = yield* between(0.1, 0.7, groupIncrementally(failures, keyOf));
  const groups = yield* between(0.7, 1, mapIncrementally([...byCause.values()], groupOf));
  return groups.sort(
    (a, b) => rankOf(b) - rankOf(a) || b.hosts.length - a.hosts.length || SEVERITY[b.outcome] - SEVERITY[a.outcome],
  );
}

/** The other causes among a group's failed loop items, each with the first item that has it. */
export function otherItemCauses({ first, locations }: FailureGroup): { location: Location; cause: string }[] {
  const { run } = first.task;
  const items = locations.flatMap(({ task, entry }) => run.entries.items(entry).map((item) => ({ task, entry: item })));
  const failed = items.filter(({ entry }) => run.entries.isFailure(entry));
  const byCause = groupBy([first, ...failed], (location) => causeKey(causeOf(location), run.hostName(location.entry)));
  return [...byCause.values()].slice(1).map(([location]) => ({ location, cause: causeOf(location) }));
}
