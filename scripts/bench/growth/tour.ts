import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { createElement } from 'react';
import type { Loader } from '../../../source/load.ts';
import { Explorer, type TerminalControls } from '../../../source/state/explorer.ts';
import type { Start } from '../../../source/state/state.ts';
import { App } from '../../../source/ui/app.tsx';
import { costOf, type Cost } from './clock.ts';
import { VISITS } from './steps.ts';

/** The testing library's terminal is this wide. */
const SIZE = { width: 100, height: 30 };

const SEQUENCES: Record<string, string> = {
  Enter: '\r',
  Tab: '\t',
  Space: ' ',
  Up: '\x1b[A',
  Down: '\x1b[B',
  End: '\x1b[F',
};

const NO_TERMINAL: TerminalControls = {
  quit() {},
  suspend() {},
  redraw() {},
  lendTerminal() {},
  setMouse() {},
  copy: async () => '',
  edit: async () => '',
  writer: () => null,
  interrupt() {},
  waitingKey: () => null,
};

/** Opens the explorer on an input that has been read, and visits every view. Gives the cost of each key, by name. */
export async function tour(loader: Loader, start: Start): Promise<Record<string, Cost>> {
  const costs: Record<string, Cost> = {};
  const ink = render(createElement('ink-box'));
  let explorer!: Explorer;
  const settle = async () => {
    await nextTurn();
    await explorer.idle();
  };
  const press = (key: string) => {
    // `f` opens the field under the cursor, which differs between inputs, so the action is sent directly.
    if (key === 'Field') explorer.dispatch({ type: 'openField', target: { copy: null, location: null, path: '.msg' } });
    else ink.stdin.write(SEQUENCES[key] ?? key);
    return settle();
  };

  costs['the first frame'] = await costOf(async () => {
    explorer = new Explorer(loader, NO_TERMINAL, start, SIZE);
    await nextTurn();
    ink.rerender(createElement(App, { explorer, theme: { hasColour: true, isAscii: false } }));
    await settle();
  });
  for (const { name, keys, shows } of VISITS) {
    ink.frames.length = 0;
    for (const [index, key] of keys.split(' ').entries()) {
      // A run that passed opens on its overview, and the visits need a result.
      if (explorer.state.views.length === 0 && explorer.state.selection.play === null) await press('Down');
      costs[`${name}, key ${index + 1} (${key})`] = await costOf(() => press(key));
    }
    const screens = ink.frames.map((frame) => stripVTControlCharacters(frame));
    if (!screens.some((screen) => shows.test(screen))) throw new Error(`${name} did not show:\n${screens.at(-1)}`);
    costs[`${name}, leaving`] = await costOf(() => {
      explorer.dispatch(...explorer.state.views.map(() => ({ type: 'closeView' }) as const));
      return settle();
    });
  }
  explorer.stop();
  ink.unmount();
  return costs;
}
