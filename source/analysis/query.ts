import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Pace } from '../util/pace.ts';
import type { Scope } from './scope.ts';

/** What a query may need besides its scope. */
export interface QueryContext {
  store: Store;
  runs: readonly Run[];
  /** The width of the screen. */
  width: number;
}

/** A computation on the store. A view and its report run the same query, so they always agree. */
export interface Query<Value> {
  /** The runs that the query reads, if it needs more than the scope's run. */
  runs?(store: Store): readonly Run[];
  /** The parts of the context that the query's value depends on. */
  key?(context: QueryContext): readonly unknown[];
  /** Set for a slow query, which the explorer does not start while the input is still being read. */
  readonly waitsForInput?: boolean;
  /** A second, slower query, whose answer the same view adds when it arrives. */
  readonly secondary?: Query<unknown> & { name: string };
  run(scope: Scope, pace: Pace, context: QueryContext): Promise<Value> | Value;
}

/** Loads any runs that are only listed so far, as those of ARA and of an AWX template are until they are needed. */
export async function fetchAll(runs: readonly Run[], pace: Pace): Promise<void> {
  for (const [index, run] of runs.entries()) {
    if (!run.fetch) continue;
    await run.fetch();
    await pace(index / runs.length);
  }
}
