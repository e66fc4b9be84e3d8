import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { createElement } from 'react';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { Explorer } from '../../source/state/explorer.ts';
import { Loader } from '../../source/load.ts';
import { Project } from '../../source/project/project.ts';
import { App } from '../../source/ui/app.tsx';
import { noProject } from './read.ts';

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
  {
    width = 100,
    height = 30,
    filter = {},
    follows = false,
    hugeBytes = Infinity,
    isAscii = false,
    hasColour = true,
    onEdit = () => {},
    projectFolder = noProject,
    inventory = [],
    ...start
  } = {},
) {
  const loader = new Loader([targets].flat(), follows);
  loader.hugeBytes = hugeBytes;
  const loading = loader.load();
  if (!follows && hugeBytes === Infinity) await loading;
  const asked = { quit: 0, copied: [], mouse: [], edited: [] };
  const terminal = {
    quit: () => asked.quit++,
    suspend() {},
    redraw() {},
    lendTerminal() {},
    setMouse: (isOn) => asked.mouse.push(isOn),
    writer: () => null,
    waitingKey: () => null,
    edit: async (path, line) => (asked.edited.push(`${path}:${line}`), onEdit(path), ''),
    copy: async (text, what) => (asked.copied.push([text].flat().join('')), `Sent ${what}.`),
  };
  const explorer = new Explorer(
    loader,
    terminal,
    {
      filter: { ...NO_FILTER, ...filter },
      run: null,
      query: null,
      hasMouse: false,
      project: new Project(projectFolder, inventory),
      ...start,
    },
    { width, height },
  );
  const ink = render(null);
  // The library's terminal is always 100 wide.
  Object.defineProperty(ink.stdout, 'columns', { get: () => explorer.shown.size.width });
  ink.rerender(createElement(App, { explorer, theme: { hasColour, isAscii } }));
  test.after(() => {
    loader.stop();
    explorer.stop();
    ink.unmount();
  });
  const settle = async () => {
    // A second round for a command from the menu, which waits for a frame.
    for (let round = 0; round < 2; round++) {
      await nextTurn();
      await explorer.idle();
    }
    await nextTurn();
    ink.frames.length = 0;
  };
  await settle();

  return {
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
    /** What the result pane's title says after the pane's name. */
    get title() {
      return /4 Result(?: as JSON)? · (.*?) ─/.exec(this.screen)?.[1];
    },
    /** One pane's rows as one line, so that wrapping does not matter. */
    pane(title) {
      const { lines } = this;
      const heading = new RegExp(`╭?─ (?:\\d | ?\\w+ \\[|\\[)?${title}`);
      const top = lines.findIndex((line) => heading.test(line));
      assert.ok(top >= 0, `no pane "${title}" on this screen:\n${this.screen}`);
      const left = lines[top].search(heading);
      const right = lines[top][left] === '╭' ? lines[top].indexOf('╮', left) : Infinity;
      const below = lines.slice(top + 1, -1).map((line) => line.slice(left, right));
      const bottom = below.findIndex((line) => /^[╰╭─]/.test(line));
      const rows = below.slice(0, bottom < 0 ? Infinity : bottom);
      return rows
        .join(' ')
        .replace(/[\s›│]+/g, ' ')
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
    /** Clicks the first cell of the first place on the screen that has this text, or turns the wheel there. */
    async mouse(text, what = 'click') {
      const y = this.lines.findIndex((line) => line.includes(text));
      assert.ok(y >= 0, `no "${text}" on this screen:\n${this.screen}`);
      const button = { click: 0, wheelUp: 64, wheelDown: 65 }[what];
      ink.stdin.write(`\x1b[<${button};${this.lines[y].indexOf(text) + 1};${y + 1}M`);
      await settle();
    },
    /** The pieces of text that have this style, such as 4 for underlined or 32 for green. */
    styled(code) {
      const end = code < 10 ? code + 20 : 39;
      const pieces = ink.lastFrame().matchAll(new RegExp(`\x1b\\[${code}m(.*?)\x1b\\[${end}m`, 'g'));
      return [...pieces].map(([, text]) => stripVTControlCharacters(text));
    },
    async resize(size) {
      explorer.dispatch({ type: 'resized', size });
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
