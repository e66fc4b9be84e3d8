import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { Box, Text } from 'ink';
import { render } from 'ink-testing-library';
import { createElement as element } from 'react';
import { List } from '../../source/ui/parts/list.tsx';
import { Pane } from '../../source/ui/parts/pane.tsx';

test('ordinary Ink code works inside a pane and inside a row', (t) => {
  const list = element(List, {
    items: [1, 2, 3],
    cursor: 1,
    top: 0,
    height: 2,
    renderRow: (number) => element(Text, { color: 'red' }, `retry ${number} of 5`),
  });
  const line = element(Box, { justifyContent: 'flex-end' }, element(Text, null, '42 left'));
  const ink = render(element(Pane, { slot: { width: 20, height: 5, border: 'box' }, title: 'Tries' }, list, line));
  t.after(() => ink.unmount());
  assert.deepEqual(stripVTControlCharacters(ink.lastFrame()).split('\n'), [
    '╭─ Tries ──────────╮',
    '│  retry 1 of 5    │',
    '│› retry 2 of 5    │',
    '│           42 left│',
    '╰──────────────────╯',
  ]);
});
