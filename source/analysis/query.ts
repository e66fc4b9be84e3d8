import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Pace } from '../util/pace.ts';
import type { Scope } from './scope.ts';

/** What a query may need besides its scope. */
export interface QueryContext {
  store: Store;
  runs: readonly Run[];
  /** Of the screen. */
  width: number;
}

/** A question to the store. A view and its report ask the same one. */
export interface Query<Value> {
  /** The runs that it is about, if that is not the scope's run alone. */
  runs?(store: Store): readonly Run[];
  /** The parts of the context that its value depends on. */
  key?(context: QueryContext): readonly unknown[];
  /** It is slow, so the explorer does not start it while the input is being read. */
  readonly waitsForInput?: boolean;
  /** A slower question whose answer the same view adds when it comes. */
  readonly aside?: Query<unknown> & { name: string };
  run(scope: Scope, pace: Pace, context: QueryContext): Promise<Value> | Value;
}

/** The runs of ARA and of an AWX template are only listed until they are needed. */
export async function fetchAll(runs: readonly Run[], pace: Pace): Promise<void> {
  for (const [index, run] of runs.entries()) {
    if (!run.fetch) continue;
    await run.fetch();
    await pace(index / runs.length);
  }
}
