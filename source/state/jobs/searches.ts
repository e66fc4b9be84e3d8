import { setTimeout as delay } from 'node:timers/promises';
import type { Filter } from '../../analysis/filter.ts';
import { NameSearch } from '../../analysis/name-search.ts';
import { MOST_HITS, outputPattern, searchOutput, type Hit } from '../../analysis/output-search.ts';
import type { Run } from '../../store/run.ts';
import type { Store } from '../../store/store.ts';
import { messageOf } from '../../util/limits.ts';
import { memoLast } from '../../util/memo.ts';
import { literalPattern } from '../../util/words.ts';
import { findLine } from '../raw-log/log-lines.ts';
import { topView } from '../views.ts';
import type { Job } from './job.ts';

/** A search that takes long starts once typing has paused. */
const PAUSE_MILLISECONDS = 60;

/** How often a search of all output shows what it has so far. */
const PROGRESS_MILLISECONDS = 200;

const nameSearchOf = memoLast(
  (store: Store, run: Run, filter: Filter, _revision: number) => new NameSearch(store, run, filter),
);

export const findNames: Job = (state) => {
  const { store, run, filter } = state;
  const view = topView(state);
  if (view?.name !== 'nameFinder') return null;
  const query = view.typed ?? '';
  const { revision } = store;
  return {
    key: [query, run, filter, revision],
    async run(report, signal) {
      const search = nameSearchOf(store, run, filter, revision);
      for await (const matches of search.find(query, signal)) report({ type: 'namesFound', matches });
    },
  };
};

/** It runs in a worker, beside the keyboard, and the newest search replaces the one before it. */
export const findOutput: Job = (state) => {
  const { run, store, filter } = state;
  const view = topView(state);
  if (view?.name !== 'outputFinder') return null;
  const query = view.typed ?? '';
  return {
    key: [query, view.isRegex, run, filter],
    async run(report, signal) {
      const hits: Hit[] = [];
      const show = (progress: number | null, problem: string | null = null) =>
        report({ type: 'outputSearched', search: { hits: hits.slice(0, MOST_HITS), progress, problem } });
      if (query === '') return show(null);
      try {
        const pattern = outputPattern(query, view.isRegex);
        show(0);
        await delay(PAUSE_MILLISECONDS, undefined, { signal });
        let shownAt = Date.now();
        for await (const batch of searchOutput({ run, runs: store.runs, filter, pattern, signal })) {
          for (const hit of batch.hits) hits.push(hit);
          if (signal.aborted || hits.length >= MOST_HITS) break;
          if (Date.now() - shownAt < PROGRESS_MILLISECONDS) continue;
          show(batch.progress);
          shownAt = Date.now();
        }
        show(null);
      } catch (error) {
        show(null, messageOf(error));
      }
    },
  };
};

export const findInRawLog: Job = (state) => {
  const view = topView(state);
  if (view?.kind !== 'rawLog' || !view.seeking) return null;
  const { log, typed, seeking } = view;
  return {
    key: [seeking],
    async run(report, signal) {
      const line = await findLine(log, literalPattern(typed ?? ''), seeking.from, seeking.direction, signal);
      report({ type: 'lineFound', line });
    },
  };
};
