import { Box } from 'ink';
import type { ReactNode } from 'react';
import { layoutOf } from '../../state/panes/layout.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { HostsPane } from './hosts-pane.tsx';
import { PanesFooter } from './panes-footer.tsx';
import { PlaysPane } from './plays-pane.tsx';
import { ResultPane } from './result-pane.tsx';
import { TasksPane } from './tasks-pane.tsx';

/**
 * The four panes. The selection in each decides what the next one shows. The result is beside the lists in a wide
 * window, and below them in a narrow one.
 */
export function Panes(): ReactNode {
  const { isSideBySide, slots } = layoutOf(useExplorer());
  return (
    <>
      <Box flexDirection={isSideBySide ? 'row' : 'column'} flexGrow={1}>
        <Box flexDirection="column" flexShrink={0}>
          {slots.plays && <PlaysPane slot={slots.plays} />}
          {slots.tasks && <TasksPane slot={slots.tasks} />}
          {slots.hosts && <HostsPane slot={slots.hosts} />}
        </Box>
        {slots.result && <ResultPane slot={slots.result} />}
      </Box>
      <PanesFooter />
    </>
  );
}
