import { align } from '../util/align.ts';
import { isSameList } from '../util/memo.ts';
import { groupBatches } from './batches.ts';
import type { Entry } from './entries.ts';
import type { Play } from './play.ts';
import { perRevision, type Run } from './run.ts';
import type { Location, Task } from './task.ts';

// The store has a `Play` for each PLAY banner, as the log does, so a play with `serial` is there once for each batch.
// Users think of it as one play, and the classes here join the batches to give that view. They are snapshots: after a
// play has changed, `joinedPlays` returns new objects for it.

/** One task of the playbook. `parts` has its `Task` from each batch that ran it. */
export class JoinedTask {
  private partsByResult: Map<Entry, Task> | undefined;

  constructor(readonly parts: readonly [Task, ...Task[]]) {}

  /** Joins the given tasks, or returns null if there are none. */
  static of([first, ...rest]: readonly Task[]): JoinedTask | null {
    return first ? new JoinedTask([first, ...rest]) : null;
  }

  get first(): Task {
    return this.parts[0];
  }

  get run(): Run {
    return this.first.run;
  }

  get name(): string | null {
    return this.first.name;
  }

  get hasResults(): boolean {
    return this.parts.some(({ firstResult }) => firstResult !== 0);
  }

  /** The sum of the task's durations, since batches run one after the other. */
  get duration(): number | null {
    return totalDuration(this.parts);
  }

  get attempts(): number {
    return this.parts.reduce((most, { attempts }) => Math.max(most, attempts), 0);
  }

  get revision(): number {
    return totalRevision(this.parts);
  }

  /** Pairs a result or an item with the `Task` of the batch that it is in. */
  locationOf(entry: Entry): Location {
    if (this.parts.length === 1) return { task: this.first, entry };
    this.partsByResult ??= new Map(this.parts.flatMap((part) => part.results().map((result) => [result, part])));
    return { task: this.partsByResult.get(this.run.entries.resultOf(entry)) ?? this.first, entry };
  }
}

/** One play of the playbook, with all its batches. */
export class JoinedPlay {
  readonly revision: number;
  private joinedTasks: JoinedTask[] | undefined;

  constructor(readonly batches: readonly [Play, ...Play[]]) {
    this.revision = totalRevision(batches);
  }

  get name(): string | null {
    return this.batches[0].name;
  }

  get tasks(): readonly JoinedTask[] {
    return (this.joinedTasks ??= joinTasks(this.batches));
  }
}

function joinTasks(batches: readonly [Play, ...Play[]]): JoinedTask[] {
  if (batches.length === 1) return batches[0].tasks.map((task) => new JoinedTask([task]));
  const sequences = batches.map(({ tasks }) => tasks);
  return align(sequences, ({ name, isHandler }) => `${isHandler} ${name}`).flatMap((row) => JoinedTask.of(row) ?? []);
}

const totalRevision = (parts: readonly { revision: number }[]) =>
  parts.reduce((sum, { revision }) => sum + revision, 0);

/** The sum of the durations that are known, or null if none is. */
export function totalDuration(timed: readonly { duration: number | null }[]): number | null {
  return timed.reduce<number | null>((sum, { duration }) => (duration === null ? sum : (sum ?? 0) + duration), null);
}

/** The joined plays, by their first batch. An unchanged play keeps its object, and so all that was cached for it. */
const known = new WeakMap<Play, JoinedPlay>();

export const joinedPlays = perRevision((run): JoinedPlay[] =>
  groupBatches(run.plays).map((batches) => {
    let play = known.get(batches[0]);
    if (play?.revision !== totalRevision(batches) || !isSameList(play.batches, batches))
      known.set(batches[0], (play = new JoinedPlay(batches)));
    return play;
  }),
);

const placesOfBatches = perRevision(
  (run) =>
    new Map(joinedPlays(run).flatMap((play) => play.batches.map((batch, index) => [batch, { play, index }] as const))),
);

export const joinedPlayOf = (batch: Play): JoinedPlay =>
  placesOfBatches(batch.run).get(batch)?.play ?? new JoinedPlay([batch]);

/** The number of a batch within its play, counting from 1. Null if the play ran in one batch. */
export function batchNumberOf(batch: Play): number | null {
  const place = placesOfBatches(batch.run).get(batch);
  return place && place.play.batches.length > 1 ? place.index + 1 : null;
}
