import type { Key } from 'ink';
import type { MouseEvent } from './hooks/use-mouse.ts';

const NAMES: [keyof Key, string][] = [
  ['upArrow', 'Up'],
  ['downArrow', 'Down'],
  ['leftArrow', 'Left'],
  ['rightArrow', 'Right'],
  ['pageUp', 'PgUp'],
  ['pageDown', 'PgDn'],
  ['home', 'Home'],
  ['end', 'End'],
  ['return', 'Enter'],
  ['escape', 'Esc'],
  ['backspace', 'Backspace'],
  // Ink takes the byte that terminals send for Backspace to be Delete.
  ['delete', 'Backspace'],
];

/** A key's name as state/keys.ts spells it. Undefined for several characters at once, which are a paste. */
export function keyName(input: string, key: Key): string | undefined {
  if (key.tab) return key.shift ? 'Shift-Tab' : 'Tab';
  const name = NAMES.find(([flag]) => key[flag])?.[1];
  if (name) return name;
  if (key.ctrl) return `Ctrl-${input}`;
  if (input === ' ') return 'Space';
  return /^.$/u.test(input) ? input : undefined;
}

const MOUSE_BUTTONS: Record<string, MouseEvent['kind'] | undefined> = {
  '0': 'click',
  '64': 'wheelUp',
  '65': 'wheelDown',
};

/**
 * Parses a mouse report, from which Ink has removed the leading escape. Returns null for a release or an unused button,
 * and undefined if the input is not a mouse report.
 */
export function mouseEvent(input: string): MouseEvent | null | undefined {
  const [, button = '', x, y, end] = /^\[<(\d+);(\d+);(\d+)([Mm])$/.exec(input) ?? [];
  if (end === undefined) return undefined;
  const kind = MOUSE_BUTTONS[button];
  return kind && end === 'M' ? { kind, x: Number(x) - 1, y: Number(y) - 1 } : null;
}
