import { FuzzyIndex, matching } from '../analysis/fuzzy.ts';
import { describeOutcome, nameOfRun } from '../analysis/outcome-words.ts';
import { describeArguments } from '../analysis/run-arguments.ts';
import { OUTCOMES, type Outcome } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { memoLast } from '../util/memo.ts';
import { minuteOf } from '../util/time.ts';
import type { MenuView } from './state.ts';

// The rows of the status menu and of the run menu, narrowed by what the user has typed.

export interface StatusChoice {
  name: string;
  /** The outcomes that the row selects. Empty for the row that clears the filter. */
  outcomes: readonly Outcome[];
}

/** The rows of the status menu. "failed" includes unreachable hosts, since a list without them would mislead. */
const STATUS_CHOICES: StatusChoice[] = [
  { name: 'all', outcomes: [] },
  { name: 'failed or unreachable', outcomes: ['failed', 'unreachable'] },
  ...OUTCOMES.filter((outcome) => outcome !== 'failed')
    .map((outcome) => ({ name: outcome, outcomes: [outcome] }))
    .reverse(),
];

export const matchingStatuses = (typed: string): StatusChoice[] => matching(STATUS_CHOICES, ({ name }) => name, typed);

/** Whether a key is the first letter of a status. Until one is typed, keys such as `j` and `q` are still commands. */
export const startsStatus = (key: string): boolean => STATUS_CHOICES.some(({ name }) => name.startsWith(key));

/** The text that the run menu searches for a run. */
export function textOfRun(store: Store, run: Run): string {
  const started = run.started && minuteOf(run.started);
  return [
    store.numberOf(run),
    started,
    describeOutcome(run),
    nameOfRun(run),
    describeArguments(run),
    run.source.name,
    run.labels,
  ].join(' ');
}

const indexOfRuns = memoLast(
  (store: Store, _revision: number) => new FuzzyIndex(store.runs.map((run) => textOfRun(store, run))),
);

/**
 * The runs that match what was typed, in the order of time. Weak matches are listed only if there is no good one, since
 * in that order they would be mixed in with the good ones.
 */
export function matchingRuns(store: Store, typed: string): Run[] {
  if (typed.trim() === '') return [...store.runs];
  const index = indexOfRuns(store, store.revision);
  const good = index.search(typed).map((match) => match.index);
  const places = good.length > 0 ? good : index.ranked(typed).sort((a, b) => a - b);
  return places.flatMap((place) => store.runs[place] ?? []);
}

export const countOfChoices = (store: Store, { name, typed }: MenuView): number =>
  (name === 'runMenu' ? matchingRuns(store, typed) : matchingStatuses(typed)).length;

/**
 * The row to select after typing. In the status menu, that is the best match. In the run menu, it is the run whose
 * number was typed, or else the newest of the best matches.
 */
export function cursorFor(store: Store, { name, typed }: MenuView): number {
  if (name === 'statusMenu') return 0;
  const runs = matchingRuns(store, typed);
  const numbered = /^\d+$/.test(typed.trim()) ? store.runs[Number(typed) - 1] : undefined;
  const [best] = matching(runs.toReversed(), (run) => textOfRun(store, run), typed);
  const run = numbered ?? best;
  return run ? Math.max(0, runs.indexOf(run)) : 0;
}
