import { useState } from 'react';
import type { Scope } from '../../analysis/scope.ts';
import { scopeOf } from '../../state/selectors.ts';
import { memoLast } from '../../util/memo.ts';
import { useExplorer } from './use-explorer.ts';

/**
 * A function of the run as the filters leave it. It is worked out again only when the store, the filters or `options`
 * change. `analyse` must be the same function at every render.
 */
export function useAnalysis<Options extends unknown[], Result>(
  analyse: (scope: Scope, ...options: Options) => Result,
  ...options: Options
): Result {
  const state = useExplorer();
  // The store changes in place, so its revision stands for it among the arguments.
  const [analyseOnce] = useState(() =>
    memoLast((_revision: number, scope: Scope, ...rest: Options) => analyse(scope, ...rest)),
  );
  return analyseOnce(state.store.revision, scopeOf(state), ...options);
}
