import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inside } from '../source/explorer/frame.ts';
import { KEY_GROUPS } from '../source/explorer/keys.ts';
import { rowText } from '../source/explorer/row.ts';
import { widthOf } from '../source/util/width.ts';
import { openApp } from './support/app.ts';
import { seeded } from '../scripts/random.ts';
import { fixturePath } from './support/read.ts';

const BOUND = Object.values(KEY_GROUPS).flatMap((group) =>
  Object.values(group).flatMap(({ keys }) => keys.flatMap((chord) => chord.split(' '))),
);
const KEYS = [...BOUND, 'Esc', 'Esc', 'Esc', 'Enter', 'Enter', 'Down', 'Down', 'Backspace', 'a', '*', '配'];
const INPUTS = [
  ['demo-earlier.log', 'demo.log'],
  ['recorded/kinds.vvvv.log', 'recorded/broken.log', 'recorded/ad-hoc.log', 'written/bug-report.md'],
  ['recorded/ara.sqlite.gz', 'recorded/kinds.runner.log', 'written/ara-page.txt'],
];
const KEYS_PER_INPUT = Number(process.env.RANDOM_KEYS ?? 800);

/** The pane that has the keys shows its cursor, unless it has nothing to select, or no room. */
function assertSelectionShows({ frame }, where) {
  const pane = frame.columns.flat().find(({ isFocused }) => isFocused);
  if (!pane || pane.menu) return;
  const title = rowText(pane.title);
  const hasSelection = /\d+\/\d+/.test(title) || (/Result|Raw log/.test(title) && inside(pane).height > 0);
  if (hasSelection)
    assert.match([pane.title, ...pane.rows.slice(0, inside(pane).height)].map(rowText).join(), /›/, where);
}

for (const [index, names] of INPUTS.entries()) {
  test(`random keys and sizes on ${names.join(', ')}`, async (t) => {
    const { pick, below } = seeded(index + 1);
    const app = await openApp(t, names.map(fixturePath));
    const pressed = [];
    for (let count = 0; count < KEYS_PER_INPUT; count++) {
      if (below(25) === 0) await app.resize({ width: pick([20, 40, 41, 63, 80, 99, 100]), height: 6 + below(30) });
      pressed.push(pick(KEYS));
      await app.press(pressed.at(-1));
      const { width, height } = app.explorer.size;
      const where = `after ${pressed.slice(-15).join(' ')} at ${width}x${height}:\n${app.screen}`;
      assert.equal(app.lines.length, height, where);
      assert.ok(
        app.lines.every((line) => widthOf(line) <= width),
        where,
      );
      assert.doesNotMatch(app.screen, /undefined|NaN|\[object|Cannot read prop|is not a function/, where);
      assertSelectionShows(app.explorer, where);
    }
  });
}
