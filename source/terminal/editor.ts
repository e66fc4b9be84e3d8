import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { basename } from 'node:path';

/** Editors that do not take `+LINE FILE`. */
const FORMS: readonly [RegExp, (path: string, line: number) => string[]][] = [
  [/^(?:code|code-insiders|code-oss|codium|cursor)$/, (path, line) => ['--goto', `${path}:${line}`]],
  [/^(?:subl|sublime_text|zed|hx|helix)$/, (path, line) => [`${path}:${line}`]],
  [/^(?:kate|mate|idea|pycharm)$/, (path, line) => ['--line', String(line), path]],
];

/** The command that opens a file at a line. `path` must be absolute, so that no editor takes it for an option. */
export function editorCommand(path: string, line: number, { VISUAL, EDITOR } = process.env): string[] {
  // The variable may hold options and quotes, so a shell splits it. That shell never sees the path.
  const split = execFileSync('sh', ['-c', `printf '%s\\0' ${VISUAL?.trim() || EDITOR?.trim() || 'vi'}`], {
    stdio: 'pipe',
  });
  const words = split.toString().split('\0').slice(0, -1);
  const form = FORMS.find(([name]) => name.test(basename(words[0] ?? '')))?.[1];
  return [...words, ...(form?.(path, line) ?? [`+${line}`, path])];
}

/** Runs the user's editor on the terminal, and returns what to tell them afterwards. */
export async function runEditor(path: string, line: number): Promise<string> {
  let keys: number | undefined;
  try {
    const [program = '', ...options] = editorCommand(path, line);
    // The editor reads keys from /dev/tty, because standard input may be the log.
    keys = openSync('/dev/tty', 'r+');
    const [status, signal] = (await once(spawn(program, options, { stdio: [keys, 1, 1] }), 'exit')) as [number, string];
    return status === 0 ? '' : `The editor ended with ${signal ?? `status ${status}`}.`;
  } catch (error) {
    const { code, path: program } = error as NodeJS.ErrnoException;
    return `Could not run ${program ?? 'the editor'}${code ? ` (${code})` : ''}. Set VISUAL or EDITOR to your editor.`;
  } finally {
    if (keys !== undefined) closeSync(keys);
  }
}
