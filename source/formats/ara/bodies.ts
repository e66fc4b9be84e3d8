import pLimit from 'p-limit';
import type { Entry } from '../../store/entries.ts';
import type { Run } from '../../store/run.ts';
import type { JsonObject } from '../../util/json-value.ts';
import { UserError } from '../../util/limits.ts';
import type { Pace } from '../../util/pace.ts';
import { plural } from '../../util/words.ts';

/** Kept low because ARA's default server cannot handle many requests at once. */
const MOST_REQUESTS_AT_ONCE = 6;

/** After this many failures in a row the server is taken to be down. Thousands more requests could take hours. */
const MOST_FAILURES_IN_A_ROW = 18;

/** The result bodies of one run, each fetched when it is first needed. A failed fetch affects only its own result. */
export class Bodies {
  private readonly fetchers = new Map<Entry, () => Promise<JsonObject>>();
  private readonly loads = new Map<Entry, Promise<JsonObject>>();
  private readonly failures = new Map<Entry, UserError>();
  private latestFailure: UserError | undefined;
  private fetched = 0;

  constructor(
    private readonly run: Run,
    private readonly changed: () => void,
  ) {}

  get results(): Entry[] {
    return [...this.fetchers.keys()];
  }

  add(result: Entry, fetcher: () => Promise<JsonObject>): void {
    this.fetchers.set(result, fetcher);
    this.tellRun();
  }

  /** Loads one body. If fetching it failed before, this fails at once, and only `loadAll` tries again. */
  load(result: Entry): Promise<JsonObject> {
    const failure = this.failures.get(result);
    if (failure) return Promise.reject(failure);
    const loading = this.loads.get(result) ?? this.fetch(result);
    this.loads.set(result, loading);
    return loading;
  }

  async loadAll(results: readonly Entry[], onProgress?: Pace): Promise<void> {
    const limit = pLimit(MOST_REQUESTS_AT_ONCE);
    let [done, failuresInARow] = [0, 0];
    const loadOne = async (result: Entry) => {
      if (this.latestFailure && failuresInARow >= MOST_FAILURES_IN_A_ROW && !this.loads.has(result))
        return this.fail(result, this.latestFailure);
      this.failures.delete(result);
      try {
        await this.load(result);
        failuresInARow = 0;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        failuresInARow++;
      }
      await onProgress?.(++done / results.length);
    };
    try {
      await limit.map(results, async (result) => this.fetchers.has(result) && loadOne(result));
    } finally {
      limit.clearQueue();
    }
  }

  private async fetch(result: Entry): Promise<JsonObject> {
    try {
      const data = (await this.fetchers.get(result)?.()) ?? {};
      this.fetched++;
      this.tellRun();
      return data;
    } catch (error) {
      this.loads.delete(result);
      if (error instanceof UserError) this.fail(result, error);
      throw error;
    } finally {
      this.changed();
    }
  }

  private fail(result: Entry, failure: UserError): void {
    this.failures.set(result, (this.latestFailure = failure));
    this.tellRun();
  }

  private tellRun(): void {
    const count = this.failures.size;
    this.run.update({
      unfetchedBodies: this.fetchers.size - this.fetched,
      fetchProblem:
        count > 0 ? `${plural(count, 'result')} could not be fetched: ${this.latestFailure?.message}` : null,
    });
  }
}
