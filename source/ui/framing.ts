import { inside, type Frame, type Pane } from '../explorer/frame.ts';
import { cutRow, fitRow, span, type Row } from '../explorer/row.ts';
import { paint, type Theme } from './paint.ts';

/** The border is part of each row: Ink's own has no title, and costs a write per cell. */
export function framedRows(pane: Pane): Row[] {
  const { width, height } = inside(pane);
  const edge = (text: string) => span(text, pane.isFocused ? 'key' : 'dim');
  const title = pane.title.length > 0 ? [span(' '), ...cutRow(pane.title, width - 4), span(' ')] : [];
  const top = fitRow([edge('─'), ...title], width, edge('─'));
  const rows = Array.from({ length: pane.menu ? 0 : height }, (_, index) => pane.rows[index] ?? []);
  if (pane.border === 'rule') return [top, ...rows.map((row) => cutRow(row, width))];
  const sides = rows.map((row) => [edge('│'), ...fitRow(row, width), edge('│')]);
  return [[edge('╭'), ...top, edge('╮')], ...sides, [edge(`╰${'─'.repeat(width)}╯`)]];
}

/** The frame that stands on the screen while Ink loads, which takes as long as all before it. It has no menu's items. */
export function firstFrame({ width, header, columns, footer }: Frame, theme: Theme): string {
  const [left = [], right = []] = columns.map((panes) => panes.flatMap(framedRows));
  const body = left.map((row, index) => [...row, ...(right[index] ?? [])]);
  return [...header, ...body, footer].map((row) => paint(cutRow(row, width), theme)).join('\n');
}
