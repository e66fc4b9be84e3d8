// Measures this build and the last release in turn, and tells whether this one is worse.
import { once } from 'node:events';
import { median } from '../../source/util/median.ts';
import type { Build } from './builds.ts';

/** One measured value. Less is always better. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** The figure as a multiple of something that was measured beside it. */
  ratio?: { times: number; of: string };
  /** The highest acceptable ratio or, if the figure has no ratio, the highest acceptable value. */
  target?: number;
}

/** Measures one round. Every round must return the same list of figures, in the same order. */
export type Measure = (build: Build) => Promise<Figure[]>;

export interface Scenario {
  /** The name that `--only` is matched against. */
  name: string;
  rounds: number;
  /** Writes the inputs into `folder`, which is removed afterwards. */
  prepare(folder: string): Measure;
}

export interface Outcome extends Figure {
  /** The last release's value, or why it has none. */
  before: number | string;
  /** The median, over the rounds, of this build's value as a multiple of the release's. */
  change: number | null;
}

/** The change that counts as a regression. A change of 20% must be caught, and 10% leaves equal room for noise. */
const MOST_CHANGE = 1.1;

/** While a figure is worse by `change`, its scenario gets more rounds, up to `rounds` times its usual number. */
const EXTRA_ROUNDS = { change: 1.07, rounds: 5 };

/** The release is stopped once it has taken `times` as long as this build did, plus `milliseconds`. */
const RELEASE_TIMEOUT = { times: 3, milliseconds: 3000 };

export const isRegression = ({ change }: Outcome): boolean => change !== null && change > MOST_CHANGE;

export const missesTarget = ({ value, ratio, target = Infinity }: Outcome): boolean => (ratio?.times ?? value) > target;

export const against = (value: number, other: number, of: string): Figure['ratio'] => ({ times: value / other, of });

/** Measures both builds. They take turns, so that a busy moment on the machine slows both alike. */
export async function compare(measure: Measure, rounds: number, now: Build, release: Build): Promise<Outcome[]> {
  const [ours, theirs]: [Figure[][], Figure[][]] = [[], []];
  let releaseProblem: string | undefined;
  const isInDoubt = () =>
    outcomesOf(ours, theirs).some(({ change }) => change !== null && change > EXTRA_ROUNDS.change);
  while (ours.length < rounds || (ours.length < rounds * EXTRA_ROUNDS.rounds && isInDoubt())) {
    const start = performance.now();
    ours.push(await measure(now));
    if (releaseProblem) continue;
    const timeout = Math.ceil((performance.now() - start) * RELEASE_TIMEOUT.times + RELEASE_TIMEOUT.milliseconds);
    const figures = await within(timeout, (signal) => measure({ ...release, signal }));
    if (typeof figures === 'string') releaseProblem = figures;
    else theirs.push(figures);
  }
  return outcomesOf(ours, theirs, releaseProblem);
}

async function within(milliseconds: number, work: (signal: AbortSignal) => Promise<Figure[]>) {
  const signal = AbortSignal.timeout(milliseconds);
  const stopped = once(signal, 'abort').then(() => `stopped after ${Math.round(milliseconds / 1000)} s`);
  // A release fails a scenario that uses a newer feature.
  const figures = work(signal).catch(() => (signal.aborted ? stopped : 'failed'));
  return Promise.race([stopped, figures]);
}

function outcomesOf(ours: Figure[][], theirs: Figure[][], releaseProblem = ''): Outcome[] {
  return (ours[0] ?? []).map((figure, index) => {
    const column = (rounds: Figure[][]) => rounds.flatMap((round) => round[index] ?? []);
    const [own, other] = [column(ours), column(theirs)];
    const times = median(own.flatMap(({ ratio }) => ratio?.times ?? []));
    return {
      ...figure,
      value: median(own.map(({ value }) => value)) ?? NaN,
      ratio: figure.ratio && { ...figure.ratio, times: times ?? NaN },
      before: median(other.map(({ value }) => value)) ?? releaseProblem,
      change: median(other.map(({ value }, round) => (own[round]?.value ?? NaN) / value)),
    };
  });
}
