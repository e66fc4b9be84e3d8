import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { createElement } from 'react';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { Explorer } from '../../source/explorer/explorer.ts';
import { Loader } from '../../source/readers/loader.ts';
import { App } from '../../source/ui/app.tsx';

export const SEQUENCES = {
  Enter: '\r',
  Esc: '\x1b',
  Tab: '\t',
  'Shift-Tab': '\x1b[Z',
  Space: ' ',
  Backspace: '\x7f',
  Up: '\x1b[A',
  Down: '\x1b[B',
  Right: '\x1b[C',
  Left: '\x1b[D',
  PgUp: '\x1b[5~',
  PgDn: '\x1b[6~',
  Home: '\x1b[H',
  End: '\x1b[F',
};

export const sequenceOf = (key) =>
  SEQUENCES[key] ?? (key.startsWith('Ctrl-') ? String.fromCharCode(key.charCodeAt(5) - 96) : key);

/** The app on some inputs, to be driven as a user does. It closes with the test. */
export async function openApp(
  test,
  targets,
  { width = 100, height = 30, filter = {}, follows = false, isAscii = false, ...start } = {},
) {
  const loader = new Loader([targets].flat(), follows);
  const loading = loader.load();
  if (!follows) await loading;
  const asked = { quit: 0, copied: [] };
  const host = {
    quit: () => asked.quit++,
    suspend() {},
    redraw() {},
    handOver() {},
    isPipeOpen: () => false,
    hasKeysWaiting: () => false,
    copy: async (text, what) => (asked.copied.push(text), `Sent ${what}`),
  };
  const explorer = new Explorer(
    loader,
    host,
    { filter: { ...NO_FILTER, ...filter }, run: null, compares: false, ...start },
    { width, height },
  );
  const ink = render(createElement(App, { explorer, theme: { hasColour: true, isAscii } }));
  test.after(() => {
    loader.stop();
    explorer.stop();
    ink.unmount();
  });
  const settle = async () => {
    await nextTurn();
    await explorer.idle();
    await nextTurn();
    ink.frames.length = 0;
  };
  await settle();

  return {
    explorer,
    asked,
    ink,
    get screen() {
      return stripVTControlCharacters(ink.lastFrame());
    },
    get lines() {
      return this.screen.split('\n');
    },
    /** The text of each row that has a cursor, from the top. */
    get cursors() {
      return [...this.screen.matchAll(/›([^│\n]*)/g)].map((match) => match[1].replace(/\s+/g, ' ').trim());
    },
    /** One pane's rows as one line, so that wrapping does not matter. */
    pane(title) {
      const pane = explorer.frame.columns.flat().find((each) => each.title[0]?.text.includes(title));
      return pane.rows
        .map((row) => row.map(({ text }) => text).join(''))
        .join(' ')
        .replace(/[\s›]+/g, ' ')
        .trim();
    },
    async press(...keys) {
      for (const key of keys) {
        ink.stdin.write(sequenceOf(key));
        await settle();
      }
    },
    async type(text) {
      for (const char of text) ink.stdin.write(char);
      await settle();
    },
    async resize(size) {
      explorer.resize(size);
      await settle();
    },
    /** For what comes from outside, such as a file that grows. */
    async waitFor(pattern) {
      while (!pattern.test(this.screen)) {
        await new Promise((resolve) => explorer.subscribe(resolve));
        await nextTurn();
      }
    },
  };
}
