import { Box, Text } from 'ink';
import { createContext, use, useMemo, type ReactNode } from 'react';
import type { Action } from '../../state/actions.ts';
import { inside, type Slot } from '../../state/panes/layout.ts';
import type { Size } from '../../state/state.ts';
import { widthOf } from '../../util/width.ts';
import { useMouse } from '../hooks/use-mouse.ts';
import { styleOf, ThemeContext } from '../theme.ts';
import { shownText, Span } from './span.tsx';

/** The size of the inside of the enclosing pane, and whether that pane has the focus. */
export const PaneContext = createContext<Size & { isFocused: boolean }>({ width: 0, height: 0, isFocused: false });

export interface Tabs {
  names: readonly string[];
  current: string;
  /** The action that shows the next tab. */
  next: Action;
}

interface Props {
  slot: Slot;
  isFocused: boolean;
  title?: string;
  /** Tabs to show instead of a title. */
  tabs?: Tabs;
  /** Dimmed text after the title, such as " 2/11". */
  detail?: string;
  /** Draws the selected row in the title line, when the pane has no room for anything else. */
  renderSummary?: (width: number) => ReactNode;
  onTitleClick?: () => void;
  children: ReactNode;
}

/** A border with a title in it. */
export function Pane({
  slot,
  isFocused,
  title = '',
  tabs,
  detail = '',
  renderSummary,
  onTitleClick,
  children,
}: Props): ReactNode {
  const theme = use(ThemeContext);
  const { width, height } = inside(slot);
  const room = useMemo(() => ({ width, height, isFocused }), [width, height, isFocused]);
  const boxRef = useMouse(({ kind, y }) => kind === 'click' && y === 0 && onTitleClick?.());
  const hasSides = slot.border === 'box';
  const border = styleOf(isFocused ? 'key' : 'dim', theme);
  const labels = tabs?.names.map((name) => (name === tabs.current ? `[${name}]` : ` ${name} `)) ?? [];
  const afterTitle = width - 4 - widthOf(shownText(title + labels.join('')));
  const afterDetail = afterTitle - widthOf(shownText(detail)) - 3;
  const summary = height === 0 && afterDetail > 10 ? renderSummary?.(afterDetail) : null;
  return (
    <Box
      // Ink does not lay a box out again when only its sides change.
      key={slot.border}
      ref={boxRef}
      flexDirection="column"
      flexShrink={0}
      width={slot.width}
      height={slot.height}
      borderStyle={theme.isAscii ? 'classic' : 'round'}
      borderColor={border.color}
      borderDimColor={border.dimColor}
      borderLeft={hasSides}
      borderRight={hasSides}
      borderBottom={hasSides}
    >
      {(title || tabs) && (
        <Box position="absolute" marginTop={-1} marginLeft={1} height={1}>
          <Text wrap="truncate">
            {' '}
            <Span tone={isFocused ? 'accent' : 'strong'} maxWidth={width - 4}>
              {title}
            </Span>
            {labels.map((label) => (
              <Span key={label} tone={label.startsWith('[') ? 'accent' : 'plain'}>
                {label}
              </Span>
            ))}
            <Span tone="dim" maxWidth={afterTitle}>
              {detail}
            </Span>
            {summary && <Span tone="accent">{isFocused ? ' › ' : '   '}</Span>}
            {summary}{' '}
          </Text>
        </Box>
      )}
      {height > 0 && <PaneContext value={room}>{children}</PaneContext>}
    </Box>
  );
}
