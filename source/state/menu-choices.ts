import { FuzzyIndex, matching } from '../analysis/fuzzy.ts';
import { describeOutcome, nameOfRun } from '../analysis/outcome-words.ts';
import { describeArguments } from '../analysis/run-arguments.ts';
import { OUTCOMES, type Outcome } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { memoLast } from '../util/memo.ts';
import { minuteOf } from '../util/time.ts';
import type { MenuView } from './state.ts';

// The rows of the status menu and of the menu of runs, as what has been typed leaves them.

export interface StatusChoice {
  name: string;
  /** Empty for the row that clears the filter. */
  outcomes: readonly Outcome[];
}

/** A host that could not be reached has failed too, and a list of failures that lacked it would mislead. */
const STATUS_CHOICES: StatusChoice[] = [
  { name: 'all', outcomes: [] },
  { name: 'failed or unreachable', outcomes: ['failed', 'unreachable'] },
  ...OUTCOMES.filter((outcome) => outcome !== 'failed')
    .map((outcome) => ({ name: outcome, outcomes: [outcome] }))
    .reverse(),
];

export const matchingStatuses = (typed: string): StatusChoice[] => matching(STATUS_CHOICES, ({ name }) => name, typed);

/** Until one of these is typed, the other letters are still commands in the status menu, such as `j` and `q`. */
export const startsStatus = (key: string): boolean => STATUS_CHOICES.some(({ name }) => name.startsWith(key));

/** All that a run can be found by. */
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

/** Runs stay in the order of time, so a weak match would stand among the good ones. Only the good ones are listed. */
export function matchingRuns(store: Store, typed: string): Run[] {
  if (typed.trim() === '') return [...store.runs];
  const index = indexOfRuns(store, store.revision);
  const good = index.search(typed).map((match) => match.index);
  const places = good.length > 0 ? good : index.ranked(typed).sort((a, b) => a - b);
  return places.flatMap((place) => store.runs[place] ?? []);
}

export const countOfChoices = (store: Store, { name, typed }: MenuView): number =>
  (name === 'runMenu' ? matchingRuns(store, typed) : matchingStatuses(typed)).length;

/** The best status; the run whose number was typed, else the newest of those that match best. */
export function cursorFor(store: Store, { name, typed }: MenuView): number {
  if (name === 'statusMenu') return 0;
  const runs = matchingRuns(store, typed);
  const numbered = /^\d+$/.test(typed.trim()) ? store.runs[Number(typed) - 1] : undefined;
  const [best] = matching(runs.toReversed(), (run) => textOfRun(store, run), typed);
  const run = numbered ?? best;
  return run ? Math.max(0, runs.indexOf(run)) : 0;
}
