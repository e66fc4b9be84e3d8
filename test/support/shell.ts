// The built program in a shell's pipeline.
import { setTimeout as delay } from 'node:timers/promises';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { hasPty, Pty, quote } from '../../scripts/pty.ts';
import { fixturePath, folderWith } from './read.ts';

export const DEMO = quote(fixturePath('demo.log'));
/** What the explorer and the summary show of the demo log. */
export const CAUSE = 'curl: (7)';
export const NEEDS_PTY = { skip: !hasPty && "needs util-linux's script" };

export const sh = (command, cwd = folderWith({})) =>
  spawnSync('sh', ['-c', command], { cwd, encoding: 'utf8', maxBuffer: 1 << 26, timeout: 90_000 });

/** A new folder with named pipes in it, at which a script can wait for the test or report to it. */
export function folderWithPipes(...names) {
  const folder = folderWith({});
  execFileSync('mkfifo', names, { cwd: folder });
  return { folder, pathOf: (name) => join(folder, name) };
}

export async function inTerminal(t, command, options?) {
  const pty = await Pty.run(command, options);
  t.after(() => pty.close());
  return pty;
}

export async function until(isTrue, what = String(isTrue)) {
  for (let tries = 0; !isTrue(); tries++) {
    if (tries > 900) throw new Error(`never true: ${what}`);
    await delay(100);
  }
}
