import { Box, useInput } from 'ink';
import { useCallback, useSyncExternalStore, type ReactNode } from 'react';
import type { Explorer } from '../explorer/explorer.ts';
import { cutRow } from '../explorer/row.ts';
import { keyName } from './key-name.ts';
import { Line, ThemeContext } from './line.tsx';
import type { Theme } from './paint.ts';
import { Pane } from './pane.tsx';

/** Draws the explorer's frames, and gives it the keys. */
export function App({ explorer, theme }: { explorer: Explorer; theme: Theme }): ReactNode {
  const { width, height, header, columns, footer } = useSyncExternalStore(explorer.subscribe, () => explorer.frame);
  useInput(
    useCallback(
      (input, key) => {
        const name = keyName(input, key);
        if (name === undefined) explorer.paste(input);
        else explorer.press(name);
      },
      [explorer],
    ),
  );
  return (
    <ThemeContext value={theme}>
      <Box flexDirection="column" width={width} height={height}>
        {header.map((row, index) => (
          <Line key={index} row={cutRow(row, width)} />
        ))}
        <Box flexGrow={1}>
          {columns.map((panes, column) => (
            <Box key={column} flexDirection="column" flexShrink={0}>
              {panes.map((pane, index) => (
                <Pane key={index} pane={pane} />
              ))}
            </Box>
          ))}
        </Box>
        <Line row={cutRow(footer, width)} />
      </Box>
    </ThemeContext>
  );
}
