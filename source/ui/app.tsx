import { Box } from 'ink';
import { useEffect, useSyncExternalStore, type ReactNode } from 'react';
import type { Explorer } from '../state/explorer.ts';
import { SMALLEST_WINDOW } from '../state/notices.ts';
import { hasRun, type State } from '../state/state.ts';
import { topView } from '../state/views.ts';
import { ExplorerContext, StateContext } from './hooks/use-explorer.ts';
import { Input } from './input.tsx';
import { Panes } from './panes/panes.tsx';
import { Header } from './parts/header.tsx';
import { Placeholder } from './parts/placeholder.tsx';
import { ThemeContext, type Theme } from './theme.ts';
import { View } from './views/view.tsx';

export function App({ explorer, theme }: { explorer: Explorer; theme: Theme }): ReactNode {
  const state = useSyncExternalStore(explorer.subscribe, () => explorer.shown);
  useEffect(() => explorer.dispatch({ type: 'onScreen' }), [explorer]);
  return (
    <ExplorerContext value={explorer}>
      <ThemeContext value={theme}>
        <Input explorer={explorer} queuedAction={state.queuedAction}>
          <Box flexDirection="column" width={state.size.width} height={state.size.height}>
            <Screen state={state} />
          </Box>
        </Input>
      </ThemeContext>
    </ExplorerContext>
  );
}

/** The header, and below it either the four panes or the top view. The panes and each view draw their own footer. */
function Screen({ state }: { state: State }): ReactNode {
  const { size, input } = state;
  const { width, height } = SMALLEST_WINDOW;
  if (size.width < width || size.height < height) {
    return <Placeholder size={size} text={`The window is too small: playbill needs ${width}x${height}.`} />;
  }
  if (!hasRun(state)) {
    if (input.phase === 'live') return <Placeholder size={size} text="Waiting for Ansible output…" />;
    return <Placeholder size={size} text="Reading…" progress={input.progress} />;
  }
  const view = topView(state);
  return (
    <StateContext value={state}>
      <Header />
      {view ? <View key={state.views.length} view={view} /> : <Panes />}
    </StateContext>
  );
}
