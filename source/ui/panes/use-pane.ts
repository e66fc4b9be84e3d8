import type { PaneName } from '../../state/state.ts';
import { useDispatch, useExplorer } from '../hooks/use-explorer.ts';

const TITLES: Record<PaneName, string> = { plays: '1 Plays', tasks: '2 Tasks', hosts: '3 Hosts', result: '4 Result' };

/**
 * The props that each of the four panes gives its `<Pane>`. A click on the title focuses it, and another collapses it.
 */
export function usePane(pane: PaneName): { title: string; isFocused: boolean; onTitleClick: () => void } {
  const dispatch = useDispatch();
  const isFocused = useExplorer().panes.focus === pane;
  return {
    title: TITLES[pane],
    isFocused,
    onTitleClick: () => dispatch(isFocused ? { type: 'collapse' } : { type: 'focus', pane }),
  };
}
