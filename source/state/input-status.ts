import type { Store } from '../store/store.ts';
import type { InputStatus, Writer } from './state.ts';

/** The explorer's view of the loader that reads the input. */
export interface Feed {
  readonly store: Store;
  /** A store with only the last run of a huge log. Null once `store` has reached the end of the log. */
  readonly lastRun: Store | null;
  readonly state: 'reading' | 'waiting' | 'done';
  readonly progress: number | null;
  readonly notice: string | null;
  readonly follows: boolean;
  subscribe(listener: () => void): void;
}

const LAST_RUN_ONLY = 'Still reading the earlier runs: no verdict on the whole job yet.';

export function statusOfFeed(feed: Feed, writer: Writer | null): InputStatus {
  const { lastRun, state, progress, follows } = feed;
  const [store, notice] = lastRun ? [lastRun, LAST_RUN_ONLY] : [feed.store, feed.notice];
  const isLive = (follows && state === 'waiting') || writer !== null;
  const unfinished = isLive ? 'live' : 'reading';
  const phase = state === 'done' ? 'done' : unfinished;
  return { store, phase, progress, notice, isFollowedFile: follows, writer, time: Date.now() };
}
