import { createContext, use } from 'react';
import type { Explorer } from '../../state/explorer.ts';
import type { RunState } from '../../state/state.ts';

export const ExplorerContext = createContext<Explorer | null>(null);
export const StateContext = createContext<RunState | null>(null);

/** The state that is on the screen. */
export function useExplorer(): RunState {
  const state = use(StateContext);
  if (!state) throw new Error('useExplorer is for components below <App>');
  return state;
}

export function useDispatch(): Explorer['dispatch'] {
  const explorer = use(ExplorerContext);
  if (!explorer) throw new Error('useDispatch is for components below <App>');
  return explorer.dispatch;
}
