import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COMMAND_GROUPS } from '../../source/state/keys.ts';
import { widthOf } from '../../source/util/width.ts';
import { openApp } from '../support/app.ts';
import { seeded } from '../../scripts/random.ts';
import { fixturePath } from '../support/read.ts';

const BOUND = Object.values(COMMAND_GROUPS).flatMap((group) =>
  Object.values(group).flatMap(({ keys }) => keys.flatMap((chord) => chord.split(' '))),
);
const KEYS = [...BOUND, 'Esc', 'Esc', 'Esc', 'Enter', 'Enter', 'Down', 'Down', 'Backspace', 'Ctrl-w', 'a', '*', '配'];
const INPUTS = [
  ['demo-earlier.log', 'demo.log'],
  ['recorded/kinds.vvvv.log', 'recorded/broken.log', 'recorded/ad-hoc.log', 'written/bug-report.md'],
  ['recorded/ara.sqlite.gz', 'recorded/kinds.runner.log', 'written/ara-page.txt'],
];
const KEYS_PER_INPUT = Number(process.env.RANDOM_KEYS ?? 800);

/** Whatever has a selection shows its cursor. */
function assertSelectionShows({ screen }, where) {
  if (/─ .*(?:\d+\/\d+|Raw log)/.test(screen)) assert.match(screen, /›/, where);
}

for (const [index, names] of INPUTS.entries()) {
  test(`random keys and sizes on ${names.join(', ')}`, async (t) => {
    const { pick, below } = seeded(index + 1);
    const app = await openApp(t, names.map(fixturePath), { hasMouse: true });
    const pressed = [];
    let size = { width: 100, height: 30 };
    for (let count = 0; count < KEYS_PER_INPUT; count++) {
      if (below(25) === 0)
        await app.resize((size = { width: pick([20, 40, 41, 63, 80, 99, 100, 130]), height: 6 + below(30) }));
      const mouse = `\x1b[<${pick([0, 0, 64, 65])};${1 + below(size.width)};${1 + below(size.height)}M`;
      pressed.push(below(8) === 0 ? mouse : pick(KEYS));
      await app.press(pressed.at(-1));
      const { width, height } = size;
      const where = `after ${JSON.stringify(pressed.slice(-15))} at ${width}x${height}:\n${app.screen}`;
      assert.equal(app.lines.length, height, where);
      assert.ok(
        app.lines.every((line) => widthOf(line) <= width),
        where,
      );
      assert.doesNotMatch(
        app.screen,
        /undefined|NaN|\[object|Cannot read prop|is not a function|ERROR .*\n\n .*\.tsx?:\d+/,
        where,
      );
      assertSelectionShows(app, where);
    }
  });
}
