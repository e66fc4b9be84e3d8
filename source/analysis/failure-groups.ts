import { groupBy } from '../util/group-by.ts';
import { SEVERITY, type Outcome } from '../store/outcome.ts';
import type { Spot, Task } from '../store/task.ts';
import { withoutIncidentals } from './normalise.ts';
import type { Scope } from './scope.ts';

export interface FailureGroup {
  outcome: Outcome;
  /** The first failure's own words. */
  cause: string;
  first: Spot;
  spots: Spot[];
  hosts: string[];
  tasks: Task[];
}

/** Both ends of a cause tell it from another well enough. */
const COMPARED_CHARACTERS = 2000;

/** One group per problem: real failures first, then unreachable hosts, then rescued and ignored failures. */
export function groupFailures(scope: Scope): FailureGroup[] {
  const { run } = scope;
  const causeOf = ({ entry }: Spot) => run.entries.cause(entry) ?? 'the cause has not been fetched';
  const groups = groupBy(scope.failures(), (spot) => {
    const cause = causeOf(spot);
    const ends =
      cause.length > 2 * COMPARED_CHARACTERS
        ? cause.slice(0, COMPARED_CHARACTERS) + cause.slice(-COMPARED_CHARACTERS)
        : cause;
    return `${run.entries.outcome(spot.entry)} ${withoutIncidentals(ends, run.hostName(spot.entry))}`;
  });
  return [...groups.values()]
    .map((spots) => ({
      outcome: run.entries.outcome(spots[0].entry),
      cause: causeOf(spots[0]),
      first: spots[0],
      spots,
      hosts: [...new Set(spots.map(({ entry }) => run.hostName(entry)))],
      tasks: [...new Set(spots.map(({ task }) => task))],
    }))
    .sort((a, b) => SEVERITY[b.outcome] - SEVERITY[a.outcome]);
}
