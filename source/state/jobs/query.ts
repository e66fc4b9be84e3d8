import { fetchAll, type Query } from '../../analysis/query.ts';
import { messageOf } from '../../util/limits.ts';
import { paced } from '../../util/pace.ts';
import { answerKey, answerOf, contextOf, scopeOf } from '../selectors.ts';
import type { Answer, RunState } from '../state.ts';
import type { Job, Work } from './job.ts';

/** Runs the query of the top view that has one. While the input grows, the old answer stays until the new is ready. */
export const answerQuery: Job = (state) => workFor(state, topQuery(state));

export const answerAside: Job = (state) => workFor(state, topQuery(state)?.secondary);

const topQuery = ({ views }: RunState) => views.flatMap((view) => ('query' in view && view.query) || []).at(-1);

function workFor(state: RunState, query: Query<unknown>['secondary']): Work | null {
  const { store } = state;
  if (!query || (query.waitsForInput && state.input.phase === 'reading')) return null;
  const known = answerOf<unknown>(state, query)?.revision ?? null;
  if (known === store.revision) return null;
  const key = answerKey(state, query);
  return {
    key: [...key, known],
    async run(report, signal) {
      const tell = (facts: Partial<Answer>) =>
        report({ type: 'answered', name: query.name, answer: { key, revision: null, progress: 0, ...facts } });
      const pace = paced(signal, (progress) => known === null && tell({ progress }));
      try {
        const runs = query.runs?.(store) ?? [state.run];
        await fetchAll(runs, pace);
        // The revision is read before the query runs, so that input that arrives meanwhile makes it run again.
        tell({ revision: store.revision, value: await query.run(scopeOf(state), pace, { ...contextOf(state), runs }) });
      } catch (error) {
        tell({ revision: store.revision, error: messageOf(error) });
      }
    },
  };
}
