import type { ReactNode } from 'react';
import { whyEmpty } from '../../analysis/outcome-words.ts';
import type { Slot } from '../../state/panes/layout.ts';
import type { PaneList } from '../../state/panes/lists.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { ListPaneName } from '../../state/state.ts';
import { useDispatch, useExplorer } from '../hooks/use-explorer.ts';
import { List } from '../parts/list.tsx';
import { Pane } from '../parts/pane.tsx';
import { usePane } from './use-pane.ts';

interface Props<Item> {
  name: ListPaneName;
  slot: Slot;
  list: PaneList<Item>;
  /** The position to show in the title. The default is the cursor's place among the items. */
  position?: string;
  renderRow: (item: Item, width: number) => ReactNode;
  /** The text for an empty list, when no filter is the reason. */
  empty: string;
  /** How many columns at the start of a row count as its fold mark, for a click. */
  foldWidthOf?: (item: Item) => number;
}

/** A position such as "3/11", or only the count if the cursor is on none of the counted rows. */
export const describePlace = (place: number, count: number): string => (place > 0 ? `${place}/${count}` : `(${count})`);

/** The frame and the list that the plays, tasks and hosts panes share. */
export function ListPane<Item>({
  name,
  slot,
  list: { items, cursor },
  position,
  renderRow,
  empty,
  foldWidthOf,
}: Props<Item>): ReactNode {
  const state = useExplorer();
  const dispatch = useDispatch();
  const pane = usePane(name);
  const selected = items[cursor];
  const onClick = (index: number, column: number) => {
    const item = items[index];
    const isOnMark = item !== undefined && column < (foldWidthOf?.(item) ?? 0);
    dispatch({ type: 'clickList', pane: name, index, folds: isOnMark || (index === cursor && pane.isFocused) });
  };
  return (
    <Pane
      {...pane}
      slot={slot}
      detail={items.length > 0 ? ` ${position ?? describePlace(cursor + 1, items.length)}` : ''}
      renderSummary={(width) => selected !== undefined && renderRow(selected, width)}
    >
      <List
        items={items}
        cursor={cursor}
        top={state.panes.tops[name]}
        renderRow={renderRow}
        empty={whyEmpty(scopeOf(state), empty)}
        onClick={onClick}
        onWheel={(movement) => dispatch({ type: 'move', movement, pane: name })}
      />
    </Pane>
  );
}
