import { messageOf } from '../../util/limits.ts';
import { isSameList } from '../../util/memo.ts';
import type { Action } from '../actions.ts';
import type { RunState } from '../state.ts';

export type Report = (action: Action) => void;

/** Work that a state calls for, such as loading the selected result. */
export interface Work {
  /** Everything that the result depends on. When any of it changes, the work is abandoned and started again. */
  key: readonly unknown[];
  /** Does the work. Any action that is reported after `signal` is aborted is ignored. */
  run(report: Report, signal: AbortSignal): Promise<void> | void;
}

/**
 * A function that says what work a state needs, if any. Every job is called after each dispatch. For example,
 * `loadResult` returns work whose key includes the selected entry. Selecting another result changes the key, so the old
 * load is abandoned and a new one starts.
 */
export type Job = (state: RunState) => Work | null;

/** Starts each job's work, and abandons it once the state needs different work or none. */
export class JobRunner {
  private readonly current = new Map<Job, { key: Work['key']; controller: AbortController }>();
  private readonly underWay = new Set<Promise<void>>();

  constructor(
    private readonly jobs: readonly Job[],
    private readonly dispatch: Report,
  ) {}

  /** A promise that resolves when the current work has ended. Null if there is no work. */
  get pending(): Promise<unknown> | null {
    return this.underWay.size > 0 ? Promise.all(this.underWay) : null;
  }

  update(state: RunState): void {
    for (const job of this.jobs) {
      const work = job(state);
      const current = this.current.get(job);
      if (work && current && isSameList(work.key, current.key)) continue;
      current?.controller.abort();
      this.current.delete(job);
      if (work) this.start(job, work);
    }
  }

  /** Counts a promise as pending work. Call this for work that belongs to no job and is never abandoned. */
  track(work: Promise<void>): void {
    this.underWay.add(work);
    void work.finally(() => this.underWay.delete(work));
  }

  stop(): void {
    for (const { controller } of this.current.values()) controller.abort();
  }

  private start(job: Job, work: Work): void {
    const controller = new AbortController();
    const { signal } = controller;
    this.current.set(job, { key: work.key, controller });
    const report: Report = (action) => {
      if (!signal.aborted) this.dispatch(action);
    };
    // The work starts after the current dispatch, and not at all if a later action has replaced it by then.
    const done = Promise.resolve().then(() => (signal.aborted ? undefined : work.run(report, signal)));
    this.track(done.catch((error: unknown) => report({ type: 'say', message: messageOf(error) })));
  }
}
