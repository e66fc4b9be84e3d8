import SelectInput, { type ItemProps } from 'ink-select-input';
import type { ReactNode } from 'react';
import type { Menu as MenuModel, Size } from '../explorer/frame.ts';
import { fitRow, span, withCursor, type Row } from '../explorer/row.ts';
import { Line } from './line.tsx';

/** ink-select-input hands each item's own fields on to this. */
function Item({ row = [], isSelected = false }: ItemProps & { row?: Row }): ReactNode {
  return <Line row={withCursor(row, isSelected, true)} />;
}

const NoIndicator = () => null;

export function Menu({ menu, size }: { menu: MenuModel; size: Size }): ReactNode {
  const items = menu.items.map(({ value, row }) => ({
    value,
    label: '',
    row: fitRow([span(' '), ...row], size.width - 2),
  }));
  return (
    <SelectInput
      key={menu.key}
      items={items}
      limit={size.height}
      initialIndex={menu.initialIndex}
      itemComponent={Item}
      indicatorComponent={NoIndicator}
      onHighlight={({ value }) => menu.onHighlight(value)}
      onSelect={({ value }) => menu.onSelect(value)}
    />
  );
}
