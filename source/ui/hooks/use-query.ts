import type { Query } from '../../analysis/query.ts';
import { answerOf } from '../../state/selectors.ts';
import { describeProgress } from '../parts/labels.tsx';
import { useExplorer } from './use-explorer.ts';

/** The value of the open view's query. While there is no value, `status` describes the progress or the error. */
export function useQuery<Value>(query: Query<Value>): { value: Value | undefined; status: string | null } {
  const state = useExplorer();
  const { value, error, progress = null } = answerOf(state, query) ?? {};
  if (value !== undefined) return { value, status: null };
  if (error !== undefined) return { value, status: `Could not work this out: ${error}` };
  if (query.waitsForInput && state.input.phase === 'reading')
    return { value, status: `Reading the input… ${describeProgress(state.input.progress)}` };
  return { value, status: `Reading the results… ${describeProgress(progress)}` };
}
