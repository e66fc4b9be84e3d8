import { messageOf } from '../../util/limits.ts';
import { isSameList } from '../../util/memo.ts';
import type { Action } from '../actions.ts';
import type { RunState } from '../state.ts';

export type Report = (action: Action) => void;

/** Work that a state calls for, such as loading the selected result. */
export interface Work {
  /** All that the outcome depends on. When any of it changes, the work is abandoned and started again. */
  key: readonly unknown[];
  /** What it reports after `signal` is aborted goes nowhere. */
  run(report: Report, signal: AbortSignal): Promise<void> | void;
}

/** Looks at the state, and says what work it needs, if any. */
export type Job = (state: RunState) => Work | null;

/** Keeps each job's work in step with the state. */
export class JobRunner {
  private readonly current = new Map<Job, { key: Work['key']; controller: AbortController }>();
  private readonly underWay = new Set<Promise<void>>();

  constructor(
    private readonly jobs: readonly Job[],
    private readonly dispatch: Report,
  ) {}

  /** Resolves when the work that is under way now has ended. Null if there is none. */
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

  /** For work that is started once, and is never abandoned. */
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
    // It starts once the action that called for it is over, and not at all if a later one has replaced it.
    const done = Promise.resolve().then(() => (signal.aborted ? undefined : work.run(report, signal)));
    this.track(done.catch((error: unknown) => report({ type: 'say', message: messageOf(error) })));
  }
}
