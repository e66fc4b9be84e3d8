import type { Key } from 'ink';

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

/** A key's name as the key table has it; undefined for several characters at once, which are a paste. */
export function keyName(input: string, key: Key): string | undefined {
  if (key.tab) return key.shift ? 'Shift-Tab' : 'Tab';
  const name = NAMES.find(([flag]) => key[flag])?.[1];
  if (name) return name;
  if (key.ctrl) return `Ctrl-${input}`;
  if (input === ' ') return 'Space';
  return /^.$/u.test(input) ? input : undefined;
}
