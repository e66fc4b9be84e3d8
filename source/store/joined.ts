import { align } from '../util/align.ts';
import { isSameList } from '../util/memo.ts';
import { groupBatches } from './batches.ts';
import type { Entry } from './entries.ts';
import type { Play } from './play.ts';
import { perRevision, type Run } from './run.ts';
import type { Location, Task } from './task.ts';

// The store has a play for each banner, as the log does. People think of the playbook, in which the serial batches are
// one play, and these give that view. Each is a snapshot: a change to the run makes new ones.

/** One task of the playbook, as each batch ran it. */
export class JoinedTask {
  private partsByResult: Map<Entry, Task> | undefined;

  constructor(readonly parts: readonly [Task, ...Task[]]) {}

  /** Null if there are no parts. */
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

  /** Batches run one after the other, so their times add up. */
  get duration(): number | null {
    return totalDuration(this.parts);
  }

  get attempts(): number {
    return this.parts.reduce((most, { attempts }) => Math.max(most, attempts), 0);
  }

  get revision(): number {
    return totalRevision(this.parts);
  }

  /** A result or an item, with the batch's task that it is in. */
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

/** Null where none has a duration. */
export function totalDuration(timed: readonly { duration: number | null }[]): number | null {
  return timed.reduce<number | null>((sum, { duration }) => (duration === null ? sum : (sum ?? 0) + duration), null);
}

/** By first batch, so that a play that has not changed keeps all that was worked out for it. */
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

/** Counts from 1. Null for a play that ran in one batch. */
export function batchNumberOf(batch: Play): number | null {
  const place = placesOfBatches(batch.run).get(batch);
  return place && place.play.batches.length > 1 ? place.index + 1 : null;
}
