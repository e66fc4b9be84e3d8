import { Box } from 'ink';
import type { ReactNode } from 'react';
import { inside, type Pane as PaneModel } from '../explorer/frame.ts';
import { framedRows } from './framing.ts';
import { Line } from './line.tsx';
import { Menu } from './menu.tsx';

export function Pane({ pane }: { pane: PaneModel }): ReactNode {
  return (
    <Box flexDirection="column" flexShrink={0} width={pane.width} height={pane.height}>
      {framedRows(pane).map((row, index) => (
        <Line key={index} row={row} />
      ))}
      {pane.menu && <Menu menu={pane.menu} size={inside(pane)} />}
    </Box>
  );
}
