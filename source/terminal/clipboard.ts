import { execFile } from 'node:child_process';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withoutColour } from '../util/printable.ts';
import { grouped, plural } from '../util/words.ts';

/** Many terminals drop a longer OSC 52 without a word. */
const MOST_BYTES = { terminal: 74_000, tmux: 1_000_000 };

/** Sends text to the clipboard of the machine that the user sits at, and returns what to tell them. */
export async function copy(raw: string | readonly string[], what: string, success?: string): Promise<string> {
  const way = process.env.TMUX ? 'tmux' : 'terminal';
  const pieces = [raw].flat();
  const rawSize = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
  if (rawSize > MOST_BYTES[way]) {
    const excess = `${plural(rawSize, 'byte')} is more than ${way === 'tmux' ? 'tmux' : 'the terminal'} takes (${grouped(MOST_BYTES[way])})`;
    return `Not copied: ${excess}. Saved ${what} in ${await saveInFile(pieces)}`;
  }
  // Pasted into a shell, a control character would act as a key.
  const text = withoutColour(pieces.join('')).replace(/[^\P{Cc}\n\t]/gu, '');
  const size = Buffer.byteLength(text);
  const sent = `Sent ${what} (${plural(size, 'byte')})`;
  // tmux ignores an application's OSC 52 by default. Before 3.2 it has no -w, and only its own buffer.
  if (way === 'tmux' && (await loadBuffer(text, '-w'))) return success ?? `${sent} to tmux and its clipboard.`;
  if (way === 'tmux' && (await loadBuffer(text))) return success ?? `${sent} to the tmux buffer.`;
  process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  return success ?? `${sent} to the terminal's clipboard (OSC 52).`;
}

/** Only the user can read the new folder. */
async function saveInFile(pieces: readonly string[]): Promise<string> {
  const path = join(await mkdtemp(join(tmpdir(), 'playbill-copy-')), 'copied.txt');
  await writeFile(path, pieces);
  return path;
}

function loadBuffer(text: string, ...flags: string[]): Promise<boolean> {
  return new Promise((resolve) => {
    const { stdin } = execFile('tmux', ['load-buffer', ...flags, '-'], { timeout: 3000 }, (error) => resolve(!error));
    stdin?.on('error', () => {}).end(text);
  });
}
