import { Box, Text } from 'ink';
import { use, type ReactNode } from 'react';
import { useMouse } from '../hooks/use-mouse.ts';
import { Line } from './line.tsx';
import { PaneContext } from './pane.tsx';
import { Paragraphs } from './paragraphs.tsx';
import { HighlightContext, Span } from './span.tsx';

/** The columns of a row that are not content: the cursor's mark and a space on the left, and a space on the right. */
export const ROW_MARGINS = 3;
const LEFT_MARGIN = 2;

interface Props<Item> {
  items: readonly Item[];
  cursor: number;
  /** The first visible row. */
  top: number;
  /** The number of visible rows. The default is the height of the pane. */
  height?: number;
  /** Draws a row. The row should fill exactly `width` cells, so that the cursor's bar spans the pane. */
  renderRow: (item: Item, width: number) => ReactNode;
  /** Draws a chart after the row. The cursor's bar leaves it out, since inverse video makes filled cells look empty. */
  renderChart?: (item: Item) => ReactNode;
  /** The text to show when there are no items. */
  empty: string;
  /** Handles a click on a row. `column` counts from the start of the row's own text. */
  onClick: (index: number, column: number) => void;
  onWheel: (direction: 'up' | 'down') => void;
}

/** Rows with a cursor. Only the visible ones are rendered. */
export function List<Item>({
  items,
  cursor,
  top,
  renderRow,
  renderChart,
  empty,
  onClick,
  onWheel,
  ...props
}: Props<Item>): ReactNode {
  const pane = use(PaneContext);
  const height = props.height ?? pane.height;
  const boxRef = useMouse(({ kind, x, y }) => {
    if (kind !== 'click') onWheel(kind === 'wheelUp' ? 'up' : 'down');
    else if (top + y < items.length) onClick(top + y, x - LEFT_MARGIN);
  });
  return (
    <Box ref={boxRef} flexDirection="column" flexShrink={0} height={height}>
      {items.length === 0 && <Paragraphs texts={[{ text: empty, tone: 'dim' }]} size={{ width: pane.width, height }} />}
      {items.slice(top, top + height).map((item, offset) => (
        <ListRow
          key={top + offset}
          isSelected={top + offset === cursor}
          isFocused={pane.isFocused}
          chart={renderChart?.(item)}
        >
          {renderRow(item, pane.width - ROW_MARGINS)}
        </ListRow>
      ))}
    </Box>
  );
}

/** One row of a list. The selected row has a mark in every pane, and also an inverse bar in the focused pane. */
export function ListRow({
  isSelected,
  isFocused,
  chart,
  children,
}: {
  isSelected: boolean;
  isFocused: boolean;
  chart?: ReactNode;
  children: ReactNode;
}): ReactNode {
  if (!isSelected)
    return (
      <Line chart={chart}>
        {'  '}
        {children}
      </Line>
    );
  return (
    <Line chart={chart}>
      <Span tone="accent">›</Span>
      <HighlightContext value={isFocused}>
        <Text inverse={isFocused} bold={!isFocused}>
          {' '}
          {children}
        </Text>
      </HighlightContext>
    </Line>
  );
}
