import type { Row } from './row.ts';

export interface Size {
  width: number;
  height: number;
}

/** `box` has four sides. `rule` has only its title line, so that the terminal's own selection copies clean text. */
export type Border = 'box' | 'rule';

export interface Slot extends Size {
  border: Border;
}

export interface Menu {
  /** The menu starts afresh when this changes. */
  key: string;
  items: { value: number; row: Row }[];
  initialIndex: number;
  onHighlight(value: number): void;
  onSelect(value: number): void;
}

export interface Pane extends Slot {
  title: Row;
  /** Only those that are visible. */
  rows: Row[];
  isFocused: boolean;
  menu?: Menu;
}

/** All that is on the screen. */
export interface Frame extends Size {
  header: Row[];
  columns: Pane[][];
  footer: Row;
}

/** The room inside a border. */
export function inside({ width, height, border }: Slot): Size {
  return border === 'box'
    ? { width: width - 2, height: Math.max(0, height - 2) }
    : { width, height: Math.max(0, height - 1) };
}
