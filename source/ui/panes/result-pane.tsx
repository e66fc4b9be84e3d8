import type { ReactNode } from 'react';
import { lineOf } from '../../analysis/bodies.ts';
import { inside, type Slot } from '../../state/panes/layout.ts';
import { selectedLocation } from '../../state/selectors.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Pane } from '../parts/pane.tsx';
import { describePosition, Tree } from '../parts/tree.tsx';
import { usePane } from './use-pane.ts';

/** The selected result. What goes into its document is decided in state/content/result.ts. */
export function ResultPane({ slot }: { slot: Slot }): ReactNode {
  const state = useExplorer();
  const { document } = state.result;
  const location = selectedLocation(state);
  const line = location && lineOf(state.run, location.entry);
  return (
    <Pane
      {...usePane('result')}
      slot={slot}
      detail={(line ? ` · log line ${line}` : '') + describePosition(document, inside(slot), state.wraps)}
    >
      <Tree document={document} pane="result" />
    </Pane>
  );
}
