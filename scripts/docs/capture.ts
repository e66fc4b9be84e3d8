// Runs a command of the guide in a terminal, and reads the screen.
import { cpSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { BUNDLE, CACHE, Pty, quote } from '../pty.ts';
import type { Environment, Scene } from './scenes.ts';
import { folderWith } from './support.ts';

const SIZE = { width: 80, height: 24 };

/** How long a screen must stay the same. One that the guide does not have may just be slow, so it gets longer. */
const STILL_MILLISECONDS = { asExpected: 300, different: 5000 };
const POLL_MILLISECONDS = 50;
const GIVE_UP_MILLISECONDS = 60_000;

/** `expected` is the screen that the guide has now. */
export async function capture(
  command: string,
  { setUp, size = SIZE, steps }: Scene,
  expected: string,
): Promise<string> {
  const folder = folderWith({});
  cpSync('fixtures', join(folder, 'fixtures'), { recursive: true });
  const cleanUps: (() => void)[] = [];
  const variables = (await setUp?.({ folder, after: (cleanUp) => cleanUps.push(cleanUp) })) ?? {};
  const terminal = await Pty.run(inCleanShell(command, variables), { ...size, cwd: folder });
  try {
    for (const { keys, until } of steps) {
      if (keys) terminal.send(keys);
      await terminal.waitFor(until);
    }
    return await stillScreen(terminal, expected);
  } finally {
    await terminal.close();
    for (const cleanUp of cleanUps) cleanUp();
  }
}

/** The command finds the built program as `playbill`, and sees none of this machine's variables. */
function inCleanShell(command: string, variables: Environment): string {
  const bin = folderWith({});
  symlinkSync(BUNDLE, join(bin, 'playbill'));
  const PATH = [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  const all = { PATH, TERM: 'xterm-256color', LC_ALL: 'C.UTF-8', TZ: 'UTC', XDG_CACHE_HOME: CACHE, ...variables };
  const settings = Object.entries(all).map(([name, value]) => quote(`${name}=${value}`));
  return `env -i ${settings.join(' ')} sh -c ${quote(command)}`;
}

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

/** Without trailing spaces, and with each stretch of empty rows as one. */
function compacted(screen: string): string {
  return screen
    .replace(/ +$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trimEnd();
}
