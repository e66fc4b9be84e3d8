import { execFile } from 'node:child_process';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withoutColour } from '../util/printable.ts';
import { grouped, plural } from '../util/words.ts';

// A program on a jump host can reach the user's clipboard only through the terminal, with the escape sequence OSC 52.
// The terminal never answers, so playbill cannot know that the text arrived, and must not say that it did. Someone who
// believed that would paste whatever they had copied before.

/** The longest text that is copied. Many terminals silently drop a longer one. */
const MOST_BYTES = { terminal: 74_000, tmux: 1_000_000 };

/** Copies a text, or saves it in a file where it cannot be copied. Returns what to tell the user. */
export async function copy(raw: string | readonly string[], what: string): Promise<string> {
  const { TMUX } = process.env;
  const pieces = [raw].flat();
  const size = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
  const [receiver, most] = TMUX ? ['tmux', MOST_BYTES.tmux] : ['the terminal', MOST_BYTES.terminal];
  if (size > most)
    return saveInstead(pieces, what, `${plural(size, 'byte')} is more than ${receiver} takes (${grouped(most)})`);

  // Pasted into a shell, a control character would act as a key.
  const text = withoutColour(pieces.join('')).replace(/[^\P{Cc}\n\t]/gu, '');
  // tmux ignores a program's OSC 52 by default. With -w, which is new in tmux 3.2, it sends its own to the terminal.
  if (TMUX && (await loadBuffer(text, '-w')))
    return `Copied ${what} to tmux's buffer, and asked the terminal to copy it too.`;
  if (TMUX && (await loadBuffer(text))) return `Copied ${what} to tmux's buffer only.`;

  const terminal = terminalThatCannotCopy();
  if (terminal) return saveInstead([text], what, `${terminal} does not let programs use the clipboard`);
  process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  return `Asked the terminal to copy ${what}. Not every terminal allows this.`;
}

function terminalThatCannotCopy(): string | null {
  if (process.env.STY) return 'GNU screen';
  if (process.env.TERM_PROGRAM === 'Apple_Terminal') return "Apple's Terminal";
  return process.env.TERM === 'linux' ? 'the Linux console' : null;
}

/** Saves the text in a new folder that only the user can read, and returns what to tell the user. */
async function saveInstead(pieces: readonly string[], what: string, reason: string): Promise<string> {
  const path = join(await mkdtemp(join(tmpdir(), 'playbill-copy-')), 'copied.txt');
  await writeFile(path, pieces);
  return `Not copied: ${reason}. Saved ${what} in ${path} instead.`;
}

function loadBuffer(text: string, ...flags: string[]): Promise<boolean> {
  return new Promise((resolve) => {
    const { stdin } = execFile('tmux', ['load-buffer', ...flags, '-'], { timeout: 3000 }, (error) => resolve(!error));
    stdin?.on('error', () => {}).end(text);
  });
}
