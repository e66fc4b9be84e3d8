import { Box } from 'ink';
import SelectInput, { type ItemProps } from 'ink-select-input';
import { createContext, use, useMemo, type ReactNode } from 'react';
import { isRowCommand, type Action, type Target } from '../../state/actions.ts';
import { bodySize, viewSize } from '../../state/notices.ts';
import type { MenuView } from '../../state/state.ts';
import { typedText } from '../../state/typing.ts';
import { ExplorerContext, useDispatch, useExplorer } from '../hooks/use-explorer.ts';
import { useKeyActions } from '../hooks/use-key-actions.ts';
import { useMouse } from '../hooks/use-mouse.ts';
import { Footer, type Hint } from './footer.tsx';
import { ListRow, ROW_MARGINS } from './list.tsx';
import { Matched } from './matched.tsx';
import { Pane, PaneContext } from './pane.tsx';
import { Prompt } from './prompt.tsx';
import { Span } from './span.tsx';

interface Rows {
  renderRow: (index: number, width: number) => ReactNode;
  /** The text that typing matches a row against. */
  textOf: (index: number) => string;
  onSelect: (index: number) => Action[];
}

interface Props extends Rows {
  view: MenuView;
  title: string;
  count: number;
  /** What `r` and `y` act on, in a menu where letters can be commands. */
  targetOf?: (index: number) => Target;
  hints: Hint[];
}

const RowsContext = createContext<(Rows & { typed: string }) | null>(null);

/** A short list of choices. ink-select-input moves its highlight, scrolls it and takes Enter. */
export function Menu({ view, title, count, renderRow, textOf, onSelect, targetOf, hints }: Props): ReactNode {
  const state = useExplorer();
  const explorer = use(ExplorerContext);
  const dispatch = useDispatch();
  const { width } = viewSize(state);
  const height = viewSize(state).height - 1;
  const items = useMemo(() => Array.from({ length: count }, (_, value) => ({ value, label: '' })), [count]);
  const boxRef = useMouse(({ kind }) => kind !== 'click' && dispatch({ type: 'move', movement: kind }));
  useKeyActions((action) => (isRowCommand(action) ? [{ ...action, target: targetOf?.(view.cursor) }] : undefined));
  const wasTyped = () => explorer?.state.lastKey.length === 1 && Boolean(typedText(explorer.state));
  return (
    <>
      <Pane slot={{ ...bodySize(state), border: 'rule' }} isFocused title={title}>
        <Prompt label="/" text={view.typed} width={width} />
        <Box ref={boxRef} flexDirection="column" height={height}>
          {count === 0 && <Span tone="dim">{' Nothing matches.'}</Span>}
          <RowsContext value={{ renderRow, textOf, onSelect, typed: view.typed }}>
            <SelectInput
              key={`${view.jumps} ${height} ${count}`}
              items={items}
              // With no items, SelectInput's keys would choose an item that does not exist.
              isFocused={count > 0}
              limit={height}
              initialIndex={view.cursor}
              itemComponent={Item}
              indicatorComponent={NoIndicator}
              // SelectInput moves on j and k even when they are typed as text, so ignore those moves.
              onHighlight={({ value }) => !wasTyped() && dispatch({ type: 'highlight', index: value })}
              // SelectInput also takes a digit as a choice of the row in that position, so accept only Enter.
              onSelect={({ value }) => explorer?.state.lastKey === 'Enter' && dispatch(...onSelect(value))}
            />
          </RowsContext>
        </Box>
      </Pane>
      <Footer hints={hints} trailing={[['back', 'cancel']]} />
    </>
  );
}

/** One row of the menu. ink-select-input passes each item's fields, such as `value`, as props. */
function Item({ value = 0, isSelected = false }: ItemProps & { value?: number }): ReactNode {
  const rows = use(RowsContext);
  const { width } = use(PaneContext);
  const dispatch = useDispatch();
  const boxRef = useMouse(({ kind }) => kind === 'click' && rows && dispatch(...rows.onSelect(value)));
  return (
    <Box ref={boxRef} flexDirection="column" width={width}>
      <ListRow isSelected={isSelected} isFocused>
        <Matched text={rows?.textOf(value) ?? ''} query={rows?.typed ?? null}>
          {rows?.renderRow(value, width - ROW_MARGINS)}
        </Matched>
      </ListRow>
    </Box>
  );
}

const NoIndicator = () => null;
