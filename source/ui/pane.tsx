import { Box } from 'ink';
import type { ReactNode } from 'react';
import { inside, type Pane as PaneModel } from '../explorer/frame.ts';
import { cutRow, fitRow, span, type Row } from '../explorer/row.ts';
import { Line } from './line.tsx';
import { Menu } from './menu.tsx';

/** The border is part of each row: Ink's own has no title, and costs a write per cell. */
function framedRows(pane: PaneModel): Row[] {
  const { width, height } = inside(pane);
  const edge = (text: string) => span(text, pane.isFocused ? 'key' : 'dim');
  const title = pane.title.length > 0 ? [span(' '), ...cutRow(pane.title, width - 4), span(' ')] : [];
  const top = fitRow([edge('─'), ...title], width, edge('─'));
  const rows = Array.from({ length: pane.menu ? 0 : height }, (_, index) => pane.rows[index] ?? []);
  if (pane.border === 'rule') return [top, ...rows.map((row) => cutRow(row, width))];
  const sides = rows.map((row) => [edge('│'), ...fitRow(row, width), edge('│')]);
  return [[edge('╭'), ...top, edge('╮')], ...sides, [edge(`╰${'─'.repeat(width)}╯`)]];
}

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
