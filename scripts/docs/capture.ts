// Runs one of the guide's commands in a pseudo-terminal, presses a scene's keys, and returns the text on the screen.
import { cpSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { BUNDLE, CACHE, Pty, quote } from '../pty.ts';
import type { Scene } from './scenes.ts';
import { folderWith } from './support.ts';

const SIZE = { width: 80, height: 24 };

/**
 * How long the screen must stay unchanged before it counts as finished. A screen that differs from the one in the guide
 * may only be half drawn on a slow machine, so it is given longer.
 */
const STILL_MILLISECONDS = { asExpected: 300, different: 5000 };
const POLL_MILLISECONDS = 50;
const GIVE_UP_MILLISECONDS = 60_000;

/** Returns the screen that the scene ends on. `expected` is the guide's copy of it, which only shortens the wait. */
export async function capture(command: string, scene: Scene, expected: string): Promise<string> {
  const folder = folderWith({});
  cpSync('fixtures', join(folder, 'fixtures'), { recursive: true });
  const terminal = await Pty.run(inCleanShell(command), { ...SIZE, cwd: folder });
  try {
    for (const { keys, until } of scene) {
      if (keys) terminal.send(keys);
      await terminal.waitFor(until);
    }
    return await stillScreen(terminal, expected);
  } finally {
    await terminal.close();
  }
}

/** Wraps a command so that `playbill` is the built program, and no variable of the caller's can affect the screen. */
function inCleanShell(command: string): string {
  const bin = folderWith({});
  symlinkSync(BUNDLE, join(bin, 'playbill'));
  const PATH = [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  const all = { PATH, TERM: 'xterm-256color', LC_ALL: 'C.UTF-8', TZ: 'UTC', XDG_CACHE_HOME: CACHE };
  const settings = Object.entries(all).map(([name, value]) => quote(`${name}=${value}`));
  return `env -i ${settings.join(' ')} sh -c ${quote(command)}`;
}

/** Waits until the screen stops changing, and returns its text. */
async function stillScreen(terminal: Pty, expected: string): Promise<string> {
  const startedAt = performance.now();
  let last = { screen: '', since: startedAt };
  while (performance.now() - startedAt < GIVE_UP_MILLISECONDS) {
    const screen = compacted(terminal.screen);
    if (screen !== last.screen) last = { screen, since: performance.now() };
    const needed = screen === expected ? STILL_MILLISECONDS.asExpected : STILL_MILLISECONDS.different;
    if (performance.now() - last.since >= needed) return screen;
    await delay(POLL_MILLISECONDS);
  }
  throw new Error(`this screen keeps changing:\n${last.screen}`);
}

/** Removes trailing spaces, and replaces consecutive empty rows with one, to keep the guide short. */
function compacted(screen: string): string {
  return screen
    .replace(/ +$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trimEnd();
}
