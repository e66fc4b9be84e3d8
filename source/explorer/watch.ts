import { fatalErrors } from '../diagnosis/errors.ts';
import { isFailure } from '../store/outcome.ts';
import { perRevision, type Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Spot, Task } from '../store/task.ts';
import type { Activity } from './header.ts';

/** The reading of the input, as the explorer sees it. */
export interface Feed {
  readonly store: Store;
  readonly state: 'reading' | 'waiting' | 'done';
  readonly progress: number | null;
  readonly notice: string | null;
  readonly follows: boolean;
  readonly runsOfFirstInput: number;
  subscribe(listener: () => void): void;
}

const realFailures = perRevision((run) => run.failures().filter(({ entry }) => isFailure(run.entries.outcome(entry))));

/** What is going on in an input that is still being read or written. */
export class Watch {
  /** Until the user moves, the selection keeps up with the input. */
  isFollowing = true;
  /** Failures up to this entry are no news. Null until the backlog has been read. */
  private seenUpTo: number | null = null;

  constructor(
    private readonly feed: Feed,
    private readonly isPipeOpen: () => boolean,
  ) {}

  get state(): Activity['state'] {
    const { state, follows } = this.feed;
    if (state === 'done') return 'done';
    return (follows && state === 'waiting') || this.isPipeOpen() ? 'live' : 'reading';
  }

  runningTask(run: Run): Task | null {
    const isOpen = this.state === 'live' && !run.recap && fatalErrors(run).length === 0 && !run.isAdHoc;
    return (isOpen && run.plays.at(-1)?.tasks.at(-1)) || null;
  }

  /** The first failure of the latest run that the user has not been to. */
  get newFailure(): Spot | null {
    const run = this.feed.store.runs.at(-1);
    if (this.state !== 'live' || !run) return null;
    const failures = realFailures(run);
    const seenUpTo = (this.seenUpTo ??= this.feed.follows ? (failures.at(-1)?.entry ?? 0) : 0);
    return (this.isFollowing && run.recap ? undefined : failures.find(({ entry }) => entry > seenUpTo)) ?? null;
  }

  takeNewFailure(): Spot | null {
    const spot = this.newFailure;
    if (spot) this.seenUpTo = realFailures(spot.task.run).reduce((most, { entry }) => Math.max(most, entry), 0);
    return spot;
  }

  activity(): Activity {
    const { progress, notice } = this.feed;
    return { state: this.state, progress, notice, isFollowing: this.isFollowing, newFailure: this.newFailure };
  }
}
